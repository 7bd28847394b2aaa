"""What takes one job back. It is stored, so that Undo outlives a restart."""

import gzip
from collections.abc import Sequence
from typing import Literal, Self

from pydantic import BaseModel

from geda.answers import steps as s
from geda.edits.drafting.changes import followed
from geda.hosts.live.editing.actions import BREAKING, Action
from geda.sheets import Box, Workbook


class References(BaseModel):
    """A workbook's formulas and names at one moment."""

    formulas: dict[str, list[tuple[int, int, str]]] = {}
    names: dict[str, str] = {}

    @classmethod
    def of(cls, book: Workbook) -> "References":
        formulas = {own.name: [(*at, text) for at, text in own.formulas.items()] for own in book.sheets}
        return cls.model_construct(formulas=formulas, names=dict(book.names))

    def by_cell(self) -> dict[tuple[str, int, int], str]:
        return {(name, row, at): text for name, own in self.formulas.items() for row, at, text in own}


class WayBack(BaseModel):
    """Deleting cells shrinks the references to them or makes them #REF!, and inserting the cells again does
    not mend that. So for a job that deletes, the formulas are kept as well.
    """

    version: Literal[1] = 1
    job: str
    actions: list[Action] | None = None  # None while only the add-in has them
    moves: list[s.Step] = []
    before: References = References()
    after: References | None = None

    @classmethod
    def start(cls, job: str, book: Workbook, steps: Sequence[s.Step]) -> Self:
        if not any(isinstance(step, BREAKING) for step in steps):
            return cls(job=job)
        moves: list[s.Step] = [step for step in steps if isinstance(step, (*BREAKING, s.Insert, s.SetSheet))]
        return cls(job=job, moves=moves, before=References.of(book))

    @classmethod
    def unpacked(cls, stored: bytes) -> Self:
        return cls.model_validate_json(gzip.decompress(stored))

    def packed(self) -> bytes:
        return gzip.compress(self.model_dump_json().encode(), 1)

    def repairs(self, lately: Workbook, now: Workbook) -> list[Action | s.Step]:
        """What mends the references once the actions have run, but for those that the user had changed."""
        left, latest = self.after or References.of(lately), References.of(lately)
        was, has = left.by_cell(), latest.by_cell()
        retyped = {place for place in was.keys() | has.keys() if was.get(place) != has.get(place)}

        def is_retyped(sheet: str, row: int, column: int) -> bool:
            place = followed(sheet, Box(row, column, row, column), self.moves) if retyped else None
            return place is not None and (place[0], *place[1][:2]) in retyped

        repairs: list[Action | s.Step] = []
        for name, text in self.before.names.items():
            if now.names.get(name) != text and left.names.get(name) == latest.names.get(name):
                home, _, label = name.rpartition("!")
                local = {"sheet": home, "local": True} if home else {}
                repairs.append({"step": "set_name", "name": label, "formula": text, **local})
        for sheet in now.sheets:
            damaged = {
                (row, column): s.Formula(text)
                for row, column, text in self.before.formulas.get(sheet.name, ())
                if sheet.formulas.get((row, column), text) != text and not is_retyped(sheet.name, row, column)
            }
            repairs += [s.Write.of(sheet.name, damaged)] if damaged else []
        return repairs
