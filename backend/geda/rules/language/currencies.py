"""Beside a column of currencies, "in EUR" may convert the amounts or pick the rows."""

from dataclasses import replace

from geda.catalog import places
from geda.catalog.catalog import Entry
from geda.catalog.words import phrase
from geda.rules.language.mentions import Mention


def with_currencies(mentions: list[Mention], entry: Entry) -> list[Mention]:
    return [_settled(mention, mentions[:at], entry) for at, mention in enumerate(mentions)]


def _settled(mention: Mention, earlier: list[Mention], entry: Entry) -> Mention:
    code = places.CURRENCIES.get(phrase(mention.text)) if mention.kind == "value" else None
    if code is None or not earlier or earlier[-1].word not in ("in", "into", "to"):
        return mention  # "EUR invoices", "the currency is EUR"
    before = earlier[-2] if len(earlier) > 1 else None
    converting = any(m.word.startswith("convert") for m in earlier) or earlier[-1].word != "in"
    if before and not converting:
        if any(m.has("count") for m in earlier) or before.word.endswith(("ed", "paid", "are", "were")):
            return mention  # "raised in EUR"
        field = entry.dataset.fields.get(before.options[0].field) if before.options else None
        if before.kind == "table" or before.has("rows") or (before.plural and field and not field.currency):
            return replace(mention, currency=code, cues=frozenset({"unclear"}))  # "invoices in EUR"
    return replace(mention, kind="currency", options=(), currency=code)
