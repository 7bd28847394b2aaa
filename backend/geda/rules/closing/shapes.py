"""The shape that a sentence asks for: a limit, a ranking, a breakdown, a yes or no."""

from typing import Any

from geda.closing.books import Books
from geda.closing.cuts import MONTHLY
from geda.closing.picking import AT_LEAST
from geda.closing.terms import PRIOR_YEAR
from geda.closing.timing import PRIOR_PERIOD
from geda.rules.closing.periods import is_named
from geda.rules.closing.scope import Scope, base_of, usual_base
from geda.rules.closing.sentence import FILLER, LABEL, Sentence, taken

Ways = dict[str, list[Any]]  # each argument's possible values, the likeliest first

DIRECTIONS = {
    "unbudgeted": "unbudgeted", "unspent": "unspent", "overspend": "over", "underspend": "under",
    "unfavourable": "unfavourable", "worst": "unfavourable", "favourable": "favourable", "best": "favourable",
    "improve": "favourable", "over": "over", "rise": "over", "under": "under", "fall": "under",
    "within": "within", "on_track": "within", "exact": "within", "off": "off",
    "positive": "favourable", "negative": "unfavourable",
}  # fmt: skip
CHANGES = ("grow", "rise", "fall", "change", "improve", "yearly", "monthly_change")
COMPARING = ("variance", "versus", "bva", "verdict", *CHANGES, *set(DIRECTIONS) - {"worst", "best"})
VERSIONS = ("budget", "forecast", "prior_year", "prior_period")
ALL = 1_000  # as `top`: every group, ranked
_ASKING_WHETHER = ("is", "are", "was", "were", "did", "do", "does", "has", "have", "will")


def limit_of(sentence: Sentence) -> str:
    """Such as "more than 10%". After "less than", the mark for less becomes `within`."""
    for mark in sentence.of("number"):
        before, after = sentence.beside(mark, -1, ("amount",)), sentence.beside(mark, 1, ())
        first = (
            sentence.beside(before, -1, ()) if before and sentence.said(before).casefold() == "than" else None
        )
        word, is_share = first or before, bool(after and after.kind == "percent")
        ending = sentence.stems[(after.end if is_share and after else mark.end) :][:2]
        is_included = ending == ("or", "more") or bool(
            word and word.kind == "least" and sentence.word(word.start - 1) == "at"
        )
        if not word or (word.kind not in ("over", "under", "within") and not is_included):
            continue
        used = [mark, before if first else None, after if is_share else None]
        used += [own for own in sentence.marks if own.start >= mark.end and own.kind in ("or", "over")][
            :2
        ] * (ending == ("or", "more"))
        if word.kind == "under":
            word.kind = "within"
        elif word.kind in ("over", "least"):
            used.append(word)
        for own in taken(used):
            own.kind = FILLER
        return AT_LEAST * is_included + f"{mark.value:.10g}" + "%" * is_share
    return ""


def tops_of(sentence: Sentence, scope: Scope) -> list[int]:
    """How many of the largest are wanted, or with a minus of the smallest."""
    marks = [m for m in sentence.marks if m.kind in ("most", "least", "worst", "best", "fastest", "rank")]
    if not marks:
        return [0]
    way = -1 if any(mark.kind == "least" for mark in marks) else 1
    sentence.take("most", "least", "fastest", "rank")
    if numbers := [mark for mark in sentence.of("number") if mark.value % 1 == 0 and 0 < mark.value <= 100]:
        return [way * int(taken(numbers[:1])[0].value)]
    if sentence.has("rank"):
        return [way * ALL]
    nouns = [
        m for m in sentence.marks if m.kind in ("variance", "why", "transactions", "overspend", "underspend")
    ]
    is_plural = scope.is_plural or (not scope.by and any(map(sentence.is_plural, nouns)))
    is_plural = is_plural or any(
        sentence.is_plural(m) for m in nouns if m.kind == "why" and sentence.word(m.start) != "drive"
    )
    return [way * 3, way * 5, way * ALL] if is_plural else [way]


def splits_of(sentence: Sentence, books: Books, scope: Scope, is_needed: bool) -> list[list[str]]:
    """ "Where are we over budget?" may mean any dimension that the sentence has not fixed."""
    if sentence.take("a_month") and MONTHLY not in scope.by:
        scope.by.append(MONTHLY)
    if scope.by or not is_needed:
        return [scope.by]
    if books.is_statement:
        return [[books.line]]
    named = [mark.value for mark in sentence.marks if mark.kind == LABEL]
    fixed = {name for pairs in named for name, _ in pairs if sum(own[0][0] == name for own in named) == 1}
    is_line = sentence.word(1) in ("cost", "expense") or (len(named) > 1 and named[0][0][0] == books.line)
    free = [[name] for name in books.dimensions if name not in fixed]
    if len(named) > 1 and len({pairs[0][0] for pairs in named}) == 1:
        return [[named[0][0][0]]]
    if is_line:
        return [[books.line]]
    every = [[own[0] for own in free]] * (len(free) == 2)
    return (every + free if sentence.has("unbudgeted", "unspent") else free + every) or [[]]


def names_several(sentence: Sentence) -> bool:
    """Labels of one column, each of which may want a figure of its own."""
    columns = [mark.value[0][0] for mark in sentence.marks if mark.kind == LABEL]
    return len(columns) > 1 and len(set(columns)) == 1 and not sentence.says("combined", "together")


def is_yes_or_no(sentence: Sentence) -> bool:
    return sentence.word(0) in _ASKING_WHETHER and not sentence.has(
        "which", "how_much", "verdict", "or", "why"
    )


def bases_of(sentence: Sentence, books: Books, scope: Scope) -> list[str]:
    if base := base_of(sentence, books, scope):
        return [base]
    if not sentence.has(*CHANGES):
        return [usual_base(books)]
    if books.side(PRIOR_YEAR) or not scope.periods[0] or not is_named(scope.periods[0]):
        return ["prior year"]
    covered = books.actual.covered
    return [PRIOR_PERIOD, *["prior year"] * bool(covered and covered.length > 12)]
