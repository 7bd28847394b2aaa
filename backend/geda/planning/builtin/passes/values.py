"""Named values become filters."""

from geda.catalog.words import name_words
from geda.language.mentions import Mention, Option
from geda.planning.builtin import defaults
from geda.planning.builtin.parse import BE, EDGE, JOINERS, Parse, Reworded, is_filler
from geda.planning.builtin.passes.tests import add_filter, negation_before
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
        negation = next(
            (m for m in (negation_before(parse, mention), negation_before(parse, first)) if m is not EDGE),
            EDGE,
        )
        trailing = parse.after(mention, "did", "does", "do", "has", "was", "were")
        if (
            negation is EDGE
            and parse.is_cue(trailing, "not")
            and trailing.start > mention.end
            and parse.after(trailing, also=lambda m: is_filler(m) or m.optional).word in ("", "?", ".")
        ):
            negation = trailing  # "that France did not"
        parse.take(mention, owner, negation)
        if mention.loose and option.score < 0.9:
            request.note(f"Read '{mention.text}' as {option.value}.")
        earlier, was_negated = last.get(option.field, (EDGE, False))
        between = parse.span(earlier, mention)[1:-1] if earlier is not EDGE else []
        listed = (
            earlier is not EDGE
            and all(m.kind == "word" or m.word in JOINERS or m in parse.used for m in between)
            and negation is EDGE
        )
        negate = negation is not EDGE or (listed and was_negated and "but" not in [m.word for m in between])
        last[option.field] = mention, negate
        place = next(
            (
                n
                for n, f in enumerate(request.filters)
                if (f.column, f.op, f.negate) == (option.field, "=", negate)
            ),
            None,
        )
        if place is None:
            add_filter(parse, Filter(column=option.field, values=[option.value or ""], negate=negate), first)
        elif option.value not in request.filters[place].values:
            _extend(parse, place, option, between)

    scenario = defaults.scenario_values(parse.entry)
    for place, condition in enumerate(
        request.filters
    ):  # "sales against target" names one side and means both
        if (
            scenario
            and condition.column == scenario[0]
            and len(condition.values) == 1
            and parse.cued("versus")
            and (actual := scenario[1].get("Actual")) not in (None, *condition.values)
            and request.contrast is None
        ):
            request.filters[place] = condition.model_copy(update={"values": [actual, *condition.values]})
            request.contrast = condition.column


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
    options = [option for option in mention.options if option.score >= mention.options[0].score - 0.12]
    owner = EDGE
    for near in (
        parse.after(mention),
        parse.before(mention, "of", "=", ":", "named", "called", "as", "not", "equals", *BE),
    ):
        named = (
            {option.field for option in near.options}
            if near.kind == "column" and near not in parse.used
            else set()
        )
        asked = (
            parse.before(near, "of").has("which", "by", "count", "distinct") and near.start < mention.start
        )
        joined = {
            name
            for join in parse.entry.joins
            if named & set(join.names.values())
            for name in join.names.values()
        }
        ranked = (
            parse.before(mention).has("high", "low")
            and near.options
            and near.options[0].field not in {o.field for o in options}
        )
        if ranked:  # "the three largest expense accounts" are accounts, not account types
            continue
        if (own := [option for option in options if option.field in named]) and not (
            asked and parse.after(near) is not mention
        ):
            options, owner = own, near
            break
        if (
            near.start < mention.start
            and (own := [option for option in options if option.field in joined])
            and parse.after(near) is mention
        ):
            options, owner = own, near  # "customer C104"
    stack, direction = parse.entry.stack, _DIRECTIONS.get(parse.before(mention).word, set())
    siblings = {
        o.field
        for m in parse.free("value")
        if m is not mention and len({o.field for o in m.options}) == 1
        for o in m.options
    }
    best = options[0].score
    for likelier in (
        lambda o: bool(direction & set(name_words(o.field))),
        lambda o: o.field in last or o.field in siblings,
        lambda o: o.score >= best - 0.04,
        lambda o: any(column and column.named for column in stack.columns.get(o.field, ())),
    ):
        options = [option for option in options if likelier(option)] or options
    if len({option.field for option in options}) > 1 and _same_rows(parse, options):
        options = options[:1]
    if len(options) > 1:
        raise parse.which(mention, options)
    return options[0], owner


def _same_rows(parse: Parse, options: list[Option]) -> bool:
    masks = [(parse.dataset.fields[option.field].load() == option.value).to_numpy() for option in options]
    totals = parse.dataset.is_total
    return all(((mask == masks[0]) | (False if totals is None else totals)).all() for mask in masks)
