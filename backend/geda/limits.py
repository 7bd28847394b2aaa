"""Every size past which GEDA refuses. docs/limits.md lists them."""

PROMPT_CHARACTERS = 2_000
SHEET_ROWS = 1_048_576
SHEET_COLUMNS = 16_384

REQUEST_BYTES = 16 * 2**20
MESSAGE_BYTES = 16 * 2**20  # on a WebSocket
UPLOAD_BYTES = 100 * 2**20
UPLOADED_FILES = 100
REQUESTS_PER_SECOND = 500
QUESTIONS_AT_ONCE = 100
CONVERSATIONS = 500  # past this, the one unused for longest is forgotten

CODE_RESULT_ROWS = 10_000  # of what model-written code returns
CODE_RESULT_BYTES = 8 * 2**20
CODE_STEPS = 5  # towards one answer
