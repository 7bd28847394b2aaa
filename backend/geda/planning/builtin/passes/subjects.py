"""What is asked for: the columns that no other pass took, or the rows themselves."""

from geda.language.mentions import Mention
from geda.language.reading import lists_people
from geda.planning.builtin import defaults
from geda.planning.builtin.parse import EDGE, NotUnderstood, Parse, names_rows
from geda.planning.builtin.passes.groups import group_of, step_of
from geda.planning.builtin.passes.question_words import by_question_word, implied_column
from geda.planning.builtin.request import Figure
from geda_functions import Group


def read_subjects(parse: Parse) -> None:
    request = parse.request
    named = [
        m
        for m in parse.free()
        if m.kind == "column" or (m.kind == "cue" and step_of(m) and _is_asked(parse, m))
    ]
    named += [
        m
        for m in parse.free("table")
        if any(
            o.score > 0.75 and parse.kind_of(o) == "text" and not parse.is_unique(o.field) for o in m.options
        )
        and _is_asked(parse, m)
    ]
    if request.part and not request.figures and any(_is_plural_after_of(parse, m) for m in named):
        request.cues.add("by_count")
    for mention in [m for m in named if m.kind == "column" and m.word.endswith("ed") and parse.cued("who")]:
        if persons := tuple(
            option for option in mention.options if parse.kind_of(option) == "text"
        ):  # who approved it
            named[named.index(mention)] = parse.change(mention, options=persons)
    for mention in [
        m
        for m in named
        if (parse.before(m, "given", "single", "one").word == "in" and parse.before(m).word != "in")
        or (parse.before(m).word == "in" and parse.items[parse.items.index(m) - 1].word == "a")
    ]:
        if (
            request.has("superlative") or request.thresholds
        ):  # "the most in a single match" is that of one row
            request.cues.add("single")
            parse.take(mention)
            named.remove(mention)
    strong = [m for m in named if (not m.optional or _is_asked(parse, m)) and not _is_modifier(parse, m)]
    if request.figures or request.groups or request.part or any(_is_asked(parse, m) for m in strong):
        strong = [m for m in strong if _is_wanted(parse, m, strong)]
    fixed = {
        item.column
        for item in request.filters
        if not item.negate and (len(item.values) == 1 or item.op == "during") and item.op in ("=", "during")
    }
    strong = [
        m
        for m in strong
        if not m.options
        or m.options[0].field not in fixed
        or _is_asked(parse, m)
        or (len(strong) == 1 and not request.figures and not parse.cued("only", "again"))
    ]
    strong = [m for m in strong if m.word not in ("name", "names") or len(strong) == 1]
    if request.has("by_date") and parse.items[0].word in ("date", "when"):
        strong = []
    if request.contrast or (request.has("either") and parse.cued("more", "less")):
        strong = [m for m in strong if not m.optional]  # "which brought in more, A or B?"
    hinted = [m for m in named if m.optional and parse.is_column(m, "text")]
    hinted = [m for m in hinted if parse.cued("who", "where") or (m.start == 0 and not request.figures)]
    dated = [m for m in named if parse.options(m, "date") and parse.cued("when")]
    for mention in sorted(strong or hinted[:1] or dated[:1], key=lambda m: m.start):
        if mention.word.endswith("ed") and parse.options(mention, "date") and not parse.cued("when"):
            continue
        if _is_pointed_at(parse, mention):
            request.cues.add("anaphor")
        if mention.plural:
            request.cues.add("plural")
        request.subjects.append(group_of(parse, mention))
    if any(_is_pointed_at(parse, m) and parse.is_column(m, "text") and not m.loose for m in named):
        request.cues.add("anaphor")
    parse.take(*named)
    nouns = [
        m
        for m in parse.free()
        if names_rows(m)
        and (not m.optional or _is_asked(parse, m) or (request.has("share") and m.plural))
        and not _is_modifier(parse, m)
    ]
    request.rows = bool(nouns)
    if nouns and nouns[0].word in ("staff", "employee", "member") and parse.items[0].word == "which":
        _need_people(parse)
    if nouns and not request.figures and _names_an_amount(parse, nouns[0]):
        request.figures, request.rows = [Figure()], False
    if any(m.word in ("he", "she", "his", "her", "him") for m in parse.items) and not any(
        m.kind == "value" or m.has("who") for m in parse.items
    ):
        request.cues.add("anaphor")
    if any(
        parse.before(m).word == "that" and parse.before(parse.before(m)).kind not in ("column", "table")
        for m in parse.items
        if m.kind == "table"
    ):
        request.cues.add("anaphor")
    if nouns and (nouns[0].plural or nouns[0].word == "people") and not request.subjects:
        request.cues.add("plural")
    if any(m.has("rows") and m.kind == "cue" for m in nouns):
        request.cues.add("whole_rows")
    if (
        nouns
        and request.subjects
        and all(m.start > nouns[0].start for m in strong)
        and parse.before(nouns[0], also=lambda m: m in parse.used or m.has("all")).has("which", "list")
    ):
        request.cues.add("rows_first")
    request.subjects = [
        subject for subject in dict.fromkeys(request.subjects) if subject not in request.groups
    ]
    label = parse.dataset.label
    if (
        request.subjects == [Group(column=label or "")]
        and label
        and parse.is_unique(label)
        and not any(_is_asked(parse, m) for m in strong)
        and not request.has("superlative")
        and not parse.cued("list")
    ) and (request.groups or any(figure.stat == "count" for figure in request.figures)):
        request.subjects, request.rows = [], True  # "applicants per source" counts them
    coded = [s for s in request.subjects if s.column == label and parse.dataset.fields[s.column].identifier]
    if coded and parse.items[0].has("who"):  # "who" is never a claim's number
        request.subjects.remove(coded[0])
    if not request.subjects and not request.figures:
        request.subjects = [Group(column=name) for name in implied_column(parse)]
    if not request.subjects:
        by_question_word(parse)


def _need_people(parse: Parse) -> None:
    entry = parse.entry
    if not (parse.request.subjects or lists_people(entry) or "member" in entry.index.name_words):
        names = defaults.person_columns(entry)
        if len(names) != 1:
            raise NotUnderstood(f"{entry.name} has no one column of staff; name the column that you want.")
        parse.request.subjects, parse.request.rows = [Group(column=names[0])], False


def _is_pointed_at(parse: Parse, mention: Mention) -> bool:
    """ "That client", but not the second half of "orders that clients placed"."""
    pointer = parse.before(mention)
    relative = parse.before(pointer).kind in ("column", "table") and not parse.before(pointer).word.endswith(
        "ed"
    )
    other = pointer.word == "other" and not mention.plural and not parse.request.filters
    return other or (pointer.word in ("that", "this") and not relative and not mention.word.endswith("ed"))


def _names_an_amount(parse: Parse, noun: Mention) -> bool:
    """Invoices are counted or listed; what "we invoiced", "did Sales claim" or "all the milk" is added up."""
    words = [m.word for m in parse.items[: parse.items.index(noun)]]
    verb = words[-1:] == ["we"] or (words[:2] == ["what", "did"] and not noun.plural)
    mass = words[-3:] == ["of", "all", "the"] and not noun.plural
    return (
        noun.kind == "table" and (verb or mass or noun.word == "billings") and not parse.cued("who", "when")
    )


def _is_plural_after_of(parse: Parse, mention: Mention) -> bool:
    """A share "of applicants" is one of rows."""
    lead = parse.before(mention, "of", "all", also=lambda m: m.kind in ("value", "period"))
    return mention.plural and lead.has("share", "percent") and parse.is_column(mention, "text", "date")


def _is_asked(parse: Parse, mention: Mention) -> bool:
    previous = parse.before(
        mention, "is", "was", "are", "were", also=lambda m: m.kind in ("number", "period", "value")
    )
    if (
        step_of(mention)
        and previous.kind in ("column", "table")
        and parse.before(previous).has("high", "low")
    ):
        return True  # "the best sales month"
    if previous.word == "of" and parse.before(previous).word in ("name", "names"):
        return True
    return (
        previous.has("which", "high", "low", "common", "rare", "distinct")
        or parse.after(mention).has("pivot")
        or (bool(step_of(mention)) and bool(parse.request.chart or parse.cued("chart", "pivot")))
    )


def _is_wanted(parse: Parse, mention: Mention, named: list[Mention]) -> bool:
    """False for a noun that only makes the sentence: "how long do patients wait", "from Enterprise
    accounts".
    """
    if mention.loose and mention.word.endswith("ed") and not _is_asked(parse, mention):
        return False
    if parse.before(mention).word == "all" and parse.before(parse.before(mention)).has("sum"):
        return False
    previous = parse.before(
        mention,
        "of",
        "me",
        "each",
        also=lambda m: m.kind in ("number", "period") or (m.has("all", "distinct") and m.word != "all"),
    )
    leading = parse.before(mention, "all", "me", "of", also=lambda m: m.kind in ("value", "period", "number"))
    if (
        _is_asked(parse, mention)
        or leading.has("list", "sort", "compare", "chart", "sheet", "pivot")
        or leading is EDGE
    ):
        return (
            leading is not EDGE
            or previous.kind != "value"
            or parse.request.has("superlative")
            or bool(parse.request.thresholds)
        )
    if parse.items[0].has("much") and mention.plural and previous.word in ("from", "to", "on"):
        return False
    if previous.word == "any":
        parse.request.cues |= {"of_any"} if any(figure.over for figure in parse.request.figures) else set()
        return False
    if previous.word == "all" or (previous.kind == "value" and previous.end == mention.start):
        return parse.request.has("superlative") and mention is named[0]
    field = parse.dataset.fields.get(mention.options[0].field) if mention.options else None
    labels = {
        parse.dataset.label,
        *(join.names.get(join.other.stack.dataset.label or "") for join in parse.entry.joins),
    }
    entity = field is not None and (
        field.identifier
        or field.name in labels
        or (
            mention.plural
            and mention.kind == "column"
            and not parse.request.has("superlative")
            and previous.word in ("to", "from", "at", "do", "did", "with", "on")
        )
    )
    narrowed = (
        parse.after(mention).word in ("that", "who") or parse.after(mention, "in", "from").kind == "value"
    )
    if previous.word == "with" and mention.plural and narrowed and parse.request.figures:
        return False  # "bookings with operators that ..."
    paired = previous.word in ("and", ",", "with") or parse.after(mention).word in ("and", ",")
    ranked = (
        (parse.request.has("superlative", "share") and not parse.request.part)
        or bool(parse.request.thresholds)
        or parse.request.absent
    )
    if paired or (
        ranked
        and mention is named[0]
        and not any(_is_asked(parse, m) for m in named)
        and not _counts_rows(parse)
    ):
        return True
    if (
        entity
        or mention.optional
        or (
            mention.loose
            and (mention.word.endswith("ed") or previous.kind in ("value", "column"))
            and field is not None
            and field.kind == "text"
        )
        or (field is not None and field.kind == "date" and mention.word.split()[0].endswith("ed"))
        or (mention.loose and parse.before(mention).word in ("we", "they", "i"))
        or parse.before(mention, "by").word in ("its", "their")
    ):
        return False
    tabular = (
        parse.request.chart
        or parse.cued("chart", "pivot", "sheet", "column")
        or parse.request.has("chart", "column", "share")
    )
    if not tabular and (
        parse.request.has("superlative")
        or (parse.request.figures and parse.request.figures[0].stat)
        or parse.cued("much")
    ):
        raise NotUnderstood(
            f"I could not tell how '{mention.text}' comes into it; for a breakdown, say 'by {mention.text}'."
        )
    return True


def _counts_rows(parse: Parse) -> bool:
    return not parse.request.has("superlative") and any(
        figure.stat == "count" for figure in parse.request.figures
    )


def _is_modifier(parse: Parse, mention: Mention) -> bool:
    """The first word of "product category" or "order value"."""
    following = parse.after(mention)
    touching = (
        following.start == mention.end
        and (following.kind == "column" or following.has("amount"))
        and not following.optional
    )
    verb = following.word.endswith("ed") or mention.plural or parse.before(mention).has("which")
    same_kind = (
        following.kind != "column" or not following.options or parse.kind_of(following.options[0]) != "number"
    )
    return (
        touching
        and (mention.kind != "column" or mention.loose)
        and (not verb or (same_kind and following not in parse.used and not following.word.endswith("ed")))
    )
