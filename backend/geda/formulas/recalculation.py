"""A workbook's values after a change. `trust.py` decides which of them may be believed."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from geda import limits
from geda.errors import GedaError
from geda.formulas import functions_of_excel as excel
from geda.formulas.changes import what_changed
from geda.formulas.engines.job import Job, Session, session
from geda.formulas.engines.workfile import may_spill
from geda.formulas.graph import Area, Graph, Marks, Spot
from geda.formulas.parsing import needs_array
from geda.formulas.references import EVERYWHERE
from geda.formulas.rewriting import (
    Change,
    ColumnRenamed,
    Deleted,
    Inserted,
    Moved,
    SheetDeleted,
    moved_box,
    restructured,
)
from geda.formulas.runs import runs_of
from geda.formulas.trust import Past, Verdict, address, barred, judged
from geda.formulas.values import cells_of
from geda.formulas.writing import with_sheet, with_values
from geda.progress import SILENT, Progress
from geda.sheets import UNCALCULATED, Box, Cell, Position, Workbook

_SPILL_ROUNDS = 6  # spills whose sizes depend on each other's


@dataclass(frozen=True)
class Recalculated:
    """All but `workbook` go by sheet name and position."""

    workbook: Workbook  # `UNCALCULATED` where a formula could not be calculated
    values: Mapping[str, Mapping[Position, Cell]] = field(default_factory=dict)  # every cell that was written
    failed: Mapping[str, Mapping[Position, str]] = field(default_factory=dict)  # each with its reason
    spills: Mapping[str, Mapping[Position, Box]] = field(
        default_factory=dict
    )  # of the array formulas among them
    notes: Sequence[str] = ()  # a sentence for each cause of failure


def recalculate(
    before: Workbook, after: Workbook, progress: Progress = SILENT, changes: Sequence[Change] = ()
) -> Recalculated:
    """`after` with the values of its new formulas, and of all that depend on what differs from `before`.

    `changes` are the rows, columns and sheets that moved in between, in order. Without them a formula that
    moved counts as new. A new formula is taken as typed into today's Excel, so it may spill.
    """
    if not any(sheet.formulas for sheet in after.sheets):
        return Recalculated(after)
    with session() as own:
        graph, verdict = Graph(before, progress), Verdict()
        for change in changes:
            graph, verdict = _after_moving(graph, change, verdict, own)
        if changes:
            after, verdict = _carried_over(graph.book, after, verdict)
        return _after_writing(graph, after, verdict, own)


def calculated(book: Workbook, progress: Progress = SILENT) -> Workbook:
    """With values for the formulas that were saved without, and a note on any that get none."""
    graph = Graph(book, progress)
    wanted = _without_value(graph, graph.formulas)
    if not wanted:
        return book
    with session() as own:
        done = _finished(graph, judged(graph, wanted, Past(graph, graph.marks()), own))
    return replace(done.workbook, notes=[*book.notes, *(f"{book.name}: {note}" for note in done.notes)])


def evaluated(book: Workbook, sheet: str, formulas: Sequence[str], progress: Progress = SILENT) -> list[Cell]:
    """What these formulas would give on that sheet. Raises if one of them cannot be calculated."""
    index = next(number for number, own in enumerate(book.sheets) if own.name == sheet)
    own = book.sheets[index]
    column = (
        max([len(own.rows[0]) if own.rows else 0, *(run.box.right + 1 for run in runs_of(own, progress))]) + 1
    )
    if column >= limits.SHEET_COLUMNS or len(formulas) > limits.SHEET_ROWS:
        raise GedaError(f"{sheet} has no room to try these formulas; delete its far-off cells.")
    added = {(row, column): formula for row, formula in enumerate(formulas)}
    arrays = {at: Box(*at, *at) for at, formula in added.items() if needs_array(formula, book.names)}
    own = replace(own, formulas=dict(own.formulas.items()) | added, arrays={**own.arrays, **arrays})
    graph = Graph(with_sheet(book, index, own), progress)
    spots = [Spot(index, *at) for at in added]
    wanted = graph.marks(spot.area for spot in spots)
    wanted = _with_unknown_precedents(graph, wanted)
    with session() as running:
        verdict = judged(graph, wanted, Past(graph, graph.marks()), running)
    for spot, reason in verdict.causes.items():
        culprit = added.get(spot[1:]) if spot.sheet == index else None
        raise GedaError(f"{culprit or address(book, spot)} cannot be calculated: {reason}.")
    return [verdict.values[spot] for spot in spots]


def rewritten_cells(
    graph: Graph,
    values: Mapping[Spot, Cell],
    formulas: Mapping[Spot, str],
    own: Session,
    towards: Sequence[Spot] = (),
) -> Recalculated:
    """A copy with these cells overwritten. With `towards`, only what those cells need is calculated."""
    book = with_values(graph.book, {**values, **dict.fromkeys(formulas)})
    for index in {spot.sheet for spot in (*values, *formulas)}:
        sheet = book.sheets[index]
        new = {spot[1:]: text for spot, text in formulas.items() if spot.sheet == index}
        if new or any(spot.sheet == index and spot[1:] in sheet.formulas for spot in values):
            kept = {at: text for at, text in sheet.formulas.items() if (index, *at) not in values}
            book = with_sheet(book, index, replace(sheet, formulas=kept | new))
    return _after_writing(graph, book, Verdict(), own, towards)


def _after_moving(old: Graph, change: Change, earlier: Verdict, own: Session) -> tuple[Graph, Verdict]:
    """Only formulas whose ranges gain or lose cells, or that look at positions, can have other values."""
    graph = Graph(restructured(old.book, change), old.progress)
    if isinstance(change, ColumnRenamed):
        return graph, earlier  # its formulas link again once the header is written, and count as new

    def moved(spot: Spot) -> Spot | None:
        found = moved_box(old.book.sheets[spot.sheet].name, spot.box, change)
        return found and Spot(graph.linker.sheets[found[0].casefold()], *found[1][:2])

    touched = old.where(lambda block: block.functions & excel.OF_POSITION and not block.barred)
    for area, gone in _disturbed(old, change):
        touched.add(
            Area(patch.block.sheet, patch.box)
            for read, patch in old.readers(area)
            if gone or read.reference.form != "cell"
        )
    touched |= old.downstream(patch.area for patch in old.patches(touched))
    origin = {new: spot for spot in touched.spots() if (new := moved(spot))}
    lasting = checkable(old, touched)
    checked = graph.marks(new.area for new, spot in origin.items() if spot in lasting)
    wanted = graph.marks(spot.area for spot in origin)
    wanted = _with_unknown_precedents(graph, wanted)
    verdict = judged(graph, wanted, Past(old, checked, origin), own)
    carried = Verdict(
        {new: value for spot, value in earlier.values.items() if (new := moved(spot))},
        {new: reason for spot, reason in earlier.causes.items() if (new := moved(spot))},
    )
    book = with_values(graph.book, verdict.values)
    return Graph(book, old.progress), Verdict(
        carried.values | verdict.values, carried.causes | verdict.causes
    )


def _disturbed(graph: Graph, change: Change) -> Iterator[tuple[Area, bool]]:
    """The cells whose readers may be affected, and whether they are lost."""
    sheet = graph.linker.sheets.get(change.sheet.casefold())
    if sheet is None:
        return
    if isinstance(change, Inserted | Deleted):
        for a, b in change.spans if isinstance(change, Deleted) else [(change.at, change.at)]:
            box = (
                EVERYWHERE._replace(top=a, bottom=b)
                if change.axis == "rows"
                else EVERYWHERE._replace(left=a, right=b)
            )
            yield Area(sheet, box), isinstance(change, Deleted)
    elif isinstance(change, Moved):
        yield Area(sheet, change.box), False
        yield Area(graph.linker.sheets[change.to_sheet.casefold()], change.target), True
    elif isinstance(change, SheetDeleted):
        yield Area(sheet, EVERYWHERE), True


def _carried_over(moved: Workbook, after: Workbook, verdict: Verdict) -> tuple[Workbook, Verdict]:
    """What was calculated after moving, for the cells of `after` that still have the same formula."""
    index = {sheet.name: number for number, sheet in enumerate(after.sheets)}
    kept = Verdict()
    for spot, value in verdict.values.items():
        sheet = moved.sheets[spot.sheet]
        if sheet.name in index and after.sheets[index[sheet.name]].formulas.get(
            spot[1:]
        ) == sheet.formulas.get(spot[1:]):
            kept.values[new := spot._replace(sheet=index[sheet.name])] = value
            if spot in verdict.causes:
                kept.causes[new] = verdict.causes[spot]
    return with_values(after, kept.values), kept


def _after_writing(
    old: Graph, after: Workbook, earlier: Verdict, own: Session, towards: Sequence[Spot] = ()
) -> Recalculated:
    graph, changed, written, cleared = what_changed(old, after)
    for _ in range(_SPILL_ROUNDS):
        new = graph.marks(written)
        wanted = new | graph.downstream(changed + [patch.area for patch in graph.patches(new)])
        wanted = graph.upstream((spot.area for spot in towards), wanted) if towards else wanted
        wanted = _with_unknown_precedents(graph, wanted)
        resized = _resized(graph, wanted, new, own)
        if not resized:
            break
        book = graph.book
        for anchor, box in resized.items():
            sheet = book.sheets[anchor.sheet]
            changed += [Area(anchor.sheet, box), Area(anchor.sheet, sheet.arrays[anchor[1:]])]
            cleared |= dict.fromkeys(changed[-1].spots()[1:], "")
            book = with_sheet(book, anchor.sheet, replace(sheet, arrays={**sheet.arrays, anchor[1:]: box}))
        graph = Graph(with_values(book, cleared), old.progress)
    verdict = judged(graph, wanted, _past(old, graph, wanted - new), own)
    causes = {spot: reason for spot, reason in earlier.causes.items() if spot not in verdict.values}
    return _finished(graph, Verdict(earlier.values | cleared | verdict.values, causes | verdict.causes))


def _resized(graph: Graph, wanted: Marks, new: Marks, own: Session) -> dict[Spot, Box]:
    """The array formulas that now spill over other cells than they did."""
    arrays = graph.where(lambda block: block.shape.array and block.linked.outermost not in excel.AGGREGATES)
    usable = (
        wanted & graph.where(lambda block: not barred(graph, block, False))
        if arrays & wanted
        else graph.marks()
    )
    anchors = (usable & ((arrays & new) | graph.where(may_spill))).spots()
    boxes = Job(graph, usable, own).sizes(anchors) if anchors else []
    sheets = graph.book.sheets
    return {
        spot: box
        for spot, box in zip(anchors, boxes, strict=True)
        if box != sheets[spot.sheet].arrays[spot[1:]] and box.height * box.width <= limits.EDIT_CELLS
    }


def _past(old: Graph, graph: Graph, kept: Marks) -> Past:
    """`kept` are the formulas that both workbooks have in the same place."""
    numbers = [old.linker.sheets.get(sheet.name.casefold(), -1) for sheet in graph.book.sheets]
    then = checkable(old, old.marks(Area(numbers[sheet], box) for sheet, box in kept.areas()))
    checked = graph.marks(Area(numbers.index(sheet), box) for sheet, box in then.areas())
    if numbers[: len(old.sizes)] == list(range(len(old.sizes))):
        return Past(old, checked)
    return Past(old, checked, {spot: spot._replace(sheet=numbers[spot.sheet]) for spot in checked.spots()})


def checkable(graph: Graph, marks: Marks) -> Marks:
    """A value that came from the clock cannot be had again."""
    lasting = graph.where(lambda block: not (block.functions & excel.CLOCK or block.barred))
    return (marks & lasting) - _without_value(graph, marks)


def _with_unknown_precedents(graph: Graph, wanted: Marks) -> Marks:
    unknown = _without_value(graph, graph.formulas - wanted) if wanted else wanted
    return wanted | (unknown & graph.upstream(wanted.areas())) if unknown else wanted


def _without_value(graph: Graph, among: Marks) -> Marks:
    found = graph.marks()
    for block, box in graph.patches(among):
        cells = cells_of(graph.book.sheets[block.sheet], box)
        found.of(block.sheet, box).flat[:] = [
            type(cell) is not float and cell == UNCALCULATED for cell in cells
        ]
    return found


def _finished(graph: Graph, verdict: Verdict) -> Recalculated:
    book = graph.book
    values: dict[str, dict[Position, Cell]] = defaultdict(dict)
    failed: dict[str, dict[Position, str]] = defaultdict(dict)
    by_reason: dict[str, list[Spot]] = defaultdict(list)
    for spot, reason in sorted(verdict.causes.items()):
        by_reason[reason].append(spot)
    only = f"{address(book, min(verdict.causes))}, which" if len(verdict.causes) == 1 else "a formula that"
    depends = f"it depends on {only} cannot be calculated"
    names = [sheet.name for sheet in book.sheets]
    for spot, value in verdict.values.items():
        values[names[spot[0]]][spot[1:]] = value
        if value is UNCALCULATED:
            failed[names[spot[0]]][spot[1:]] = verdict.causes.get(spot, depends)
    notes = [
        f"{address(book, spots[0])}{f' and {len(spots) - 1:,} more' * (len(spots) > 1)} "
        f"could not be calculated: {reason}."
        for reason, spots in by_reason.items()
    ]
    if (following := sum(map(len, failed.values())) - len(verdict.causes)) > 0:
        notes.append(
            f"{following:,} more {'cell has' if following == 1 else 'cells have'} no value as a result."
        )
    spills = {
        s.name: {at: box for at, box in s.arrays.items() if at in values.get(s.name, ())} for s in book.sheets
    }
    return Recalculated(
        with_values(book, verdict.values),
        dict(values),
        dict(failed),
        {n: s for n, s in spills.items() if s},
        notes,
    )
