"""Trying other values in some cells, on a copy that an engine keeps loaded."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from geda.formulas import functions_of_excel as excel
from geda.formulas.engines import processes
from geda.formulas.engines.job import NO_ANSWER, QUICK, Job, Session, session
from geda.formulas.engines.workfile import may_spill
from geda.formulas.graph import Area, Spot
from geda.formulas.model import Model
from geda.formulas.recalculation import rewritten_cells
from geda.formulas.targets import Target, Targets
from geda.formulas.trust import barred, with_subtotals
from geda.formulas.values import like, number_of, unlike
from geda.sheets import UNCALCULATED, Cell
from geda.tables.numbers import parse_number
from geda_functions import Unanswerable

_CHANGE = re.compile(
    r"(?is)(?P<cell>[^=]+?)\s*(?:=\s*(?P<value>.+)|(?<=\s)(?P<sign>[+-])\s*(?P<step>[^\s+-]+?)\s*"
    r"(?P<points>points?|pp)?)"
)


class Trials:
    """Only the formulas between the inputs and the outputs are calculated, and they must first give the
    values that the workbook has.
    """

    def __init__(self, model: Model, inputs: Sequence[Spot], outputs: Sequence[Spot], own: Session) -> None:
        self._model, self._outputs, self._session = model, outputs, own
        graph = model.graph
        self._base = {spot: model.cell(spot) for spot in inputs}
        given = graph.marks(spot.area for spot in inputs)
        self.reached = graph.downstream(given.areas(), graph.formulas - given)
        between = graph.upstream(graph.marks(spot.area for spot in outputs).areas(), self.reached)
        self._job = job = Job(graph, with_subtotals(graph, between) - given, own)
        self._areas: list[Area] = [spot.area for spot in outputs]
        self._calculated = _among(job, outputs)
        special = any(
            barred(graph, block, False) or may_spill(block) or block.functions & excel.CLOCK
            for block, _ in job.patches
        )
        self._engines = []
        for engine in () if special or not job.patches or job.unproven(job.stored) else QUICK:
            if not job.mismatches(engine):
                self._engines.append(engine)
                if job.plain:
                    break

    def run(self, entries: Mapping[Spot, Cell]) -> list[Cell]:
        """The outputs. Inputs that are not among `entries` have their own values."""
        model, found = self._model, self._quickly(entries)
        if found is not None:
            return found
        with processes.worker() as other:  # the first keeps its workbooks loaded
            done = rewritten_cells(
                model.graph,
                {**self._base, **entries},
                {},
                replace(self._session, worker=other),
                self._outputs,
            )
        found = [done.workbook.sheets[spot.sheet].cell(*spot[1:]) for spot in self._outputs]
        if UNCALCULATED in found:
            name = model.short(self._outputs[found.index(UNCALCULATED)])
            raise Unanswerable(" ".join([f"I cannot work out {name} for other inputs.", *done.notes[:1]]))
        return found

    def probe(self, entries: Mapping[Spot, Cell]) -> float | None:
        """The first output, for a search. None where the engines differ, as they may at extremes."""
        found = self._quickly(entries) if self._engines else self.run(entries)
        if self._job.over_limit:
            raise Unanswerable(f"I gave up the search: {self._job.over_limit}.")
        return number_of(found[0]) if found else None

    def _quickly(self, entries: Mapping[Spot, Cell]) -> list[Cell] | None:
        model, entries = self._model, {**self._base, **entries}
        model.progress.check()
        if not self._job.patches:
            return [entries.get(spot, model.cell(spot)) for spot in self._outputs]
        votes = [self._job.again(engine, entries, self._areas) for engine in self._engines]
        first = votes[0] if votes else None
        if first is None or any(vote is None or unlike(first, vote) for vote in votes):
            return None
        found = [
            like(model.cell(spot), value) if own else entries.get(spot, model.cell(spot))
            for spot, value, own in zip(self._outputs, first, self._calculated, strict=True)
        ]
        return None if NO_ANSWER in found else found


def _among(job: Job, spots: Sequence[Spot]) -> list[bool]:
    filled = job.graph.marks(job.areas)
    return [spot in filled for spot in spots]


@contextmanager
def trying(model: Model, inputs: Sequence[Spot], outputs: Sequence[Spot]) -> Iterator[Trials]:
    with session() as own:
        yield Trials(model, inputs, outputs, own)


@dataclass(frozen=True)
class Change:
    """As an argument spells it: "Price = 55", "Price +5%", "Rent -1000" or "Tax rate +2 points"."""

    cell: str
    value: Cell = None
    factor: float = 1
    step: float = 0

    @classmethod
    def parse(cls, text: str) -> "Change":
        found = _CHANGE.fullmatch(text.strip().replace("−", "-"))
        typed = (found["value"] or found["step"]).strip() if found else ""
        parsed = parse_number(typed)
        number = parsed.point if parsed and not parsed.unit else None
        if found and found["value"]:
            text = {"true": True, "false": False}.get(typed.casefold(), typed.strip("\"'"))  # type: ignore[assignment]
            return cls(found["cell"], text if number is None else number)
        if not (found and parsed) or number is None:
            raise Unanswerable(f"Write '{text}' like 'Price = 55', 'Price +5%' or 'Rent -1000'.")
        number *= -1 if found["sign"] == "-" else 1
        if found["points"]:
            return cls(found["cell"], step=number if parsed.percent else number / 100)
        return cls(found["cell"], factor=1 + number) if parsed.percent else cls(found["cell"], step=number)

    def entries(self, model: Model, target: Target) -> dict[Spot, Cell]:
        if self.value is None:
            numbers = {spot: model.number(spot) for spot in target.periods}
            if all(number is None for number in numbers.values()):
                raise Unanswerable(f"{target.name} holds no number to change.")
            return {
                s: like(model.cell(s), n * self.factor + self.step)
                for s, n in numbers.items()
                if n is not None
            }
        if isinstance(self.value, str) and isinstance(model.cell(target.spots[0]), float | int):
            raise Unanswerable(f"{target.name} holds a number, and '{self.value}' is none.")
        return dict.fromkeys(target.periods, self.value)


def changed_cells(targets: Targets, changes: Sequence[Change]) -> tuple[dict[Spot, Cell], list[str]]:
    """The new values, and each change in words."""
    model, words = targets.model, []
    entries: dict[Spot, Cell] = {}
    for change in changes:
        target = targets.find(change.cell, "input")
        own = change.entries(model, target)
        if twice := own.keys() & entries.keys():
            raise Unanswerable(f"{model.short(min(twice))} is changed twice; say which holds.")
        entries |= own
        spot = next(iter(own))
        if len(own) == 1:
            words.append(f"{target.name} at {model.shown(spot, own[spot])} instead of {model.shown(spot)}")
        elif change.value is not None:
            words.append(f"{target.name} at {model.shown(spot, own[spot])} throughout")
        else:
            size = (
                model.shown(spot, abs(change.step)) if change.step else f"{abs(change.factor - 1) * 100:.6g}%"
            )
            words.append(
                f"{target.name} {size} {'higher' if change.step > 0 or change.factor > 1 else 'lower'} "
                "throughout"
            )
    return entries, words
