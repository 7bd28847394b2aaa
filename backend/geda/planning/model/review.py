"""What a model's plan must pass beyond the common check. The built-in planner cannot make these mistakes."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from geda.language.mentions import Mention, Reading
from geda.planning.check import InvalidPlan
from geda.planning.model.menu import DEMANDED, EDITING, Menu, columns_in, filters_in, words_in
from geda.planning.plan import Plan
from geda_functions.arguments import Stat
from geda_functions.engine import wording

# After one of these, a word that the data lacks is a thing asked about and not a turn of phrase.
_BEFORE_A_NAME = {"of", "for", "in", "at", "from", "by", "per", "with", "without", "on"}


def review(plan: Plan, menu: Menu, reading: Reading, follows: bool) -> list[str]:
    """Raises InvalidPlan, or returns notes on how the model read the words that GEDA does not know."""
    words = words_in(plan)
    words |= {part for word in words for part in re.findall(r"(?<=\[)[^\]]+|[A-Z]+(?=\()", word)}
    words |= {"="} if any("[" in word for word in words) else set()
    fields = reading.entry.dataset.fields
    used = [name for name in fields if name in words]
    if "sort_by" in words and any(fields[name].kind == "date" for name in used):
        words |= {"ascending", "descending"}  # the longest serving was hired first
    own = all(
        function.own and (function.general or function.name in ("plot", "compare"))
        for function in menu.retrieved
        if function.name in words
    )
    for mention in reading.mentions:
        for cue in sorted(mention.cues & DEMANDED.keys()) if mention.kind == "cue" else ():
            if (own or cue == "chart") and not DEMANDED[cue] & words:
                raise InvalidPlan(
                    f"The plan leaves out '{mention.text}'; it needs {min(DEMANDED[cue] - {'='}, key=len)}."
                )
        weighty = mention.kind == "column" and not mention.optional
        if weighty and own and not _is_used(mention, reading, words):
            raise InvalidPlan(f"The plan leaves out '{mention.text}', which is {mention.options[0].field}.")
    for condition in filters_in(menu.last) if follows and "all_time" not in reading.cues else ():
        if condition.column in fields and condition.column not in words:
            raise InvalidPlan(f"The plan leaves out the last question's condition on {condition.column}.")
    if not (reading.unknown or menu.last):
        _nothing_added(plan, menu, words)
    return _interpretations(plan, menu, reading, used)


def _nothing_added(plan: Plan, menu: Menu, words: set[str]) -> None:
    """Where GEDA knows every word, a breakdown, condition or statistic that none of them asks for is made up."""
    narrow = replace(menu, wide=False)
    allowed = {*narrow.columns, *(condition.column for condition in narrow.conditions.values())}
    allowed |= {name for name, field in menu.fields.items() if field.exclusive}
    for name in columns_in(plan):
        if name in menu.fields and name not in allowed:
            raise InvalidPlan(f"The question does not ask about {name}.")
    for stat in get_args(Stat):
        if stat in words and not narrow.offers(stat):
            raise InvalidPlan(f"The question does not ask for the {stat}.")


def _is_used(mention: Mention, reading: Reading, words: set[str]) -> bool:
    dataset = reading.entry.dataset
    for option in mention.options:
        field = dataset.fields.get(option.field)
        if field is None:  # arithmetic
            if set(re.findall(r"(?<=\[)[^\]]+", option.field)) <= words:
                return True
        elif option.field in words and (option.per or option.field) in words:
            return True
        elif field.kind in ("date", "year", "quarter", "month") and dataset.time in words:
            return True
        elif field.kind == "text" and ("count" in words or field.link and field.link.key in words):
            return not _follows_by(mention, reading) or "groups" in words
    return False


def _follows_by(mention: Mention, reading: Reading) -> bool:
    return any(other.end == mention.start and other.has("by") for other in reading.mentions)


def _interpretations(plan: Plan, menu: Menu, reading: Reading, used: Sequence[str]) -> list[str]:
    text = plan.model_dump_json().casefold()
    unknown = [mention for mention in reading.unknown if mention.word not in text]
    if not unknown:
        return []
    named = {option.field for mention in reading.mentions for option in mention.options}
    named |= {reading.entry.dataset.time or "", *(words_in(menu.last) if menu.last else ())}
    chosen = [name for name in used if name not in named]
    for mention in missing_names(reading):
        if mention in unknown and not chosen:
            raise InvalidPlan(f"'{mention.text}' is not in the data.")
    said = wording.listing([repr(mention.text) for mention in unknown])
    if chosen:
        return [f"The data has no {said}; the model chose {wording.listing(chosen)}."]
    return [f"The data has no {said}; the model took that as wording only."]


def asks_for_edit(reading: Reading) -> bool:
    return any(
        mention.has("add", "beside", "flag") or mention.word in EDITING for mention in reading.mentions
    )


def missing_names(reading: Reading) -> list[Mention]:
    """The unknown words that stand where a name would: "sales of uranium", "uranium sales"."""

    def is_name(mention: Mention) -> bool:
        before = [m for m in reading.mentions if m.end <= mention.start and m.word not in ("the", "a", "our")]
        after = [m for m in reading.mentions if m.start == mention.end and m.kind in ("column", "table")]
        return bool(after or (before and (before[-1].word in _BEFORE_A_NAME or mention.text.istitle())))

    return [*filter(is_name, reading.unknown)]
