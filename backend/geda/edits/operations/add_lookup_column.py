from geda.answers import steps as s
from geda.edits import cells
from geda.edits.bench import Bench
from geda.edits.charting import absolute
from geda.edits.kinds import format_at
from geda.edits.reshaping import propose_column
from geda.formulas.parsing import shifted
from geda.scene import Scene
from geda.sheets import Cell, cell_address
from geda_functions import Result, Unanswerable
from geda_functions.engine.wording import counted


def add_lookup_column(
    scene: Scene,
    table: str,
    key: str,
    source: str,
    source_key: str,
    column: str,
    header: str | None = None,
    bands: bool = False,
) -> Result:
    """Add a column that looks each row up in another table, as VLOOKUP or XLOOKUP would.

    Args:
        table: The sheet, Table or range that gets the column.
        key: Its column to match.
        source: The sheet, Table or range to look in.
        source_key: The column there to match.
        column: The column there to bring over.
        header: The new column's.
        bands: The source's keys are the ascending lower ends of ranges.

    Examples:
        Look up the price of each product from the other sheet
        VLOOKUP the client name into a new column
    """
    bench = Bench(scene)
    block, other = bench.table(table), bench.table(source)
    here, there, wanted = block.column(key), other.column(source_key), other.column(column)
    found: dict[object, Cell] = {}
    for own, value in zip(map(_key, other.values(there)), other.values(wanted), strict=True):
        if own and found.setdefault(own, value) != value:
            raise Unanswerable(
                f"{other} has several rows for {other.headers[there]} '{own}', with different "
                "values; make them one first."
            )
    keys = list(map(_key, block.values(here)))
    if (missing := sum(own not in found for own in keys)) and not bands:
        if missing == len(keys):
            raise Unanswerable(
                f"No {block.headers[here]} of {block} stands under {other.headers[there]} in {other}."
            )
        scene.notes.append(f"{counted(missing, 'row')} found no match, and will be empty.")
    entries: list[s.Entry]
    if other.book.id == block.book.id:
        keyed, values = (absolute(other.sheet.name, other.cells_of(own).box) for own in (there, wanted))
        looked_up = f"INDEX({values},MATCH({cell_address(block.body.top, here)},{keyed},{int(bands)}))"
        has_blanks = any(map(cells.is_blank, other.values(wanted)))  # which INDEX would give as 0
        first = (
            f'=IFERROR(IF({looked_up}="","",{looked_up}),"")' if has_blanks else f'=IFERROR({looked_up},"")'
        )
        entries = [s.Formula(shifted(first, row - block.body.top, 0)) for row in block.rows]
    elif bands:
        raise Unanswerable("Bands can be looked up within one workbook only; copy that table over first.")
    else:  # a link to another file would break when that moves
        entries = [cells.entry_of(found.get(own)) for own in keys]
    name, code = header or other.headers[wanted], format_at(other.book, other.sheet, (other.body.top, wanted))
    new = name, dict(zip(block.rows, entries, strict=True)), code
    how = f", looked up by {block.headers[here]} in {other.sheet.name}"
    return propose_column(bench, block, new, how, [block.cells_of(here), other.place])


def _key(cell: Cell) -> Cell:
    """As MATCH compares."""
    return cell.casefold() if isinstance(cell, str) else cell
