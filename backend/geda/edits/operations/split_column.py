from collections.abc import Sequence

from geda.edits import typed
from geda.edits.bench import Bench
from geda.edits.ranges import named
from geda.edits.reshaping import NewColumn, with_columns
from geda.scene import Scene
from geda.tables.text import shown
from geda_functions import Result, Unanswerable
from geda_functions.engine.wording import listing


def split_column(scene: Scene, column: str, separator: str, headers: Sequence[str] = ()) -> Result:
    """Split a column's text into new columns right after it, as Text to Columns does. The column stays.

    Args:
        column: Like Sheet1[Header].
        separator: What stands between the parts, such as a comma or a space.
        headers: Of the new columns; the last one takes the rest of the text.

    Examples:
        Split the full name into first and last name
        Text to columns on the comma
    """
    bench = Bench(scene)
    block, at = bench.column(column)
    mark = separator.strip() or None
    if mark is None and separator == "\n":
        mark = separator
    texts = [cell if isinstance(cell, str) else shown(cell) for cell in block.values(at)]
    parts = [
        [part.strip() for part in text.split(mark, len(headers) - 1 if len(headers) > 1 else -1)]
        for text in texts
    ]
    count = max(map(len, parts), default=0)
    if not 1 < count <= 200:
        raise Unanswerable(
            f"{block.headers[at]} has {'no cell with' if count < 2 else 'too many parts around'} "
            f"'{separator}'."
        )
    names = [*headers, *(f"{block.headers[at]} {number + 1}" for number in range(len(headers), count))]
    columns: list[NewColumn] = [
        (
            name,
            dict(
                zip(
                    block.rows,
                    typed.numbers_or_texts([own[number] if number < len(own) else "" for own in parts]),
                    strict=True,
                )
            ),
            None,
        )
        for number, name in enumerate(names)
    ]
    target, steps = with_columns(block, columns, at)
    description = f"Splits {block.headers[at]} at '{separator}' into {listing(names)}, in {named(target)}."
    return bench.propose(target, description, steps, [block.cells_of(at)])
