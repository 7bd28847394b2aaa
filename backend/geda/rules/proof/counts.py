"""A count of rows needs words that ask for it: neither "how many chairs" nor "payments by month" is one."""

from collections.abc import Iterator

from geda.catalog import concepts
from geda.catalog.amounts import money_columns
from geda.catalog.words import name_words, phrase
from geda.rules import defaults
from geda.rules.language.mentions import Mention
from geda.rules.proof.claim import Claim, Doubt


def unasked_counts(claim: Claim) -> Iterator[Doubt]:
    counts = any(measure.of is None for measure in claim.first_measures) and not claim.is_a("verify")
    earlier = claim.earlier.measures if claim.earlier and not claim.says("count") else []
    inherited = any(measure.of is None for measure in earlier)
    if counts and not (claim.team or claim.is_a("find_highlights") or inherited or _asks_for_a_count(claim)):
        yield Doubt("figure", "The question may not ask for a count of rows.")


def quantities(claim: Claim) -> list[str]:
    """The columns that say how many things a row stands for."""

    def counts(name: str) -> bool:
        known = defaults.meanings(claim.entry, name) & {"quantity", "stock", "like attendance", "like output"}
        return bool(known) or not {"unit", "qty", "count", "number"}.isdisjoint(name_words(name))

    names = set(defaults.number_fields(claim.entry)) - set(money_columns(claim.entry.stack))
    return sorted(name for name in names if claim.fields[name].additive and counts(name))


def _asks_for_a_count(claim: Claim) -> bool:
    if defaults.is_unpivoted(claim.entry) and not claim.says("rows"):
        return False  # its rows are cells
    sums = any(claim.fields[name].additive for name in defaults.number_fields(claim.entry))
    heads = claim.says("headcount") and claim.is_of_people
    if claim.says("common", "rare", "by_count", "distribution") or heads or not sums:
        return not claim.says("much")
    nouns, units = [m for m in claim.mentions if _names_rows(claim, m)], quantities(claim)
    if cue := next(claim.cued("count"), None):
        thing = claim.after(cue, "of", "more", "fewer")
        hinted = any(o.field in units for m in claim.mentions if not claim.used(m) for o in m.options)
        goods = thing.kind == "value" or thing.word in ("items", "units", "things") or hinted
        crowd = thing.has("people") and thing.kind == "cue" and not claim.is_of_people
        return not (crowd or (goods and units and not nouns))
    if claim.says("much", "amount") or any(m.currency for m in claim.mentions):
        return False
    counted = [
        m for m in nouns if m.plural or m.has("people") or claim.after(m).word in ("numbers", "volume")
    ]
    counted += [m for m in claim.mentions if m.kind == "value" and m.plural and not units]
    paid = any(concepts.HEADER_WORDS["money_rows"].intersection(phrase(m.text)) for m in counted)
    often = claim.says("rate") or claim.has_word("busiest", "quietest", "once", "twice", "times")
    return often or (bool(counted) and not paid)


def _names_rows(claim: Claim, mention: Mention) -> bool:
    if mention.kind == "column":
        field = claim.field(mention.options[0])
        return field is not None and field.kind == "text" and claim.is_unique(field.name)
    return mention.kind == "table" or mention.has("rows") or (mention.has("people") and claim.is_of_people)
