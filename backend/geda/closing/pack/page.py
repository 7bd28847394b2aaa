"""A report's sheet, filled from the top down: title, key figures, commentary, charts, tables and notes."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from geda.answers import steps as s
from geda.answers.looks import Border, ChartLook, ChartSeries, Look
from geda.closing.months import first_day
from geda.edits.cells import entry_of, spans_of
from geda.edits.charting import ADVERSE, FAVOURABLE, INK
from geda.formulas.references import letters
from geda.sheets import Box, Position, cell_address
from geda_functions.engine.wording import SYMBOLS

_MUTED, _RULE, _TINT = "#667085", "#D0D5DD", "#EEF2F7"
_FIRST_WIDTH, _WIDTH = 26, 116  # in characters: of the labels, and of the whole page
_NARROWEST, _MOST_UPRIGHT = 11, 10  # a column in characters, and the columns of a page
_CHART_ROWS, _ROWS_A_PAGE = 14, 72
_START = re.compile("\0([0-9]+)\0")
_PLAIN = Look(font="Arial", size=10, vertical="center")
PERCENT, SIGNED_PERCENT = "0.0%", "+0.0%;-0.0%;0.0%"


@dataclass(frozen=True)
class Figure:
    """A number that GEDA worked out, and the formulas that should give it, the best first."""

    value: float
    formulas: Sequence[str] = ()


Content = s.Entry | Figure


def amount_format(largest: float, is_signed: bool = False, currency: str | None = None) -> str:
    digits = "#,##0" if largest >= 1_000 else "#,##0.0" if largest >= 100 else "#,##0.00"
    digits = f'"{SYMBOLS.get(currency, currency + " ")}"{digits}' if currency else digits
    return f'{"+" * is_signed}{digits};-{digits};"–"'


def from_zero(look: ChartLook, values: Sequence[float]) -> ChartLook:
    """Excel would start the scale just below columns of about one height, which overstates their
    differences.
    """
    is_level = bool(values) and min(values) > 0.6 * max(values) > 0
    return look.model_copy(update={"y_min": 0.0}) if is_level else look


def start_of(month: int) -> str:
    """In a figure's formula: the cell with that month's first day, which the page puts beside itself."""
    return f"\0{month}\0"


def quoted(text: str) -> str:
    """As text in a formula, which may have 255 characters."""
    return '"' + text[:200].replace('"', '""') + '"'


@dataclass
class Page:
    sheet: str
    columns: int  # the labels' and the figures'
    row: int = 0
    cells: dict[Position, Content] = field(default_factory=dict)
    dressing: list[s.Step] = field(default_factory=list)
    drawings: list[s.Step] = field(default_factory=list)
    heights: dict[int, float] = field(default_factory=dict)
    end: int | None = None  # the last row to be printed

    @property
    def widths(self) -> list[float]:
        return [
            _FIRST_WIDTH,
            *[max(_NARROWEST, round((_WIDTH - _FIRST_WIDTH) / (self.columns - 1), 1))] * (self.columns - 1),
        ]

    def look(self, box: Box, **look: object) -> None:
        """Neighbours that look alike are one step, since each step is a call to Excel."""
        own, last = Look.model_validate(look), self.dressing[-1] if self.dressing else None
        if isinstance(last, s.SetLook) and last.look == own and not own.borders:
            top, left, bottom, right = last.box
            if (top, right + 1, bottom) == box[:3]:
                box = box._replace(left=left)
                self.dressing.pop()
        self.dressing.append(s.SetLook(sheet=self.sheet, range=box.address, look=own))

    def across(self, row: int) -> Box:
        return Box(row, 0, row, self.columns - 1)

    def height(self, row: int, points: float) -> None:
        self.heights[row] = points

    def skip(self, points: float = 9) -> None:
        self.height(self.row, points)
        self.row += 1

    def reserve(self, rows: int) -> int:
        """Leaves rows for what is worked out from the tables below them."""
        self.row += rows
        return self.row - rows

    def title(self, title: str, subtitle: str) -> None:
        self.cells[0, 0], self.cells[1, 0], self.row = title, subtitle, 2
        self.look(self.across(0), bold=True, size=20, color=INK, vertical="center")
        self.look(
            self.across(1),
            color=_MUTED,
            vertical="top",
            borders=[Border(edge="bottom", line="medium", color=INK)],
        )
        self.height(0, 32)
        self.height(1, 21)
        self.skip()

    def heading(self, text: str) -> None:
        self.skip(11)
        self.text(self.reserve(1), text, len(text) * 1.3, bold=True, size=12, color=INK)

    def text(self, row: int, entry: s.Entry, length: float, **look: object) -> None:
        """Across the page. A merged cell does not grow by itself, so its height follows from `length`."""
        self.cells[row, 0] = entry
        self.dressing.append(s.Merge(sheet=self.sheet, range=self.across(row).address))
        self.look(self.across(row), wrap=True, vertical="center", horizontal="left", **look)
        self.height(row, min(400, 4 + 14.5 * max(1, math.ceil(length / (_WIDTH * 1.05)))))

    def note(self, text: str) -> None:
        self.text(self.reserve(1), text, len(text) * 0.85, size=9, color=_MUTED)
        self.height(self.row - 1, min(400, 1 + 12 * math.ceil(len(text) * 0.85 / _WIDTH)))

    def parts(self, count: int) -> list[tuple[int, int]]:
        """The first and last column of each of so many parts of about equal width."""
        edges, cuts = [0, *accumulate(self.widths)], [0]
        for number in range(1, count):
            free = range(cuts[-1] + 1, self.columns - (count - number) + 1)
            cuts.append(min(free, key=lambda at: abs(edges[at] - edges[-1] * number / count)))
        return [(left, right - 1) for left, right in pairwise([*cuts, self.columns])]

    def tiles(self, top: int, tiles: Sequence[tuple[str, Content, str, s.Entry]]) -> list[Box]:
        """Key figures on three rows, each with its label, number format and a line below.

        Gives their cells.
        """
        boxes = []
        for (label, figure, code, remark), (left, right) in zip(tiles, self.parts(len(tiles)), strict=True):
            looks = (
                {"size": 9, "color": _MUTED},
                {"size": 16, "bold": True, "color": INK, "number_format": code},
            )
            for row, (entry, look) in enumerate(
                zip((label, figure, remark), (*looks, looks[0]), strict=True), top
            ):
                self.cells[row, left] = entry
                box = Box(row, left, row, right)
                self.dressing += [s.Merge(sheet=self.sheet, range=box.address)] * (right > left)
                self.look(box, fill=_TINT, horizontal="center", vertical="center", **look)
            gap = Border(edge="left", line="thick", color="#FFFFFF")
            self.look(Box(top, left, top + 2, right), borders=[gap] * bool(left))
            boxes.append(Box(top + 1, left, top + 1, right))
        for row, points in enumerate((20, 28, 20), top):
            self.height(row, points)
        return boxes

    def chart_places(self, count: int) -> list[Box]:
        self.skip()
        top = self.reserve(_CHART_ROWS)
        return [Box(top, left, top + _CHART_ROWS - 1, right) for left, right in self.parts(count)]

    def chart(self, place: Box, series: Sequence[ChartSeries], look: ChartLook) -> None:
        name = f"Chart {len(self.drawings) + 1}"
        self.drawings.append(
            s.AddChart(sheet=self.sheet, range=place.address, name=name, series=list(series), look=look)
        )

    def header(
        self, labels: Sequence[str], above: Sequence[tuple[str, int, int]] = (), texts: int = 1
    ) -> None:
        """`above` are headings over several columns, with the first and last of each."""
        top = self.row
        for label, left, right in above:
            box = Box(top, left, top, right)
            self.cells[top, left] = label
            self.dressing.append(s.Merge(sheet=self.sheet, range=box.address))
            self.look(
                box,
                horizontal="center",
                borders=[Border(edge="bottom", color="#FFFFFF"), Border(edge="left", color="#FFFFFF")],
            )
        row = self.reserve(1 + bool(above)) + bool(above)
        self.cells |= {(row, column): label for column, label in enumerate(labels)}
        self.look(
            Box(top, 0, row, len(labels) - 1),
            bold=True,
            color="#FFFFFF",
            fill=INK,
            vertical="center",
            wrap=True,
        )
        if len(labels) > texts:
            self.look(Box(row, texts, row, len(labels) - 1), horizontal="right")
        lines = max(math.ceil(len(label) / width) for label, width in zip(labels, self.widths, strict=False))
        self.height(row, 3 + 14.5 * max(1, lines))

    def line(self, entries: Sequence[Content], is_total: bool = False) -> int:
        row = self.reserve(1)
        self.cells |= {(row, column): entry for column, entry in enumerate(entries)}
        if is_total:
            self.look(
                Box(row, 0, row, len(entries) - 1),
                bold=True,
                fill=_TINT,
                borders=[Border(edge="top", color=INK)],
            )
        if isinstance(entries[0], str) and len(entries[0]) > _FIRST_WIDTH:
            self.look(Box(row, 0, row, 0), wrap=True)
            self.height(row, 15 * min(4, math.ceil(len(entries[0]) / _FIRST_WIDTH)))
        return row

    def formats(self, top: int, codes: Sequence[str | None]) -> None:
        """For the lines from `top` to here, column by column."""
        for column, code in enumerate(codes):
            if code and top < self.row:
                self.look(
                    Box(top, column, self.row - 1, column),
                    number_format=code,
                    horizontal="right" if column else "left",
                )
        self.look(
            Box(self.row - 1, 0, self.row - 1, len(codes) - 1), borders=[Border(edge="bottom", color=_RULE)]
        )

    def judge(self, box: Box, cell: Position, effect: int) -> None:
        """Green where the cell's figure is good for profit, and red where it is bad.

        It is in the box's first row.
        """
        at = "$" + cell_address(*cell)
        for test, color in ((">=0.005", FAVOURABLE), ("<=-0.005", ADVERSE)) if effect else ():
            self.rule(box, f"={'-' * (effect < 0)}{at}{test}", color)

    def rule(self, box: Box, formula: str, color: str) -> None:
        look = Look(color=color)
        self.dressing.append(
            s.AddRule(sheet=self.sheet, range=box.address, kind="formula", formula=formula, look=look)
        )

    def status(self, formula: s.Formula) -> None:
        """Beside the title. It turns red unless it starts with "All"."""
        box = Box(0, self.columns - 1, 0, self.columns - 1)
        self.cells[box[:2]] = formula
        self.look(box, size=9, bold=False, color=FAVOURABLE, horizontal="right")
        self.rule(box, f'=LEFT({box.address},3)<>"All"', ADVERSE)

    def finish(self) -> None:
        """What follows is not printed."""
        self.end = self.row - 1
        self.row += 1

    def steps(self, chosen: dict[Position, int] | None = None) -> list[s.Step]:
        """`chosen` says which of a figure's formulas to take, if not the first.

        Past the last, it is a number.
        """

        def entry(at: Position, content: Content) -> s.Entry:
            if not isinstance(content, Figure):
                return content
            formulas = content.formulas[(chosen or {}).get(at, 0) :]
            return s.Formula(_START.sub(dated, formulas[0])) if formulas else content.value

        def dated(match: re.Match[str]) -> str:
            return f"${letters(self.columns + 1)}${months.index(int(match[1])) + 2}"

        every = (text for own in self.cells.values() if isinstance(own, Figure) for text in own.formulas)
        months = sorted({int(month) for text in every for month in _START.findall(text)})
        days = ["Dates that the formulas use", *(entry_of(first_day(month)) for month in months)]
        beside = {(row, self.columns + 1): day for row, day in enumerate(days if months else ())}

        end = self.row - 1 if self.end is None else self.end
        sheet, area = self.sheet, Box(0, 0, end, self.columns - 1)
        return [
            s.AddSheet(sheet=sheet, output=True),
            s.Size(sheet=sheet, axis="columns", spans=[(0, 0)], size=self.widths[0]),
            s.Size(sheet=sheet, axis="columns", spans=[(1, self.columns + 1)], size=self.widths[1]),
            s.Size(sheet=sheet, axis="rows", spans=[(0, self.row)], size=17),
            *(
                s.Size(
                    sheet=sheet,
                    axis="rows",
                    spans=spans_of(row for row, own in self.heights.items() if own == size),
                    size=size,
                )
                for size in sorted(set(self.heights.values()))
            ),
            s.SetLook(sheet=sheet, range=area._replace(bottom=self.row).address, look=_PLAIN),
            *self.dressing,
            s.SetSheet(sheet=sheet, gridlines=False, tab_color=INK),
            s.SetPage(
                sheet=sheet,
                landscape=self.columns > _MOST_UPRIGHT,
                fit=(1, int(end <= _ROWS_A_PAGE)),
                area=area.address,
                title_rows=None if end <= _ROWS_A_PAGE else (0, 2),
                footer="&A, page &P of &N",
            ),
            # Late, so that a spreadsheet has nothing to calculate during the many steps before.
            s.Write.of(sheet, {at: entry(at, content) for at, content in self.cells.items()} | beside),
            *self.drawings,
        ]
