"""Sentences that build on the last answer of the close: "and for August?", "why?", "put that in a new sheet"."""

import re

from geda.closing.books import Books
from geda.closing.cuts import meanings_of
from geda.plans.plan import PREVIOUS, Call, Plan, call
from geda.rules.closing.figures import Reading
from geda.rules.closing.marking import LABEL, ROLE
from geda.rules.closing.scope import Scope, base_of
from geda.rules.closing.sentence import Sentence

ON_BOOKS = ("budget_variance", "budget_outlook", "account_figure", "explain_variance", "make_pack")
ON_LISTS = ("match_transactions", "age_balances", "price_volume_mix")
_TO_A_SHEET = re.compile(
    r"(?i)(?:please |now |and |then )*(?:put|write|add|copy|save|paste|export|insert) (?:that|this|it|these|those|them"
    r"|th(?:e|at|is) (?:result|table|answer))s? (?:in|into|on|onto|to|as) (?:a |its own )?(?:new |separate )?"
    r"(?:sheet|tab|worksheet)(?: (?:called|named|titled) ['\"“]?(?P<name>[^'\"”]+?)['\"”]?)?(?: please)?[.!]?"
)
_POINTING = {"that", "it", "those", "these", "they", "them", "their", "its", "there"}


def on_a_sheet(prompt: str, last: Plan | None) -> Plan | None:
    match = _TO_A_SHEET.fullmatch(prompt.strip())
    if not (match and last and last.calls and last.calls[-1].function in (*ON_BOOKS[:-1], *ON_LISTS)):
        return None
    return Plan(steps=[*last.steps, call("add_sheet", PREVIOUS, name=match["name"])])


def last_call(last: Plan | None) -> Call | None:
    return last.calls[-1] if last and last.calls and last.calls[-1].function in ON_BOOKS else None


def is_fragment(sentence: Sentence) -> bool:
    """It changes a part of the last question, and asks nothing of its own."""
    parts = {LABEL, ROLE, "period", "last month", "dimension", "line", "month", "a_month", "quarterly", "by", "percent",
             "following", "filler", "versus", "prior_year", "forecast", "budget", "without", "quarter", "amount"}  # fmt: skip
    leads_on = sentence.has("following") or sentence.word(0) in (
        "and",
        "now",
        "only",
        "just",
        "by",
        "for",
        "in",
        "as",
        "vs",
        "against",
        "excluding",
        "split",
        "break",
    )
    return all(mark.kind in parts for mark in sentence.marks) and (leads_on or len(sentence.words) <= 2)


def changed(last: Call, sentence: Sentence, books: Books, scope: Scope) -> list[Reading]:
    arguments = dict(last.arguments)
    if sentence.take("a_month"):
        scope.by.append("Month")
    arguments |= {"by": scope.by} if scope.by else {}
    if last.function in ("budget_variance", "explain_variance", "make_pack"):
        arguments |= {"against": base} if (base := base_of(sentence, books, scope)) else {}
        sentence.take("versus")
    elif last.function == "account_figure" and not sentence.has("versus"):
        arguments |= {
            "version": mark.kind.replace("_", " ")
            for mark in sentence.take("budget", "forecast", "prior_year")[:1]
        }
    if last.function == "budget_variance":
        arguments |= {
            "figure": "percent" if mark.kind == "percent" else "variance"
            for mark in sentence.take("percent", "amount")
        }
    sentence.take("following")
    return [
        (
            last.function,
            arguments
            | {"only": _merged(books, arguments.get("only", []), only)}
            | ({"period": period} if period else {}),
        )
        for only in scope.only
        for period in scope.periods
    ]


def inherit(last: Call, sentence: Sentence, books: Books, scope: Scope) -> None:
    """For a question that points back, or that is a bare "why?"."""
    points_back = _POINTING & {word for word in sentence.words if not word.isupper()} - {"there"}
    if not (points_back or (sentence.has("why") and len(sentence.words) <= 3)):
        return
    if last.arguments.get("keep") or last.arguments.get("top"):  # "they" may be the groups that it picked
        scope.is_unsure |= not sentence.has(LABEL) and bool(last.arguments.get("by"))
    scope.only = [_merged(books, last.arguments.get("only", []), only) for only in scope.only]
    scope.periods = [period or last.arguments.get("period", "") for period in scope.periods]
    if not sentence.has("budget", "forecast", "prior_year", "prior_period") and not scope.earlier:
        scope.earlier = last.arguments.get("against", "")


def _merged(books: Books, old: list[str], new: list[str]) -> list[str]:
    """A new label takes the place of those of its column."""

    def column(label: str) -> str | None:
        return next((name for name, _ in meanings_of(books, label)), None)

    replaced = {column(label) for label in new} - {None}
    return [*(label for label in old if column(label) not in replaced), *new]
