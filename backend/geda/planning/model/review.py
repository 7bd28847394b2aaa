"""What a model's plan must pass beyond the common check. The built-in planner cannot make these mistakes."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from geda.language.mentions import Mention, Option, Reading
from geda.planning.builtin.parse import Reworded
from geda.planning.check import InvalidPlan
from geda.planning.model.menu import DEMANDED, EDITING, Menu, breakdowns, columns_in, filters_in, words_in
from geda.planning.plan import Plan
from geda_functions.arguments import Stat
from geda_functions.engine import wording

# After one of these, a word that the data lacks is a thing asked about and not a turn of phrase.
_BEFORE_A_NAME = {"of", "for", "in", "at", "from", "by", "per", "with", "without", "on"}
_BRACKETED = re.compile(r"(?<=\[)[^\]]+")


def review(plan: Plan, menu: Menu, reading: Reading, follows: bool) -> list[str]:
    """Raises InvalidPlan, or returns notes on how the model read the words that GEDA does not know."""
    words = words_in(plan)
    words |= {
        part for word in words for part in [*_BRACKETED.findall(word), *re.findall(r"[A-Z]+(?=\()", word)]
    }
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
    if own and not words & {"groups", "over", "look_up"} and (split := breakdowns(reading)):
        raise InvalidPlan(f"The plan gives no figure for each '{split[0].text}'; it needs groups.")
    for condition in filters_in(menu.last) if follows and "all_time" not in reading.cues else ():
        if condition.column in fields and condition.column not in words:
            raise InvalidPlan(f"The plan leaves out the last question's condition on {condition.column}.")
    if not reading.unknown:
        _nothing_added(plan, menu, words)
    _no_guessed_values(plan, menu, reading)
    return _interpretations(plan, menu, reading, used)


def _nothing_added(plan: Plan, menu: Menu, words: set[str]) -> None:
    """Where GEDA knows every word, a breakdown, condition or statistic that none asks for is made up."""
    narrow = replace(menu, wide=False)
    allowed = {*narrow.columns, *(condition.column for condition in narrow.conditions.values())}
    allowed |= {name for name, field in menu.fields.items() if field.exclusive}
    for name in columns_in(plan):
        if name in menu.fields and name not in allowed:
            raise InvalidPlan(f"The question does not ask about {name}.")
    for stat in get_args(Stat):
        if stat in words and not narrow.offers(stat):
            raise InvalidPlan(f"The question does not ask for the {stat}.")


def _no_guessed_values(plan: Plan, menu: Menu, reading: Reading) -> None:
    """A model may think that an unknown word means some value, but only the user can say that it does."""
    named = {option.value for mention in menu.mentions for option in mention.options}
    named |= {value for condition in menu.conditions.values() for value in map(str, condition.values)}
    for condition in filters_in(plan):
        field = menu.fields.get(condition.column)
        if field is None or field.kind != "text" or field.exclusive or condition.op not in ("=", "!="):
            continue
        for value in map(str, condition.values):
            if value in named or "[" in value or value.casefold() in reading.prompt.casefold():
                continue
            if not reading.unknown:
                raise InvalidPlan(f"The question names no such {condition.column}.")
            word = (missing_names(reading) or reading.unknown)[0].text
            question = f"'{word}' is not in the data. Do you mean {value}?"
            raise Reworded(question, {value: reading.prompt.replace(word, value, 1)})


def _is_used(mention: Mention, reading: Reading, words: set[str]) -> bool:
    dataset = reading.entry.dataset

    def is_served(option: Option) -> bool:
        field = dataset.fields.get(option.field)
        if field is None:  # arithmetic
            return set(_BRACKETED.findall(option.field)) <= words
        if {option.field, option.per or option.field} <= words:
            return True
        if field.kind == "text":  # "how many orders" need not read the column that names them
            # Nor need "all countries" or "retail customers".
            described = any(
                m.end == mention.start and (m.kind == "value" or m.word == "all") for m in reading.mentions
            )
            stood_for = described or "count" in words or (field.link is not None and field.link.key in words)
            return stood_for and ("groups" in words or not _follows_by(mention, reading))
        return field.kind in ("date", "year", "quarter", "month") and dataset.time in words

    return any(map(is_served, mention.options))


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
    for mention in unexplained(reading, bool(chosen)):
        if mention in unknown:
            raise InvalidPlan(f"'{mention.text}' is not in the data.")
    said = wording.listing([repr(mention.text) for mention in unknown])
    if chosen:
        return [f"The data has no {said}; the model chose {wording.listing(chosen)}."]
    return [f"The data has no {said}; the model took that as wording only."]


def asks_for_edit(reading: Reading) -> bool:
    return any(
        mention.has("add", "beside", "flag") or mention.word in EDITING for mention in reading.mentions
    )


def unexplained(reading: Reading, chose_a_column: bool) -> list[Mention]:
    """The missing names, less those that a column of the model's choice can stand for."""
    fields = reading.entry.dataset.fields
    columns = [m.options[0].field for m in reading.mentions if m.kind == "column" and not m.optional]
    has_figure = any(name not in fields or fields[name].kind == "number" for name in columns)
    return [
        m
        for m in missing_names(reading)
        if not chose_a_column or (has_figure and not _follows_by(m, reading))
    ]


def missing_names(reading: Reading) -> list[Mention]:
    """The unknown words that stand where a name would: "sales of uranium", "uranium sales"."""

    def is_name(mention: Mention) -> bool:
        before = [m for m in reading.mentions if m.end <= mention.start and m.word not in ("the", "a", "our")]
        after = [m for m in reading.mentions if m.start >= mention.end and m.kind != "unknown"]
        qualifies = any(m.start == mention.end and m.kind in ("column", "table") for m in after)
        is_method = "of" in [m.word for m in after[:2]]  # "the Gini coefficient of"
        proper = mention.text.istitle() and not is_method
        return qualifies or bool(before and (before[-1].word in _BEFORE_A_NAME or proper))

    return [*filter(is_name, reading.unknown)]
