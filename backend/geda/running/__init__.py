"""A plan to an answer, its Excel formula and its edits."""
