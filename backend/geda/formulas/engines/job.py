"""Some of a workbook's formulas, put to an engine."""

import time
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from itertools import accumulate
from typing import Literal

from geda.formulas import functions_of_excel as excel
from geda.formulas.circles import circles
from geda.formulas.engines import office, processes
from geda.formulas.engines.blind_spots import converts_text, mishandles_arrays, says_little
from geda.formulas.engines.workfile import PROBES, Manner, called, size_probe, workfile
from geda.formulas.graph import Area, Graph, Marks, Patch, Spot
from geda.formulas.references import LAST_ROW
from geda.formulas.values import cells_of, number_of, unlike
from geda.sheets import Box, Cell, CellError

Engine = Literal["formualizer", "IronCalc", "LibreOffice"]
QUICK: tuple[Engine, Engine] = ("formualizer", "IronCalc")

NO_ANSWER = CellError("no answer")
_UNKNOWN = CellError(NO_ANSWER.code)  # told apart by identity: the engine lacks a function
_REAL_ERRORS = excel.OLD_ERRORS - {"#NAME?"} | {"#SPILL!", "#CALC!"}
_NOT_PROBED = excel.PLAIN | excel.CLOCK | {"ANCHORARRAY", "LAMBDA", "LET", "SINGLE"}


@dataclass(frozen=True)
class Session:
    """What the jobs of one request share."""

    worker: processes.Worker
    deadline: float
    thorough: bool  # worth the seconds that LibreOffice takes to start
    now: datetime = field(default_factory=datetime.now)


@contextmanager
def session(thorough: bool = True) -> Iterator[Session]:
    with processes.worker() as worker:
        yield Session(worker, time.monotonic() + 3 * processes.SECONDS, thorough)


class Job:
    """The other cells keep their values. Results are lists, in the order of `areas`, row by row."""

    def __init__(self, graph: Graph, marks: Marks, session: Session) -> None:
        self.graph, self.marks, self._session = graph, marks, session
        self.patches = graph.patches(marks)
        self.areas = [patch.area for patch in self.patches]
        self._starts = [0, *accumulate(area.box.height * area.box.width for area in self.areas)]
        self.functions = set().union(*(patch.block.functions for patch in self.patches))
        self.unknown: dict[Engine, set[str]] = {}  # the functions that each engine lacks
        self.over_limit: str | None = None  # why an engine was stopped
        self._results: dict[Engine, list[Cell]] = {}

    @property
    def plain(self) -> bool:
        return self.functions <= excel.PLAIN and not any(p.block.shape.array for p in self.patches)

    @cached_property
    def stored(self) -> list[Cell]:
        return [cell for sheet, box in self.areas for cell in cells_of(self.graph.book.sheets[sheet], box)]

    @cached_property
    def circular(self) -> Marks:
        return self.graph.marks(spot.area for circle in circles(self.graph, self.patches) for spot in circle)

    def unproven(self, cells: Sequence[Cell]) -> Marks:
        """The formulas in a blind spot for which these values, in the order of the results, show nothing."""
        found = self.graph.marks()
        for (block, box), start, end in zip(self.patches, self._starts, self._starts[1:], strict=False):
            if (mishandles_arrays(block) or converts_text(block)) and says_little(cells[start:end]):
                found.add([Area(block.sheet, box)])
        return found

    def spot(self, index: int) -> tuple[Spot, Spot]:
        """The cell of a result, and that of its formula."""
        number = bisect_right(self._starts, index) - 1
        area, (down, right) = (
            self.areas[number],
            divmod(index - self._starts[number], self.areas[number].box.width),
        )
        own = Spot(area.sheet, area.box.top + down, area.box.left + right)
        return own, area.first if self.patches[number].block.fills else own

    def marked(self, indexes: Sequence[int]) -> Marks:
        """The formulas behind these results."""
        return self.graph.marks(self.spot(index)[1].area for index in indexes)

    def results(self, engine: Engine) -> list[Cell]:
        """`NO_ANSWER` where the engine cannot calculate a formula."""
        if engine not in self._results:
            self._results[engine] = self._calculated(engine) if self.patches else []
        return self._results[engine]

    def mismatches(self, engine: Engine) -> list[int]:
        """Where the engine does not give the stored values."""
        return unlike(self.results(engine), self.stored)

    def again(self, engine: Engine, entries: Mapping[Spot, Cell], areas: Sequence[Area]) -> list[Cell] | None:
        """With other values in some cells. The engine must be one of `QUICK`, and last have had this job."""
        sent = [(*spot, value if (n := number_of(value)) is None else n) for spot, value in entries.items()]
        return self._ask(engine, None, sent, areas)

    def sizes(self, anchors: Sequence[Spot]) -> list[Box]:
        """How far these array formulas spill, by the first engine that can tell."""
        probes = [text for anchor in anchors for text in size_probe(self.graph, anchor.area)]
        found: dict[Spot, Box] = {}
        for engine in QUICK:
            data = self._file(engine, self.patches, probes, open_ended=True)
            sides = self._ask(engine, data, [], [self._probes(len(probes))]) or [None] * len(probes)
            for spot, height, width in zip(anchors, sides[::2], sides[1::2], strict=True):
                if isinstance(height, float) and isinstance(width, float) and height * width > 1:
                    found.setdefault(
                        spot,
                        Box(spot.row, spot.column, spot.row + int(height) - 1, spot.column + int(width) - 1),
                    )
        return [found.get(spot, spot.box) for spot in anchors]

    def _calculated(self, engine: Engine) -> list[Cell]:
        withheld = office.NOT_GIVEN & self.functions if engine == "LibreOffice" else frozenset[str]()
        given = [patch for patch in self.patches if not patch.block.functions & withheld]
        # IFERROR would hide that an engine lacks a function, so each is also called alone.
        probed = sorted(self.functions - _NOT_PROBED - withheld)
        data = self._file(engine, given, [f"{excel.stored_name(name)}(1)" for name in probed])
        found = self._ask(engine, data, [], [*self.areas, self._probes(len(probed))]) if given else None
        if found is None:
            return [NO_ANSWER] * self._starts[-1]
        answers = zip(probed, found[self._starts[-1] :], strict=False)
        lacking = self.unknown[engine] = {name for name, got in answers if got is _UNKNOWN} | withheld
        for patch, start, end in zip(self.patches, self._starts, self._starts[1:], strict=False):
            if patch.block.functions & lacking and called(patch.block) & lacking:
                found[start:end] = [NO_ANSWER] * (end - start)
        return found[: self._starts[-1]]

    def _file(
        self, engine: Engine, patches: list[Patch], probes: list[str], open_ended: bool = False
    ) -> bytes:
        # Where the empty rest of a column matters, the other engine's answer shows it.
        end = (
            min(LAST_ROW, max(height for height, _ in self.graph.sizes) + 1) if engine == "IronCalc" else None
        )
        return workfile(self.graph, patches, probes, Manner(self._session.now, open_ended, end))

    def _probes(self, count: int) -> Area:
        return Area(len(self.graph.sizes), Box(0, 0, max(0, count - 1), 0))

    def _ask(
        self, engine: Engine, data: bytes | None, entries: Sequence[object], areas: Sequence[Area]
    ) -> list[Cell] | None:
        progress, session = self.graph.progress, self._session
        deadline = min(session.deadline, time.monotonic() + processes.SECONDS)
        try:
            if engine == "LibreOffice":
                found = office.calculate(data or b"", areas, progress, deadline)
            else:
                titles = [*(sheet.name for sheet in self.graph.book.sheets), PROBES]
                loading = data and (data, titles, bool(self.circular))
                boxes = [(sheet, *box) for sheet, box in areas]
                found = session.worker.ask((engine, loading, entries, boxes), progress, deadline)
        except processes.OverLimit as error:
            self.over_limit = str(error)
            return None
        if found is None:
            return None
        return [_error(value[0]) if type(value) is tuple else value for value in found]  # type: ignore[misc]


def _error(code: str) -> CellError:
    return (
        CellError(code) if code in _REAL_ERRORS else _UNKNOWN if code in ("#NAME?", "#N/IMPL!") else NO_ANSWER
    )
