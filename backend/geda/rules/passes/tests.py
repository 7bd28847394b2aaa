"""Conditions without a value of their own: blanks, text matches, yes-or-no columns, and rows with no
match.
"""

from geda.catalog.words import listed, phrase
from geda.rules.language.mentions import Mention
from geda.rules.passes.filters import add_filter, has_blanks, negation_before
from geda.rules.passes.parse import BE, EDGE, Parse, is_filler, names_rows
from geda_functions import Filter
from geda_functions.dataset import Field
from geda_functions.engine.filters import is_clock

_YES = {("yes",), ("y",), ("true",), ("ja",), ("oui",), ("x",)}
_NO = {("no",), ("n",), ("false",), ("nein",), ("non",)}
_CLOCK_BOUNDS = {
    "after": ">",
    "later than": ">",
    "before": "<",
    "earlier than": "<",
    "from": ">=",
    "since": ">=",
    "until": "<=",
    "by": "<=",
}
_HAVING = frozenset(listed("has, have, had, with, used, use, got, take, took, received"))
_AFTER_NEVER = tuple(
    listed(
        "yet, been, ever, any, single, have, has, had, placed, made, appear, in, matching, received, got, "
        "on, show, up, used, listed, even, one"
    )
)


def read_tests(parse: Parse) -> None:
    for read in (
        _clock_times,
        _texts_in_a_column,
        _text_matches,
        _flags,
        _absences,
        _blanks,
        _events,
        _possessions,
    ):
        read(parse)
    for mention in [m for m in parse.free("column") if m.has("opposite")]:  # unassigned, undelivered
        add_filter(parse, Filter(column=parse.pick(mention).field, op="blank"), mention)


def _texts_in_a_column(parse: Parse) -> None:
    """With "blue" in the description."""
    for text in parse.free("text", "unknown", "value"):
        owner = parse.after(parse.after(text))
        framed = parse.before(text).word in ("with", "has", "have") and parse.after(text).word == "in"
        if framed and parse.is_column(owner, "text") and (text.kind != "value" or text.loose):
            parse.take(text)
            column = parse.pick(owner, "text").field
            add_filter(parse, Filter(column=column, op="contains", values=[text.text]), text)


def _text_matches(parse: Parse) -> None:
    for cue in parse.cued("contains", "starts", "ends"):
        text = parse.after(cue, also=lambda m: m.word in ("word", "letter", "text", "phrase"))
        if _matches_no_text(cue, text):
            parse.take(cue)
            continue
        negation = negation_before(parse, cue)
        if text is EDGE or not (column := _column_searched(parse, cue, text, negation)):
            continue
        op = "starts" if cue.has("starts") else "ends" if cue.has("ends") else "contains"
        parse.take(cue, text, negation, *parse.span(cue, text))
        add_filter(parse, Filter(column=column, op=op, values=[text.text], negate=negation is not EDGE), cue)


def _matches_no_text(cue: Mention, text: Mention) -> bool:
    """As in "including returns" and "the table contains …"."""
    if cue.word.startswith("includ") and text.kind != "text":
        return True
    if text.kind == "period" and not text.text.isdigit():
        return True  # "ending in March"
    literal = text.kind in ("text", "unknown", "value") or (text.text.istitle() and text.kind != "cue")
    return cue.has("contains") and not literal


def _column_searched(parse: Parse, cue: Mention, text: Mention, negation: Mention) -> str | None:
    named = [m for m in parse.free("column") if parse.options(m, "text") and m is not text]
    owner = parse.before(negation if negation is not EDGE else cue, "that", "which", also=is_filler)
    owner = next((m for m in (parse.after(text, "in"), owner) if m in named), EDGE)
    if owner is EDGE or owner.word == "name":  # "customers whose name starts with A"
        owner = next((m for m in named if m.start < cue.start), owner)
        parse.take(*[m for m in named if m.word == "name" and m is not owner])
    if owner is EDGE:
        return text.options[0].field if text.kind == "value" else parse.dataset.label
    column = parse.pick(owner, "text").field
    if not any(m.start < owner.start and (names_rows(m) or m.kind == "column") for m in parse.free()):
        parse.used.discard(owner)  # "products containing X": they are also what is asked for
    return column


def yes_and_no(parse: Parse, name: str) -> tuple[str | bool, str | bool | None] | None:
    field = parse.dataset.fields.get(name)
    if field and field.kind == "boolean":
        return True, False
    if (
        field is None
        or field.kind != "text"
        or (name in parse.entry.stack.columns and parse.entry.stack.sample(name).nunique() > 2)
    ):
        return None
    values = {phrase(value): value for value in field.load().cat.categories[:3]}
    yes, no = ([value for words, value in values.items() if words in table] for table in (_YES, _NO))
    return (yes[0], no[0] if no else None) if yes and len(yes) + len(no) == len(values) else None


def _flags(parse: Parse) -> None:
    """Naming a yes-or-no column means the rows that say yes: smokers, not active."""
    for mention in parse.free("column"):
        answers = yes_and_no(parse, mention.options[0].field)
        following = parse.after(mention, "=", "to", "as", *BE)
        if not answers or mention.options[0].score <= 0.5 or _means_the_column(parse, mention, following):
            continue
        lacking = parse.before(mention)  # "missing a receipt"
        negation = lacking if parse.is_cue(lacking, "blank") else negation_before(parse, mention)
        negate = (negation is not EDGE) != (following.word in ("no", "false"))
        column = parse.pick(mention).field
        parse.take(negation, *([following] if following.word == "no" else []))
        twin = next((n for n, item in enumerate(parse.request.filters) if item.column == column), None)
        joined = twin is not None and any(
            m.word in ("and", "or", "than", "to", "with") or m.has("versus")
            for m in parse.span(parse.places[twin], mention)
        )
        if twin is not None and not joined:  # two words of one name: "PPE was not worn"
            earlier = parse.request.filters[twin]
            parse.request.filters[twin] = earlier.model_copy(update={"negate": earlier.negate != negate})
        elif twin is not None and answers[1] is not None:  # smokers and non-smokers
            both = [answers[0], answers[1]][:: 1 if negate else -1]
            parse.request.filters[twin] = Filter(column=column, values=list(both))
            parse.request.contrast = column
        else:
            add_filter(parse, Filter(column=column, values=[answers[0]], negate=negate), mention)


def _means_the_column(parse: Parse, flag: Mention, following: Mention) -> bool:
    """Not the rows that say yes: "by smoker", "smoker status", "smoker is No"."""
    previous, name = parse.before(flag, "of"), flag.options[0].field
    if any(m.kind == "value" and m.options[0].field == name for m in (following, previous)):
        return True
    if following.has("pivot") or following.word in ("status", "statuses", "values"):
        return True
    if previous.word == "and" and parse.cued("pivot", "by"):
        return True
    passive = (
        previous.word == "by" and parse.before(previous, also=lambda m: m.rank == 1).word in BE
    )  # "were by members"
    return previous.has("by", "common", "colour") and not passive


def _absences(parse: Parse) -> None:
    """Customers who never ordered; products with no sales."""
    related = {name for join in parse.entry.joins for name in join.names.values()}
    for cue in parse.cued("not", "none"):
        following = parse.after(cue, *_AFTER_NEVER)
        earlier = [m for m in parse.free("column") if m.start < cue.start]
        if not any(parse.options(m, "text") for m in earlier):
            continue
        joined = any(m.options[0].field in related for m in earlier)
        measured = (
            parse.is_column(following, "number") and following.options[0].field in parse.entry.stack.fields
        )
        lacking = _stands_for_a_row(parse, following) or (measured and joined)
        if lacking and (joined or parse.request.filters or parse.free("value")):
            parse.request.absent = True
            parse.take(cue, following, *parse.cued("single"))


def _stands_for_a_row(parse: Parse, mention: Mention) -> bool:
    """The last word of "no orders" or "never bought"."""
    label = mention.kind == "column" and mention.options[0].field == parse.dataset.label
    return (
        mention.kind == "table"
        or (label and not parse.dataset.fields[mention.options[0].field].load().isna().any())
        or mention.optional
        or (mention.kind == "word" and mention.rank > 0)
        or mention.word in ("bought", "buy", "purchased", "used", "booked")
    )


def _blanks(parse: Parse) -> None:
    for cue in parse.cued("blank", "filled", "none", "not"):
        if cue not in parse.used and (owner := _column_lacking(parse, cue)) is not EDGE:
            _add_blank(parse, cue, owner)


def _column_lacking(parse: Parse, cue: Mention) -> Mention:
    """The column in "no email" or "email is blank", but not in "no score above 5"."""
    following = parse.after(cue, "any", "value", "values", "in", "for", "yet", "been", *BE)
    previous = parse.before(cue, "not", "left", *BE)
    negates = following.has("blank") or parse.after(following, *BE).kind in ("value", "number")
    excluded = cue.word != "not" and parse.is_column(following, "number")  # "takings, not counting tips"
    if cue.has("not") and not cue.has("none") and (negates or excluded):
        return EDGE
    if cue.word == "zero" and (numbers := parse.options(following, "number")):
        following = parse.change(following, kind="column", options=tuple(numbers))
    trailing = cue.has("blank", "filled") or cue.word == "zero"
    owner = following if following.kind == "column" else previous if trailing else EDGE
    compared = parse.after(owner, "of").has("gt", "ge", "lt", "le") or parse.after(owner).kind == "value"
    return owner if owner.kind == "column" and owner not in parse.used and not compared else EDGE


def _add_blank(parse: Parse, cue: Mention, owner: Mention) -> None:
    """Having "no discount" also means a discount of 0."""
    negation = negation_before(parse, cue) if cue.has("blank") else EDGE
    negated = negation is not EDGE
    dated = owner.word.endswith("ed") and parse.options(owner, "date")
    column = parse.pick(owner, *(["date"] if dated else [])).field
    field = parse.dataset.fields.get(column)
    parse.take(cue, negation)
    if cue.word != "zero":
        add_filter(parse, Filter(column=column, op="blank", negate=cue.has("filled") != negated), cue)
    if cue.word == "zero" or (field and not cue.has("blank", "filled") and _has_zeros(field)):
        parse.places[len(parse.request.filters)] = cue
        parse.request.filters.append(Filter(column=column, values=[0], or_previous=cue.word != "zero"))


def _has_zeros(field: Field) -> bool:
    return field.kind == "number" and bool((field.load() == 0).any())


def _events(parse: Parse) -> None:
    """Those "cancelled" are the rows that have a cancellation date."""
    for verb in parse.free("column"):
        if not verb.word.endswith("ed") or not parse.is_column(verb, "date") or verb.has("opposite"):
            continue
        field = parse.dataset.fields[parse.options(verb, "date")[0].field]
        compared = parse.after(verb).word in ("after", "before") or parse.cued("when", "earliest", "latest")
        if not compared and has_blanks(parse, field):
            add_filter(parse, Filter(column=field.name, op="blank", negate=True), verb)
            if not any(m.has("month", "year", "quarter", "week") for m in parse.items):
                parse.take(verb)


def _possessions(parse: Parse) -> None:
    """Orders with a voucher code."""
    for mention in [
        m for m in parse.free("column") if parse.is_column(m, "text", "number") and not m.optional
    ]:
        field = parse.dataset.fields.get(mention.options[0].field)
        if not field or not _is_merely_had(parse, mention):
            continue
        parse.take(*[m for m in [parse.after(mention)] if m.word == "against"])
        if _has_zeros(field):
            add_filter(parse, Filter(column=parse.pick(mention).field, op=">", values=[0]), mention)
        elif has_blanks(parse, field):
            add_filter(parse, Filter(column=parse.pick(mention).field, op="blank", negate=True), mention)


def _is_merely_had(parse: Parse, mention: Mention) -> bool:
    """True of "with a discount", but not of "with a discount of 5%"."""
    article, following = parse.items[parse.items.index(mention) - 1], parse.after(mention)
    having = (
        article.word in ("a", "an", "any", "some") and parse.before(mention, "any", "some").word in _HAVING
    )
    bare = following.kind == "word" and following.word not in ("of", "is", "between", "=")
    return having and (bare or following.word == "against" or following.kind == "period")


def _clock_times(parse: Parse) -> None:
    """Departures "after 22:00", or "between 9am and 11am"."""
    for time in parse.cued("clock"):
        clocks = [name for name, field in parse.dataset.fields.items() if is_clock(field)]
        named = [m for m in parse.free("column", "table") if any(o.field in clocks for o in m.options)]
        column = next(
            (o.field for m in named for o in m.options if o.field in clocks),
            clocks[0] if len(clocks) == 1 else None,
        )
        if column is None or time in parse.used:
            continue
        lead, end = parse.before(time), parse.after(time, "and", "to", "-")
        times = [time, end] if end.has("clock") else [time]
        op = "between" if end.has("clock") else _CLOCK_BOUNDS.get(lead.word, "=")
        parse.take(*times, *named[:1], *([lead] if op != "=" else []))
        add_filter(parse, Filter(column=column, op=op, values=[m.period or "" for m in times]), time)
