import re
from dataclasses import replace

from geda.answers import steps as s
from geda.edits import cells, objects
from geda.edits.bench import Bench
from geda.edits.display import displayed
from geda.edits.kinds import format_at, unused_name
from geda.edits.ranges import named
from geda.scene import Scene
from geda.sheets import Position
from geda.tables.text import fold
from geda_functions import Result, Unanswerable


def make_table(scene: Scene, range: str, name: str | None = None, style: str | None = None) -> Result:
    """Turn a range into an Excel Table, with filter buttons and banded rows, or restyle one.

    Args:
        range: A sheet, or a range with headers.
        name: The Table's.
        style: Like TableStyleMedium2 or TableStyleLight9.

    Examples:
        Format this data as a table
        Convert the range to an Excel Table called Sales
    """
    bench = Bench(scene)
    block = bench.table(range)
    sheet, top = block.sheet, block.box.top
    if style and not re.fullmatch(
        r"TableStyle(Light(1?[1-9]|10|2[01])|Medium([12]?[1-8]|1?9|[12]0)|Dark([1-9]|1[01]))", style
    ):
        raise Unanswerable(
            "A Table's style is TableStyleLight1 to 21, TableStyleMedium1 to 28 or TableStyleDark1 to 11."
        )
    if block.region:
        if not style:
            raise Unanswerable(f"{block} is the Table {block.region.name} already.")
        step = s.SetTable(
            sheet=sheet.name, range=block.region.box.address, name=block.region.name, style=style
        )
        return bench.propose(block.place, f"Gives the Table {step.name} the style {style}.", [step])
    if not block.has_header:
        raise Unanswerable(f"{block} has no header row; add one first.")
    taken = [*block.book.names, *(region.name for own in block.book.sheets for region in own.regions)]
    if name and fold(name) in map(fold, taken):
        raise Unanswerable(f"{block.book.name} has something called {name} already; choose another name.")
    name, headers = name or objects.new_name(block.book, "Table", ""), dict[Position, str]()
    for column in block.headers:
        cell = sheet.cell(top, column)
        text = displayed(cell, format_at(block.book, sheet, (top, column))) or "Column"
        headers[top, column] = unused_name(text, headers.values(), 255)
    mended = {at: text for at, text in headers.items() if cells.content(sheet, at) != text}
    box = block.body._replace(top=top)
    steps: list[s.Step] = [s.Write.of(sheet.name, mended)] if mended else []
    steps.append(s.SetTable(sheet=sheet.name, range=box.address, name=name, style=style))
    at = replace(block.place, box=box)
    return bench.propose(at, f"Makes {named(at)} the Table {name}.", steps, [at])
