"""All the checks on one workbook: one finding for each cause, ranked by its effect on the results."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import get_args

from geda.answers import Branch
from geda.formulas.audit import contents, links, references
from geda.formulas.audit.findings import Finding, Kind
from geda.formulas.audit.patterns import MOST_ODDITIES, oddities
from geda.formulas.engines.job import Session, session
from geda.formulas.graph import Area, Marks
from geda.formulas.model import Model
from geda.formulas.recalculation import rewritten_cells
from geda.formulas.targets import chosen_workbooks, workbooks_of
from geda.formulas.values import alike, is_error, number_of
from geda.scene import Scene
from geda.sheets import UNCALCULATED, Box
from geda.tables.text import fold
from geda_functions import Unanswerable
from geda_functions.engine import wording

MOST_FINDINGS = 200
# Trying a fix means recalculating, so it is done for the gravest findings, and fewer in a large workbook.
_TRIED_FIXES, _TRIED_FORMULAS = 25, 20_000
_SHOWN = 30  # as sources
_KINDS = get_args(Kind)


@dataclass(frozen=True)
class Report:
    model: Model
    findings: list[Finding]
    notes: list[str]  # what was not looked at
    sheets: Sequence[int]

    @property
    def formulas(self) -> int:
        return sum(len(self.model.book.sheets[index].formulas) for index in self.sheets)

    @property
    def scope(self) -> str:
        book, count = self.model.book, len(self.sheets)
        return f"{book.sheets[self.sheets[0]].name if count == 1 else f'the {count} sheets'} of {book.name}"


def reports(scene: Scene, workbook: str | None, sheet: str | None = None) -> list[Report]:
    """Puts their sources, notes and fixes on the scene."""
    books = workbooks_of(scene, workbook) if sheet else chosen_workbooks(scene, workbook)
    found: list[Report] = []
    for book in books:
        names = [fold(own.name) for own in book.sheets]
        if not sheet or (fold(sheet) in names and not found):
            scene.context.progress.step(f"Checking {book.name}")
            found.append(
                audited(Model(book, scene.context.progress), names.index(fold(sheet)) if sheet else None)
            )
    if not found:
        raise Unanswerable(
            f"There is no sheet '{sheet}'; there is "
            f"{wording.listing(s.name for b in books for s in b.sheets)}."
        )
    for report in found:
        model, findings = report.model, report.findings
        whole = [
            Area(n, Box(0, 0, *(max(0, side - 1) for side in model.graph.sizes[n]))) for n in report.sheets
        ]
        scene.sources += [model.source(area) for area in [f.areas[0] for f in findings[:_SHOWN]] or whole]
        scene.notes += report.notes
        fixes = [f"Fix {place_of(report, finding)}" for finding in findings if finding.fix]
        if len(found) > 1:
            scene.options += [f"Fix all findings in {model.book.name}"] * bool(fixes)
        else:
            scene.options += ["Fix all findings"] * (len(fixes) > 1 and not sheet) + fixes[:3]
    return found


def audited(model: Model, sheet: int | None = None, weighed: bool = True) -> Report:
    graph, name = model.graph, model.book.name
    errors, missing, texts = contents.scan(model)
    odd = oddities(model)
    every = [
        *links.circular(model),
        *links.external(model, errors),
        *contents.errors(model, errors),
        *odd,
        *references.short_ranges(model),
        *references.empty_references(model),
        *contents.numbers_as_text(model, texts),
        *contents.constants(model),
    ]
    findings = _one_for_each_cause(model, every, odd)
    if sheet is not None:
        for finding in findings:
            finding.areas.sort(key=lambda area: area.sheet != sheet)
        findings = [finding for finding in findings if finding.areas[0].sheet == sheet]
    notes = [*model.book.notes]
    if PurePath(name).suffix.lower() in (".xls", ".xlsb", ".ods") and not graph.blocks:
        notes.append(
            f"GEDA reads only the values of {name}; to check its formulas, save it as xlsx or ask in Excel."
        )
    if missing:
        count = wording.counted(len(missing), "formula")
        notes.append(
            f"{name} has {count} without a value, so errors there could not be seen; open it in Excel."
        )
    if unread := graph.where(lambda block: block.shape.fault):
        notes.append(
            f"{model.place(unread.areas()[0])} has a formula that GEDA cannot read, and did not check."
        )
    if len(findings) > MOST_FINDINGS or len(odd) >= MOST_ODDITIES:
        notes.append(f"{name} has more findings than the {MOST_FINDINGS} that are listed.")
        findings = findings[:MOST_FINDINGS]
    if weighed and findings:
        _weigh(model, findings)
        findings.sort(key=lambda finding: (-finding.weight, _KINDS.index(finding.kind), -finding.reach))
    return Report(model, findings, notes, range(len(model.book.sheets)) if sheet is None else [sheet])


def _one_for_each_cause(model: Model, every: list[Finding], odd: list[Finding]) -> list[Finding]:
    """A cell that breaks its run is mended by the run's formula, whichever check names the fault best."""
    mending = {finding.areas[0]: finding for finding in odd}
    taken, kept = model.graph.marks(), []
    for finding in sorted(every, key=lambda finding: (_KINDS.index(finding.kind), finding.model is None)):
        # Two causes can share a long run, so only the same few cells count as the same fault.
        small = [area for area in finding.areas if area.box.height * area.box.width <= 3]
        finding.areas = [area for area in finding.areas if area not in small or not taken.of(*area).all()]
        if not finding.areas:
            continue
        taken.add(small)
        if all(area in mending for area in finding.areas):
            finding.fix = {spot: text for area in finding.areas for spot, text in mending[area].fix.items()}
        own = {spot for area in finding.areas for spot in area.spots()} if finding.fix else set()
        finding.fix = {spot: entry for spot, entry in finding.fix.items() if spot in own}
        kept.append(finding)
    return kept


def _weigh(model: Model, findings: list[Finding]) -> None:
    tries = min(_TRIED_FIXES, _TRIED_FORMULAS // (len(model.graph.formulas) + 1))
    with session(thorough=False) as own:
        for finding in findings:
            reached = model.graph.downstream(finding.areas, loose=False)
            finding.reach = len(reached)
            results = model.affected(reached.add(finding.areas))
            failing = [spot for spot in results if is_error(model.cell(spot))]
            if failing and finding.kind in _KINDS[:3]:
                finding.weight = 10
                finding.effect = f"{wording.listing(map(model.short, failing), most=3)} cannot be calculated"
                continue
            finding.effect = (
                f"Feeds {wording.counted(finding.reach, 'formula')}"
                if finding.reach
                else "Feeds no other formula"
            )
            # What cannot be measured stands between faults that move a result and those that do not.
            grave = finding.kind in _KINDS[:-2]
            finding.weight = (1e-3 if results or finding.kind in _KINDS[:3] else 1e-6) * (
                1 if grave else 1e-4
            )
            if finding.fix and results and tries:
                tries -= 1
                _try(model, finding, reached, own)


def _try(model: Model, finding: Finding, reached: Marks, own: Session) -> None:
    results = model.affected(reached)
    formulas = {spot: entry for spot, entry in finding.fix.items() if isinstance(entry, str)}
    values = {spot: entry for spot, entry in finding.fix.items() if spot not in formulas}
    book = rewritten_cells(model.graph, values, formulas, own, results).workbook
    changes = []
    for spot in results:
        old, new = model.cell(spot), book.sheets[spot.sheet].cell(*spot[1:])
        if new == UNCALCULATED:
            return
        if not alike(old, new) and not isinstance(old, str):
            a, b = number_of(old), number_of(new)
            changes.append((1.0 if a is None or b is None else abs(b - a) / max(abs(a), abs(b)), spot, new))
    if not changes:
        finding.weight, finding.effect = 1e-7, "No result changes today"
        return
    finding.weight, spot, new = max(changes, key=lambda change: (change[1] in model.headlines, change[0]))
    finding.effect = (
        f"{model.short(spot)} is {model.shown(spot)}; fixed, it would be {model.shown(spot, new)}"
    )


def place_of(report: Report, finding: Finding) -> str:
    return report.model.place(finding.areas[0])


def reason_of(report: Report, finding: Finding) -> str:
    """With its label, and its other places."""
    model, (first, *more) = report.model, finding.areas
    others = f" Also in {wording.listing(map(model.place, more), most=4)}." * bool(more)
    return f"{f'{model.name(first)}: ' * bool(model.name(first))}{finding.reason}{others}"


def branch_of(report: Report, finding: Finding) -> Branch:
    model, (first, *more) = report.model, finding.areas
    lines = [Branch(label=text) for text in (finding.reason, f"{finding.effect}.", fix_of(finding)) if text]
    lines += [Branch(label=f"Also {model.title(area)}", source=model.source(area)) for area in more[:10]]
    lines += [Branch(label=f"and {len(more) - 10:,} more")] * (len(more) > 10)
    return Branch(
        label=f"{model.title(first)}: {finding.kind.lower()}", source=model.source(first), branches=lines
    )


def fix_of(finding: Finding) -> str | None:
    entry = next(iter(finding.fix.values()), None)
    return None if entry is None else f"Enter {entry if isinstance(entry, str) else wording.plain(entry)}"
