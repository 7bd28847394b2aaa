"""Named values become filters."""

from geda.catalog.words import name_words
from geda.rules import defaults
from geda.rules.language.mentions import Mention, Option
from geda.rules.passes.filters import add_filter, negation_before
from geda.rules.passes.parse import BE, EDGE, JOINERS, Parse, Reworded, is_filler
from geda_functions import Filter
from geda_functions.engine import wording

_DIRECTIONS = {
    "from": {"origin", "from", "source", "departure"},
    "to": {"destination", "to", "dest", "arrival"},
}
_CONTRASTS = ("divide", "versus", "compare", "more", "less", "gt", "lt", "minus")


def read_values(parse: Parse) -> None:
    request = parse.request
    last: dict[str, tuple[Mention, bool]] = {}  # each column's latest value, and whether that was negated
    for mention in parse.free("value"):
        option, owner = _option(parse, mention, last)
        first = owner if owner is not EDGE and owner.start < mention.start else mention
        negation = _negation(parse, mention, first)
        parse.take(mention, owner, negation)
        if mention.loose and option.score < 0.9:
            request.note(f"Read '{mention.text}' as {option.value}.")
        earlier, was_negated = last.get(option.field, (EDGE, False))
        between = parse.span(earlier, mention)[1:-1] if earlier is not EDGE else []
        negate = negation is not EDGE or (was_negated and _continues_a_list(parse, between))
        last[option.field] = mention, negate
        same = (option.field, "=", negate)
        place = next((n for n, f in enumerate(request.filters) if (f.column, f.op, f.negate) == same), None)
        if place is None:
            add_filter(parse, Filter(column=option.field, values=[option.value or ""], negate=negate), first)
        elif option.value not in request.filters[place].values:
            _extend(parse, place, option, between)
    _add_actuals(parse)


def _negation(parse: Parse, value: Mention, first: Mention) -> Mention:
    """The "not" before a value or its column, or at the very end: "that France did not"."""
    for mention in (value, first):
        if (negation := negation_before(parse, mention)) is not EDGE:
            return negation
    trailing = parse.after(value, "did", "does", "do", "has", "was", "were")
    ends = parse.after(trailing, also=lambda m: is_filler(m) or m.optional).word in ("", "?", ".")
    return trailing if parse.is_cue(trailing, "not") and trailing.start > value.end and ends else EDGE


def _continues_a_list(parse: Parse, between: list[Mention]) -> bool:
    """The "not" of "not North or South" holds for both."""
    return all(
        (m.kind == "word" or m.word in JOINERS or m in parse.used) and m.word != "but" for m in between
    )


def _add_actuals(parse: Parse) -> None:
    """Asking for "sales against target" names one side and means both."""
    request, scenario = parse.request, defaults.scenario_values(parse.entry)
    if not scenario or not parse.cued("versus") or request.contrast is not None:
        return
    column, actual = scenario[0], scenario[1].get("Actual")
    for place, condition in enumerate(request.filters):
        if (
            condition.column == column
            and len(condition.values) == 1
            and actual not in (None, *condition.values)
        ):
            request.filters[place] = condition.model_copy(update={"values": [actual, *condition.values]})
            request.contrast = column
            return


def _extend(parse: Parse, place: int, option: Option, between: list[Mention]) -> None:
    request = parse.request
    condition = request.filters[place]
    values = [*condition.values, option.value or ""]
    words = {m.word for m in between}
    if any(m.has(*_CONTRASTS) for m in between) or "than" in words:
        request.contrast = option.field
        parse.take(*[m for m in between if m.has("minus", "versus", "divide")])
        request.cues |= {"ratio"} if any(m.has("divide") for m in between) else set()
        request.cues |= (
            {"signed", "difference"}
            if any(m.has("minus") for m in between) and "than" not in words
            else set()
        )
    elif ("as" in words and (shares := [m for m in between if m.has("percent", "share")])) or "per" in words:
        request.contrast = option.field  # one line as a percentage of another
        request.cues.add("ratio")
        parse.take(*(shares if "as" in words else between))
    elif words & {"to", "with"} and not any(m.kind == "period" for m in between):
        request.contrast, request.base_first = option.field, parse.before(parse.places[place]).word == "from"
    elif between and not (words & JOINERS or any(m.has("also") or m.word == "by" for m in between)):
        names = [str(value) for value in values]
        first, second = (
            parse.before(between[0], also=lambda m: m.kind != "value"),
            parse.after(between[-1], also=lambda m: m.kind != "value"),
        )
        prompts = {
            choice: " ".join(choice if m is first else m.text for m in parse.items if m is not second)
            for choice in (*names, wording.listing(names))
        }
        raise Reworded(f"You name {wording.listing(names)}. Which do you mean?", prompts)
    parse.take(*[m for m in between if m.word in JOINERS])
    request.filters[place] = condition.model_copy(update={"values": values})


def _option(parse: Parse, mention: Mention, last: dict[str, tuple[Mention, bool]]) -> tuple[Option, Mention]:
    """The value meant, and the mention of its column beside it, if any."""
    options, owner = _narrowed_by_column(parse, mention)
    stack, direction = parse.entry.stack, _DIRECTIONS.get(parse.before(mention).word, set())
    others = [{o.field for o in m.options} for m in parse.free("value") if m is not mention]
    best = options[0].score
    for likelier in (
        lambda o: bool(direction & set(name_words(o.field))),
        lambda o: o.field in last or {o.field} in others,
        lambda o: o.score >= best - 0.04,
        lambda o: any(column and column.named for column in stack.columns.get(o.field, ())),
    ):
        options = [option for option in options if likelier(option)] or options
    if len(options) > 1:
        raise parse.which(mention, options)
    return options[0], owner


def _narrowed_by_column(parse: Parse, value: Mention) -> tuple[list[Option], Mention]:
    """The likely meanings of a value: those in the column that is named beside it, if one is."""
    options = [option for option in value.options if option.score >= value.options[0].score - 0.12]
    before = parse.before(value, "of", "=", ":", "named", "called", "as", "not", "equals", *BE)
    for near in (parse.after(value), before):
        if near.kind != "column" or near in parse.used:
            continue
        other = near.options and near.options[0].field not in {o.field for o in options}
        if other and parse.before(value).has("high", "low"):
            continue  # "the three largest expense accounts" are accounts, not account types
        named, leads = {option.field for option in near.options}, near.start < value.start
        touching = parse.after(near) is value
        asked = leads and not touching and parse.before(near, "of").has("which", "by", "count", "distinct")
        if (own := [option for option in options if option.field in named]) and not asked:
            return own, near
        related = [set(join.names.values()) for join in parse.entry.joins]
        own = [o for o in options if any(o.field in names and named & names for names in related)]
        if own and leads and touching:
            return own, near  # "customer C104"
    return options, EDGE
