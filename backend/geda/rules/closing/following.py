"""Sentences that build on the last answer of the close: "and for August?", "why?"."""

from geda.closing.books import Books
from geda.closing.cuts import meanings_of
from geda.plans.plan import Call, Plan, call
from geda.rules.closing.figures import Reading
from geda.rules.closing.scope import Scope, base_of
from geda.rules.closing.sentence import LABEL, ROLE, Sentence

_AGAINST_BUDGET = ("budget_variance", "explain_variance")
_POINTING = {"that", "it", "those", "these", "they", "them", "their", "its"}
_LEADS = ("and", "now", "only", "just", "by", "as", "vs", "against", "excluding", "split", "break", "but")
_PARTS = (
    LABEL, ROLE, "period", "last month", "dimension", "line", "month", "a_month", "quarter", "quarterly",
    "by", "percent", "amount", "following", "filler", "versus", "without", "actual", "prior_year", "forecast",
    "budget",
)  # fmt: skip


def as_on_books(last: Plan, books: Books) -> Call | None:
    """A plain total of the ledger, as the question of the close that it also is."""
    if len(last.steps) != 1 or not last.calls or last.calls[0].function != "aggregate":
        return None
    given = last.calls[0].arguments
    tests = given.get("where", [])
    dated = [own["values"] for own in tests if own.get("op") == "during"]
    named = [own for own in tests if own.get("op", "=") == "=" and own["column"] in books.labels]
    is_plain = not any(own.get("negate") or own.get("or_previous") for own in tests)
    is_plain &= len(named) + len(dated) == len(tests) and [len(own) for own in dated] in ([], [1])
    if not is_plain or given["data"] != books.name or set(given) - {"data", "measures", "where", "groups"}:
        return None
    only = [f"{own['column']}: {label}" for own in named for label in own["values"]]
    by = [(own.get("step") or own["column"]) for own in given.get("groups", [])]
    return call("account_figure", only=only, period=dated[0][0] if dated else None, by=by)


def leads_on(sentence: Sentence) -> bool:
    return sentence.has("following") or sentence.word(0) in _LEADS


def points_back(sentence: Sentence) -> bool:
    """Not in "which sites are over their budget", where the sentence names what is meant."""
    things = (LABEL, ROLE, "dimension", "line", "which", "spend", "transactions")
    first = min((mark.start for mark in sentence.marks if mark.kind in things), default=len(sentence.words))
    is_bare_why = sentence.has("why") and len(sentence.words) <= 3
    ends_so = sentence.word(len(sentence.words) - 1) in ("that", "this", "those", "these")
    return is_bare_why or ends_so or not _POINTING.isdisjoint(sentence.words[:first])


def is_fragment(sentence: Sentence) -> bool:
    """It changes a part of the last question, and asks nothing of its own."""
    is_short = len(sentence.words) <= 2
    is_whole = sentence.has("actual") and sentence.has("budget", "forecast")
    return (
        all(own.kind in _PARTS for own in sentence.marks)
        and (leads_on(sentence) or is_short)
        and not is_whole
    )


def changed(last: Call, sentence: Sentence, books: Books, scope: Scope) -> list[Reading]:
    arguments = dict(last.arguments)
    if sentence.take("a_month"):
        scope.by.append("Month")
    arguments |= {"by": scope.by} if scope.by else {}
    if last.function in ("budget_variance", "explain_variance", "make_pack"):
        arguments |= {"against": base} if (base := base_of(sentence, books, scope)) else {}
        sentence.take("versus")
    elif last.function == "account_figure" and not sentence.has("versus"):
        for mark in sentence.take("actual", "budget", "forecast", "prior_year"):
            arguments["version"] = mark.kind.replace("_", " ")
    for mark in sentence.take("percent", "amount") if last.function == "budget_variance" else ():
        arguments["figure"] = "percent" if mark.kind == "percent" else "variance"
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
    """For a question of its own on what the last one was about."""
    if last.arguments.get("by") and not (scope.by or sentence.has("why", "total", "transactions", LABEL)):
        scope.by += last.arguments["by"]
    if last.arguments.get("keep") or last.arguments.get("top"):  # "they" may be the groups that it picked
        scope.is_unsure |= not sentence.has(LABEL) and bool(last.arguments.get("by"))
    scope.only = [_merged(books, last.arguments.get("only", []), only) for only in scope.only]
    scope.periods = [period or last.arguments.get("period", "") for period in scope.periods]
    if not sentence.has("budget", "forecast", "prior_year", "prior_period") and not scope.earlier:
        scope.earlier = last.arguments.get("against", "budget" * (last.function in _AGAINST_BUDGET))


def _merged(books: Books, old: list[str], new: list[str]) -> list[str]:
    """A new label takes the place of those of its column."""

    def column(label: str) -> str | None:
        return next((name for name, _ in meanings_of(books, label)), None)

    replaced = {column(label) for label in new} - {None}
    return [*(label for label in old if column(label) not in replaced), *new]
