"""All that the plan computes was asked for, or is the only thing that can be meant."""

from collections.abc import Iterator

from geda.catalog import concepts
from geda.catalog.amounts import money_columns
from geda.catalog.words import listed, name_words, phrase, root
from geda.rules import defaults
from geda.rules.proof.claim import Claim, Doubt
from geda.rules.proof.counts import quantities
from geda_functions.dataset import Field

# These choose their own columns where the prompt names none.
_ON_THE_WHOLE_TABLE = listed("describe, check_data, find_highlights, reconcile, clean_copy, find_unmatched")
_EXTRAS = frozenset(
    listed("tax, vat, gst, discount, tip, postage, shipping, freight, processing, commission, surcharge")
)
_PLACES = {"like destination", "location", "store", "region", "country"}


def unwarranted(claim: Claim) -> Iterator[Doubt]:
    if claim.team or claim.functions[0] in _ON_THE_WHOLE_TABLE:
        return
    used = [option for m in claim.mentions if (option := claim.used(m))]
    named = {name for o in used for text in (o.field, o.per) for name in claim.names_in(text)}
    for name in sorted(claim.columns - named - (claim.earlier.columns if claim.earlier else set())):
        if not _goes_without_saying(claim, claim.fields[name]):
            yield Doubt("figure", f"Nothing in the question names {name}.", column=name)


def is_the_only_figure(claim: Claim, field: Field) -> bool:
    """Or the one amount that says what a row is worth, or the only units where no money is asked for."""
    entry = claim.entry
    numbers, money = defaults.number_fields(entry), money_columns(entry.stack)
    own = [name for name in numbers if not entry.stack.fields[name].cells] or numbers
    crossed = defaults.is_unpivoted(entry) and not any(
        c and c.named for c in entry.stack.columns.get(field.name, ())
    )
    if [field.name] in (numbers, own) or (crossed and field.name in numbers):
        return True
    if field.name in money and "/" not in field.name:
        rivals = [name for name in defaults.amounts(entry) if _EXTRAS.isdisjoint(name_words(name))]
        plain = [name for name in money if _is_plain_amount(entry.name, name)]
        main = field.name == entry.index.main_amount and set(rivals) <= set(money)
        return main or [field.name] in (plain, rivals)
    units = [name for name in numbers if entry.stack.fields[name].additive and name not in money]
    return units == [field.name] and (claim.says("count") or not money)


def _goes_without_saying(claim: Claim, field: Field) -> bool:
    dataset = claim.entry.dataset
    if field.kind == "number" and not field.identifier and field.name.casefold() not in ("year", "week"):
        return _is_the_figure_meant(claim, field)
    if field.kind in ("date", "year", "quarter", "month") or field.kind == "number":
        return _is_the_date_meant(claim, field)
    if field.exclusive or field.name in claim.entry.stack.facts:
        return True
    if (
        claim.says("who", "where")
        and claim.mentions[0].kind != "table"
        and not (field.name == dataset.label and claim.is_of_people)
    ):
        return _is_the_only_party(claim, field)
    if claim.says("count") and claim.says("people"):
        return _is_the_only_party(claim, field)
    return (
        field.name == dataset.label
        or field.identifier
        or "like reason" in defaults.meanings(claim.entry, field.name)
    )


def _is_the_figure_meant(claim: Claim, field: Field) -> bool:
    against = claim.says("over_budget", "under_budget", "difference", "remaining") or claim.is_a("compare")
    if against and defaults.meanings(claim.entry, field.name) & {"budget", "actual"}:
        return True
    if field.percent and any(m.percent for m in claim.mentions):
        return True
    if claim.says("count") and field.currency:  # only to test the rows by
        tested = claim.says("over_budget", "under_budget") or any(m.kind == "number" for m in claim.mentions)
        return tested and is_the_only_figure(claim, field)
    if any(
        claim.after(cue, "on").rank == 1
        and not claim.is_a_verb(claim.after(cue))
        and not claim.after(cue).word.endswith("ing")
        for cue in claim.cued("high", "low", "mean")
    ):
        return False  # "the best result" is not surely the largest amount
    goods = claim.says("count") and any(m.kind == "value" for m in claim.mentions)
    if (goods and quantities(claim) == [field.name]) or _has_the_unit(claim, field):
        return True  # "how many chairs", "how many days"
    return is_the_only_figure(claim, field) and not is_money_elsewhere(claim) and not _may_count(claim)


def _has_the_unit(claim: Claim, field: Field) -> bool:
    unit = set(name_words(field.name))
    return any(set(phrase(m.text)) <= unit for m in claim.cued("day", "week", "month", "year"))


def _is_the_date_meant(claim: Claim, field: Field) -> bool:
    """The one that dates the rows, unless a verb may point to another, as in "settled in March"."""
    dates = [name for name in claim.entry.stack.columns if claim.fields[name].kind == "date"]
    if len(dates) < 2 or field.kind != "date":
        return True
    verbs = [m for m in claim.mentions if m.word.endswith("ed") or m.rank == 1 or m.optional or m.loose]
    if {root(word) for m in verbs for word in phrase(m.text)} & set(map(root, name_words(field.name))) - {
        "date"
    }:
        return True
    others = set(dates) - {field.name}
    pointed = any(o.field in others for m in claim.mentions if not claim.used(m) for o in m.options)
    if claim.says("when"):
        return claim.shown == dates or not (verbs or pointed)
    statuses = [
        m for m in verbs if m.kind == "value" and m.word.endswith("ed") and claim.before(m).word != "in"
    ]
    timed = any(claim.after(m, "in", "on", "during").kind == "period" for m in statuses)
    return field.name == claim.entry.dataset.time and not (pointed or timed)


def _is_the_only_party(claim: Claim, field: Field) -> bool:
    """That can say who, or else where; or the one that the verb names, as "approved" does the Approver."""
    entry = claim.entry
    verbs = {root(word) for m in claim.mentions if m.word.endswith("ed") for word in phrase(m.text)}
    if verbs & set(map(root, name_words(field.name))):
        return True
    places = [
        name
        for name, own in claim.fields.items()
        if own.kind == "text" and defaults.meanings(entry, name) & _PLACES
    ]
    names = places if claim.says("where") and not claim.says("who") else defaults.parties(entry)
    fixed = {item.column for item in claim.filters if item.op == "=" and len(item.values) == 1}
    names = [name for name in names if name not in fixed]
    return ([name for name in names if name in entry.stack.fields] or names) == [field.name]


def _is_plain_amount(table: str, name: str) -> bool:
    """Amount, or Deal Value in a table of deals; but not Tax Amount."""
    words = set(map(root, name_words(name))) - set(map(root, name_words(table)))
    return words <= {root("amount"), root("value"), root("total")}


def is_money_elsewhere(claim: Claim) -> bool:
    """A larger table that looks this one up has amounts of its own."""
    return any(money_columns(user.stack) for user in claim.entry.users)


def _may_count(claim: Claim) -> bool:
    """ "Signups by month" names things, and nothing says that their amounts are meant."""
    sized = claim.says(
        "much", "sum", "amount", "mean", "median", "std", "high", "low", "percentile", "histogram"
    )
    sized = (
        sized
        or any(m.kind in ("number", "currency") for m in claim.mentions)
        or defaults.is_unpivoted(claim.entry)
    )
    things = [m for m in claim.mentions if m.plural and m.kind in ("table", "column") and not claim.used(m)]
    things += [
        m
        for m in claim.mentions
        if m.plural
        and m.loose
        and (o := claim.used(m))
        and o.field in claim.fields
        and claim.fields[o.field].kind == "date"
    ]
    return not sized and any(concepts.HEADER_WORDS["money_rows"].isdisjoint(phrase(m.text)) for m in things)
