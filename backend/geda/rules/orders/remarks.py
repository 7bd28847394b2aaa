"""What people say around an order: "This goes to the auditors. Hide the Salary column."

A remark is passed over only if it cannot change the order. Otherwise the order is offered, or declined.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from geda.rules.orders import words
from geda.rules.orders.links import WORD, Links, texts_of
from geda.rules.orders.order import Order
from geda.rules.orders.phrasing import bare
from geda.rules.orders.sentence import FILLER
from geda.tables.text import fold

_BREAK = re.compile(
    r"(?i)(?<!\bno)(?<!\bdr)(?<!\bmr)(?<!\.\w)[.!?;:,] | [-–—] | (?=(?:so|because|as|since|please) )"
)
_PLAIN_ORDER = re.compile(rf"(?i)^(?:{words.VERBS}|if|where|for)\b|\b(?:should|must|needs?)\b")
_MOST_CLAUSES = 5
_LIMITING = re.compile(
    r"(?i)\b(?:only|just|except|apart|unless|but|though|however|if|provided|long as|until|once|yet|later"
    r"|tomorrow|wait|actually|instead|rather|opposite|mean|too|also|other|others|rest|keep|kept|leave|skip"
    r"|chart|graph|plot|ignore|stays?|alone|first|last|copy|original|separate|maybe|may|might|sure|approv)\w{0,2}\b|\d"
)
_STATEMENT = re.compile(
    r"(?i)(?!(?:for|in|on|at|from|with|where|when(?! i )|after|before|do|don|never|no)\b)\S+ \S+ \S"
)
_REASON = re.compile(
    r"(?i)(?:because|so (?:that )?(?:i|we|people|you|everyone) can|(?:as|since) (?:i|we|people)"
    r"|(?:it|this)(?:'s| is) for|(?:i'm|i am|we're|we are|they're|it's) (?:about to|going|\w+ing))\b"
)
_PRONOUN = re.compile(r"(?i)\b(?:it|them|that|these|those|their)\b(?: (?:rows?|ones|lines?|columns?|col)\b)?")
# These do to a cell what it needs and no more, so "some of the cells" asks the same as "the column".
_OF_WHOLE_COLUMNS = (
    "clean_text",
    "convert_cells",
    "format_numbers",
    "resize_cells",
    "fill_blanks",
    "split_column",
    "freeze_panes",
    "sort_rows",
    "rename_column",
    "remove_duplicates",
    "add_lookup_column",
)
# Any remark may spare some rows from these, and they overwrite or delete.
_OF_SOME_ROWS = ("delete_rows", "update_rows", "adjust_numbers")
_DIRECTION = r"\w+est|first|top|(?:a|de)sc\w*|a-z|z-a|to [az]|alphabeti\w+|chronological\w*|high|low"


@dataclass(frozen=True)
class Framed:
    order: str
    before: str
    after: str

    @property
    def remark(self) -> str:
        return " … ".join(filter(None, (self.before, self.after)))

    def with_its_subject(self, links: Links) -> str | None:
        """The order with the one thing that the remark names in place of "it" or "them"."""
        reader = Order(links)
        named = {own[0] for own in re.finditer(links.slot("<header>"), self.before, re.IGNORECASE)}
        if len(reader.columns_in(self.before)) != 1:
            pattern = f"{words.HEADER}|<sheet> {words.SHEET}|<value>"
            named = {found[0]} if (found := reader.find(pattern, self.before)) and not named else set()
        pronoun = _PRONOUN.search(self.order)
        if not (named and pronoun):
            return None
        noun = pronoun[0].partition(" ")[2] or "row" * (pronoun[0].lower() == "their")
        subject = f"the {min(named)} {noun}".strip()
        return self.order[: pronoun.start()] + subject + self.order[pronoun.end() :]

    def changes_nothing(self, whole: Links, order: Order, function: str) -> bool:
        """`whole` links all of the sentence, in the order's table."""
        reader = Order(whole)
        columns, values = set(reader.columns_in(self.remark)), reader.values_in(self.remark)
        points_back = self.before and _PRONOUN.search(self.order)
        return (
            (not self.before or bool(_STATEMENT.match(self.before)))
            and (not self.after or bool(_REASON.match(self.after)))
            and not _LIMITING.search(self.remark)
            and not any(
                re.match(rf"(?i)(?:{words.VERBS}) (?:the|all|an?|it|them)\b", own) for own in self._clauses()
            )
            and columns <= set(order.columns_in(order.text))
            and all(own in order.values_in(order.text) for own in values)
            and (function in _OF_WHOLE_COLUMNS or not (columns or points_back))
            and function not in _OF_SOME_ROWS
            and not (function == "sort_rows" and not order.find(_DIRECTION, order.text))
            and not self._may_name_cells(whole, order)
            and not any(
                own is not whole.block.sheet and re.search(rf"(?i)\b{re.escape(own.name)}\b", self.remark)
                for own in whole.block.book.sheets
            )
        )

    def is_worth_offering(self, whole: Links) -> bool:
        """What follows an order often takes some of it back."""
        return not (
            _LIMITING.search(self.after) or Order(whole).find("<header>|<value>|not?|don", self.after)
        )

    def _may_name_cells(self, whole: Links, order: Order) -> bool:
        """By a part of their text, as a surname or a domain does."""
        own = set(WORD.findall(fold(" ".join([order.text, *whole.block.headers.values()])))) | FILLER
        said = {word for word in WORD.findall(fold(self.remark)) if len(word) > 3} - own
        texts = (texts_of(whole.block, at) for at, kind in whole.kinds.items() if kind == "text")
        return any(not said.isdisjoint(WORD.findall(" ".join(column))) for column in texts)

    def _clauses(self) -> Iterator[str]:
        return (bare(own)[0] for part in (self.before, self.after) for own in _BREAK.split(part))


def framings(text: str) -> list[Framed]:
    """Each run of clauses that may be the order, the longest first."""
    quoted = [own.span() for own in re.finditer(r""""[^"]*"|“[^”]*”""", text)]
    breaks = [own.span() for own in _BREAK.finditer(text) if not any(a < own.start() < b for a, b in quoted)]
    if len(breaks) >= _MOST_CLAUSES:
        return []
    found = [
        Framed(bare(text[start[1] : end[0]])[0], text[: start[0]], text[end[1] :])
        for start, end in combinations([(0, 0), *breaks, (len(text), len(text))], 2)
    ]
    orders = [own for own in found if own.remark and _PLAIN_ORDER.search(own.order)]
    return sorted(orders, key=lambda own: -len(own.order))
