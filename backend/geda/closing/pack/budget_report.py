"""Actuals against budget, for a period and for the year to date."""

from contextlib import suppress

import pandas as pd

from geda.answers.looks import ChartLook, ChartSeries
from geda.answers.steps import Formula
from geda.closing import drivers
from geda.closing.books import AMOUNT, MONTHS
from geda.closing.comparing import BASE, CENT, NOW, compared, one_sided
from geda.closing.cuts import Cut
from geda.closing.drivers import PART
from geda.closing.months import Span, block_of, month_name
from geda.closing.pack.commentary import Commentator, sentence
from geda.closing.pack.live import figure_of
from geda.closing.pack.page import PERCENT, Content, Figure, Page, amount_format, from_zero, quoted
from geda.closing.pack.proposing import Check, add_checks, status_of
from geda.closing.pack.tables import WIDE, Tables
from geda.closing.terms import ACTUAL, BUDGET, PRIOR_YEAR
from geda.closing.timing import YTD, Timed, Timing, timing_of
from geda.edits.charting import GREY, INK, absolute, waterfall_parts
from geda.sheets import Box, cell_address
from geda_functions import Unanswerable
from geda_functions.engine import wording

_MOST_TABLES, _MOST_REMARKS = 3, 3
_ACROSS = 60  # characters of labels that fit under a chart


def blocks_of(cut: Cut, period: str, against: str) -> list[tuple[str, Timing]]:
    """The period, and beside it the year to date, or else the prior year."""
    books = cut.books
    first = timing_of(books, period, against)
    span = first.actual.span
    blocks = [(str(span) if span else "Period", first)]
    with suppress(Unanswerable):
        own = timing_of(books, f"{YTD} {span.last // 12}-{span.last % 12 + 1:02}" if span else YTD, against)
        if (own.actual.side, own.actual.span) != (first.actual.side, span):
            is_whole = not own.actual.span or own.actual.span.first % 12 + 1 == books.year_start
            return [*blocks, ("Year to date" if is_whole else str(own.actual.span), own)]
    with suppress(Unanswerable):
        if first.against in ("budget", "forecast"):
            own = timing_of(books, period, PRIOR_YEAR)
            blocks += [("Against prior year", own)] * (own.actual.span == span)
    return blocks


class BudgetReport:
    def __init__(
        self, cut: Cut, blocks: list[tuple[str, Timing]], by: list[str], sheet: str, home: str
    ) -> None:
        self.cut, self.blocks, self.home, self.timing = cut, blocks, home, blocks[0][1]
        books = cut.books
        free = [books.line] if books.is_statement else drivers.open_dimensions(cut) or [books.line]
        free.sort(key=lambda name: (name == books.line) == bool(cut.whole.kind or not cut.whole.effect))
        self.names = list(dict.fromkeys([*by, *free]))[:_MOST_TABLES]
        lines = compared(cut, self.timing, [books.line])
        self.largest = float(lines[[NOW, BASE]].abs().sum().max())
        self.page = Page(sheet, 1 + WIDE * len(blocks))
        self.tables = Tables(self.page, cut, blocks, home, self.largest)
        self.words = Commentator(books.currency, self.largest)

    def build(self) -> Box:
        """Gives the cells of the checks."""
        page, books, timing = self.page, self.cut.books, self.timing
        title = f"{timing.other.name if timing.other.side is not timing.actual.side else 'Management'} report"
        about = [
            books.title,
            self.cut.subject * bool(self.cut.named or self.cut.filters),
            books.currency and f"Amounts in {books.currency}",
        ]
        page.title(
            title + f", {timing.actual.span}" * bool(timing.actual.span), "  ·  ".join(filter(None, about))
        )
        tiles = page.reserve(3)
        page.heading("Commentary")
        parts = drivers.drivers(self.cut, timing, self.names[:1])
        moved = parts[parts[PART].abs() >= CENT]
        leading = moved.loc[moved[PART].abs().nlargest(_MOST_REMARKS).index]
        lonely = [
            note
            for name in self.names
            for note in one_sided(self.cut, timing, compared(self.cut, timing, [name]), [name])
        ]
        remarks = page.reserve(len(self.blocks) + len(leading))
        places = page.chart_places(2)
        for name in self.names:
            self.tables.add(name)
        checks = add_checks(page, self._checks(), self.largest)
        page.skip()
        for note in dict.fromkeys(
            [self._legend(), *lonely, *(n for _, own in self.blocks for n in own.notes), *books.notes]
        ):
            page.note(note)
        page.finish()
        page.heading("Workings, not printed")
        self._tiles(tiles, checks)
        self._commentary(remarks, leading)
        self._overview(places[0])
        self._waterfall(places[1], parts)
        return checks

    @property
    def _total(self) -> int:
        return self.tables.totals[self.names[0]]

    def _figure(self, timed: Timed, cut: Cut | None = None) -> Figure:
        cut = cut or self.cut
        return figure_of(cut, timed, cut.figures(timed.side, timed.span), self.home)

    def _checks(self) -> list[Check]:
        """The first table against the source in every column, and the others in their first."""
        books, checks = self.cut.books, list[Check]()
        is_rounded = books.is_statement and (books.actual.figures[AMOUNT] % 1 == 0).all()
        slack = len(self.cut.lines) / 2 if is_rounded else 0.005
        for column, timed in self.tables.sides:
            block = self.blocks[(column - 1) // WIDE][0]
            when = (
                ""
                if column <= WIDE
                else ", year to date"
                if block == "Year to date"
                else ", to date" * (timed.span != self.timing.actual.span)
            )
            if (label := timed.name + when) not in (own.label for own in checks):
                checks.append(Check(label, (self._total, column), self._figure(timed), slack))
        return checks + [
            Check(f"Actual by {name.lower()}", (self.tables.totals[name], 1), checks[0].source)
            for name in self.names[1:]
        ]

    def _legend(self) -> str:
        timing, sides = self.timing, dict.fromkeys(timed.side for _, timed in self.tables.sides)
        text = (
            "A variance is positive where it is favourable."
            if self.cut.books.by_effect
            else f"Variance is actual less {timing.against}."
        )
        text += " Green is favourable to profit and red is unfavourable." * bool(self.cut.whole.effect)
        places = dict.fromkeys(
            f"{own.sheet.name} in {own.workbook}" for side in sides for own in side.origins
        )
        return f"{text} Source: {wording.listing(places, most=4)}."

    def _tiles(self, top: int, checks: Box) -> None:
        cut, books, page = self.cut, self.cut.books, self.page
        plain, gap = (amount_format(self.largest, signed, books.currency) for signed in (False, True))
        against, rows = self.timing.against, self.tables.rows[self.names[0]]
        judged: dict[int, int] = {}
        tiles: list[tuple[str, Content, str, Formula | str]] = []

        def cell(row: int, column: int) -> Formula:
            return Formula(f"={cell_address(row, column)}")

        def add_variance(label: str, left: int) -> None:
            share = cell_address(self._total, left + 3)
            judged[len(tiles)] = abs(cut.whole.effect) if books.by_effect else cut.whole.effect
            base = quoted(f"% of {self.blocks[left // WIDE][1].against}")
            told = f'=IF({share}="","",FIXED(100*ABS({share}),1)&{base})'
            tiles.append((label, cell(self._total, left + 2), gap, Formula(told)))

        totals = [books.roles.get(role, "") for role in ("revenue", "gross profit")]
        shown = [
            books.lines.get(label) or books.totals[label]
            for label in totals
            if label in rows and rows[label] != self._total
        ]
        for item in [*shown, cut.whole] if shown else ():
            row = self._total if item is cut.whole else rows[item.label]
            tiles.append(
                (
                    item.label,
                    cell(row, 1),
                    plain,
                    Formula(sentence(self.words.standing(row, 1, item.sign, against, False))),
                )
            )
        if not shown:
            when = str(self.timing.actual.span or "")
            tiles += [
                (cut.whole.label, cell(self._total, 1), plain, when),
                (self.timing.other.name, cell(self._total, 2), plain, str(self.timing.other.span or "")),
            ]
            add_variance("Variance", 1)
        elif totals[0] in rows:
            sales = cell_address(rows[totals[0]], 1)
            margin = Formula(f'=IF({sales}=0,"",{cell_address(self._total, 1)}/{sales})')
            tiles.append(("Margin", margin, PERCENT, f"{cut.whole.label} over revenue"))
        if len(self.blocks) > 1:
            title = self.blocks[1][0]
            to_date = "Variance, year to date" if title.startswith("Year") else "Variance to date"
            add_variance(title if title.startswith("Against") else to_date, 1 + WIDE)
        if shown and len(tiles) < 5:
            add_variance(f"{cut.whole.label} against {against}", 1)
        tiles += self._left(plain) if len(tiles) < 5 and not shown else []
        for number, box in enumerate(page.tiles(top, tiles[:5])):
            page.judge(box, box[:2], judged.get(number, 0))
        page.status(status_of(checks))

    def _left(self, code: str) -> list[tuple[str, Content, str, Formula | str]]:
        """What remains of the year's budget."""
        timing = (
            self.blocks[-1][1] if self.blocks[-1][1].other.side is self.timing.other.side else self.timing
        )
        span, plan = timing.actual.span, timing.other.side
        year = span and block_of(span.last, 12, self.cut.books.year_start)
        if not (
            span
            and year
            and plan.version == BUDGET
            and plan.covered
            and year.within(plan.covered) == year != span
        ):
            return []
        if span.first != year.first:  # the months before are unknown, and so is what is left
            to_date = Formula(f"={cell_address(self._total, 1 + WIDE)}")
            return [(self.cut.whole.label, to_date, code, str(span))] * (timing is not self.timing)
        whole = self.page.line(["Budget for the year", self._figure(Timed(plan, year, BUDGET))])
        self.page.formats(whole, [None, amount_format(self.largest)])
        spent = cell_address(self._total, 1 + WIDE * (timing is not self.timing))
        remark = sentence('"of "', self.words.signed(f"B{whole + 1}"))
        return [("Year's budget left", Formula(f"=B{whole + 1}-{spent}"), code, Formula(remark))]

    def _commentary(self, top: int, leading: pd.DataFrame) -> None:
        cut, words, name, against = self.cut, self.words, self.names[0], self.timing.against
        whole, total, lines = cut.whole, self._total, []
        verb = "were" if whole.label.endswith("costs") else "was"
        for number, (title, timing) in enumerate(self.blocks):
            left = 1 + WIDE * number
            standing = words.standing(total, left, whole.sign, timing.against)
            amount = words.signed(cell_address(total, left))
            if not number:
                lines.append(
                    sentence(
                        quoted(f"{cut.subject}{timing.when} {verb} "),
                        amount,
                        '", which is "',
                        standing,
                        '"."',
                    )
                )
            elif title.startswith("Against"):
                lines.append(sentence(quoted(f"{whole.label} {verb} "), standing, '"."'))
            else:
                lead = "For the year to date" if title.startswith("Year") else f"For {title}"
                lines.append(
                    sentence(
                        quoted(f"{lead} {'they' if verb == 'were' else 'it'} came to "),
                        amount,
                        '", which is "',
                        standing,
                        '"."',
                    )
                )
        remarks = []
        for label in leading[name]:
            row, own = self.tables.rows[name].get(label), cut.narrowed(name, label)
            if row is None:
                remarks.append("")
                continue
            parts = [quoted(f"{label}: "), words.standing(row, 1, own.whole.sign, against)]
            inner = drivers.open_dimensions(own)[:1]
            found = drivers.drivers(own, self.timing, inner) if inner else None
            if found is not None and len(found) > 1:
                finer = own.narrowed(inner[0], found[inner[0]].iloc[0])
                at = self.page.line(
                    [
                        f"{label} / {found[inner[0]].iloc[0]}",
                        *(self._figure(t, finer) for t in (self.timing.actual, self.timing.other)),
                    ]
                )
                self.page.formats(at, [None, *[amount_format(self.largest)] * 2])
                parts += [
                    quoted(f", with {found[inner[0]].iloc[0]} "),
                    words.standing(at, 1, finer.whole.sign, against, False),
                ]
            remarks.append(sentence(*parts, '"."'))
        for row, text in enumerate([lines[0], *remarks, *lines[1:]], top):
            self.page.text(
                row, Formula(text) if text else None, 110, indent=int(0 < row - top <= len(remarks))
            )

    def _overview(self, place: Box) -> None:
        """Month by month where there are several; else the largest totals or groups."""
        page, timing, sheet = self.page, self.timing, self.page.sheet
        actual, other, span = timing.actual.side, timing.other.side, timing.actual.span
        year = span and actual.covered and Span(span.last - 11, span.last).within(actual.covered)
        year = year and other.covered and year.within(other.covered)
        is_monthly = year and year.length > 1 and actual is not other and actual.figures[MONTHS].max() == 1
        page.skip()
        page.header(["Month" if is_monthly else self.names[0], ACTUAL, timing.other.name])
        top, drawn = page.row, list[float]()
        if is_monthly and year:
            for month in year.months:
                sides = (Timed(own, Span(month, month), own.version) for own in (actual, other))
                figures = [self._figure(own) for own in sides]
                drawn += [own.value for own in figures]
                page.line([month_name(month)[:3], *figures])
        else:
            books, rows = self.cut.books, self.tables.rows[self.names[0]]
            totals = [label for label in rows if label in books.layout and label in books.totals]
            for label in (
                totals if len(totals) > 2 else [own for own in rows if rows[own] != self._total] or list(rows)
            )[:10]:
                page.line([label, *(Formula(f"={cell_address(rows[label], column)}") for column in (1, 2))])
        page.formats(top, [None, *[amount_format(self.largest)] * 2])
        cells = [absolute(sheet, Box(top, column, page.row - 1, column)) for column in range(3)]
        series = [
            ChartSeries(name=name, values=values, categories=cells[0], color=color)
            for name, values, color in ((ACTUAL, cells[1], INK), (timing.other.name, cells[2], GREY))
        ]
        title = f"{self.cut.whole.label} by month" if is_monthly else f"Actual and {timing.against}"
        look = ChartLook(type="column" if is_monthly else "bar", title=title, number_format="#,##0")
        page.chart(place, series, from_zero(look, drawn))

    def _waterfall(self, place: Box, parts: pd.DataFrame) -> None:
        page, cut, timing, name = self.page, self.cut, self.timing, self.names[0]
        rows, whole = self.tables.rows[name], compared(cut, timing).iloc[0]
        shown, labels, _ = drivers.steps_of(cut, parts[parts[name].isin(rows)], [name], most=6)
        page.skip()
        page.header(["Bridge", "Amount"])
        top = page.line([timing.other.name, Formula(f"={cell_address(self._total, 2)}")])
        for label in labels:
            turn = "-" * (name == cut.books.line and cut.whole.weights.get(label, 1) < 0)
            page.line(
                [label, Formula(f"={turn}({cell_address(rows[label], 1)}-{cell_address(rows[label], 2)})")]
            )
        rest = whole[NOW] - whole[BASE] - shown[PART].sum()
        is_partial = len(labels) < len([own for own in parts[name] if own in rows]) or bool(abs(rest) >= CENT)
        if is_partial:
            page.line(["Other", Formula(f"={cell_address(self._total, 1)}-SUM(B{top + 1}:B{page.row})")])
        page.line([timing.actual.name, Formula(f"={cell_address(self._total, 1)}")])
        page.formats(top, [None, amount_format(self.largest)])
        values = [whole[BASE], *shown[PART], *[rest] * is_partial, whole[NOW]]
        is_crowded = len(values) * max(map(len, [*labels, timing.other.name])) > _ACROSS
        cells, series, look = waterfall_parts(
            page.sheet, (top, 0), (top, 1), (top, 2), values, cut.whole.effect, lying=is_crowded
        )
        page.cells |= cells
        page.look(Box(top, 3, page.row - 1, 2 + len(series)), number_format="#,##0")
        title = (
            f"From {timing.against} to actual"
            if timing.actual.name == ACTUAL
            else f"From {timing.against} to {timing.actual.name}"
        )
        page.chart(place, series, look.model_copy(update={"title": title}))
