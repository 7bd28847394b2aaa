"""Every size past which GEDA refuses. docs/limits.md lists them."""

PROMPT_CHARACTERS = 20_000
RULES_PROMPT_CHARACTERS = 2_000  # with no model
PLAN_STEPS = 200
ANSWER_ROWS = 10_000  # of an answer's table; a new sheet gets all rows
SHEET_ROWS = 1_048_576
SHEET_COLUMNS = 16_384
WORKBOOK_CELLS = 30_000_000  # of a file, from A1 to the last filled cell of each sheet
UNPACKED_BYTES = 2_000_000_000  # of a workbook's zip
TEXT_FILE_BYTES = 300_000_000  # of a CSV or TSV file

REQUEST_BYTES = 16 * 2**20
MESSAGE_BYTES = 16 * 2**20  # on a WebSocket
UPLOAD_BYTES = 100 * 2**20
UPLOADED_FILES = 100
REQUESTS_PER_SECOND = 500
QUESTIONS_AT_ONCE = 100
CONVERSATIONS = 500  # past this, the one unused for longest is read from disk again
KEPT_CONVERSATIONS = 2_000  # on disk; each turn in the pane counts as one
CONVERSATION_DAYS = 30

CODE_RESULT_ROWS = 10_000  # of what model-written code returns
CODE_RESULT_BYTES = 64 * 2**20
SQL_RAW_CELLS = 5_000_000  # in the sheets that one query reads through `cells`
SQL_KEPT_BYTES = 500 * 2**20  # of columns that the SQL process holds for the next query
SQL_KEPT_COLUMNS = 2_000

AGENT_CALLS = 20  # to the model, for one question
AGENT_STEPS = 100
AGENT_TOKENS = 400_000
AGENT_SECONDS = 900
AGENT_CELLS = 5_000  # sent to the model
SHOWN_CELLS = 800  # of one result or range

CELL_CHARACTERS = 32_767
LIVE_SHEET_CELLS = 30_000_000  # from A1 to the last used cell of a sheet that is open in Excel
CONNECTED_WORKBOOKS = 200
EXCEL_REPLY_SECONDS = 60
EXCEL_WRITE_SECONDS = 600
DESKTOP_READ_SECONDS = 10  # for all workbooks without a pane; past this they are left out, with a note
EDIT_CELLS = 2_000_000
PREVIEWS = 50  # past this, the oldest expires
UNDO_STEPS = 20
FORMULA_CALLS = 2_000  # worksheet function calls in one request
FORMULA_RANGE_CELLS = 500_000  # in the ranges passed to one =GEDA()
ASK_CELLS = 1_000  # in one =GEDA.ASK()
MODEL_CALLS_PER_MINUTE = 120  # from worksheet functions; more wait their turn

OPEN_DATA_CELLS = EDIT_CELLS  # in one import
OPEN_DATA_FORMULA_CELLS = 200_000  # spilled by one =GEDA.OPENDATA()
TOOL_ROWS = 200  # of a table or edit in a reply to another assistant
SERVICE_REPLY_BYTES = 200 * 2**20  # of one page from an open-data or rate service
SERVICE_TRIES = 3
SERVICE_PAUSE_SECONDS = 10  # a service that asks for a longer wait is not tried again
RATES_WAIT_SECONDS = 5
RATES_RETRY_SECONDS = 900  # between two calls to the ECB
