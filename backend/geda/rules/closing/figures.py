"""Which function a sentence on the books asks for, and with what. Each way to read it is one call."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from geda.closing.books import Books
from geda.closing.cuts import MONTHLY
from geda.closing.functions.explain_variance import TRANSACTIONS
from geda.closing.picking import AT_LEAST
from geda.closing.terms import PRIOR_YEAR
from geda.closing.timing import PRIOR_PERIOD, YEAR, YTD
from geda.rules.closing.marking import DIMENSION, LABEL
from geda.rules.closing.periods import is_named
from geda.rules.closing.scope import Scope, base_of, usual_base
from geda.rules.closing.sentence import FILLER, Sentence, taken

Arguments = dict[str, Any]
Reading = tuple[str, Arguments]
Ways = dict[str, list[Any]]  # each argument's possible values, the likeliest first

_DIRECTIONS = {
    "unbudgeted": "unbudgeted", "unspent": "unspent", "overspend": "over", "underspend": "under",
    "unfavourable": "unfavourable", "worst": "unfavourable", "favourable": "favourable", "best": "favourable",
    "improve": "favourable", "over": "over", "rise": "over", "under": "under", "fall": "under",
    "within": "within", "on_track": "within", "off": "off",
}  # fmt: skip
_CHANGES = ("grow", "rise", "fall", "change", "improve", "yearly", "monthly_change")
_COMPARING = ("variance", "versus", "bva", "verdict", *_CHANGES, *set(_DIRECTIONS) - {"worst", "best"})
_ASKING_WHETHER = ("is", "are", "was", "were", "did", "do", "does", "has", "have")
_ALL = 1_000  # as `top`: every group, ranked


def readings(sentence: Sentence, books: Books, scope: Scope) -> list[Reading]:
    beyond = _limit(sentence)
    for mark in sentence.of("closest", "furthest"):  # the least or the most off
        sentence.mark(mark.end, mark.end, "off")
        mark.kind = "least" if mark.kind == "closest" else "most"
    if sentence.has("pack", "dashboard"):
        function, ways = _pack(sentence, books, scope)
    elif _is_outlook(sentence):
        function, ways = _outlook(sentence, books, scope, beyond)
    elif sentence.has("margin") or scope.per:
        function, ways = _ratio(sentence, books, scope)
    elif sentence.has("why", "waterfall") or (sentence.has("transactions") and sentence.has(*_COMPARING)):
        function, ways = _explanation(sentence, books, scope)
    elif sentence.has(*_COMPARING) or scope.earlier or _names_two_versions(sentence):
        function, ways = _variance(sentence, books, scope, beyond)
    else:
        function, ways = _amount(sentence, books, scope)
    scope.is_unsure |= bool(beyond and "beyond" not in ways)
    sentence.take(
        "how_much",
        "actual",
        "which",
        "following",
        *["chart"] * bool(scope.by or function == "explain_variance"),
    )
    ways = {"only": scope.only, "period": scope.periods, "by": [scope.by]} | ways
    return [
        (function, dict(zip(ways, values, strict=True))) for values in _likeliest_first(list(ways.values()))
    ]


def near(reading: Reading, books: Books) -> list[Reading]:
    """What else a sentence may mean whose words could not all be placed."""
    function, given = reading
    scope = {name: given[name] for name in ("only", "period", "by") if name in given}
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
        return [("budget_variance", scope | {"against": usual_base(books)}), *share]
    return []


def _likeliest_first(options: list[list[Any]]) -> Iterator[list[Any]]:
    for places in sorted(product(*(range(len(own)) for own in options)), key=sum)[:4]:
        yield [own[place] for own, place in zip(options, places, strict=True)]


def _names_two_versions(sentence: Sentence) -> bool:
    return (
        sentence.has("actual")
        and sentence.has("budget", "forecast", "prior_year")
        and "and" in sentence.stems
    )


def _limit(sentence: Sentence) -> str:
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


def _tops(sentence: Sentence, scope: Scope) -> list[int]:
    """How many of the largest are wanted, or with a minus of the smallest."""
    marks = [m for m in sentence.marks if m.kind in ("most", "least", "worst", "best", "fastest", "rank")]
    if not marks:
        return [0]
    way = -1 if any(mark.kind == "least" for mark in marks) else 1
    sentence.take("most", "least", "fastest", "rank")
    if numbers := [mark for mark in sentence.of("number") if mark.value % 1 == 0 and 0 < mark.value <= 100]:
        return [way * int(taken(numbers[:1])[0].value)]
    if sentence.has("rank"):
        return [way * _ALL]
    nouns = [
        m for m in sentence.marks if m.kind in ("variance", "why", "transactions", "overspend", "underspend")
    ]
    is_plural = scope.is_plural or (not scope.by and any(map(sentence.is_plural, nouns)))
    is_plural = is_plural or any(
        sentence.is_plural(m) for m in nouns if m.kind == "why" and sentence.word(m.start) != "drive"
    )
    return [way * 3, way * 5, way * _ALL] if is_plural else [way]


def _splits(sentence: Sentence, books: Books, scope: Scope, is_needed: bool) -> list[list[str]]:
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


def _is_yes_or_no(sentence: Sentence) -> bool:
    return sentence.word(0) in _ASKING_WHETHER and not sentence.has(
        "which", "how_much", "verdict", "or", "why"
    )


def _bases(sentence: Sentence, books: Books, scope: Scope) -> list[str]:
    if base := base_of(sentence, books, scope):
        return [base]
    if not sentence.has(*_CHANGES):
        return [usual_base(books)]
    if books.side(PRIOR_YEAR) or not scope.periods[0] or not is_named(scope.periods[0]):
        return ["prior year"]
    covered = books.actual.covered
    return [PRIOR_PERIOD, *["prior year"] * bool(covered and covered.length > 12)]


def _variance(sentence: Sentence, books: Books, scope: Scope, beyond: str) -> tuple[str, Ways]:
    bases, tops = _bases(sentence, books, scope), _tops(sentence, scope)
    said = list(dict.fromkeys(_DIRECTIONS[mark.kind] for mark in sentence.take(*_DIRECTIONS)))
    said = [own for own in said if own != "off" or len(said) == 1]
    keep = said[0] if said else "off" if beyond else None
    scope.is_unsure |= (
        len(said) > 1
        and not ({"unbudgeted", "unspent"} & set(said))
        and set(said) != {"over", "unfavourable"}
    )
    is_listing = sentence.has("which", "how_many") or tops != [0] or keep in ("unbudgeted", "unspent")
    is_listing |= (
        bool(keep)
        and not _is_yes_or_no(sentence)
        and not sentence.has("how_much", LABEL, "role", "percent", "variance")
        and not sentence.has("overspend", "underspend")
    )
    is_listing |= bool(beyond) and not _is_yes_or_no(sentence)
    several = [mark.value[0][0] for mark in sentence.marks if mark.kind == LABEL]
    is_listing |= (
        len(several) > 1
        and len(set(several)) == 1
        and not {"combined", "together", "total"} & set(sentence.stems)
    )
    splits = _splits(sentence, books, scope, is_listing)
    is_grouped = bool(splits[0])
    if sentence.has("grow", "fastest") and not keep and (sentence.has("which") or tops != [0]):
        keep = "over"
    in_percent, in_amount = bool(sentence.take("percent")), bool(sentence.take("amount"))
    figures = ["percent"] if in_percent or sentence.has("fastest") else ["variance"]
    if sentence.has("grow") and not (in_percent or in_amount or sentence.has("fastest")):
        figures = ["variance", "percent"] if tops != [0] else ["percent"]
    elif sentence.take("how_many"):
        figures = ["count"]
    elif _is_yes_or_no(sentence) and keep and not is_grouped:
        figures = ["whether"]
    elif (in_percent and in_amount) or not (
        keep or in_percent or tops != [0] or sentence.has("variance", "how_much", "verdict", *_CHANGES)
    ):
        figures = ["both"]
    elif in_percent and sentence.has("variance") and sentence.has("actual") and "and" in sentence.stems:
        figures = ["both"]
    if figures == ["whether"] and keep == "within" and not beyond:
        keep = "favourable" if any(own.kind == "income" for own in books.lines.values()) else keep
    is_each = (
        is_grouped and not sentence.has("which") and tops == [0] and not beyond and sentence.has("how_much")
    )
    keeps = [None, keep] if is_each and keep else [keep]
    # "Total overspend" may be the net figure, or that of the groups that are over.
    scope.is_unsure |= (
        not is_grouped
        and sentence.has("overspend", "underspend")
        and sentence.has("total")
        and not sentence.has(LABEL)
    )
    sentence.take(
        "variance", "versus", "verdict", "grow", "change", *["budget"] * (keep in ("unspent", "unbudgeted"))
    )
    sentence.take(*["transactions"] * (keep in ("unspent", "unbudgeted")), *["or"] * (len(several) > 1))
    if scope.periods == [YEAR] and books.actual.covered and books.actual.covered.length < 12:
        scope.is_unsure = True
    return "budget_variance", {
        "by": splits,
        "against": bases,
        "figure": figures,
        "keep": keeps,
        "beyond": [beyond],
        "top": tops,
    }


def _explanation(sentence: Sentence, books: Books, scope: Scope) -> tuple[str, Ways]:
    bases, tops = _bases(sentence, books, scope), _tops(sentence, scope)
    is_of_spend = sentence.has("over", "under") and not sentence.has("role") and not books.is_statement
    if is_of_spend and "costs" in books.roles and "revenue" in books.roles:
        lines = [
            pair
            for mark in sentence.marks
            if mark.kind == LABEL
            for pair in mark.value
            if pair[0] == books.line
        ]
        scope.only = scope.only if lines else [[*own, "costs"] for own in scope.only]
    if sentence.has("which") and scope.by and not scope.is_plural and tops == [0]:
        tops = [1]
    if len(tops) > 1:
        tops = [0]
    splits = [[TRANSACTIONS]] if sentence.take("transactions") else _splits(sentence, books, scope, False)
    if any(name not in (*books.dimensions, MONTHLY, TRANSACTIONS) for name in splits[0]) and bases[0] in (
        "budget",
        "forecast",
    ):
        return "account_figure", {"top": [max(tops[0], 0) or _ALL]} if sentence.take(
            "why", "overspend", "over", "variance"
        ) else {}
    scope.is_unsure |= tops[0] < 0
    sentence.take("why", "waterfall", "variance", "versus", "amount", "build", *_CHANGES, *_DIRECTIONS)
    if tops[0] > 1 and splits != [[TRANSACTIONS]] and not sentence.has(*_DIRECTIONS):
        scope.is_unsure = True  # the largest either way, or those that lead the way of the whole
    return "explain_variance", {"by": splits, "against": bases, "top": [max(tops[0], 0)]}


def _is_outlook(sentence: Sentence) -> bool:
    is_share = sentence.has("percent") and sentence.has("budget") and not sentence.has(*_COMPARING)
    is_of_budget = (
        sentence.has("budget")
        and sentence.has("spend")
        and sentence.has("how_much")
        and not sentence.has(*_COMPARING)
        and "of" in sentence.stems
    )
    is_rate = sentence.has("average") and sentence.has("a_month") and not sentence.has("budget")
    return (
        sentence.has("left", "used", "run_rate", "projection", "rest_of_year")
        or is_share
        or is_rate
        or is_of_budget
    )


def _outlook(sentence: Sentence, books: Books, scope: Scope, beyond: str) -> tuple[str, Ways]:
    tops, is_monthly = _tops(sentence, scope), bool(sentence.take("a_month", "average"))
    is_annual = any(mark.kind == "period" and mark.value in (YEAR, "this year") for mark in sentence.marks)
    is_annual |= scope.periods[0][-4:].isdigit() and len(scope.periods[0]) <= 6
    keep = next((own for own in ("over", "under") if sentence.take(own, f"{own}spend")), None)
    keep = keep or ("under" if sentence.take("within") and beyond else "over" if beyond else None)
    in_percent, is_against = bool(sentence.take("percent")), sentence.has("budget") or bool(keep)
    if (
        sentence.has("rest_of_year", "left")
        and sentence.has("projection")
        and sentence.has("budget")
        and not sentence.has("run_rate")
    ):
        figures = ["actuals plus budget", "left"]
    elif sentence.has("run_rate", "projection") or (
        is_monthly and not sentence.has("left", "rest_of_year", "budget")
    ):
        is_projected = sentence.has("projection") or is_annual or is_against
        figures = (
            ["projection"] if is_projected else ["run rate"] if is_monthly else ["run rate", "projection"]
        )
        if is_against:
            figures = (
                ["projected variance"]
                if keep or sentence.has("variance", "how_much")
                else ["projected variance", "projection"]
            )
            scope.is_unsure |= _is_yes_or_no(sentence) or sentence.word(0) == "will"
        if (
            not sentence.has("run_rate")
            and sentence.has("projection")
            and not any(w.startswith(("annuali", "extrapol")) for w in sentence.stems)
        ):
            figures.append("actuals plus budget")
        sentence.take("variance", "versus", "on_track", "forecast")
    elif sentence.has("left", "rest_of_year"):
        figures = ["left a month" if is_monthly else "left %" if in_percent else "left"]
        sentence.take("left", "rest_of_year", *["within", "on_track"] * is_monthly)
    else:
        figures = ["used"]
        scope.is_unsure |= not in_percent and not beyond and tops == [0]
        if scope.periods[0].startswith(YTD) and not is_annual and sentence.has("budget"):
            budget = sentence.of("budget")[0]
            scope.is_unsure |= any(
                mark.kind == "period" and mark.end == budget.start for mark in sentence.marks
            )
    if figures[0] == "actuals plus budget":
        sentence.take("left", "rest_of_year")
    if beyond and figures[0] != "used" and beyond.endswith("%"):
        scope.is_unsure = True
    sentence.take("budget", "used", "run_rate", "projection", "amount")
    periods = ["" if own in (YEAR, YTD) else own for own in scope.periods]
    splits = _splits(sentence, books, scope, sentence.has("which") or tops != [0])
    if keep and not splits[0]:  # "how far over": the figure itself
        keep, scope.is_unsure = None, scope.is_unsure or keep == "under" or bool(beyond)
    return "budget_outlook", {
        "figure": figures,
        "by": splits,
        "period": periods,
        "keep": [keep],
        "beyond": [beyond],
        "top": tops,
    }


def _version(sentence: Sentence) -> str:
    kinds = {"budget": "budget", "forecast": "forecast", "prior_year": "prior year"}
    return next((version for kind, version in kinds.items() if sentence.take(kind)), "actual")


def _ratio(sentence: Sentence, books: Books, scope: Scope) -> tuple[str, Ways]:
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
    elif not scope.per and "profit" in [m.value for m in sentence.marks if m.kind == "role"]:
        scope.only = [[*scope.only[0][:-1], label] for label in dict.fromkeys(reversed(profits))]
    if sentence.has("versus", "variance", *_CHANGES, "over", "under", "favourable", "unfavourable"):
        ways["against"] = _bases(sentence, books, scope)
        scope.is_unsure |= _is_yes_or_no(sentence) or sentence.has("under", "fall", "unfavourable")
        sentence.take("versus", "variance", *_CHANGES, "over", "under", "favourable", "unfavourable")
    else:
        ways["version"] = [_version(sentence)]
    ways["top"] = _tops(sentence, scope)
    if sentence.take("worst"):
        ways["top"] = [-own for own in ways["top"]]
    sentence.take("best")
    return "account_figure", ways | {"by": _splits(sentence, books, scope, sentence.has("which"))}


def _amount(sentence: Sentence, books: Books, scope: Scope) -> tuple[str, Ways]:
    tops, version = _tops(sentence, scope), _version(sentence)
    several = [mark.value[0][0] for mark in sentence.marks if mark.kind == LABEL]
    is_several = (
        len(several) > 1
        and len(set(several)) == 1
        and not {"combined", "together", "total"} & set(sentence.stems)
    )
    splits = _splits(sentence, books, scope, sentence.has("which") or tops != [0] or is_several)
    if is_several and not scope.by and tops == [0]:
        splits.insert(0, [])
    sentence.take("amount")
    ways: Ways = {"version": [version], "by": splits, "top": tops}
    if not any(scope.only) and not sentence.has("spend", "role", DIMENSION) and books.is_statement:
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


def _pack(sentence: Sentence, books: Books, scope: Scope) -> tuple[str, Ways]:
    base = base_of(sentence, books, scope)
    sentence.take("pack", "dashboard", "build", "variance", "versus", "a_month", "chart")
    return "make_pack", {"against": [base or ""]}
