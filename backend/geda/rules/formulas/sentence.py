"""A question to one workbook's model, as its readers share it."""

import re

from geda.formulas.finding import Role
from geda.formulas.graph import Spot
from geda.plans.plan import Call
from geda.rules.formulas.books import Books
from geda.rules.formulas.clauses import Cells, with_periods
from geda.rules.formulas.mentions import is_literal, mentions
from geda.sheets import Workbook

READINGS = 6  # more than could be offered
_EXPLICIT = re.compile(
    r"(?i)\b(?:if|suppos|assum|scenario|case\b|imagine|happen|need|requir|necessary|solve|goal|seek|impact"
    r"|effect|affect|have to|must|would|can be)"
)

Reading = tuple[str, str, dict[str, object]]  # in words, the function, and its arguments


class Sentence:
    def __init__(self, text: str, books: Books, book: Workbook, earlier: Call | None) -> None:
        self.books, self.book, self.finder = books, book, books.finder(book)
        self.model, self.earlier = self.finder.model, earlier
        self.found = with_periods(mentions(text, self.finder), self.finder)
        self.labels = [own for own in self.found if own.kind == "label"]
        self.cues = {own.cue for own in self.found}
        self.sure = not any(own.kind in ("unknown", "period") for own in self.found) and all(
            map(is_literal, self.labels)
        )
        self.sure &= not re.match(
            r"(?i)(?:is|are|does|do|will|would|can|could|should) ", text
        )  # asks yes or no
        self.text = text
        self.explicit = (
            bool(_EXPLICIT.search(text))
            or "break_even" in self.cues
            or bool(re.match(r"(?i)how (?:far|high|low)", text))
        )
        # "And at 10%?" goes on from the last answer.
        self.follows = earlier is not None and bool(
            re.match(r"(?i)and\b|(?:what|how) about\b", text) or (len(self.found) <= 3 and not self.labels)
        )

    def single(self, cells: Cells) -> list[Spot]:
        """Of a row of periods: its total, or else its first and last."""
        total = cells.item.total
        return (
            [total]
            if total and total in cells.spots
            else list(dict.fromkeys([cells.spots[0], cells.spots[-1]]))
        )

    def results(self) -> list[Cells]:
        items = {spot: item for item in self.model.items[::-1] for spot in item.cells}
        return [Cells(items[spot], (spot,)) for spot in self.model.results[:3] if spot in items]

    def name(self, cells: Cells, role: Role) -> str:
        return self.finder.words_for(cells.item, cells.spots, role)

    def title(self, cells: Cells) -> str:
        name = self.name(cells, "any")
        return (
            self.model.title(cells.spots[0])
            if "!" in name and len(cells.spots) == 1
            else f"{cells.item.label} ({name})"
            if "!" in name
            else name
        )
