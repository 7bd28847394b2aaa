"""Which function a sentence on the books asks for, and with what. Each way to read it is one call."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from geda.closing.books import Books
from geda.closing.timing import YEAR
from geda.rules.closing import amounts, outlooks, variances
from geda.rules.closing.scope import Scope, base_of, usual_base
from geda.rules.closing.sentence import Sentence
from geda.rules.closing.shapes import COMPARING, VERSIONS, Ways, is_yes_or_no, limit_of

Arguments = dict[str, Any]
Reading = tuple[str, Arguments]


def readings(sentence: Sentence, books: Books, scope: Scope) -> list[Reading]:
    beyond = limit_of(sentence)
    for mark in sentence.of("closest", "furthest"):  # the least or the most off
        sentence.mark(mark.end, mark.end, "off")
        mark.kind = "least" if mark.kind == "closest" else "most"
    for mark in sentence.of("subtraction"):
        sentence.mark(mark.end, mark.end, "budget")
        mark.kind, scope.is_unsure = "variance", scope.is_unsure or books.by_effect
    has_base = variances.names_a_base(sentence, scope)
    is_comparing = has_base and (sentence.has("worst", "best", *COMPARING) or bool(scope.earlier or beyond))
    is_beside = sentence.has("actual") and sentence.has(*VERSIONS) and sentence.says("and")
    if sentence.has("pack", "dashboard"):
        function, ways = _pack(sentence, books, scope)
    elif outlooks.is_outlook(sentence, scope):
        function, ways = outlooks.outlook(sentence, books, scope, beyond)
    elif sentence.has("margin") or scope.per:
        function, ways = amounts.ratio(sentence, books, scope)
        scope.is_unsure |= "against" in ways and not has_base
    elif (
        sentence.has("waterfall")
        or (sentence.has("why") and has_base)
        or (is_comparing and sentence.has("transactions") and not sentence.has("unbudgeted", "unspent"))
    ):
        function, ways = variances.explanation(sentence, books, scope)
    elif is_comparing or is_beside:
        function, ways = variances.variance(sentence, books, scope, beyond)
    else:
        if sentence.has("why") and sentence.says("up"):  # "what makes up the overheads?"
            sentence.take("why")
            scope.by = scope.by or [books.line]
        scope.is_unsure |= is_yes_or_no(sentence)
        function, ways = amounts.amount(sentence, books, scope)
    scope.is_unsure |= bool(beyond and "beyond" not in ways)
    is_drawn = bool(scope.by) or function == "explain_variance"
    sentence.take("how_much", "actual", "which", "following", *["chart"] * is_drawn)
    common: Ways = {"only": scope.only, "period": scope.periods, "by": [scope.by]}
    ways = common | ways
    return [(function, dict(zip(ways, own, strict=True))) for own in _likeliest_first(list(ways.values()))]


def near(reading: Reading, books: Books) -> list[Reading]:
    """What else a sentence may mean whose words could not all be placed."""
    function, given = reading
    scope: Arguments = {name: own for name, own in given.items() if name in ("only", "period", "by")}
    if function == "budget_variance" and given["period"] == YEAR:
        return [("budget_outlook", scope | {"figure": own}) for own in ("left", "projected variance")]
    if function == "budget_variance":
        figure = "variance" if given["figure"] != "variance" else "percent" if not given["keep"] else "both"
        plain = given | {"keep": None, "beyond": "", "top": 0, "figure": "variance"}
        return [
            (function, plain),
            (function, given | {"figure": figure}),
            ("explain_variance", scope | {"against": given["against"]}),
        ]
    if function == "explain_variance":
        return [
            (function, given | {"top": int(not given["top"])}),
            ("budget_variance", scope | {"against": given["against"]}),
        ]
    if function == "budget_outlook":
        is_rate = given["figure"] not in ("left", "used", "left %")
        figures = ("projection", "projected variance", "run rate") if is_rate else ("left", "used")
        return [(function, given | {"figure": own}) for own in figures] + [("account_figure", scope)]
    if function == "account_figure":
        share = [(function, given | {"per": "" if given.get("per") else books.roles.get("revenue", "costs")})]
        if given["period"] and given.get("version") == "budget":
            return [("budget_outlook", scope | {"period": ""}), (function, given | {"period": ""})]
        return [("budget_variance", scope | {"against": usual_base(books)}), *share]
    return []


def _likeliest_first(options: list[list[Any]]) -> Iterator[list[Any]]:
    for places in sorted(product(*(range(len(own)) for own in options)), key=sum)[:4]:
        yield [own[place] for own, place in zip(options, places, strict=True)]


def _pack(sentence: Sentence, books: Books, scope: Scope) -> tuple[str, Ways]:
    base = base_of(sentence, books, scope)
    sentence.take("pack", "dashboard", "build", "variance", "versus", "a_month", "chart")
    return "make_pack", {"against": [base or ""]}
