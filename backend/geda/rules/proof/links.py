"""Every link from words to the data is literal, a close synonym with one candidate, or confirmed."""

from collections.abc import Iterator

from geda.catalog.amounts import money_columns
from geda.catalog.words import listed, name_words, phrase
from geda.rules import defaults
from geda.rules.language import vocabulary
from geda.rules.language.likeness import HINT
from geda.rules.language.mentions import Mention, Option
from geda.rules.proof.claim import Claim, Doubt
from geda.rules.proof.warrants import is_money_elsewhere, is_the_only_figure
from geda_functions.dataset import Field

# A name means the same without these: Invoice is the Invoice Amount, but Commission is no Commission Rate.
MERE = frozenset(
    listed(
        "name, id, code, no, number, #, ref, description, type, amount, value, total, quantity, qty, count, "
        "score, date, unit, %, annual, monthly"
    )
)
_OF_ANOTHER = frozenset(listed("rate, ratio, target, limit, budget, estimate, reason, status"))
_CLOSE = 0.12  # another meaning within this of the one taken is a second candidate
_SYNONYM = 0.8


def unsure_links(claim: Claim) -> Iterator[Doubt]:
    for mention in claim.mentions:
        option = claim.used(mention) if mention.kind in ("column", "value", "cue", "table") else None
        if option and not mention.has("chosen") and not _is_sure(claim, mention, option):
            meaning = option.value or option.label or option.field
            yield Doubt("link", f"'{mention.text}' may not mean {meaning}.", mention, option.field)


def _is_sure(claim: Claim, mention: Mention, option: Option) -> bool:
    if mention.kind == "value":
        return _is_the_value(mention, option)
    field = claim.field(option)
    if field is None:  # revenue is a quantity times a price only if that is the price of one
        prices = [name for name in claim.names_in(option.field) if not claim.fields[name].additive]
        return not (option.label and " * " in option.field) or all(
            defaults.is_unit_price(claim.entry, name) for name in prices
        )
    if mention.loose and _holds_another_name(claim, mention, field):
        return False
    if (mention.kind == "column" and not mention.loose) or _is_named_elsewhere(claim, mention, option):
        return True
    if mention.kind == "table":  # it names the rows, or a figure that has its very word
        literal = option.likeness > _SYNONYM and not field.link
        return field.kind != "number" or field.identifier or literal or is_the_only_figure(claim, field)
    if any(_rivals(claim, field, option, other) for other in mention.options if other is not option):
        return False
    things = mention.plural and option.headless and field.currency and not field.additive  # no Ticket Price
    return mention.kind == "cue" or (not things and _is_close(claim, field, option))


def _holds_another_name(claim: Claim, mention: Mention, field: Field) -> bool:
    """ "Paid us" is no Fee where there is an Amount Paid."""
    typed = set(phrase(mention.text)) - set(name_words(field.name))
    others = (
        own for own in claim.fields.values() if own.kind == field.kind and own.name not in claim.columns
    )
    names = (set(name_words(own.name)) - MERE for own in others if not (own.identifier or own.link))
    return field.kind == "number" and any(name and name <= typed for name in names)


def _is_named_elsewhere(claim: Claim, mention: Mention, option: Option) -> bool:
    """By its own name, by the rest of its name, by one of its values, or by the last answer."""
    for other in claim.mentions:
        own = claim.used(other) if other is not mention else None
        if own and own.field == option.field:
            adds = own.likeness > HINT and (own.unsaid != option.unsaid or option.likeness <= HINT)
            if adds or not other.loose:
                return True
    return claim.earlier is not None and option.field in claim.earlier.columns


def _rivals(claim: Claim, field: Field, option: Option, other: Option) -> bool:
    rival = claim.field(other)
    if rival is None or rival.name in claim.columns or rival.kind != field.kind:
        return False
    money = money_columns(claim.entry.stack)
    if claim.says("much") and rival.name in money and field.name not in money:
        return True
    alike = (bool(rival.currency), rival.identifier) == (bool(field.currency), field.identifier)
    if option.likeness <= HINT and field.kind == "number":
        settled = claim.says("much" if field.currency else "count") or claim.has_word("best", "worst")
        return other.score > option.score - 2 * _CLOSE if alike else not settled and other.likeness >= HINT
    if rival.link and not field.link:
        return alike and other.score > option.score
    return alike and other.score > option.score - _CLOSE


def _is_close(claim: Claim, field: Field, option: Option) -> bool:
    unsaid = [word for word in option.unsaid if word not in MERE and word not in vocabulary.SIZES]
    number, money = field.kind == "number", money_columns(claim.entry.stack)
    far = field.link or (field.currency and is_money_elsewhere(claim))
    if number and far and option.likeness in (HINT, _SYNONYM):
        return False
    if option.likeness <= HINT:
        units = claim.says("much") and number and money and not field.currency
        return not (unsaid or units or (field.currency and defaults.amounts(claim.entry) != money))
    if option.headless and option.unsaid[-1] in unsaid:
        return field.kind == "date" or (option.likeness > _SYNONYM and _OF_ANOTHER.isdisjoint(unsaid))
    return not unsaid or option.likeness != _SYNONYM or not number or is_the_only_figure(claim, field)


def _is_the_value(mention: Mention, option: Option) -> bool:
    """A part of a value is spelt as it is there, and is a name or most of it. Trustees are no Trust."""
    if not mention.loose or option.score >= 0.8:
        return not mention.has("unclear")
    if option.score >= 0.65:
        return not mention.plural or option.score <= 0.7
    slight = len((option.value or "").split()) > len(mention.text.split()) + 1
    return option.score > 0.53 and not (slight and mention.text.islower())
