import re
from dataclasses import replace

from geda.answers import steps as s
from geda.answers.looks import Look
from geda.edits import cells
from geda.edits.bench import Bench
from geda.edits.ranges import named
from geda.formulas.references import prefix
from geda.scene import Scene
from geda.sheets import Box, cell_address
from geda_functions import Result


def add_link(scene: Scene, cell: str, to: str, text: str | None = None) -> Result:
    """Make a cell a hyperlink to a web page, an email address or other cells.

    Args:
        cell: Like Sheet1!B7.
        to: https://…, mailto:…, a sheet or a range; empty removes the link.
        text: What the cell says; by default what it says now.

    Examples:
        Link this cell to a website
        Add a link to the summary sheet
    """
    bench = Bench(scene)
    at = bench.cells(cell, create=True)
    at, address = replace(at, box=Box(*at.box[:2], *at.box[:2])), "https://" * to.startswith("www.") + to
    if address and not re.match(r"(?i)[a-z]{2,}:(?![a-z]{1,3}$)|\\\\", address):
        goal = bench.cells(address.removeprefix("#"))
        address = "#" + prefix(goal.sheet.name) + cell_address(*goal.box[:2])
    name, own = at.sheet.name, at.box.address
    label = text or (None if cells.is_filled(at.sheet, at.box[:2]) else to)
    steps: list[s.Step] = [s.Write.of(name, {at.box[:2]: label})] if label else []
    steps.append(s.SetLink(sheet=name, range=own, address=address or None))
    steps.append(
        s.SetLook(sheet=name, range=own, look=Look(underline=bool(to), color="#0563C1" if to else "#000000"))
    )
    return bench.propose(
        at, f"Links {named(at)} to {address}." if to else f"Removes the link from {named(at)}.", steps
    )
