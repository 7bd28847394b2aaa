"""Sentences on one version's figure: a line, a total, the spend, a margin."""

from geda.closing.books import Books
from geda.rules.closing.scope import Scope
from geda.rules.closing.sentence import DIMENSION, ROLE, Sentence
from geda.rules.closing.shapes import CHANGES, Ways, bases_of, is_yes_or_no, names_several, splits_of, tops_of


def _version(sentence: Sentence) -> str:
    kinds = {"budget": "budget", "forecast": "forecast", "prior_year": "prior year"}
    return next((version for kind, version in kinds.items() if sentence.take(kind)), "actual")


def ratio(sentence: Sentence, books: Books, scope: Scope) -> tuple[str, Ways]:
    sentence.take(
        "margin",
        "percent",
        "points",
        *["why"] * any(own in sentence.stems for own in ("make", "made", "account")),
    )
    ways: Ways = {"per": [scope.per or books.roles.get("revenue", "revenue")]}
    profits = [
        books.roles[own]
        for own in ("gross profit", "operating profit", "ebitda", "profit")
        if own in books.roles
    ]
    if not scope.per and not any(label in books.totals for own in scope.only for label in own):
        scope.only = [[*scope.only[0], label] for label in dict.fromkeys(profits)] or scope.only
    elif not scope.per and "profit" in [m.value for m in sentence.marks if m.kind == ROLE]:
        scope.only = [[*scope.only[0][:-1], label] for label in dict.fromkeys(reversed(profits))]
    if sentence.has("versus", "variance", *CHANGES, "over", "under", "favourable", "unfavourable"):
        ways["against"] = bases_of(sentence, books, scope)
        scope.is_unsure |= is_yes_or_no(sentence) or sentence.has("under", "fall", "unfavourable")
        sentence.take("versus", "variance", *CHANGES, "over", "under", "favourable", "unfavourable")
    else:
        ways["version"] = [_version(sentence)]
    ways["top"] = tops_of(sentence, scope)
    if sentence.take("worst"):
        ways["top"] = [-own for own in ways["top"]]
    sentence.take("best")
    return "account_figure", ways | {"by": splits_of(sentence, books, scope, sentence.has("which"))}


def amount(sentence: Sentence, books: Books, scope: Scope) -> tuple[str, Ways]:
    tops, version = tops_of(sentence, scope), _version(sentence)
    is_several = names_several(sentence) and not sentence.has("total")
    splits = splits_of(sentence, books, scope, sentence.has("which") or tops != [0] or is_several)
    if is_several and not scope.by and tops == [0]:
        splits.insert(0, [])
    sentence.take("amount")
    ways: Ways = {"version": [version], "by": splits, "top": tops}
    if not any(scope.only) and not sentence.has("spend", ROLE, DIMENSION) and books.is_statement:
        scope.is_unsure = True
    if (
        not any(own in books.lines or own in books.totals or own == "costs" for own in scope.only[0])
        and "profit" in books.roles
        and books.line not in splits[0]
    ):
        scope.only = [
            [*scope.only[0], own] for own in ("costs", books.roles["revenue"], books.roles["profit"])
        ]
    if any("margin" in label.casefold() for label in scope.only[0]) and "revenue" in books.roles:
        ways["per"] = [books.roles["revenue"]] if sentence.take("percent") else [books.roles["revenue"], ""]
    elif sentence.has("percent") and any(
        label in books.totals and not books.totals[label].kind for label in scope.only[0]
    ):
        ways["per"] = [books.roles.get("revenue", "revenue")] if sentence.take("percent") else [""]
    return "account_figure", ways
