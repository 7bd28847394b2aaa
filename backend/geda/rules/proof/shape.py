"""The result has the shape that the sentence asks for, and a typed formula is kept whole."""

import re
from collections import Counter
from collections.abc import Iterator

from geda.rules.language.mentions import Mention
from geda.rules.proof.claim import Claim, Doubt

_CHANGES = ("change", "growth", "rise", "fall", "period_on_period")
_SIGNS = {"plus": "+", "minus": "-", "times": "*", "divide": "/"}
_TOGETHER = (
    "altogether",
    "together",
    "in total",
    "in all",
    "combined",
    "grand total",
    "one figure",
    "one number",
)
_SPLITTING = (
    "by",
    "breakdown",
    "which",
    "who",
    "when",
    "where",
    "high",
    "low",
    "most",
    "least",
    "common",
    "rare",
)
_STEPS = ("day", "week", "month", "quarter", "year", "weekday", "fiscal_year", "over_time")
_TABULAR = (
    "chart",
    "bar",
    "line",
    "pie",
    "area",
    "heatmap",
    "pivot",
    "compare",
    "versus",
    "sort",
    "list",
    "sheet",
)


def wrong_shapes(claim: Claim) -> Iterator[Doubt]:
    if claim.team:
        return
    for check in (
        _statistics,
        _figures,
        _rankings,
        _changes,
        _shares,
        _names,
        _breakdowns,
        _listings,
        _formulas,
    ):
        for why in check(claim):
            yield Doubt("shape", why)


def _statistics(claim: Claim) -> Iterator[str]:
    stats = {measure.stat for measure in claim.measures}
    if claim.functions[0] not in ("aggregate", "look_up", "compare"):
        return
    ratio = any(m.per or m.show_as == "moving average" for m in claim.measures) or claim.formulas
    if claim.says("mean") and "mean" not in stats and not ratio:
        yield "The question asks for an average."
    if (
        claim.says("count")
        and claim.functions == ["look_up"]
        and not (claim.figures.intersection(claim.shown) or claim.formulas)
    ):
        yield "The question asks how many."
    if claim.says("much") and claim.functions == ["look_up"] and not (claim.figures or claim.formulas):
        yield "The question asks how much."
    if "distinct" in stats and claim.says("much"):
        yield "The question asks how much."
    summed = [m for m in claim.measures if m.stat == "sum" and m.of and not m.per]
    if (
        claim.says("mean")
        and summed
        and "mean" in stats
        and len(claim.measures) > 1
        and not claim.says("sum")
    ):
        yield "It is unclear which figures are averaged."


def _changes(claim: Claim) -> Iterator[str]:
    shown, outcome = {measure.show_as for measure in claim.measures}, claim.argument("outcome")
    changing = claim.says(*_CHANGES) and claim.functions[0] in ("aggregate", "look_up", "compare")
    if changing and not (
        outcome in ("growth", "difference") or shown & {"growth", "change"} or claim.formulas
    ):
        if not (claim.says("over_time") or any(group.step for group in claim.groups)) or "share" in shown:
            yield "The question asks for a change."
    relative = outcome in ("growth", "ratio") or shown & {"growth", "share"} or claim.formulas
    percents = any(claim.fields[name].percent or "%" in name for name in claim.figures)
    if claim.says("percent", "share") and not (relative or percents or claim.argument("kind") == "pie"):
        if claim.functions[0] in ("aggregate", "look_up", "compare"):
            yield "The question asks for a percentage."
    if outcome == "growth" and claim.says("much") and not claim.says("percent", "rate", "period_on_period"):
        yield "The change may be meant as an amount or as a percentage."


def _shares(claim: Claim) -> Iterator[str]:
    """With several conditions, the words must say which are of the whole: "what share of A is B"."""
    share = next((m for m in claim.measures if m.show_as == "share"), None)
    values = [m for m in claim.mentions if m.kind == "value" and claim.used(m)]
    cue = next(claim.cued("share", "percent", "rate"), None)
    if share is None or cue is None:
        return
    if cue.word == "rate" and share.of:
        yield "That rate may be no share of the total."
    if not share.where and not claim.groups:
        yield "It is unclear what the share is a share of."
    if len({m.options[0].field for m in values}) < 2 and len(share.where) < 2:
        return
    verbs = (
        "is",
        "are",
        "was",
        "were",
        "came",
        "come",
        "comes",
        "do",
        "does",
        "did",
        "have",
        "has",
        "had",
        "went",
    )
    end = next((m.start for m in claim.mentions if m.start > cue.start and m.word in verbs), 10**6)
    whole = [m for m in values if cue.start < m.start < end and claim.after(cue).word == "of"]
    whole += [
        m
        for m in values
        if m.start < cue.start and claim.mentions[0].word in ("of", "for", "in", "among", "out of")
    ]
    part = {item.column for item in share.where}
    if not whole or any((claim.used(m) or m.options[0]).field in part for m in whole):
        yield "It is unclear which conditions make the part and which the whole."


def _names(claim: Claim) -> Iterator[str]:
    """Which, who and when are not answered by an amount."""
    asking = next((m for m in claim.mentions[:3] if m.word in ("which", "who", "when", "whose")), None)
    if (
        asking is None
        or claim.functions[-1] not in ("aggregate", "look_up")
        or claim.before(asking).kind == "table"
    ):
        return
    if claim.after(asking).word in ("is", "was", "of", "number of") and asking.word == "which":
        return
    given = [*claim.shown, *(group.column for group in claim.groups)]
    kinds = {claim.fields[name].kind for name in given if name in claim.fields}
    noun = claim.after(asking)
    if asking.word == "when":
        named = any(m.kind == "column" and not m.loose and m.options[0].field in given for m in claim.mentions)
        answered = named or bool(kinds - {"text", "number"}) or any(
            m.of and m.of not in claim.figures for m in claim.measures
        )
    else:
        answered = (
            bool(kinds - {"number"}) or any(o.field in given for o in noun.options) or noun.kind == "table"
        )
        answered = answered and (bool(given) or claim.functions == ["look_up"] and asking.word == "which")
    if not answered:
        yield f"I could not tell which column says {asking.word}."


def _breakdowns(claim: Claim) -> Iterator[str]:
    over = [measure.over for measure in claim.measures]
    groups = [group for group in claim.groups if group not in over]
    if claim.functions[0] not in ("aggregate", "compare"):
        return
    own = [group for group in groups if not (claim.earlier and group in claim.earlier.groups)]
    asked = claim.says(*_SPLITTING, *_STEPS, *_TABULAR, "distribution", "running", "moving")
    asked = asked or (claim.says(*_CHANGES) and not claim.says("count", "much"))
    if (
        own
        and claim.says("much")
        and any(m.show_as in ("growth", "change") for m in claim.measures)
        and not claim.says("by", "period_on_period")
    ):
        yield "The question asks for one figure."
    sifted = claim.argument("having") or claim.argument("keep")
    if groups and claim.has_word(*_TOGETHER) and not (claim.says(*_SPLITTING) or sifted):
        yield "The question asks for one figure."
    elif own and not (asked or sifted or _are_listed(claim, own[0].column) or claim.earlier):
        yield f"The question may not ask for a breakdown by {own[0].column}."
    for cue in claim.cued("by"):
        target = claim.after(cue)
        stepped = (
            target.kind == "cue" and target.has(*_STEPS) and cue.word in ("by", "per", "each", "for each")
        )
        if stepped and not (claim.groups or claim.formulas or claim.of_one_row):
            yield f"The question asks for each {target.text}."


def _are_listed(claim: Claim, column: str) -> bool:
    """ "Sales in Spain and Italy" has a row for each."""
    return any(item.column == column and len(item.values) > 1 for item in claim.filters)


def _listings(claim: Claim) -> Iterator[str]:
    if claim.functions != ["look_up"]:
        return
    if claim.says("sum") and not (claim.of_one_row or claim.argument("limit")) and claim.says("much"):
        yield "The question asks for a total."
    if not claim.shown and (
        claim.says("who", "when", "where", "much")
        and not claim.says("list", "rows")
        or claim.has_word("why", "names", "name")
    ):
        yield "I could not tell which column is asked for."
    if not claim.shown and claim.has_word("?") and claim.has_word("or") and not claim.says("list", "which"):
        yield "That may ask for a choice, and not for the rows."
    if claim.has_word("only") and claim.says("which", "who") and not claim.earlier:
        yield "I could not work 'only' into the calculation."


def _formulas(claim: Claim) -> Iterator[str]:
    """Each sign between two operands is in the plan, and nothing is divided by itself."""

    def is_operand(m: Mention) -> bool:
        field = claim.field(m.options[0]) if m.options else None
        return (
            m.kind == "number"
            or m.word in ("(", ")")
            or (m.kind == "column" and (field is None or field.kind != "text"))
        )

    typed = Counter(
        sign
        for cue, sign in _SIGNS.items()
        for m in claim.cued(cue)
        if m.word not in ("over", "x")
        and is_operand(claim.before(m))
        and (is_operand(claim.after(m)) or claim.after(m).has("sum"))
        and not claim.after(m).percent
        and not (
            m.word == "+"
            and claim.before(m).kind == "number"
            and m.has("or_more")
            and "add_column" not in claim.functions
        )
    )
    for sign, n in Counter(
        re.findall(r"(?<=[\w)%]) ?([*/+]|(?<= )-(?= ))", claim.reading.prompt.partition("=")[2])
    ).items():
        typed[sign] = max(
            typed[sign],
            n
            - sum(
                m.text.count(sign)
                for m in claim.mentions
                if m.kind in ("value", "text", "period")
                or (m.kind == "column" and sign in m.options[0].field)
            ),
        )
    written = max((re.sub(r"\[[^\]]*\]", "x", text) for text in claim.formulas), key=len, default="")
    every = " ".join(re.sub(r"\[[^\]]*\]", "x", text) for text in dict.fromkeys(claim.formulas))
    if "compare" not in claim.functions and any(every.count(f" {sign} ") < n for sign, n in typed.items()):
        yield "I could not keep the calculation as it was typed."
    brackets = sum(m.word == "(" for m in claim.mentions) and len(typed) > 1
    if brackets and "(" not in written and claim.has_word("=") and "add_column" in claim.functions:
        yield "I could not keep the brackets as they were typed."
    if any(re.search(r"(\[[^\]]+\]) [-/] \1", text) for text in claim.formulas):
        yield "That would set a column against itself."


def _figures(claim: Claim) -> Iterator[str]:
    """Each column of numbers is used for what its place in the sentence says."""
    numbers = [
        m for m in claim.mentions if m.kind == "column" and (o := claim.used(m)) and o.field in claim.figures
    ]
    measured = {measure.of for measure in claim.measures} | set(claim.shown)
    joined = any(m.word in ("and", ",", "with", "&", ":") or m.has("versus", "also") for m in claim.mentions)
    own = claim.earlier is None and claim.functions[0] == "aggregate" and not claim.argument("limit")
    if own and len(claim.argument("measures") or ()) > 1 and not joined:
        yield "The question may ask for one figure."
    tested = {name for item in claim.filters for name in claim.names_in(item.column)}
    for mention in numbers:
        name = (claim.used(mention) or mention.options[0]).field
        described = claim.before(mention).word in ("is", "are", "were") and claim.before(
            claim.before(mention)
        ).word in ("that", "who", "which")
        if described and name in measured and name not in tested and mention.start > 2:
            yield f"'{mention.text}' may be meant as a condition."
    for item in claim.filters:
        field, alone = claim.fields.get(item.column), sum(f.column == item.column for f in claim.filters) == 1
        if field and item.op == "blank" and not item.negate and alone and not field.load().hasnans:
            yield f"No {item.column} is blank, so something else may be meant."
    for measure in claim.measures:
        if measure.stat == "distinct" and any(
            f.column == measure.of and f.op == "=" and not f.negate for f in claim.filters
        ):
            yield f"A count of {measure.of} may not be meant."


def _rankings(claim: Claim) -> Iterator[str]:
    limit = claim.argument("limit")
    if (
        claim.says("common", "rare")
        and claim.functions == ["aggregate"]
        and not (limit or claim.argument("sort"))
    ):
        yield "The question asks which occurs most."
    if claim.functions == ["look_up"] and limit:
        by, number = claim.argument("sort_by"), next((m for m in claim.mentions if m.kind == "number"), None)
        if not by and claim.says("earliest", "latest") and number is None and not claim.says("rows"):
            yield "I could not tell in which order."
        things = (
            claim.after(number, "highest", "lowest", "largest", "smallest", "biggest") if number else None
        )
        if claim.shown == [by] and things and (things.loose or things.kind != "column") and things.plural:
            yield f"I could not tell which column names the {things.text}."
    if claim.functions[-1] == "plot" and claim.mentions[0].has("which", "who", "count", "when"):
        if any(claim.before(cue).word in ("on", "in", "this", "from") for cue in claim.cued("chart")):
            yield "That may not ask for a chart."
    if (
        claim.has_word("in one", "single", "one")
        and claim.says("high", "low")
        and claim.functions == ["aggregate"]
        and len(claim.groups) > bool(claim.says("which", "who", "by"))
        and limit
    ):
        yield "I could not tell what is ranked."
