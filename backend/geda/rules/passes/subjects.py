"""What is asked for: the columns that no other pass took, or the rows themselves."""

from geda.rules.language.mentions import Mention
from geda.rules.passes.groups import group_of, names_a_category, step_of
from geda.rules.passes.parse import Parse, names_rows
from geda.rules.passes.question_words import by_question_word, implied_column
from geda.rules.passes.wanted import is_asked, is_wanted
from geda_functions import Group


def read_subjects(parse: Parse) -> None:
    request = parse.request
    for same in [m for m in parse.free() if m.word == "the same" and step_of(parse.after(m))]:
        parse.take(same, parse.after(same))  # "the same month in 2025"
    named = _candidates(parse)
    strong = _narrowed(parse, named)
    for mention in sorted(strong or _hinted(parse, named), key=lambda m: m.start):
        _add_subject(parse, mention)
    if any(_is_pointed_at(parse, m) and parse.is_column(m, "text") and not m.loose for m in named):
        request.cues.add("anaphor")
    parse.take(*named)
    _read_rows(parse, strong)
    if _refers_back(parse) or "the other one" in parse.prompt.casefold():
        request.cues.add("anaphor")
    request.subjects = [s for s in dict.fromkeys(request.subjects) if s not in request.groups]
    if not request.subjects and not request.figures:
        request.subjects = [Group(column=name) for name in implied_column(parse)]
    if not request.subjects:
        by_question_word(parse)


def _candidates(parse: Parse) -> list[Mention]:
    """The free mentions that could be subjects."""
    request = parse.request
    named = [
        m
        for m in parse.free()
        if m.kind == "column" or (m.kind == "cue" and step_of(m) and is_asked(parse, m))
    ]
    named += [m for m in parse.free("table") if names_a_category(parse, m) and is_asked(parse, m)]
    named += [m for m in parse.free("table") if _names_its_code(parse, m) and m not in named]
    for verb in [m for m in named if m.kind == "column" and m.word.endswith("ed") and parse.cued("who")]:
        if persons := tuple(o for o in verb.options if parse.kind_of(o) == "text"):  # who approved it
            named[named.index(verb)] = parse.change(verb, options=persons)
    if request.has("superlative") or request.thresholds:
        for mention in [m for m in named if _is_in_a_single(parse, m)]:
            request.cues.add("single")
            parse.take(mention)
            named.remove(mention)
    return named


def _names_its_code(parse: Parse, mention: Mention) -> bool:
    """ "Which SKUs" asks for that column, though another one names the rows."""
    best = mention.options[0] if mention.options else None
    exact = best is not None and best.score == 1 and best.field != parse.dataset.label
    lead = parse.before(mention, also=lambda m: m.kind == "number")
    return (
        exact
        and (lead.word == "which" or (lead.has("high", "low") and mention.plural))
        and parse.is_unique(mention.options[0].field)
    )


def _is_in_a_single(parse: Parse, mention: Mention) -> bool:
    """The most "in a single match" is that of one row."""
    if parse.before(mention).word == "in":
        return parse.items[parse.items.index(mention) - 1].word == "a"
    return parse.before(mention, "given", "single", "one").word == "in"


def _narrowed(parse: Parse, named: list[Mention]) -> list[Mention]:
    """Those of the candidates that the prompt does ask for."""
    request = parse.request
    strong = [m for m in named if (not m.optional or is_asked(parse, m)) and not _is_modifier(parse, m)]
    if request.figures or request.groups or request.part or any(is_asked(parse, m) for m in strong):
        strong = [m for m in strong if is_wanted(parse, m, strong)]
    if len(strong) != 1 or request.figures or parse.cued("only", "again"):
        strong = [m for m in strong if not _is_fixed(parse, m) or is_asked(parse, m)]
    strong = [m for m in strong if m.word not in ("name", "names") or len(strong) == 1]
    if request.has("by_date") and parse.items[0].word in ("date", "when"):
        return []
    if request.contrast or (request.has("either") and parse.cued("more", "less")):
        return [m for m in strong if not m.optional]  # "which brought in more, A or B?"
    return strong


def _is_fixed(parse: Parse, mention: Mention) -> bool:
    """A filter holds its column to one value, or to a period."""
    kept = [item for item in parse.request.filters if not item.negate]
    fixed = {
        item.column for item in kept if item.op == "during" or (item.op == "=" and len(item.values) == 1)
    }
    return bool(mention.options) and mention.options[0].field in fixed


def _hinted(parse: Parse, named: list[Mention]) -> list[Mention]:
    """The one candidate, if any, that who, where or when points to."""
    texts = [m for m in named if m.optional and parse.is_column(m, "text")]
    texts = [m for m in texts if parse.cued("who", "where") or (m.start == 0 and not parse.request.figures)]
    dates = [m for m in named if parse.options(m, "date") and parse.cued("when")]
    return texts[:1] or dates[:1]


def _add_subject(parse: Parse, mention: Mention) -> None:
    if mention.word.endswith("ed") and parse.options(mention, "date") and not parse.cued("when"):
        return
    if _is_pointed_at(parse, mention):
        parse.request.cues.add("anaphor")
    if mention.plural:
        parse.request.cues.add("plural")
    parse.request.subjects.append(group_of(parse, mention))


def _read_rows(parse: Parse, subjects: list[Mention]) -> None:
    """Whether the rows themselves are asked for, and how."""
    request = parse.request
    nouns = [m for m in parse.free() if _asks_for_rows(parse, m)]
    request.rows = bool(nouns)
    if not nouns:
        return
    noun = nouns[0]
    if (noun.plural or noun.word == "people") and not request.subjects:
        request.cues.add("plural")
    if any(m.has("rows") and m.kind == "cue" for m in nouns):
        request.cues.add("whole_rows")
    lead = parse.before(noun, also=lambda m: m in parse.used or m.has("all"))
    if request.subjects and lead.has("which", "list") and all(m.start > noun.start for m in subjects):
        request.cues.add("rows_first")


def _asks_for_rows(parse: Parse, noun: Mention) -> bool:
    if not names_rows(noun):
        return False
    meant = not noun.optional or is_asked(parse, noun) or (parse.request.has("share") and noun.plural)
    return meant and not _is_modifier(parse, noun)


def _refers_back(parse: Parse) -> bool:
    """A "she" with nobody named, or "that order", means what the last answer gave."""
    pronoun = any(m.word in ("he", "she", "his", "her", "him") for m in parse.items)
    if pronoun and not any(m.kind == "value" or m.has("who") for m in parse.items):
        return True
    pointers = [parse.before(m) for m in parse.items if m.kind == "table"]
    return any(m.word == "that" and parse.before(m).kind not in ("column", "table") for m in pointers)


def _is_pointed_at(parse: Parse, mention: Mention) -> bool:
    """As in "that client", but not the second half of "orders that clients placed"."""
    pointer = parse.before(mention)
    noun = parse.before(pointer)
    relative = noun.kind in ("column", "table") and not noun.word.endswith("ed")
    other = pointer.word == "other" and not mention.plural and not parse.request.filters
    return other or (pointer.word in ("that", "this") and not relative and not mention.word.endswith("ed"))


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
