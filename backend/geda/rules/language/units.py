"""Units in a prompt, set against those in the headers: "units wasted", "over 2 minutes", "in kg"."""

from dataclasses import replace
from itertools import pairwise

from geda.catalog.catalog import Entry
from geda.catalog.index import Spelling
from geda.catalog.words import stem
from geda.rules.language import vocabulary
from geda.rules.language.columns import named_fields
from geda.rules.language.likeness import is_unit
from geda.rules.language.mentions import Mention, Option


def with_units(chosen: list[Mention], entry: Entry) -> list[Mention]:
    if any(m.has("divide", "times") and n.kind == "number" for m, n in pairwise(chosen)):
        return [
            _as_word(m) if m.kind == "unknown" and stem(m.word) in vocabulary.SIZES else m for m in chosen
        ]
    fields = entry.dataset.fields
    headers = {name: own[0] for name, own, _ in named_fields(entry) if fields[name].kind == "number"}
    for unit in [m for m in chosen if m.end - m.start == 1 and m.kind not in ("value", "number", "period")]:
        named = [m for m in chosen if m is not unit and _clearly(m) in headers]
        named = named or [
            m for m in chosen if m.kind == "cue" and len(m.options) == 1 and m.options[0].field in headers
        ]
        if named and unit in chosen and (unit.kind != "column" or unit.loose):
            nearest = sorted(named, key=lambda m: abs(m.start - unit.start))
            chosen = _repeated(chosen, unit, nearest, headers) or _converted(chosen, unit, nearest, headers)
    return chosen


def _as_word(unit: Mention) -> Mention:
    return replace(unit, kind="word", options=(), cues=frozenset({"absorbed"}))


def _clearly(mention: Mention) -> str | None:
    """The one column that a mention names."""
    if mention.kind not in ("column", "table") or not mention.options:
        return None
    best, *others = mention.options
    return best.field if best.score >= 0.5 and all(o.score < best.score - 0.1 for o in others) else None


def _repeated(
    chosen: list[Mention], unit: Mention, named: list[Mention], headers: dict[str, Spelling]
) -> list[Mention] | None:
    """A word that could be several columns is the one whose unit it is, if the prompt names that."""
    owner = next((m for m in named if is_unit(stem(unit.word), headers[m.options[0].field])), None)
    if owner is None or unit.kind != "column":
        return None
    same = replace(unit, options=(Option(owner.options[0].field, 0.6),), optional=True)
    return [same if m is unit else m for m in chosen]


def _converted(
    chosen: list[Mention], unit: Mention, named: list[Mention], headers: dict[str, Spelling]
) -> list[Mention]:
    """A number is put into the column's unit, and a column into the unit that it is wanted in."""
    wanted, at = vocabulary.SIZES.get(stem(unit.word)), chosen.index(unit)
    previous = chosen[at - 1] if at else unit
    if not wanted or len(unit.word) < 2 or not (previous.kind == "number" or previous.word in ("in", "into")):
        return chosen
    for owner in named:
        header = headers[owner.options[0].field]
        own = vocabulary.SIZES.get(
            header.unit[0] if header.unit and "/" not in owner.options[0].field else header.words[-1]
        )
        if own is None or own[0] != wanted[0]:
            continue
        if own == wanted:
            break
        factor, name = wanted[1] / own[1], owner.options[0].field
        changed = {unit: _as_word(unit)}
        if previous.number is not None:
            changed[previous] = replace(previous, number=previous.number * factor)
        else:
            scaled = f"[{name}] / {factor:.15g}" if factor > 1 else f"[{name}] * {1 / factor:.15g}"
            option = Option(scaled, 1, label=f"{header.text} ({unit.text})")
            changed[owner] = replace(owner, kind="column", options=(option,), optional=False, loose=True)
        return [changed.get(m, m) for m in chosen]
    return chosen
