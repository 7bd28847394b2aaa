"""Every word has a role in the plan, or is grammar or courtesy."""

from collections.abc import Iterator

from geda.catalog import concepts
from geda.catalog.words import name_words, phrase, root
from geda.rules import defaults
from geda.rules.language import vocabulary
from geda.rules.language.mentions import Mention
from geda.rules.proof.claim import Claim, Doubt
from geda_functions import Unanswerable
from geda_functions.engine import periods

_BOUNDS = ("before", "after", "until", "till", "between")


def words_without_role(claim: Claim) -> Iterator[Doubt]:
    for mention in claim.mentions:
        if not (mention.has("chosen") and mention.kind == "word") and not _has_role(claim, mention):
            yield Doubt("word", f"I could not place '{mention.text}'.", mention)
        elif not mention.has("chosen") and _may_be_a_status(claim, mention):
            yield Doubt("word", f"'{mention.text}' may pick out some of the rows.", mention)
        elif mention.has("aside") and not claim.says("that") and mention.kind != "period":
            yield Doubt("link", f"'{mention.text}' may be no part of the question.", mention)


def _has_role(claim: Claim, mention: Mention) -> bool:
    if mention.kind == "value":
        return bool(claim.used(mention)) or _is_spelled(claim, mention) or _retells_the_plan(claim, mention)
    if mention.kind == "period" or mention.has("clock"):
        return _has_period(claim, mention)
    if mention.kind == "number":
        return _has_number(claim, mention)
    if mention.kind == "currency":
        stated = {field.currency for field in claim.fields.values()}
        plain = stated == {None} and mention.currency == "USD"
        return mention.currency in (*claim.parts(str), *stated) or plain or len(mention.text) == 1
    if mention.kind == "column":
        return _column_has_role(claim, mention)
    if mention.kind in ("unknown", "text") or mention.has("left_out"):
        return (
            _is_spelled(claim, mention)
            or _retells_the_plan(claim, mention)
            or _joins_a_look_up(claim, mention)
        )
    if (
        mention.kind == "table"
        and phrase(mention.text)[0] in ("budget", "target", "forecast")
        and claim.says("difference", "versus")
    ):
        return "compare" in claim.functions or bool(claim.formulas) or len(claim.figures) > 1
    if (
        mention.word in _BOUNDS
        and not claim.before(mention).word.startswith("look")
        and claim.before(mention).word != "m"
    ):
        compared = any(item.op not in ("=", "blank") or len(item.values) > 1 for item in claim.filters)
        return (
            compared or bool(claim.formulas) or claim.functions != ["look_up"] and mention.word == "between"
        )
    if mention.word == "how long":
        return bool(claim.formulas) or any(not claim.fields[name].currency for name in claim.figures)
    if mention.word in ("still", "yet"):
        return (
            bool(claim.filters or claim.formulas or claim.argument("keep"))
            or "find_unmatched" in claim.functions
            or any(map(lambda name: _is_a_stock(claim, name), claim.figures))
        )
    return True


def _is_a_stock(claim: Claim, name: str) -> bool:
    return bool(defaults.meanings(claim.entry, name) & concepts.SNAPSHOTS)


def _is_spelled(claim: Claim, mention: Mention) -> bool:
    """It is a name, a label or a text to look for."""
    words = set(phrase(mention.text))
    given = [claim.argument("header"), claim.argument("name"), *(m.label for m in claim.measures)]
    given += [
        value for item in claim.filters if item.op in ("contains", "starts", "ends") for value in item.values
    ]
    given += [text for formula in claim.formulas for text in formula.split('"')[1::2]]
    return not mention.has("left_out") and any(words <= set(phrase(str(text))) for text in given if text)


def _retells_the_plan(claim: Claim, mention: Mention) -> bool:
    """It says again what the table or a column in use is: "donated" of Donations, "earn" of Salary."""
    entry, words = claim.entry, phrase(mention.text)
    if words in vocabulary.LIGHT and (mention.word != "how long" or claim.figures or claim.formulas):
        return True
    names = [entry.name, *claim.columns]
    roots = {root(word) for name in names for word in name_words(name)}
    meanings = {entry.stack.kind, *concepts.header_concepts(entry.name)}
    meanings |= {concept for name in claim.columns for concept in defaults.meanings(entry, name)}
    own = {*concepts.HINTS.get(words, ()), *concepts.SYNONYMS.get(words, ())}
    if any(claim.fields[name].currency for name in claim.figures):  # spent, paid or made, it is that amount
        meanings |= {"sales", "cost", "salary"} if words in concepts.HINTS else set()
    roots |= set(map(root, entry.index.name_words))
    verb = _is_a_verb(claim, mention) or mention.word.endswith("ing") or words in concepts.HINTS
    return verb and bool(own & meanings or {root(word) for word in words} <= roots)


def _follows_a_subject(claim: Claim, mention: Mention) -> bool:
    subject = claim.before(mention)
    asking = any(m.word in ("do", "does", "did") for m in claim.mentions if m.start < subject.start)
    return subject.word in ("we", "they", "i", "he", "she") or (
        asking and subject.kind in ("value", "column", "table")
    )


def _joins_a_look_up(claim: Claim, mention: Mention) -> bool:
    """In "what flag does the Petrel sail under", row and column are named, and the verb only joins them."""
    named = [
        m for m in claim.mentions if m.kind == "column" and not m.loose and m.options[0].field in claim.shown
    ]
    subject = claim.before(mention)
    return bool(named) and claim.of_one_row and subject.kind == "value" and _follows_a_subject(claim, mention)


def _column_has_role(claim: Claim, mention: Mention) -> bool:
    if claim.used(mention) or _is_spelled(claim, mention):
        return True
    if mention.has("chosen"):
        return False
    if mention.cues - {"chosen", "opposite"} and (mention.optional or mention.loose or mention.has("sum")):
        return True  # it is the cue of that name
    entry, field = claim.entry, claim.field(mention.options[0])
    if mention.optional or mention.loose:
        if _retells_the_plan(claim, mention):
            return True
    if field is None:
        return False
    if mention.has("day", "week", "month", "quarter", "year") and (
        field.kind not in ("text", "number") or any(g.step for g in claim.groups)
    ):
        return True
    if claim.before(mention).word in ("all", "any") and field.kind == "text" and not claim.says("count"):
        return True  # "all stores"
    dates = [own for option in mention.options if (own := claim.field(option)) and own.kind == "date"]
    if dates and _is_a_verb(claim, mention) and (field.kind == "date" or mention.optional):
        return not dates[0].link and not dates[0].load().iloc[:5000].hasnans  # all were "ordered" on some day
    whose = [entry.dataset.label, *(join.key for join in entry.joins)]
    whose += [join.names.get(join.other.stack.dataset.label or "") for join in entry.joins]
    of_rows = field.name in whose or field.identifier  # "how long do patients wait"
    in_a_name = not entry.index.name_words.isdisjoint(phrase(mention.text))
    counted = claim.before(mention, "of").has("count", "by", "which")
    return in_a_name or (of_rows and not mention.optional and (not counted or claim.is_unique(field.name)))


def _has_number(claim: Claim, mention: Mention) -> bool:
    size = abs(mention.number or 0)
    if mention.ordinal and (claim.argument("skip") or any(m.n for m in claim.measures)):
        return True
    numbers = [abs(part) for part in (*claim.parts(int), *claim.parts(float))]
    written = " ".join(claim.parts(str))
    ways = (size, size / 100, 1 + size / 100, 1 - size / 100)
    return any(f"{way:.15g}" in written or any(abs(way - own) < 1e-9 for own in numbers) for way in ways)


def _has_period(claim: Claim, mention: Mention) -> bool:
    texts, ways = claim.parts(str), [mention.period or "", *(option.field for option in mention.options)]
    if mention.has("earlier") or any(way in text for way in (*ways, mention.text) for text in texts):
        return True
    if mention.text.isdigit() and float(mention.text) in (*claim.parts(float), *claim.parts(int)):
        return True
    dated = "DATE(" in "".join(claim.formulas)
    ends = [end for text in texts for end in text.split("..")]
    return dated or any(_shares_an_end(way, text) for way in ways for text in ends)


def _shares_an_end(period: str, text: str) -> bool:
    try:
        wanted, own = periods.parse(period), periods.parse(text)
    except Unanswerable:
        return False
    size = 5 if wanted.yearless else 0
    return any(
        str(a)[size:] == str(b)[size:] for a, b in ((own.first, wanted.first), (own.last, wanted.last))
    )


def _is_a_verb(claim: Claim, mention: Mention) -> bool:
    return mention.word.endswith("ed") or _follows_a_subject(claim, mention)


def _may_be_a_status(claim: Claim, mention: Mention) -> bool:
    """The verb of "how many did we send", where some rows say Sent."""
    idle = (
        mention.kind in ("word", "table", "column")
        and (mention.rank or mention.optional)
        and not claim.used(mention)
    )
    if not (idle and _is_a_verb(claim, mention)) or claim.of_one_row:
        return False
    index, own = claim.entry.index, root(phrase(mention.text)[0])
    statuses = (
        hits
        for words, hits in index.values.items()
        if len(words) == 1 and words[0][0] == own[0] and root(words[0]) == own
    )
    return any(name not in claim.columns for hits in statuses for name, _ in hits)
