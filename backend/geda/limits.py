"""Every size past which GEDA refuses. docs/limits.md lists them."""

PROMPT_CHARACTERS = 2_000
SHEET_ROWS = 1_048_576
SHEET_COLUMNS = 16_384
