"""Every word has a role in the plan, or is grammar or courtesy."""

from collections.abc import Iterator

from geda.catalog import concepts
from geda.catalog.words import name_words, phrase, root, spans
from geda.rules import defaults
from geda.rules.language import vocabulary
from geda.rules.language.mentions import Mention
from geda.rules.proof.claim import Claim, Doubt
from geda.rules.proof.cues import cue_has_role
from geda.rules.proof.literals import has_currency, has_number, has_period

_BOUNDS = ("before", "after", "until", "till", "between")
_PERSONAL = ("they", "their", "them", "he", "she", "his", "her", "there")
_LITERAL = 0.95


def words_without_role(claim: Claim) -> Iterator[Doubt]:
    steps = {group.step for group in claim.groups}
    for mention in claim.mentions:
        if mention.word in steps and claim.before(mention).has("by"):
            continue  # an import's Period type has rows that say "Year" and "Quarter"
        chosen = mention.has("chosen")
        if not (chosen and mention.kind == "word") and not _has_role(claim, mention):
            yield Doubt("word", f"I could not place '{mention.text}'.", mention)
        elif not chosen and _may_be_a_value(claim, mention):
            yield Doubt("word", f"'{mention.text}' may pick out some of the rows.", mention)
        elif mention.has("aside") and mention.kind == "value" and not _is_pointed_at(claim, mention):
            yield Doubt("link", f"'{mention.text}' may be no part of the question.", mention)


def _is_pointed_at(claim: Claim, name: Mention) -> bool:
    """ "Berg is on the phone. How many invoices do they have?" """
    return not name.text.islower() and claim.has_word(*_PERSONAL)


def _has_role(claim: Claim, mention: Mention) -> bool:
    match mention.kind:
        case "value":
            return bool(claim.used(mention)) or _is_spelled(claim, mention)
        case "period":
            return has_period(claim, mention)
        case "number":
            return has_number(claim, mention)
        case "currency":
            return has_currency(claim, mention)
        case "column":
            return _column_has_role(claim, mention)
        case "cue":
            return bool(claim.used(mention)) or cue_has_role(claim, mention)
        case "table":
            return _table_has_role(claim, mention)
        case "word" if not mention.has("left_out"):
            return _grammar_has_role(claim, mention)
    if mention.has("clock"):
        return has_period(claim, mention)
    return any(own(claim, mention) for own in (_is_spelled, _retells, _joins_a_look_up, _calculates))


def _calculates(claim: Claim, mention: Mention) -> bool:
    """The verb of "multiplies A by B", and the words of "rounded to two decimals"."""
    written = " ".join(claim.formulas)
    signs = [sign for verb, sign in vocabulary.OPERATING.items() if mention.word.startswith(verb)]
    rounds = "ROUND(" in written and set(mention.word.split()) <= set(vocabulary.ROUNDING)
    return rounds or any(f" {sign} " in written for sign in signs)


def _grammar_has_role(claim: Claim, mention: Mention) -> bool:
    """Most of it needs none."""
    if mention.was and mention.was.field in claim.fields and mention.was.field not in claim.columns:
        return mention.was.field in _whose_rows(claim) or claim.fields[mention.was.field].identifier
    if mention.word in _BOUNDS and not claim.before(mention).word.startswith("look"):
        compared = any(item.op not in ("=", "blank") or len(item.values) > 1 for item in claim.filters)
        if claim.formulas and all(text.startswith("IF(") for text in claim.formulas):
            return compared or any(sign in text for text in claim.formulas for sign in ("<", ">", " - "))
        return compared or bool(claim.formulas) or (mention.word == "between" and not claim.is_a("look_up"))
    if mention.word in ("how long", "time") and claim.before(mention).word not in (
        "this",
        "any",
        "one",
        "last",
    ):
        return bool(claim.formulas) or any(not claim.fields[name].currency for name in claim.figures)
    if mention.word == "but" and claim.after(mention).kind in ("value", "period") and not claim.earlier:
        return any(item.negate for item in claim.filters)
    if mention.word in ("still", "yet"):
        stocks = any(defaults.meanings(claim.entry, name) & concepts.SNAPSHOTS for name in claim.figures)
        return stocks or bool(claim.filters or claim.formulas or claim.argument("keep", "other_key"))
    if mention.word in ("other", "others", "another"):
        return any(item.negate for item in claim.filters) or claim.is_a(
            "add_column", "reconcile", "add_sheet"
        )
    return True


def _table_has_role(claim: Claim, mention: Mention) -> bool:
    planned = phrase(mention.text)[0] in ("budget", "target", "forecast")
    if planned and claim.says("difference", "versus"):
        return claim.is_a("compare") or bool(claim.formulas) or len(claim.figures) > 1
    named = [
        o
        for o in mention.options
        if o.likeness >= _LITERAL
        and not o.headless
        and (f := claim.field(o))
        and f.kind == "number"
        and not f.identifier
    ]
    literal = any(
        m.kind == "column" and not m.loose and (o := claim.used(m)) and o.field in claim.figures
        for m in claim.mentions
    )
    return not (named and claim.figures) or literal or bool(claim.used(mention))


def _is_spelled(claim: Claim, mention: Mention) -> bool:
    """It is a name, a label or a text to look for."""
    given = [claim.argument("header"), claim.argument("name"), *(measure.label for measure in claim.measures)]
    given += [v for item in claim.filters if item.op in ("contains", "starts", "ends") for v in item.values]
    given += [text for formula in claim.formulas for text in formula.split('"')[1::2]]
    words = set(phrase(mention.text))
    return not mention.has("left_out") and any(words <= set(phrase(str(text))) for text in given if text)


def _retells(claim: Claim, mention: Mention) -> bool:
    """A verb that repeats what the table or a column in use is: "donated" of Donations, "earn" of Pay."""
    entry, words = claim.entry, phrase(mention.text)
    if words in vocabulary.LIGHT:
        return _grammar_has_role(claim, mention)
    if not (claim.is_a_verb(mention) or mention.word.endswith("ing") or words in concepts.HINTS):
        return False
    names = [word for name in (entry.name, *claim.columns) for word in name_words(name)]
    meanings = {entry.stack.kind, *concepts.header_concepts(entry.name)}
    meanings |= {concept for name in claim.columns for concept in defaults.meanings(entry, name)}
    if words in concepts.HINTS and any(claim.fields[name].currency for name in claim.figures):
        meanings |= {"sales", "cost", "salary"}  # spent, paid or made, it is that amount
    own = {*concepts.HINTS.get(words, ()), *concepts.SYNONYMS.get(words, ())}
    return bool(own & meanings) or set(map(root, words)) <= set(map(root, [*names, *entry.index.name_words]))


def _joins_a_look_up(claim: Claim, mention: Mention) -> bool:
    """In "what flag does the Petrel sail under", row and column are named, and the verb only joins them."""
    named = any(
        m.kind == "column" and not m.loose and m.options[0].field in claim.shown for m in claim.mentions
    )
    return named and claim.of_one_row and claim.before(mention).kind == "value" and claim.is_a_verb(mention)


def _column_has_role(claim: Claim, mention: Mention) -> bool:
    if claim.used(mention) or _is_spelled(claim, mention):
        return True
    field, best = claim.field(mention.options[0]), mention.options[0]
    if mention.has("chosen"):
        return False
    if mention.cues - {"opposite"} and (mention.loose or mention.has("sum", "day", "week", "month", "year")):
        return cue_has_role(claim, mention)
    counts = (
        mention.loose and claim.is_a_verb(mention) and claim.says("distinct")
    )  # "different products sold"
    if not counts and (
        field is None or (field.kind == "number" and not field.identifier and best.likeness >= _LITERAL)
    ):
        return claim.after(mention).word in ("data", "file", "sheet", "table", "workbook", "tab")
    if field is None or counts or (mention.loose and _retells(claim, mention)):
        return True
    dates = [own for option in mention.options if (own := claim.field(option)) and own.kind == "date"]
    if dates and claim.is_a_verb(mention) and (field.kind == "date" or mention.optional):
        return not dates[0].link and not dates[0].load().iloc[:5000].hasnans  # all were "ordered" on some day
    if claim.before(mention).word in ("all", "any") and field.kind == "text" and not claim.says("count"):
        return True  # "all stores"
    return not claim.entry.index.name_words.isdisjoint(phrase(mention.text)) or _names_whose_rows(
        claim, mention
    )


def _names_whose_rows(claim: Claim, mention: Mention) -> bool:
    """The patients of "how long do patients wait", but not of "how many patients"."""
    whose, name = _whose_rows(claim), mention.options[0].field
    if claim.before(mention).word in ("and", ",") or claim.before(mention).has("by"):
        return (
            name in whose
            and claim.before(mention).word not in ("and", ",")
            and (claim.is_unique(name) or mention.plural)
        )
    asked = claim.before(mention, "of").has("count", "which", "list")
    own = name in whose or claim.fields[name].identifier
    return own and not mention.optional and (not asked or claim.is_unique(name))


def _may_be_a_value(claim: Claim, mention: Mention) -> bool:
    """It is taken as something else, but some rows say just that: Sent, for "did we send"."""
    values, words = claim.entry.index.values, phrase(mention.text)
    if (
        not words
        or mention.kind not in ("word", "table", "column", "cue")
        or mention.has("by", "which", "list", "sum", "not", "none", "all", "that")
        or claim.of_one_row
    ):
        return False
    option = claim.used(mention)
    own = {word for name in (claim.entry.name, *claim.columns) for word in name_words(name)}
    found = [
        hits
        for start, end, hits in spans(words, values)
        if not own.issuperset(words[start:end]) and not vocabulary.STOP.issuperset(words[start:end])
    ]
    if option is None and claim.is_a_verb(mention) and (mention.rank or mention.optional):
        stem = root(words[0])
        found += [
            hits
            for one, hits in values.items()
            if len(one) == 1 and one[0][0] == stem[0] and root(one[0]) == stem
        ]
    # The History of "History against Travel" is one more value of a column that is in use.
    is_a_name = mention.kind == "cue" and mention.text.istitle()
    return any(
        (name not in claim.columns or (is_a_name and value not in claim.parts(str)))
        and not _is_a_total(value)
        for hits in found
        for name, value in hits
    )


def _is_a_total(value: str) -> bool:
    return "total" in phrase(value)


def _whose_rows(claim: Claim) -> list[str | None]:
    """The columns that name the rows, here and in the related tables."""
    joins = claim.entry.joins
    labels = [join.names.get(join.other.stack.dataset.label or "") for join in joins]
    return [claim.entry.dataset.label, *labels, *(join.key for join in joins)]
