"""Answers to several questions on one page, in the look of the pack."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from geda.answers import Answer, AnswerTable
from geda.answers.steps import AddChart, Formula
from geda.closing.pack.page import Content, Figure, Page, from_zero
from geda.closing.pack.proposing import Check, add_checks, status_of
from geda.edits import cells
from geda.edits.charting import GREY, INK, chart_steps
from geda.formulas.references import letters
from geda.sheets import Box, Position
from geda_functions.engine import wording

_MOST_TILES, _WORKINGS = 4, 16  # the latter is how many columns a chart's own figures may take
_PLAIN = "#,##0.00"


@dataclass(frozen=True)
class Section:
    title: str
    answer: Answer
    formulas: Mapping[Position, Sequence[str]] = field(default_factory=dict)  # by row and column of its table
    totals: Mapping[int, Figure] = field(
        default_factory=dict
    )  # the columns that add up, and the source's total
    is_live: bool = False  # its value's own formula can stand on this sheet


def answers_page(sheet: str, title: str, sections: Sequence[Section]) -> Page:
    page = Page(sheet, max(5, *(len(own.answer.table.columns) for own in sections if own.answer.table), 0))
    files = dict.fromkeys(source.workbook for own in sections for source in own.answer.sources)
    page.title(
        title,
        "  ·  ".join(filter(None, [f"{date.today():%d %B %Y}".lstrip("0"), wording.listing(files, most=4)])),
    )
    figures = [own for own in sections if _is_figure(own.answer) and len(own.title) < 45][:_MOST_TILES]
    if figures:
        page.tiles(
            page.reserve(3),
            [(own.title, _value(own), own.answer.number_format or _PLAIN, "") for own in figures],
        )
    checks: list[Check] = []
    for number, section in enumerate(sections):
        if section not in figures:
            _section(page, section, number, checks)
    if checks:
        page.status(status_of(add_checks(page, checks, max(abs(own.source.value) for own in checks))))
    page.skip()
    for section in figures:
        _notes(page, section.answer, f"{section.title}: ")
    return page


def _is_figure(answer: Answer) -> bool:
    return cells.is_number(answer.value) and not (answer.table and len(answer.table.rows) > 1)


def _value(section: Section) -> Content:
    answer = section.answer
    if isinstance(answer.value, int | float) and section.is_live and answer.formula:
        return Figure(answer.value, [answer.formula])
    return cells.entry_of(answer.value)


def _section(page: Page, section: Section, number: int, checks: list[Check]) -> None:
    answer, table = section.answer, section.answer.table
    page.heading(section.title)
    # A sentence would not follow the cells, and one that only counts the rows says nothing.
    if not (section.formulas or answer.text.endswith(" rows.") or (_is_figure(answer) and not table)):
        page.text(page.reserve(1), answer.text, len(answer.text))
    if table and table.rows:
        top = _table(page, section, table, checks)
        if answer.chart:
            _chart(page, answer, (top - 1, 0), table, number)
    elif _is_figure(answer):
        page.formats(
            page.line(["Result", _value(section)], is_total=True), [None, answer.number_format or _PLAIN]
        )
    _notes(page, answer)


def _table(page: Page, section: Section, table: AnswerTable, checks: list[Check]) -> int:
    texts = next((at for at, own in enumerate(table.rows[0]) if cells.is_number(own)), len(table.columns))
    page.header(table.columns, texts=max(1, texts))
    top = page.row
    for row, values in enumerate(table.rows):
        page.line(
            [
                Figure(own, [text.replace("{row}", str(page.row + 1)) for text in section.formulas[row, at]])
                if (row, at) in section.formulas and isinstance(own, int | float)
                else cells.entry_of(own)
                for at, own in enumerate(values)
            ]
        )
    if section.totals:
        sums = {at: Formula(f"=SUM({letters(at)}{top + 1}:{letters(at)}{page.row})") for at in section.totals}
        row = page.line(["Total", *(sums.get(at) for at in range(1, len(table.columns)))], is_total=True)
        checks += [
            Check(
                section.title if len(section.totals) == 1 else f"{section.title}: {table.columns[at]}",
                (row, at),
                own,
            )
            for at, own in section.totals.items()
            if own.formulas
        ][:2]
    page.formats(top, [*table.formats, *[None] * (len(table.columns) - len(table.formats))])
    return top


def _chart(page: Page, answer: Answer, corner: Position, table: AnswerTable, number: int) -> None:
    """Figures that only the chart needs stand beside the page."""
    assert answer.chart
    left = page.columns + 4 + number * _WORKINGS
    steps, _ = chart_steps(answer.chart, page.sheet, corner[0], left, (corner, table.columns, table.rows))
    (place,) = page.chart_places(1)
    drawn = [own for series in answer.chart.series for own in series.values if isinstance(own, int | float)]
    code = "#,##0" if max(map(abs, drawn), default=0) >= 1_000 else None
    for step in steps:
        if not isinstance(step, AddChart):
            page.dressing.append(step)
            continue
        colors = (INK, GREY) if len(step.series) <= 2 and step.look.type != "pie" else ()
        series = [
            own.model_copy(update={"color": color}) for own, color in zip(step.series, colors, strict=False)
        ]
        look = step.look.model_copy(
            update={
                "title": "",
                "number_format": code,
                "x_title": "" if step.look.type != "scatter" else step.look.x_title,
            }
        )
        page.chart(
            Box(*place),
            series or step.series,
            from_zero(look, drawn)
            if look.type in ("column", "bar") and look.y_min is None and answer.chart.type != "waterfall"
            else look,
        )


def _notes(page: Page, answer: Answer, lead: str = "") -> None:
    places = dict.fromkeys(f"{source.sheet} in {source.workbook}" for source in answer.sources)
    lines = [*answer.notes, *[f"From {wording.listing(places, most=4)}."] * bool(places)]
    if lines:
        page.note(lead + " ".join(lines))
