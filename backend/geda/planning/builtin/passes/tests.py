"""Conditions without a value of their own: blanks, text matches, yes-or-no columns, and rows with no
match.
"""

from geda.catalog.words import phrase
from geda.language.mentions import Mention
from geda.planning.builtin.parse import BE, EDGE, Parse, is_filler, names_rows
from geda_functions import Filter
from geda_functions.dataset import Field

_YES = {("yes",), ("y",), ("true",), ("ja",), ("oui",), ("x",)}
_NO = {("no",), ("n",), ("false",), ("nein",), ("non",)}


def read_tests(parse: Parse) -> None:
    for read in (_text_matches, _flags, _absences, _blanks):
        read(parse)
    for mention in [
        m
        for m in parse.free("column")
        if m.word.endswith("ed") and parse.is_column(m, "date") and not m.has("opposite")
    ]:
        field = parse.dataset.fields[parse.options(mention, "date")[0].field]
        compared = parse.after(mention).word in ("after", "before") or parse.cued(
            "when", "earliest", "latest"
        )
        if not compared and has_blanks(parse, field):  # "cancelled", where there is a cancellation date
            add_filter(parse, Filter(column=field.name, op="blank", negate=True), mention)
            parse.take(
                *([] if any(m.has("month", "year", "quarter", "week") for m in parse.items) else [mention])
            )
    for mention in [
        m for m in parse.free("column") if parse.is_column(m, "text", "number") and not m.optional
    ]:
        article = parse.items[parse.items.index(mention) - 1]
        held = parse.dataset.fields.get(mention.options[0].field)
        having = article.word in ("a", "an", "any", "some") and parse.before(mention, "any", "some").word in (
            "has",
            "have",
            "had",
            "with",
            "used",
            "use",
            "got",
            "take",
            "took",
            "received",
        )
        bare = (
            parse.after(mention).kind == "word" or parse.after(mention).word == "against"
        ) and parse.after(mention).word not in (
            "of",
            "is",
            "between",
            "=",
        )
        if (
            having and held and (bare or parse.after(mention).kind == "period")
        ):  # "orders with a voucher code"
            parse.take(*[m for m in [parse.after(mention)] if m.word == "against"])
            if held.kind == "number" and (held.load() == 0).any():
                add_filter(parse, Filter(column=parse.pick(mention).field, op=">", values=[0]), mention)
            elif has_blanks(parse, held):
                add_filter(parse, Filter(column=parse.pick(mention).field, op="blank", negate=True), mention)
    for mention in [m for m in parse.free("column") if m.has("opposite")]:  # unassigned, undelivered
        add_filter(parse, Filter(column=parse.pick(mention).field, op="blank"), mention)


def has_blanks(parse: Parse, field: Field) -> bool:
    blank, totals = field.load().isna().to_numpy(), parse.dataset.is_total
    return bool((blank if totals is None else blank & ~totals).any())


def add_filter(parse: Parse, condition: Filter, first: Mention) -> None:
    """`first` is the first of its words: an `or` before that makes it an alternative to the filter before."""
    request = parse.request
    joiner = parse.before(first, "in", "with", "from", "who", "that", "whose", "where", *BE)
    earlier = [place for place, mention in parse.places.items() if mention.start < first.start]
    if joiner.word == "or" and earlier:
        place = max(earlier, key=lambda place: parse.places[place].start)
        parse.places = {n + (n > place): mention for n, mention in parse.places.items()} | {place + 1: first}
        request.filters.insert(place + 1, condition.model_copy(update={"or_previous": True}))
    else:
        parse.places[len(request.filters)] = first
        request.filters.append(condition)


def negation_before(parse: Parse, mention: Mention) -> Mention:
    if mention.has("opposite"):
        return mention

    def passed(m: Mention) -> bool:
        return (
            (is_filler(m) and m.word != "")
            or (m.optional and m.kind != "value")
            or (m in parse.used and m.has("contains"))
            or m.word in ("yet", "any", "by", "anything", "everything", "those")
        )

    previous = parse.before(mention, also=passed)
    return previous if parse.is_cue(previous, "not", "none") else EDGE


def _text_matches(parse: Parse) -> None:
    for text in parse.free("text", "unknown", "value"):  # with "blue" in the description
        owner = parse.after(parse.after(text))
        if (
            parse.after(text).word == "in"
            and parse.before(text).word in ("with", "has", "have")
            and parse.is_column(owner, "text")
            and (text.kind != "value" or text.loose)
        ):
            parse.take(text)
            add_filter(
                parse, Filter(column=parse.pick(owner, "text").field, op="contains", values=[text.text]), text
            )
    for cue in parse.cued("contains", "starts", "ends"):
        text = parse.after(
            cue, "word", "letter", "text", also=lambda m: m.word in ("word", "letter", "text", "phrase")
        )
        if cue.word.startswith("includ") and text.kind != "text":
            parse.take(cue)
            continue
        if (
            text.kind not in ("text", "unknown", "value")
            and not (text.text.istitle() and text.kind != "cue")
            and cue.has("contains")
        ):
            parse.take(cue)  # "the table contains …"
            continue
        if text is EDGE:
            continue
        negation = negation_before(parse, cue)
        named = [m for m in parse.free("column") if parse.options(m, "text") and m is not text]
        owner = parse.before(negation if negation is not EDGE else cue, "that", "which", also=is_filler)
        owner = next((m for m in (parse.after(text, "in"), owner) if m in named), EDGE)
        if owner is EDGE or owner.word == "name":  # "customers whose name starts with A"
            owner = next((m for m in named if m.start < cue.start), owner)
            parse.take(*[m for m in named if m.word == "name" and m is not owner])
        if owner is not EDGE:
            column = parse.pick(owner, "text").field
            if not any(m.start < owner.start and (names_rows(m) or m.kind == "column") for m in parse.free()):
                parse.used.discard(owner)  # "products containing X": they are also what is asked for
        elif not (column := text.options[0].field if text.kind == "value" else parse.dataset.label or ""):
            continue
        op = "starts" if cue.has("starts") else "ends" if cue.has("ends") else "contains"
        parse.take(cue, text, negation, *parse.span(cue, text))
        add_filter(parse, Filter(column=column, op=op, values=[text.text], negate=negation is not EDGE), cue)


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


def _is_passive(parse: Parse, by: Mention) -> bool:
    """ "Were covered by a first aider" is no breakdown."""
    verb = parse.before(by)
    return verb.word in BE or (verb.kind == "word" and parse.before(verb).word in BE)


def _flags(parse: Parse) -> None:
    """Naming a yes-or-no column means the rows that say yes: smokers, not active."""
    for mention in parse.free("column"):
        answers = yes_and_no(parse, mention.options[0].field)
        following, previous = parse.after(mention, "=", "to", "as", *BE), parse.before(mention, "of")
        valued = any(
            m.kind == "value" and m.options[0].field == mention.options[0].field
            for m in (following, previous)
        )
        asked = any(m.has("distinct") and m.start < mention.start for m in parse.items) and not parse.cued(
            "count"
        )
        if (
            not answers
            or valued
            or asked
            or mention.options[0].score <= 0.5
            or following.has("pivot")
            or (previous.word == "and" and parse.cued("pivot", "by"))
            or (
                previous.has("by", "common", "colour")
                and not (previous.word == "by" and _is_passive(parse, previous))
            )
            or following.word in ("status", "statuses", "values")
        ):
            continue
        negation = negation_before(parse, mention)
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


def _absences(parse: Parse) -> None:
    """Customers who never ordered; products with no sales."""
    for cue in parse.cued("not", "none"):
        following = parse.after(
            cue,
            "yet",
            "been",
            "ever",
            "any",
            "single",
            "have",
            "had",
            "placed",
            "made",
            "appear",
            "in",
            "matching",
            "received",
            "got",
            "on",
            "show",
            "up",
            "used",
            "listed",
            "even",
            "one",
            "single",
            "has",
        )
        subject = any(
            m.start < cue.start and m.kind == "column" and parse.options(m, "text") for m in parse.free()
        )
        measured = (
            parse.is_column(following, "number") and following.options[0].field in parse.entry.stack.fields
        )
        acted = (
            following.kind == "table"
            or (
                following.kind == "column"
                and following.options[0].field == parse.dataset.label
                and not parse.dataset.fields[following.options[0].field].load().isna().any()
            )
            or following.optional
            or (following.kind == "word" and following.rank > 0)
            or following.word in ("bought", "buy", "purchased", "used", "booked")
        )
        related = {name for join in parse.entry.joins for name in join.names.values()}
        joined = any(m.options[0].field in related for m in parse.free("column") if m.start < cue.start)
        if (
            subject
            and (acted or (measured and joined))
            and (joined or parse.request.filters or parse.free("value"))
        ):
            parse.request.absent = True
            parse.take(cue, following, *parse.cued("single"))


def _blanks(parse: Parse) -> None:
    for cue in parse.cued("blank", "filled", "none", "not"):
        if cue in parse.used:
            continue
        following = parse.after(cue, "any", "value", "values", "in", "for", "yet", "been", *BE)
        previous = parse.before(cue, "not", "left", *BE)
        if (
            cue.has("not")
            and not cue.has("none")
            and (following.has("blank") or parse.after(following, *BE).kind in ("value", "number"))
        ):
            continue
        if cue.word == "zero" and parse.options(following, "number"):
            following = parse.change(
                following, kind="column", options=tuple(parse.options(following, "number"))
            )
        trailing = cue.has("blank", "filled") or cue.word == "zero"
        owner = following if following.kind == "column" else previous if trailing else EDGE
        if (
            owner.kind != "column"
            or owner in parse.used
            or parse.after(owner, "of").has("gt", "ge", "lt", "le")
            or parse.after(owner).kind == "value"
        ):
            continue
        negation = negation_before(parse, cue) if cue.has("blank") else EDGE
        dated = owner.word.endswith("ed") and parse.options(owner, "date")
        column = parse.pick(owner, *(["date"] if dated else [])).field
        field = parse.dataset.fields.get(column)
        parse.take(cue, negation)
        if (negation is not EDGE or cue.has("filled")) and any(
            m.has("distinct") and m.start < cue.start for m in parse.items
        ):
            parse.used.discard(owner)  # "the different non-blank codes" asks for them too
        zeros = (
            field and field.kind == "number" and not cue.has("blank", "filled") and (field.load() == 0).any()
        )
        if cue.word != "zero":
            add_filter(
                parse,
                Filter(column=column, op="blank", negate=cue.has("filled") != (negation is not EDGE)),
                cue,
            )
        if zeros or cue.word == "zero":
            parse.places[len(parse.request.filters)] = cue
            parse.request.filters.append(Filter(column=column, values=[0], or_previous=cue.word != "zero"))
