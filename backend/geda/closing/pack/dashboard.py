"""A ledger or a list of sales by itself: its total, its months, and its largest groups."""

import pandas as pd

from geda.answers.looks import ChartLook, ChartSeries
from geda.answers.steps import Formula
from geda.closing.books import MONTHS
from geda.closing.cuts import VALUE, Cut
from geda.closing.months import Span, month_name
from geda.closing.pack.commentary import Commentator, sentence
from geda.closing.pack.live import figure_of
from geda.closing.pack.page import (
    PERCENT,
    SIGNED_PERCENT,
    Content,
    Figure,
    Page,
    amount_format,
    from_zero,
    quoted,
)
from geda.closing.pack.proposing import Check, add_checks, status_of
from geda.closing.timing import Timed
from geda.edits.charting import INK, absolute
from geda.sheets import Box, cell_address
from geda_functions.engine import wording

_MOST_TABLES, _MOST_ROWS, _MOST_LABELS, _MOST_MONTHS = 2, 12, 500, 24


class Dashboard:
    def __init__(
        self, cut: Cut, timed: Timed, by: list[str], sheet: str, home: str, notes: list[str]
    ) -> None:
        self.cut, self.timed, self.home, self.notes = cut, timed, home, notes
        books, span = cut.books, timed.span
        self.figures = cut.figures(timed.side, span)
        counts = {name: self.figures[name].nunique() for name in books.dimensions}
        free = [
            name for name, count in counts.items() if 1 < count <= _MOST_LABELS and name not in cut.filters
        ]
        self.names = list(dict.fromkeys([*by, *free]))[: max(_MOST_TABLES, len(by))] or [books.line]
        covered = timed.side.covered
        is_monthly = span and covered and covered.length > 1 and self.figures[MONTHS].max() == 1
        first = span and covered and (span.first if span.length > 1 else max(covered.first, span.last - 11))
        self.months = list(range(first or 0, span.last + 1))[-_MOST_MONTHS:] if is_monthly and span else []
        self.months = self.months if len(self.months) > 1 else []
        self.largest = float(self.figures[VALUE].abs().sum())
        self.page, self.words = (
            Page(sheet, 6 if self.months else 5),
            Commentator(books.currency, self.largest),
        )
        self.subject = cut.subject if cut.named or cut.filters or "profit" in books.roles else books.measure

    def build(self) -> Box:
        """Gives the cells of the checks."""
        page, books, span = self.page, self.cut.books, self.timed.span
        about = [books.title, books.currency and f"Amounts in {books.currency}"]
        page.title(self.subject + f", {span}" * bool(span), "  ·  ".join(filter(None, about)))
        tiles = page.reserve(3)
        page.heading("Commentary")
        remarks = page.reserve(1 + len(self.names) + bool(self.months))
        places = page.chart_places(1 + bool(self.months or self.names[1:]))
        tables = [self._table(name) for name in self.names]
        source = self._figure(self.timed)
        checks = add_checks(
            page,
            [
                Check(f"By {n.lower()}", (t.bottom + 1, 1), source)
                for n, t in zip(self.names, tables, strict=True)
            ],
            self.largest,
        )
        page.skip()
        origins = dict.fromkeys(f"{own.sheet.name} in {own.workbook}" for own in self.timed.side.origins)
        for note in dict.fromkeys(
            [f"Source: {wording.listing(origins, most=4)}.", *self.notes, *books.notes]
        ):
            page.note(note)
        page.finish()
        page.status(status_of(checks))
        self._summary(tiles, remarks, tables, self._trend(places.pop(0)) if self.months else None)
        for name, table, place in zip(self.names, tables, places, strict=False):
            labels, values = (absolute(page.sheet, table._replace(left=at, right=at)) for at in (0, 1))
            series = ChartSeries(name=self.subject, values=values, categories=labels, color=INK)
            look = ChartLook(type="bar", title=f"By {name.lower()}", number_format="#,##0")
            sums = self.figures.groupby(name, observed=True)[VALUE].sum().tolist()
            page.chart(place, [series], from_zero(look, sums))
        return checks

    def _figure(self, timed: Timed) -> Figure:
        return figure_of(self.cut, timed, self.cut.figures(timed.side, timed.span), self.home)

    def _month(self, month: int) -> Timed:
        return Timed(self.timed.side, Span(month, month), month_name(month, short=True))

    def _table(self, name: str) -> Box:
        """Gives its rows, without the total below them."""
        page, cut = self.page, self.cut
        sides = [self.timed, *(self._month(month) for month in self.months[:-3:-1])]
        every = [cut.figures(own.side, own.span) for own in sides]
        sizes = pd.concat(every)[VALUE].mul(0).groupby(pd.concat(every)[name], observed=True).sum()
        sizes = sizes.add(self.figures.groupby(name, observed=True)[VALUE].sum(), fill_value=0).sort_values(
            ascending=False
        )
        labels = list(sizes.index if len(sizes) <= _MOST_ROWS else sizes.index[: _MOST_ROWS - 1])
        page.heading(f"By {name.lower()}")
        page.header(
            [name, self.subject, "Share", *(own.name for own in sides[1:]), *["Change"] * bool(self.months)]
        )
        top = page.row
        last = top + len(labels) + (len(labels) < len(sizes))

        def line(label: str, amounts: list[Content], is_total: bool = False) -> None:
            row = page.row + 1
            share, change = (
                f'=IF($B${last + 1}=0,"",B{row}/$B${last + 1})',
                f'=IF(E{row}=0,"",(D{row}-E{row})/ABS(E{row}))',
            )
            page.line(
                [label, amounts[0], Formula(share), *amounts[1:], *[Formula(change)] * bool(self.months)],
                is_total,
            )

        is_net = name == cut.books.line and "profit" in cut.books.roles  # a cost is then a negative number
        for label in labels:
            at = None if is_net else {name: (label, f"$A{page.row + 1}")}
            own = Cut(cut.books, [cut.whole], {**cut.filters, name: [label]}) if is_net else cut
            line(
                label,
                [
                    figure_of(own, timed, rows[rows[name] == label], self.home, at)
                    for timed, rows in zip(sides, every, strict=True)
                ],
            )
        columns = "BDE"[: len(sides)]
        if len(labels) < len(sizes):
            rest = [
                Figure(
                    float(rows[~rows[name].isin(labels)][VALUE].sum()),
                    [f"{own}-SUM({at}{top + 1}:{at}{last - 1})" for own in self._figure(timed).formulas],
                )
                for at, timed, rows in zip(columns, sides, every, strict=True)
            ]
            line("All others", list(rest))
        line("Total", [Formula(f"=SUM({at}{top + 1}:{at}{last})") for at in columns], is_total=True)
        plain = amount_format(self.largest)
        page.formats(top, [None, plain, PERCENT, *[plain, plain, SIGNED_PERCENT] * bool(self.months)])
        return Box(top, 0, last - 1, 1)

    def _trend(self, place: Box) -> Box:
        page = self.page
        page.heading("Workings, not printed")
        page.header(["Month", self.subject])
        top = page.row
        figures = [self._figure(self._month(month)) for month in self.months]
        for month, figure in zip(self.months, figures, strict=True):
            label = month_name(month, short=True)
            page.line([label if len(self.months) > 12 else label[:3], figure])
        page.formats(top, [None, amount_format(self.largest)])
        labels, values = (absolute(page.sheet, Box(top, at, page.row - 1, at)) for at in (0, 1))
        series = ChartSeries(name=self.subject, values=values, categories=labels, color=INK)
        look = ChartLook(type="column", title="By month", number_format="#,##0")
        page.chart(place, [series], from_zero(look, [own.value for own in figures]))
        return Box(top, 1, page.row - 1, 1)

    def _summary(self, tiles: int, remarks: int, tables: list[Box], trend: Box | None) -> None:
        page, words, span = self.page, self.words, self.timed.span
        total, code = tables[0].bottom + 1, amount_format(self.largest, currency=self.cut.books.currency)
        whole = cell_address(total, 1)
        shown: list[tuple[str, Content, str, Formula | str]] = [
            (self.subject, Formula(f"={whole}"), code, str(span or ""))
        ]
        lines = [
            sentence(
                quoted(f"{self.subject}{f' for {span}' * bool(span)} came to "), words.signed(whole), '"."'
            )
        ]
        if trend:
            now, before = (month_name(month) for month in self.months[:-3:-1])
            shown += [
                ("Latest month", Formula(f"={cell_address(total, 3)}"), code, now),
                (
                    "Average month",
                    Formula(f"=AVERAGE({trend.address})"),
                    code,
                    wording.counted(trend.height, "month"),
                ),
            ]
            lines.append(sentence(quoted(f"{now} was "), words.standing(total, 3, 1, before), '"."'))
        for name, table in zip(self.names, tables, strict=True):
            last = table.bottom - (page.cells[table.bottom, 0] == "All others")
            labels, values = (Box(table.top, at, last, at).address for at in (0, 1))
            leader, share = (
                f"INDEX({labels},MATCH(MAX({values}),{values},0))",
                f"FIXED(100*MAX({values})/{whole},1)",
            )
            told = f'IF({whole}>0,", or "&{share}&"% of the total","")'
            lines.append(
                sentence(
                    quoted(f"The largest {name.lower()} is "),
                    leader,
                    '" with "',
                    words.signed(f"MAX({values})"),
                    told,
                    '"."',
                )
            )
            shown += [
                (f"Largest {name.lower()}", Formula(f"=MAX({values})"), code, Formula(f"={leader}"))
            ] * (not trend)
        page.tiles(tiles, shown[:4])
        for row, line in enumerate(lines, remarks):
            page.text(row, Formula(line), 110)
