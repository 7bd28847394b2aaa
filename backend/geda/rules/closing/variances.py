"""Sentences on how actuals stand against a budget or an earlier period, and why."""

from geda.closing.books import Books
from geda.closing.cuts import MONTHLY
from geda.closing.functions.explain_variance import TRANSACTIONS
from geda.closing.timing import YEAR
from geda.rules.closing.scope import Scope
from geda.rules.closing.sentence import LABEL, ROLE, Sentence
from geda.rules.closing.shapes import (
    ALL,
    CHANGES,
    DIRECTIONS,
    VERSIONS,
    Ways,
    bases_of,
    is_yes_or_no,
    names_several,
    splits_of,
    tops_of,
)

_ONE_SIDED = ("unbudgeted", "unspent")
_SPENDING = ("overspend", "underspend")


def names_a_base(sentence: Sentence, scope: Scope) -> bool:
    """A variance is to budget without saying so. A difference, or "higher", may be between two lines."""
    implied = (
        "bva",
        "verdict",
        "favourable",
        "unfavourable",
        "on_track",
        "exact",
        *_SPENDING,
        *_ONE_SIDED,
        *CHANGES,
    )
    return bool(scope.earlier) or sentence.has(*VERSIONS, *implied) or sentence.says("variance", "var")


def variance(sentence: Sentence, books: Books, scope: Scope, beyond: str) -> tuple[str, Ways]:
    bases, tops = bases_of(sentence, books, scope), tops_of(sentence, scope)
    keep = _keep(sentence, scope, beyond, tops)
    splits = splits_of(sentence, books, scope, tops != [0] or _is_listing(sentence, keep, beyond))
    is_grouped = bool(splits[0])
    figures, keeps, limits = _figures(sentence, keep, tops, is_grouped), [keep], [beyond]
    if sentence.has("exact"):
        limits = ["0"]
    elif sentence.has("on_track") and is_grouped and not (beyond or sentence.says("track", "course", "pace")):
        limits = ["", "0"]
    elif keep == "within" and not (beyond or is_grouped) and "revenue" in books.roles:
        keeps = ["favourable"]
    elif sentence.has("positive", "negative"):
        keeps.append("over" if keep == "favourable" else "under")
    elif (
        keep and is_grouped and sentence.has("how_much") and not (sentence.has("which") or beyond or tops[0])
    ):
        keeps.insert(0, None)  # "how far over is each?"
    is_summed = sentence.has("total") or (keep in _ONE_SIDED and sentence.has("how_much"))
    if keep and is_summed and figures == ["variance"] and tops == [0] and not sentence.has("which", "by"):
        is_many = is_grouped or any(
            sentence.is_plural(own) for own in sentence.marks if own.kind == "variance"
        )
        if is_many or not sentence.has(LABEL, ROLE):  # "total overspend" may also be the net figure
            figures, keeps = ["total"] if is_many else ["variance", "total"], [keep]
    covered = books.actual.covered
    scope.is_unsure |= bool(scope.periods == [YEAR] and covered and covered.length < 12)
    sentence.take("variance", "versus", "verdict", "grow", "change", *["or"] * names_several(sentence))
    sentence.take(*["budget", "transactions"] * (keep in _ONE_SIDED))
    ways: Ways = {"by": splits, "against": bases, "figure": figures, "keep": keeps}
    return "budget_variance", ways | {"beyond": limits, "top": tops}


def _keep(sentence: Sentence, scope: Scope, beyond: str, tops: list[int]) -> str | None:
    said = list(dict.fromkeys(DIRECTIONS[mark.kind] for mark in sentence.take(*DIRECTIONS)))
    said = [own for own in said if own in _ONE_SIDED] or [own for own in said if own != "off"] or said
    scope.is_unsure |= len(said) > 1 and set(said) != {"over", "unfavourable"}
    if not said and sentence.has("grow", "fastest") and (sentence.has("which") or tops != [0]):
        return "over"
    return said[0] if said else "off" if beyond else None


def _is_listing(sentence: Sentence, keep: str | None, beyond: str) -> bool:
    if sentence.has("which", "how_many") or keep in _ONE_SIDED or names_several(sentence):
        return True
    is_bare = bool(keep) and not sentence.has("how_much", LABEL, ROLE, "percent", "variance", *_SPENDING)
    return (is_bare or bool(beyond)) and not is_yes_or_no(sentence)


def _figures(sentence: Sentence, keep: str | None, tops: list[int], is_grouped: bool) -> list[str]:
    in_percent = bool(sentence.take("percent")) or sentence.has("fastest")
    in_amount = bool(sentence.take("amount"))
    if sentence.take("how_many"):
        return ["count"]
    if is_yes_or_no(sentence) and (keep or sentence.has("grow")) and not is_grouped:
        return ["whether"] if keep else ["percent", "variance"]
    if sentence.has("grow") and not (in_percent or in_amount):
        return ["variance", "percent"] if tops != [0] else ["percent"]
    is_narrow = keep or tops != [0] or sentence.has("variance", "how_much", "verdict", *CHANGES)
    is_whole = in_amount or (sentence.has("actual") and sentence.says("and"))
    if is_whole if in_percent else not is_narrow:
        return ["both"]
    return ["percent" if in_percent else "variance"]


def explanation(sentence: Sentence, books: Books, scope: Scope) -> tuple[str, Ways]:
    bases, tops = bases_of(sentence, books, scope), tops_of(sentence, scope)
    named = [name for mark in sentence.marks if mark.kind == LABEL for name, _ in mark.value]
    is_of_spend = sentence.has("over", "under") and not (sentence.has(ROLE) or books.line in named)
    if is_of_spend and "profit" in books.roles and not books.is_statement:
        scope.only = [[*own, "costs"] for own in scope.only]
    is_one = sentence.has("which") and scope.by and not scope.is_plural and tops == [0]
    top = 1 if is_one else 0 if len(tops) > 1 else tops[0]
    is_listed = bool(sentence.take("transactions"))
    splits = [[TRANSACTIONS]] if is_listed else splits_of(sentence, books, scope, False)
    # With "the three main drivers": the largest either way, or those that lead the way of the whole.
    scope.is_unsure |= top < 0 or (top > 1 and not (is_listed or sentence.has(*DIRECTIONS)))
    sentence.take("why", "waterfall", "variance", "versus", "amount", "build", *CHANGES, *DIRECTIONS)
    if set(splits[0]) - {*books.dimensions, MONTHLY, TRANSACTIONS} and bases[0] in ("budget", "forecast"):
        scope.is_unsure = True  # a supplier has no budget, so only its amounts can be ranked
        return "account_figure", {"top": [max(top, 0) or ALL]}
    return "explain_variance", {"by": splits, "against": bases, "top": [max(top, 0)]}
