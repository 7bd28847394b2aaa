from typing import Literal

from geda.answers import steps as s
from geda.edits import typed
from geda.edits.bench import Bench
from geda.edits.reshaping import propose_column
from geda.formulas.parsing import shifted
from geda.scene import Scene
from geda.sheets import cell_address
from geda.tables.text import shown
from geda_functions import Result, Unanswerable

Part = Literal[
    "before", "after", "first characters", "last characters", "first word", "last word", "number", "regex"
]


def extract_text(scene: Scene, column: str, part: Part, of: str = "", header: str | None = None) -> Result:
    """Add a column with a part of another column's text.

    Args:
        column: Like Sheet1[Header].
        part: Which part. `number` is the first number in the text.
        of: The text that it stands before or after, how many characters, or the regular expression.
        header: The new column's.

    Examples:
        Extract the domain from the email addresses
        Add a column with the first name
        Take the first three characters of the code
        Pull the number out of the text
    """
    bench = Bench(scene)
    block, at = bench.column(column)
    top, texts = block.body.top, [shown(cell) for cell in block.values(at)]
    cell, mark = cell_address(top, at), typed.quoted(of)
    if (part.endswith("characters") and not of.isdigit()) or (
        part in ("before", "after", "regex") and not of
    ):
        raise Unanswerable(
            f"Say {'how many characters' if part.endswith('characters') else 'what to look for'}."
        )
    formulas = {
        "before": f'=IFERROR(TRIM(LEFT({cell},FIND({mark},{cell})-1)),"")',
        "after": f'=IFERROR(TRIM(MID({cell},FIND({mark},{cell})+{len(of)},LEN({cell}))),"")',
        "first characters": f"=LEFT({cell},{of})",
        "last characters": f"=RIGHT({cell},{of})",
        "first word": f'=LEFT(TRIM({cell}),FIND(" ",TRIM({cell})&" ")-1)',
        "last word": f'=TRIM(RIGHT(SUBSTITUTE(TRIM({cell})," ",REPT(" ",99)),99))',
    }
    entries: list[s.Entry]
    if part in formulas:
        entries = [s.Formula(shifted(formulas[part], row - top, 0)) for row in block.rows]
    else:  # Excel before 2024 has no formula for these
        pattern = typed.Pattern(of if part == "regex" else r"\d+(?:\.\d+)?", match_case=True)
        entries = typed.numbers_or_texts(list(map(pattern.first, texts)))
    name = header or f"{block.headers[at]} ({part}{f' {of}' * bool(of and part != 'regex')})"
    new = name, dict(zip(block.rows, entries, strict=True)), None
    return propose_column(bench, block, new, f", from {block.headers[at]}", [block.cells_of(at)])
