"""What the prompt must say outright. The other checks look for a reason to doubt; these need none.

Each is a class of plan in which a sensible guess is wrong too often, so the guess is only the first offer.
"""

import re
from collections.abc import Iterator

from geda.catalog.words import name_words, phrase, root
from geda.rules import defaults
from geda.rules.language import vocabulary
from geda.rules.language.likeness import HINT
from geda.rules.language.mentions import Mention, Option
from geda.rules.proof.claim import Claim, Doubt
from geda.rules.proof.links import MERE
from geda_functions import Ambiguous, Filter, Unanswerable

_PLAIN = ("aggregate", "look_up", "compare", "plot")
_SIZING = ("much", "sum", "amount", "mean", "median", "std", "high", "low", "percentile", "histogram")
_LITERAL = 0.95
_EVERYONES = re.compile(r"(?i)\bevery(?:one|body)['’]s\b")
_ALPHABETICAL = ("a to z", "z to a", "alphabetical", "alphabetically", "alphabetical order")
_MADE_OF = re.compile(r"(?i)\b(?:made|built|produced) (?:out )?(?:of|from|with)\W*$")
_ONE_FIGURE = re.compile(r"(?i)(?:, |\bas )(?:just )?(?:one|a single) (?:total|number|figure)\W*$")
_EACH = ("each", "per", "every", "for each", "in each", "by month", "by year")


def not_said_outright(claim: Claim) -> Iterator[Doubt]:
    if claim.team:
        return
    yield from _parts_of_headers(claim)
    if any(text.startswith("IF(") for text in claim.formulas) and claim.says("count", "much"):
        yield Doubt("shape", "The new column may be meant to hold a number.")
    if claim.functions[0] in _PLAIN:
        for check in (
            _unnamed_columns,
            _spare_words,
            _verbs_as_figures,
            _after_per,
            _conditions,
            _statistics,
            _single_figures,
        ):
            yield from check(claim)


def _links(claim: Claim, name: str) -> list[tuple[Mention, Option]]:
    used = [(m, option) for m in claim.mentions if (option := claim.used(m))]
    return [(m, o) for m, o in used if name in (*claim.names_in(o.field), *claim.names_in(o.per))]


def _new_columns(claim: Claim) -> list[str]:
    """Those that neither the last answer nor a click has settled."""
    names = claim.columns - (claim.earlier.columns if claim.earlier else set())
    return sorted(name for name in names if not any(m.has("chosen") for m, _ in _links(claim, name)))


def _is_a_figure(claim: Claim, name: str) -> bool:
    field = claim.fields[name]
    return field.kind == "number" and not field.identifier and name.casefold() not in ("year", "week")


def _parts_of_headers(claim: Claim) -> Iterator[Doubt]:
    """A figure is named by the word that says what it is: "kg" is no Price per kg, "parts" no Parts Cost."""
    for name in _new_columns(claim):
        links = [(m, o) for m, o in _links(claim, name) if o.field == name]
        if not links or not _is_a_figure(claim, name) or any(not m.loose for m, _ in links):
            continue
        typed = {word for m in claim.mentions for word in phrase(m.text)}
        unsaid = set.intersection(*(set(o.unsaid) for _, o in links)) - typed - MERE - set(vocabulary.SIZES)
        words = name_words(name)
        rate = "per" in words and not unsaid.isdisjoint(words[: words.index("per")])
        headless = all(o.headless and o.unsaid[-1] in unsaid for _, o in links)
        # The noun of Copies Sold is its first word.
        is_done = words[-1].endswith("ed") or words[-1] in ("sold", "paid", "spent")
        headless &= not (is_done and len(unsaid) == 1 and all(len(m.options) == 1 for m, _ in links))
        hinted = all(o.likeness <= HINT for _, o in links) and not _is_alone(claim, name)
        alike = all(o.likeness < _LITERAL and m.kind == "table" and unsaid for m, o in links)
        if rate or headless or hinted or alike:
            yield Doubt("link", f"'{links[0][0].text}' may not mean {name}.", links[0][0], name)


def _is_alone(claim: Claim, name: str) -> bool:
    """The table has no other figure."""
    entry = claim.entry
    numbers = defaults.number_fields(entry)
    return [name] in (numbers, [own for own in numbers if not entry.stack.fields[own].cells])


def _unnamed_columns(claim: Claim) -> Iterator[Doubt]:
    for name in _new_columns(claim):
        if not _links(claim, name) and not _needs_no_name(claim, name):
            yield Doubt("figure", f"Nothing in the question names {name}.", column=name)


def _needs_no_name(claim: Claim, name: str) -> bool:
    field = claim.fields[name]
    if _is_a_figure(claim, name):
        if claim.says("over_budget", "under_budget", "difference", "remaining"):
            return True
        rows = any(m.kind == "table" and m.plural for m in claim.mentions)
        counted = claim.says("count") or (rows and not claim.says(*_SIZING))
        return not counted and (_is_alone(claim, name) or defaults.is_unpivoted(claim.entry))
    spare = [m for m in claim.mentions if _may_name_a_column(claim, m)]
    if field.kind == "date":
        dates = [own for own in claim.entry.stack.columns if claim.fields[own].kind == "date"]
        verbs = any(m.kind != "value" and m.word.endswith("ed") for m in claim.mentions)
        return len(dates) < 2 or not (claim.says("when") or spare or verbs) or _is_the_verb_of(claim, name)
    if field.kind == "text" and claim.says("who", "where") and name not in claim.entry.stack.facts:
        several = claim.says("who") and len(defaults.parties(claim.entry)) > 1
        return not (spare or several) or _is_the_verb_of(claim, name)
    return True


def _may_name_a_column(claim: Claim, mention: Mention) -> bool:
    """A word that the plan does without, though it is like a header."""
    return mention.kind == "column" and mention.loose and not claim.used(mention)


def _is_the_verb_of(claim: Claim, name: str) -> bool:
    verbs = {root(word) for m in claim.mentions if claim.is_a_verb(m) for word in phrase(m.text)}
    return not verbs.isdisjoint(map(root, name_words(name)))


def _spare_words(claim: Claim) -> Iterator[Doubt]:
    """One that is like a header, or that no word list has, is not passed over as a mere verb."""
    own = {root(word) for name in (claim.entry.name, *claim.columns) for word in name_words(name)}
    own |= set(map(root, claim.entry.index.name_words))
    for mention in claim.mentions:
        words = phrase(mention.text)
        if mention.has("chosen") or own.issuperset(map(root, words)):
            continue
        paired = claim.before(mention).word == "and" or claim.after(mention).word == "and"
        like = _may_name_a_column(claim, mention) and not mention.cues and (paired or not mention.optional)
        spelled = any(mention.word in text.casefold() for text in claim.parts(str))
        if like or (mention.kind == "unknown" and words not in vocabulary.LIGHT and not spelled):
            yield Doubt("link", f"'{mention.text}' may change what is asked.", mention)


def _verbs_as_figures(claim: Claim) -> Iterator[Doubt]:
    """ "What is it made of" asks for no output, nor "what share of trials were run" for a run time."""
    of_rows = claim.says("share", "percent") and any(m.kind == "table" and m.plural for m in claim.mentions)
    for name in _new_columns(claim):
        links = [m for m, _ in _links(claim, name)]
        if len(links) == 1 and links[0].loose and _is_a_figure(claim, name):
            is_passive = claim.before(links[0]).word in ("is", "are", "was", "were")
            if (is_passive and of_rows) or _MADE_OF.search(claim.reading.prompt):
                yield Doubt("link", f"'{links[0].text}' may not mean {name}.", links[0], name)


def _after_per(claim: Claim) -> Iterator[Doubt]:
    """What follows "per" divides the figure or breaks it down, unless it only names the rows."""
    if claim.functions != ["aggregate"] or any(own.step for own in claim.groups):
        return
    used = " ".join(
        [*claim.formulas, *(own.per or "" for own in claim.measures), *(own.column for own in claim.groups)]
    )
    for mention in claim.mentions:
        if mention.kind == "column" and not mention.loose and claim.before(mention).word.endswith("per"):
            field = claim.field(mention.options[0])
            if field and field.name not in used and not (field.identifier or claim.is_unique(field.name)):
                yield Doubt("shape", f"The question may ask for the figure per {field.name}.")


def _statistics(claim: Claim) -> Iterator[Doubt]:
    """An average is asked for by name, and so is the pooling of two things that "and" joins."""
    if claim.earlier or claim.formulas or claim.of_one_row:
        return
    for measure in claim.first_measures:
        is_unasked = measure.stat == "mean" and not claim.says("mean") and not claim.is_a("plot", "compare")
        if is_unasked and not _is_published(claim):
            yield Doubt("figure", f"The question does not say to average {measure.of}.")
    if (
        claim.groups
        and claim.says("mean", "median")
        and claim.has_word("across")
        and not claim.is_a("plot")
        and not claim.has_word("by", *_EACH)
    ):
        yield Doubt("shape", "The question may ask for one figure.")
    if claim.groups and _ONE_FIGURE.search(claim.reading.prompt):
        yield Doubt("shape", "The question may ask for one figure.")
    several = [item for item in claim.filters if item.op == "=" and len(item.values) > 1 and not item.negate]
    pooled = (
        claim.functions == ["aggregate"] and not claim.groups and not claim.says("sum", "share", "percent")
    )
    if several and pooled and not claim.has_word("or", "either"):
        yield Doubt("shape", f"That may ask for each {several[0].column} on its own.")


def _is_published(claim: Claim) -> bool:
    """A statistical table has one row for the figure, so nothing is averaged."""
    if claim.entry.dataset.levels is None:
        return False
    try:
        return len(defaults.peek(claim.entry, claim.filters, claim.first_measures)) == 1
    except (Unanswerable, Ambiguous):
        return False


def _conditions(claim: Claim) -> Iterator[Doubt]:
    """A condition comes from a value or a header that was typed, and some row meets it."""
    for item in claim.filters:
        field = claim.fields.get(item.column)
        if field is None or (claim.earlier and item in claim.earlier.filters):
            continue
        links = _links(claim, item.column)
        if any(m.has("chosen") for m, _ in links):
            continue
        named = any(m.kind == "value" or not m.loose or _is_whole(o) for m, o in links)
        if links and not named and (item.op == "blank" or (item.op == "=" and field.kind != "number")):
            yield Doubt("link", f"'{links[0][0].text}' may not mean {item.column}.", links[0][0], item.column)
        elif field.currency and any(m.percent and m.number in item.values for m in claim.mentions):
            yield Doubt("figure", f"{item.column} holds no percentages.", column=item.column)
        elif any(
            m.word == "total" and claim.after(m).kind == "column" for m, _ in links if m.kind == "value"
        ):
            yield Doubt("figure", "'Total' may not mean the row of that name.")
        elif _is_a_figure(claim, item.column) and _is_far_off(claim, item):
            yield Doubt("figure", f"That number is far from any {item.column}.", column=item.column)


def _is_whole(option: Option) -> bool:
    return option.likeness > HINT and not option.headless


def _is_far_off(claim: Claim, item: Filter) -> bool:
    limits = [value for value in item.values if isinstance(value, int | float) and value > 0]
    if item.op not in (">", ">=", "<", "<=") or not limits:
        return False
    cells = claim.fields[item.column].load().dropna()
    return len(cells) > 0 and bool(limits[0] > 10 * cells.max() > 0 or limits[0] < cells.min() / 10)


def _single_figures(claim: Claim) -> Iterator[Doubt]:
    """ "How much", "how many", "what is the lowest" and "combined" each ask for one."""
    if claim.is_a("plot"):
        return
    if claim.earlier:
        added = [group for group in claim.groups if group not in claim.earlier.groups]
        if added and claim.has_word("same"):
            yield Doubt("shape", f"The question may not ask for a breakdown by {added[0].column}.")
        return
    measures, limit = claim.listed("measures"), claim.argument("limit")
    asking = any(m.word.startswith("how") for m in claim.cued("much", "count"))
    rows = claim.functions == ["look_up"] and not (claim.of_one_row or limit)
    split = claim.has_word(*_EACH) or claim.says("list")
    pooled = claim.has_word("combined", "together", "altogether", "plus", "added up") and len(measures) > 1
    of_each = _EVERYONES.search(claim.reading.prompt)
    if of_each and claim.functions == ["aggregate"] and not claim.groups and not claim.says(*_SIZING):
        yield Doubt("shape", "The question may ask for a figure for each.")
    elif (
        [own.stat for own in claim.measures] == ["count"]
        and claim.has_word(*_ALPHABETICAL)
        and not claim.says("count")
    ):
        yield Doubt("shape", "The question may ask for the rows, and not for their number.")
    elif claim.mentions[0].word == "sort" and claim.functions == ["aggregate"] and not claim.groups:
        yield Doubt("shape", "One figure cannot be sorted.")
    elif (asking and rows and not split and claim.says("by", "sum", "count", "all_time")) or pooled:
        yield Doubt("shape", "The question may ask for one figure.")
    elif _asks_for_an_extreme(claim.mentions) and claim.functions == ["look_up"] and len(claim.shown) > 1:
        yield Doubt("shape", "The question may ask for the figure, and not for whose it is.")


def _asks_for_an_extreme(mentions: list[Mention]) -> bool:
    """ "What is the lowest score", or "the lowest score that anyone got"."""
    words = [m for m in mentions if m.word not in ("what", "whats", "is", "was", "s", "the", "our")]
    is_asked = any(m.word in ("what", "whats") for m in mentions[:2]) or any(
        m.word in ("anyone", "anybody") for m in words
    )
    return (
        is_asked
        and len(words) > 1
        and (
            (words[0].has("high", "low") and words[1].kind == "column")
            or (words[0].word in ("most", "least") and words[1].word in ("we", "i", "anyone", "anybody"))
        )
        and not any(m.has("which", "who", "when", "where") for m in words[2:])
    )
