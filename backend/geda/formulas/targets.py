"""The workbook and the cells that a function's arguments name."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

from geda.catalog.words import phrase
from geda.formulas.finding import SYNONYM, Finder, Role, asks_for_total, unknown
from geda.formulas.graph import Area, Spot
from geda.formulas.model import Item, Model
from geda.scene import Scene
from geda.sheets import Box, Workbook
from geda.tables.text import fold
from geda_functions import Ambiguous, Unanswerable
from geda_functions.engine import wording

MOST_CELLS = 100_000  # in one input or output


@dataclass(frozen=True)
class Target:
    name: str
    spots: list[Spot]
    item: Item | None = None
    summed: bool = False  # their total is asked for, and the sheet has none

    @property
    def periods(self) -> list[Spot]:
        """A whole row without its total."""
        return self.item.periods if self.item and len(self.spots) > 1 else self.spots


def workbooks_of(scene: Scene, name: str | None) -> list[Workbook]:
    """The one of that name, or else all, with the one that the user is in first."""
    if not scene.workbooks:
        raise Unanswerable("No workbook is open.")
    if name:
        books = scene.workbooks
        found = [b for b in books if fold(name) in (fold(b.id), fold(b.name), fold(PurePath(b.name).stem))]
        if not found:
            raise Unanswerable(
                f"There is no workbook {name}; there is {wording.listing(b.name for b in books)}."
            )
        return found[:1]
    return sorted(scene.workbooks, key=lambda book: book.id != asking(scene))


def chosen_workbooks(scene: Scene, name: str | None) -> list[Workbook]:
    """The one of that name, or the one that the user is in, or else all."""
    books = workbooks_of(scene, name)
    return books[:1] if books[0].id == asking(scene) else books


def asking(scene: Scene) -> str | None:
    selection = scene.context.selection
    return scene.context.workbook_id or (selection.workbook_id if selection else None)


class Targets:
    """Of the one workbook that has all the cells which a call names."""

    def __init__(self, scene: Scene, workbook: str | None, named: Sequence[tuple[str, Role]]) -> None:
        self._scene = scene
        fitting: list[Finder] = []
        failure: Exception | None = None
        for book in workbooks_of(scene, workbook):
            self.finder = Finder(Model(book, scene.context.progress))
            try:
                for text, role in named:
                    self.find(text, role)
            except (Unanswerable, Ambiguous) as error:
                failure = error if failure is None or isinstance(error, Ambiguous) else failure
                continue
            fitting.append(self.finder)
            if book.id == asking(scene):
                break
        fitting = [own for own in fitting if any(s.formulas for s in own.model.book.sheets)] or fitting
        if not fitting:
            raise failure or Unanswerable("No workbook is open.")
        if len(fitting) > 1:
            names = wording.listing((own.model.book.name for own in fitting), "or")
            raise Ambiguous(f"In which workbook: {names}? Ask again with its name.")
        self.finder = fitting[0]
        self.model = self.finder.model

    def find(self, text: str, role: Role) -> Target:
        """From an address or a label. An empty text is the selection."""
        model, here = self.finder.model, self.selected()
        if not text.strip() and here is None:
            raise Ambiguous(
                "Select the cell, or give its address or label, like 'explain the formula in D5'."
            )
        area = self.finder.area(text, here and here.sheet) if text.strip() else here
        if area:
            area = model.used(area)
            if area.box.height * area.box.width > MOST_CELLS:
                area = Area(area.sheet, area.box._replace(bottom=area.box.top)) if not text.strip() else area
            if area.box.height * area.box.width > MOST_CELLS:
                raise Unanswerable(f"{text} has over {MOST_CELLS:,} cells; name fewer.")
            return Target(model.short(area), area.spots())
        found = self.finder.cells(text, role)
        if not found:
            raise unknown(model, text, role)
        if len(found) > 1 or found[0][0] < SYNONYM:
            titles = [f"{item.label} ({model.place(spots[0])})" for _, item, spots in found]
            raise Ambiguous(f"By '{text}', do you mean {wording.listing(titles, 'or')}? Ask again with that.")
        _, item, spots = found[0]
        return Target(
            model.short(spots[0]) if len(spots) == 1 else item.label,
            spots,
            item,
            len(spots) > 1 and asks_for_total(phrase(text), item),
        )

    def one(self, text: str, role: Role) -> Spot:
        """Of a row of periods, its total."""
        target = self.find(text, role)
        if len(target.spots) == 1 or (target.item and target.item.total and role != "input"):
            return (target.item and len(target.spots) > 1 and target.item.total) or target.spots[0]
        example = self.model.short(target.spots[-1])
        raise Ambiguous(f"{target.name} has {len(target.spots):,} cells; name one, like '{example}'.")

    def selected(self) -> Area | None:
        chosen, book = self._scene.context.selection, self.finder.model.book
        for index, sheet in enumerate(book.sheets):
            if chosen and chosen.workbook_id == book.id and chosen.sheet == sheet.name:
                return Area(index, Box.parse(chosen.range.split(",")[0]))
        return None
