"""Which calculated values may be believed. The engines go wrong without an error, so each needs a proof.

A formula that the workbook already had is believed if an engine gave its stored value before the change, and
no other engine that did so now disagrees. A new formula needs two engines to agree, one of them LibreOffice
if it is in a blind spot of the others. What depends on a cell that is not believed is not believed either.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from itertools import pairwise, product

from geda.formulas import functions_of_excel as excel
from geda.formulas.engines import office
from geda.formulas.engines.blind_spots import (
    converts_text,
    cuts_text,
    is_for_libreoffice,
    mishandles_arrays,
    reads_local_dates,
    says_little,
)
from geda.formulas.engines.job import NO_ANSWER, QUICK, Engine, Job, Session
from geda.formulas.graph import Area, Graph, Marks, Spot
from geda.formulas.linking import Block
from geda.formulas.parsing import BadFormula, Function, Number, check
from geda.formulas.references import Reference
from geda.formulas.values import cells_of, is_date_format, like, unlike
from geda.formulas.writing import with_values
from geda.sheets import UNCALCULATED, Cell, CellError, Workbook, cell_address

_ROUNDS = 4  # of handing cells on from one engine to another


@dataclass(frozen=True)
class Past:
    """The workbook whose stored values are the test."""

    graph: Graph
    checked: Marks  # of the present workbook: the formulas that it had, with their values
    origin: Mapping[Spot, Spot] | None = None  # where those were, if cells or sheets have moved


@dataclass
class Verdict:
    values: dict[Spot, Cell] = field(default_factory=dict)
    causes: dict[Spot, str] = field(default_factory=dict)  # the formulas at fault, each with its reason


def judged(graph: Graph, wanted: Marks, past: Past, session: Session) -> Verdict:
    """The values of the `wanted` formulas. The others keep theirs."""
    verdict, whole = Verdict(), graph
    for block, box in graph.patches(wanted):
        if reason := barred(graph, block, not past.checked.of(block.sheet, box).all()):
            verdict.causes |= dict.fromkeys(Area(block.sheet, box).spots(), reason)
    stopped = _with_dependents(graph, graph.marks(spot.area for spot in verdict.causes), wanted)
    left, trial = wanted - stopped, None
    for slow in (False, True) if session.thorough and office.program() else (False,):
        for _ in range(_ROUNDS if left else 0):
            if trial is None or trial.graph is not graph:
                trial = _Trial(graph, left, past, session)
            found, left = trial.settled(slow)
            verdict.values |= found
            if not (found and left):
                break
            graph = Graph(with_values(graph.book, found), graph.progress)
    if left and trial:
        verdict.causes |= trial.reasons(left)
    for patch in whole.patches(left | stopped):
        verdict.values |= dict.fromkeys(patch.area.spots(), UNCALCULATED)
    return verdict


class _Trial:
    def __init__(self, graph: Graph, marks: Marks, past: Past, session: Session) -> None:
        self.graph, self._marks, self._past = graph, marks, past
        # SUBTOTAL passes over other subtotals only if it sees their formulas.
        self._job = Job(graph, with_subtotals(graph, marks), session)
        self._new = marks - past.checked
        self._now = {then: now for now, then in (past.origin or {}).items()}
        tested = past.checked & self._job.marks
        areas = tested.areas() if past.origin is None else (past.origin[spot].area for spot in tested.spots())
        self._test = Job(past.graph, with_subtotals(past.graph, past.graph.marks(areas)), session)
        # A stored zero is too easily had again, so such a formula counts as new.
        weak = self._test.unproven(self._test.stored).spots()
        self._new |= graph.marks(self._now.get(spot, spot).area for spot in weak) & marks
        self._faults: dict[Engine, Marks] = {}
        self._engines: list[Engine] = list(QUICK)

    def settled(self, slow: bool) -> tuple[dict[Spot, Cell], Marks]:
        """The values that can be believed, and the formulas that are left."""
        found: dict[Spot, Cell] = {}
        left = self._marks
        self._engines = [*QUICK, "LibreOffice"] if slow else list(QUICK)
        for engine, doubted in self._proofs():
            believed = left - _with_dependents(self.graph, doubted, self._job.marks)
            results = iter(self._job.results(engine) if believed else ())
            for patch in self._job.patches if believed else ():
                area, own = patch.area, believed.of(patch.block.sheet, patch.box)
                takes = (
                    [bool(own.all())] * (area.box.height * area.box.width)
                    if patch.block.fills
                    else own.ravel().tolist()
                )
                models = _models(self.graph, patch.block, area)
                found |= {
                    spot: like(model, "" if value is None else value)
                    for spot, taken, model, value in zip(area.spots(), takes, models, results, strict=False)
                    if taken
                }
            if not (left := left - believed):
                break
        return found, left

    def reasons(self, left: Marks) -> dict[Spot, str]:
        """For the formulas that fail by themselves, not through another."""
        job, graph = self._job, self.graph
        failing = left & (self._dissent(*QUICK) | self._blind(QUICK[0]))
        for engine in self._engines:
            failing |= left & self._fault(engine)
        first = failing - graph.downstream((patch.area for patch in graph.patches(left)), left, loose=False)
        found = {}
        for block, box in graph.patches((first | (left & job.circular)) or failing or left):
            lacking = block.functions.intersection(*(job.unknown.get(e, set()) for e in self._engines))
            for spot in Area(block.sheet, box).spots():
                if stopped := job.over_limit or self._test.over_limit:
                    found[spot] = stopped
                elif spot in job.circular:
                    found[spot] = "it is part of a circular reference"
                elif lacking:
                    found[spot] = f"GEDA does not know the function {min(lacking)}"
                elif spot in self._new and len(self._engines) == len(QUICK) and mishandles_arrays(block):
                    found[spot] = (
                        "GEDA's own engines are unreliable on such array formulas, and LibreOffice is "
                        "not installed"
                    )
                elif spot in self._new or not all(spot in self._fault(e) for e in self._engines):
                    found[spot] = (
                        "no two of GEDA's engines agree on its result; leave it to Excel, or use "
                        "simpler steps"
                    )
                else:
                    found[spot] = "GEDA cannot reproduce its stored value, so it does not trust a new one"
        return found

    def _proofs(self) -> Iterator[tuple[Engine, Marks]]:
        """Each engine in turn, with the formulas for which it has no proof. The cheapest come first."""
        first, second = QUICK
        if self._job.plain and not self._new:
            yield first, self._fault(first)
        yield (
            first,
            self._fault(first) | self._fault(second) | self._dissent(first, second) | self._blind(QUICK[0]),
        )
        for one, other in product(QUICK, self._engines[2:]):
            yield one, self._fault(one) | self._fault(other) | self._dissent(one, other) | self._blind(other)
        own = self.graph.where(is_for_libreoffice) & self._new
        outvoted = _with_dependents(self.graph, own, self._job.marks)
        for engine in self._engines:
            doubted = self._fault(engine) | (self._new - own if engine == "LibreOffice" else self._new)
            for other in self._engines:
                unfit = _with_dependents(self.graph, self._fault(other), self._job.marks)
                doubted |= self._dissent(engine, other) - (
                    unfit | outvoted if engine == "LibreOffice" else unfit
                )
            yield engine, doubted

    def _fault(self, engine: Engine) -> Marks:
        """Where it has no answer, or did not give the stored value."""
        if engine not in self._faults:
            wrong = [self._test.spot(index)[1] for index in self._test.mismatches(engine)]
            silent = [index for index, value in enumerate(self._job.results(engine)) if value == NO_ANSWER]
            marks = self._job.marked(silent).add(self._now.get(spot, spot).area for spot in wrong)
            marks = self._with_copies(marks)
            self._faults[engine] = marks | (self._job.circular & self._new)
        return self._faults[engine]

    def _blind(self, engine: Engine) -> Marks:
        """The new formulas on which another's agreeing with this engine is no proof."""
        if not self._new:
            return self._new
        where, job = self.graph.where, self._job
        converting, cutting = where(converts_text), where(cuts_text)
        results = job.results(engine) if (converting | cutting) & self._new else []
        empty = job.marked([index for index, cell in enumerate(results) if says_little([cell])])
        refused = job.marked([index for index, cell in enumerate(results) if cell == CellError("#VALUE!")])
        doubted = (converting | cutting) & refused
        return self._new & (
            doubted | where(mishandles_arrays) | (converting & empty) if engine in QUICK else doubted
        )

    def _dissent(self, one: Engine, other: Engine) -> Marks:
        return self._with_copies(self._job.marked(unlike(self._job.results(one), self._job.results(other))))

    def _with_copies(self, failing: Marks) -> Marks:
        """In a blind spot, the copies of a failing formula that came out right were luck."""
        shapes = {
            patch.block.shape for patch in self.graph.patches(failing) if mishandles_arrays(patch.block)
        }
        return failing | (self.graph.where(lambda block: block.shape in shapes) & self._job.marks)


def barred(graph: Graph, block: Block, new: bool) -> str | None:
    if block.barred:
        return block.barred
    if block.functions & excel.RANDOM:
        return "its random numbers differ at each calculation"
    numbers = (n for n in block.linked.numbers if n.call[:2] == ("SUBTOTAL", 0) and float(n.text) < 100)
    if new and any(numbers) and any(graph.book.sheets[read.sheet].hidden_rows for read in block.reads):
        return "SUBTOTAL tells filtered rows from hidden ones, and GEDA cannot"
    if new and reads_local_dates(graph, block):
        return "how Excel reads a date in a text depends on the computer's regional settings"
    try:
        check(str(block.linked))
    except BadFormula:
        return "its text cannot be read"
    return None


def _with_dependents(graph: Graph, marks: Marks, within: Marks) -> Marks:
    return (
        marks | graph.downstream((patch.area for patch in graph.patches(marks)), within) if marks else marks
    )


def with_subtotals(graph: Graph, marks: Marks) -> Marks:
    subtotals = graph.where(
        lambda block: block.functions & excel.SUBTOTALS and not barred(graph, block, False)
    )
    read = (area for patch in graph.patches(marks & subtotals) for _, area in graph.read_by(patch))
    return marks | (subtotals & graph.marks(read))


def _models(graph: Graph, block: Block, area: Area) -> list[Cell]:
    """For each cell, a date or time if its number stands for one."""
    sheet = graph.book.sheets[area.sheet]
    code = sheet.formats.get(area.box[:2]) or sheet.formats.get(block.box[:2])
    usual = date.min if (is_date_format(code) if code else _gives_date(graph, block)) else None
    return [
        cell if isinstance(cell, float | date | time | timedelta) else usual
        for cell in cells_of(sheet, area.box)
    ]


def _gives_date(graph: Graph, block: Block) -> bool:
    """As Excel guesses when a formula is typed: a date function, or a date with days added."""
    pieces = block.linked.pieces
    dates = [
        read
        for read in block.reads
        if isinstance(graph.book.sheets[read.sheet].cell(*read.reference.box[:2]), date)
    ]
    if block.functions <= {"MIN", "MAX"}:
        adding = all(isinstance(p, Reference | Number | Function) or str(p) in "+-) " for p in pieces)
        return adding and len(dates) == 1 and dates[0] is block.reads[0]
    first = pieces[0].name.upper() if isinstance(pieces[0], Function) else ""
    subtracted = any(p == "-" and not isinstance(q, Number) for p, q in pairwise(pieces))
    return first in excel.GIVE_DATES and not subtracted


def address(book: Workbook, spot: Spot) -> str:
    return f"{book.sheets[spot.sheet].name}!{cell_address(spot.row, spot.column)}"
