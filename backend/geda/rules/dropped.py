"""A plan of the rules leaves out nothing that the prompt names."""

import json

from geda.catalog.words import phrase
from geda.plans.check import InvalidPlan, parts_of, validated
from geda.plans.library import Library
from geda.plans.plan import Plan
from geda.rules.language.mentions import Mention, Reading
from geda_functions import Unanswerable
from geda_functions.engine import periods


def check_nothing_dropped(plan: Plan, library: Library, reading: Reading) -> None:
    arguments = [validated(library[call.function], call.arguments) for call in plan.calls]
    parts = [part for one in arguments for part in parts_of(one)]
    texts = [part.casefold() for part in parts if isinstance(part, str)]
    numbers = [float(part) for part in parts if isinstance(part, int | float) and not isinstance(part, bool)]
    everything = json.dumps([call.arguments for call in plan.calls], ensure_ascii=False).casefold()

    def is_used(mention: Mention) -> bool:
        if mention.kind == "value":
            values = [(option.value or "").casefold() for option in mention.options]
            return any(value in text for value in (*values, mention.word) for text in texts)
        if mention.kind == "period":
            ways = [mention.period or "", *(option.field for option in mention.options)]
            return (
                mention.has("earlier")
                or mention.word in everything
                or any(_same_period(way, texts, numbers) for way in ways)
            )
        if mention.kind == "number" and mention.number is not None and not mention.ordinal:
            n = abs(mention.number)
            ways_of = [n, -n, n / 100, -n / 100, 1 + n / 100, 1 - n / 100]
            return any(
                any(abs(way - own) < 1e-9 for own in numbers) or f"{way:.15g}" in everything
                for way in ways_of
            )
        if mention.kind == "column" and not mention.optional and not mention.cues:
            # A figure that was named must be in the plan. The name of a file may look like one.
            fields = [reading.entry.dataset.fields.get(option.field) for option in mention.options]
            named = [
                field.linked_name or field.name
                for field in fields
                if field and field.kind == "number" and not field.identifier
            ]
            in_a_name = not reading.entry.index.name_words.isdisjoint(phrase(mention.text))
            return (
                len(named) < len(fields)
                or in_a_name
                or (mention.loose and mention.plural and '"stat": "count"' in everything)
                or any(name.casefold() in everything for name in (*named, mention.word))
            )
        if mention.kind == "currency":
            stated = {field.currency for field in reading.entry.dataset.fields.values()}
            return (
                f'"{mention.currency}"'.casefold() in everything
                or mention.currency in stated
                or len(mention.text) == 1
            )
        name = mention.kind == "unknown" and (
            mention.has("country") or (mention.start > 0 and mention.text.istitle())
        )
        return not name or mention.word in everything

    for mention in reading.mentions:
        if not is_used(mention):
            lacking = mention.kind == "unknown"
            raise InvalidPlan(
                f"'{mention.text}' is not in the data."
                if lacking
                else f"The plan leaves out '{mention.text}'."
            )


def _same_period(period: str, texts: list[str], numbers: list[float]) -> bool:
    """Whether a value of the plan is this period, or starts or ends with it."""
    if any(period.casefold() in text for text in texts) or (period.isdigit() and float(period) in numbers):
        return True
    wanted = periods.parse(period)
    size = 5 if wanted.yearless else 0
    for text in texts:
        try:
            own = periods.parse(text)
        except Unanswerable:
            continue
        if (
            str(own.first)[size:] == str(wanted.first)[size:]
            or str(own.last)[size:] == str(wanted.last)[size:]
        ):
            return True
    return False
