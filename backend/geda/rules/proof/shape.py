"""The result has the shape that the sentence asks for: names, a count, one figure, a change or a share."""

from collections.abc import Iterator

from geda.catalog.words import listed
from geda.rules.language.mentions import Mention
from geda.rules.proof.claim import Claim, Doubt

_CHANGES = listed("change, growth, rise, fall, period_on_period")
_TOGETHER = listed("altogether, together, in total, in all, combined, grand total, one figure, one number")
_SPLITTING = listed("by, breakdown, which, who, when, where, high, low, most, least, common, rare")
_STEPS = listed("day, week, month, quarter, year, weekday, fiscal_year, over_time, period_on_period")
_TABULAR = listed("chart, pivot, tabular, compare, versus, sort, list, sheet, distribution, running, moving")
_VERBS = listed("is, are, was, were, came, come, comes, do, does, did, have, has, had, went")
_EXTREMES = ("high", "low", "most", "least", "earliest", "latest")


def wrong_shapes(claim: Claim) -> Iterator[Doubt]:
    checks = [_conditions, _figures, _changes, _shares, _names, _rankings, _breakdowns, _listings]
    if not claim.team and claim.functions[0] in ("aggregate", "look_up", "compare", "plot"):
        yield from (Doubt("shape", why) for check in checks for why in check(claim))


def _conditions(claim: Claim) -> Iterator[str]:
    tested = [item.column for item in claim.filters]
    for item in claim.filters:
        field = claim.fields.get(item.column)
        only_blank = item.op == "blank" and not item.negate and tested.count(item.column) == 1
        if field and only_blank and not field.load().hasnans:
            yield f"No {item.column} is blank, so something else may be meant."
    for mention in claim.mentions:
        option, verb = claim.used(mention) if mention.kind == "column" else None, claim.before(mention)
        described = verb.word in ("is", "are", "were") and claim.before(verb).word in ("that", "who", "which")
        if option and described and option.field in claim.figures - set(tested) and mention.start > 2:
            yield f"'{mention.text}' may be meant as a condition."


def _figures(claim: Claim) -> Iterator[str]:
    stats, numeric = [measure.stat for measure in claim.measures], claim.figures.intersection(claim.shown)
    if claim.functions == ["look_up"] and claim.says("count", "much") and not (numeric or claim.formulas):
        yield "The question asks for a number."
    fixed = {item.column for item in claim.filters if item.op == "=" and not item.negate}
    if any(m.stat == "distinct" and (m.of in fixed or claim.says("much")) for m in claim.measures):
        yield "The question may not ask for a count of names."
    if len(claim.listed("measures")) < 2 or claim.earlier:
        return
    joined = claim.has_word("and", ",", "with", "&", ":") or claim.says("versus", "also")
    stray = {"count", "sum"} <= set(stats) and not (claim.groups or claim.says("sum", "much", "amount"))
    if claim.is_a("aggregate") and (stray or not (joined or claim.argument("limit"))):
        yield "The question may ask for one figure."
    elif (
        claim.says("mean")
        and {"mean", "sum"} <= set(stats)
        and not claim.says("sum")
        and not claim.is_a("plot")
    ):
        yield "It is unclear which figures are averaged."


def _changes(claim: Claim) -> Iterator[str]:
    shown, outcome = {measure.show_as for measure in claim.measures}, claim.argument("outcome")
    if claim.formulas or claim.is_a("plot"):
        return
    stepped = shown & {"growth", "change"}
    over_time = (
        claim.says("over_time") or any(group.step for group in claim.groups)
    ) and "share" not in shown
    if claim.says(*_CHANGES) and not (outcome in ("growth", "difference") or stepped or over_time):
        yield "The question asks for a change."
    relative = outcome in ("growth", "ratio") or shown & {"growth", "share"}
    percents = any(claim.fields[name].percent or "%" in name for name in claim.figures)
    if claim.says("percent", "share") and not (relative or percents):
        yield "The question asks for a percentage."
    if outcome == "growth" and claim.says("much") and not claim.says("percent", "rate", "period_on_period"):
        yield "The change may be meant as an amount or as a percentage."


def _shares(claim: Claim) -> Iterator[str]:
    """With several conditions, the words must say which are of the whole: "what share of A is B"."""
    share = next((measure for measure in claim.measures if measure.show_as == "share"), None)
    cue = next(claim.cued("share", "percent", "rate"), None)
    if share is None or cue is None:
        return
    if (cue.word == "rate" and share.of) or not (share.where or claim.groups):
        yield "It is unclear what the share is a share of."
    values = {m: option.field for m in claim.mentions if m.kind == "value" and (option := claim.used(m))}
    end = next((m.start for m in claim.mentions if m.start > cue.start and m.word in _VERBS), 10**6)
    opening = claim.mentions[0].word in ("of", "for", "in", "among", "out of")
    named = claim.after(cue).word == "of"
    whole = {
        name for m, name in values.items() if (opening if m.start < cue.start else named and m.start < end)
    }
    several = len(set(values.values())) > 1 or len(share.where) > 1
    if several and (not whole or whole & {item.column for item in share.where}):
        yield "It is unclear which conditions make the part and which the whole."


def _names(claim: Claim) -> Iterator[str]:
    """Which, who and when are not answered by an amount, and what is asked for by name is shown."""
    given = [
        name for name in (*claim.shown, *(group.column for group in claim.groups)) if name in claim.fields
    ]
    kinds = {claim.fields[name].kind for name in given}
    for noun in filter(lambda m: _is_asked_for(claim, m), claim.mentions):
        if given and noun.options[0].field not in given and claim.functions[-1] != "verify":
            yield f"That would not show the {noun.text}."
    asking = next((m for m in claim.mentions[:3] if m.word in ("which", "who", "when", "whose")), None)
    if (
        asking is None
        or claim.functions[-1] not in ("aggregate", "look_up")
        or claim.before(asking).kind == "table"
    ):
        return
    noun = claim.after(asking)
    answered: object
    if asking.word == "when":
        named = any(
            m.kind == "column" and not m.loose and m.options[0].field in given for m in claim.mentions
        )
        answered = (
            named or kinds - {"text", "number"} or {m.of for m in claim.measures} - {None, *claim.figures}
        )
    elif asking.word == "which":
        whole_rows = noun.kind == "table" and claim.functions == ["look_up"]
        own = noun.word in ("is", "was", "of", "number of") or any(o.field in given for o in noun.options)
        answered = bool(kinds - {"number"}) or own or whole_rows
    else:
        answered = "text" in kinds
    if not answered:
        yield f"I could not tell which column says {asking.word}."


def _is_asked_for(claim: Claim, noun: Mention) -> bool:
    """The units of "which units" and "the 4 cheapest units", where a column is called just that."""
    field = claim.field(noun.options[0]) if noun.kind in ("table", "column") and noun.options else None
    if field is None or field.kind != "text" or noun.options[0].score < 1:
        return False
    lead = claim.before(noun)
    ranked = (
        lead.has(*_EXTREMES)
        and not lead.has("most", "least")
        and (noun.plural or claim.before(lead).kind == "number")
    )
    return lead.word == "which" or ranked or (lead.kind == "number" and claim.before(lead).has(*_EXTREMES))


def _rankings(claim: Claim) -> Iterator[str]:
    limit, by = claim.argument("limit"), claim.argument("sort_by")
    number = next((m for m in claim.mentions if m.kind == "number"), None)
    if claim.functions == ["aggregate"]:
        if claim.says("common", "rare") and not claim.argument("limit", "sort"):
            yield "The question asks which occurs most."
        if (
            limit
            and claim.has_word("in one", "single")
            and len(claim.groups) > claim.says("which", "who", "by")
        ):
            yield "I could not tell what is ranked."
        if (
            limit
            and not claim.says("sum", "mean")
            and any(_is_one_thing(claim, cue) for cue in claim.cued("high", "low"))
        ):
            yield "That may ask for one row, and not for a total."
    if claim.functions != ["look_up"] or not limit:
        return
    last = next(m for m in reversed(claim.mentions) if m.word[0].isalnum())
    if last.word == "date" and claim.before(last).word != "by" and claim.shown[:1] != [by]:
        yield "The question asks for a date."
    if not by and claim.says("earliest", "latest") and number is None and not claim.says("rows"):
        yield "I could not tell in which order."
    things = claim.after(number, "highest", "lowest", "largest", "smallest", "biggest") if number else None
    if claim.shown == [by] and things and things.plural and (things.loose or things.kind != "column"):
        yield f"I could not tell which column names the {things.text}."
    if (
        claim.says("earliest", "latest")
        and claim.mentions[0].word == "what"
        and claim.after(claim.mentions[0]).word == "did"
    ):
        yield "That may ask for a total on that date."


def _breakdowns(claim: Claim) -> Iterator[str]:
    groups = [group for group in claim.groups if all(group != measure.over for measure in claim.measures)]
    own = [group for group in groups if not (claim.earlier and group in claim.earlier.groups)]
    if claim.is_a("plot"):
        pointing = any(claim.before(cue).word in ("on", "in", "this", "from") for cue in claim.cued("chart"))
        yield from ["That may not ask for a chart."] * (
            pointing and claim.mentions[0].has("which", "who", "count")
        )
        return
    listed_ = bool(own) and any(
        item.column == own[0].column and len(item.values) > 1 for item in claim.filters
    )
    sifted = claim.argument("having", "keep") or len(claim.functions) > 1
    one_figure = claim.mentions[0].has("count", "much") and claim.mentions[0].word.startswith("how")
    asked = (
        claim.says("by", "breakdown", *_STEPS, "high", "low")
        if one_figure
        else claim.says(*_SPLITTING, *_STEPS, *_TABULAR, *_CHANGES)
    )
    if groups and claim.has_word(*_TOGETHER) and not (claim.says(*_SPLITTING) or sifted):
        yield "The question asks for one figure."
    elif own and not (asked or sifted or listed_ or claim.earlier):
        yield f"The question may not ask for a breakdown by {own[0].column}."
    elif (
        own
        and one_figure
        and any(m.show_as in ("growth", "change") for m in claim.measures)
        and not claim.says("by")
    ):
        yield "The question asks for one figure."


def _listings(claim: Claim) -> Iterator[str]:
    if claim.functions != ["look_up"]:
        return
    if claim.says("sum") and claim.says("much") and not (claim.of_one_row or claim.argument("limit")):
        yield "The question asks for a total."
    asking = claim.says("who", "when", "where", "much") and not claim.says("list", "rows")
    choosing = claim.has_word("?") and claim.has_word("or") and not claim.says("list", "which")
    if not claim.shown and (asking or choosing or claim.has_word("why", "names", "name")):
        yield "I could not tell which column is asked for."


def _is_one_thing(claim: Claim, superlative: Mention) -> bool:
    """The run of "which press did the biggest run", where a column gives each run's size."""
    noun = claim.after(superlative)
    option, done = claim.used(noun), claim.before(superlative).word in ("did", "had", "made", "placed")
    sized = option is not None and option.field in claim.figures and (noun.kind == "table" or option.headless)
    return done and sized and not noun.plural
