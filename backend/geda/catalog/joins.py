"""Finding the keys between datasets, and joining one's columns onto another without multiplying rows."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache, partial
from weakref import WeakKeyDictionary, proxy

import numpy as np
import pandas as pd

from geda.catalog import concepts
from geda.catalog.fields import is_identifier
from geda.catalog.stack import Stack
from geda.catalog.words import name_words
from geda.tables.text import fold
from geda_functions.dataset import Field, Indices, Link, Loader, Mask

_KEY_WORDS = concepts.HEADER_WORDS["identifier"] | {"name", "#"}


def find_key(stack: Stack, other: Stack) -> tuple[str, str] | None:
    """A column of `stack` whose values name rows of `other`, and the column there that holds them."""
    ours, others = _traits(stack), _traits(other)
    for theirs in others.keys:
        for own in stack.columns:
            kinds = {stack.fields[own].kind, other.fields[theirs].kind}
            alike = _alike(own, theirs, other.dataset.name)
            if not kinds <= {"text", "number"} or ("number" in kinds and not alike):
                continue
            values = ours.sample(own)
            known = others.sample(theirs)
            if alike and len(known) < other.dataset.size:
                known = others.whole(theirs)
            matched = len(values.intersection(known))
            if own in (stack.dataset.levels or ()):  # the user's list covers a few of its many categories
                values = set(known)
                matched = len(values.intersection(_spelled(stack.fields[own].load().cat.categories)))
            if matched and (matched >= 0.3 * len(values) if alike else matched >= max(3, 0.8 * len(values))):
                return own, theirs
    return None


class _Traits:
    """What is compared of a stack, worked out once for all the stacks that it is set against."""

    def __init__(self, stack: Stack) -> None:
        weak = proxy(stack)  # or the cache below would keep every stack alive
        self.keys = _keys(stack)
        self.sample = cache(lambda name: set(_spelled(weak.sample(name).unique())))
        self.whole = cache(lambda name: set(_spelled(weak.fields[name].load().dropna().unique())))


_TRAITS: WeakKeyDictionary[Stack, _Traits] = WeakKeyDictionary()


def _traits(stack: Stack) -> _Traits:
    if stack not in _TRAITS:
        _TRAITS[stack] = _Traits(stack)
    return _TRAITS[stack]


def joined_fields(stack: Stack, key: Field, other: Stack, other_name: str, other_key: str) -> Iterator[Field]:
    """The other dataset's fields, row for row with this one's."""
    match = cache(lambda: _match(stack, other, key, other_key))
    link = Link(other_name, key.name, other_key, lambda: match()[0])

    def across(load: Loader) -> Loader:
        return cache(lambda: pd.Series(load().array.take(link.rows(), allow_fill=True)))

    def conflicts(field: Field) -> Mask:
        rows, twins = match()
        torn = np.zeros(other.dataset.size + 1, dtype=bool)  # the last stands for no match
        if len(np.unique(twins)) < len(twins):
            torn[:-1] = field.load().groupby(twins).transform("nunique") > 1
        return torn[rows]

    for field in other.fields.values():
        if field.name != other_key and field.name not in other.facts and not field.made_of:
            yield replace(
                field,
                load=across(field.load),
                currency=across(field.currency) if callable(field.currency) else field.currency,
                skipped={},
                untidy=None,
                absent=None,
                cells=None,
                readings={name: across(load) for name, load in field.readings.items()},
                link=link,
                per_use=_is_due_each_time(field.name),
                linked_name=field.name,
                conflicts=cache(partial(conflicts, field)),
            )


def _is_due_each_time(name: str) -> bool:
    """A course's Fee is, for each enrolment; a project's Fee Budget is not."""
    meanings = concepts.header_concepts(name)
    due = meanings & {"like fee", "price", "unit_cost", "cost", "duration", "hours", "weight"}
    return bool(due) and "budget" not in meanings and "limit" not in name_words(name)


def _keys(stack: Stack) -> list[str]:
    """Columns that name one row of each table, give or take a row entered twice."""
    first_few = list(stack.columns)[:3]
    names = [
        name
        for name in stack.columns
        if name in first_few or name == stack.dataset.label or is_identifier(name)
    ]
    keys = []
    for name in names:
        field, values = stack.fields[name], stack.sample(name)
        coded = field.kind == "number" and (is_identifier(name) or name == first_few[0])
        slack = max(1, len(values) // 10) if name == first_few[0] else 0
        if (field.kind == "text" or coded) and len(values) and values.nunique() >= len(values) - slack:
            keys.append(name)
    return keys


@lru_cache(maxsize=65_536)
def _alike(own: str, theirs: str, their_table: str) -> bool:
    """Customer, Customer ID and Kunde are alike; so is a bare ID in a table named Customers."""

    def subject(name: str) -> set[str]:
        words = [word for word in name_words(concepts.standard_name(name)) if word not in _KEY_WORDS]
        return {
            min(meanings, default=word)
            for word, meanings in zip(words, concepts.concepts_of(words), strict=True)
        }

    mine = subject(own)
    return bool(mine) and (mine == subject(theirs) or (not subject(theirs) and mine <= subject(their_table)))


def _spelled(values: pd.Series | np.ndarray) -> list[str]:
    return [fold(value) if isinstance(value, str) else f"{value:.15g}" for value in values]


def _match(stack: Stack, other: Stack, key: Field, other_key: str) -> tuple[Indices, Indices]:
    """Each row's match over there, and for each row there the first with the same key."""
    (own, own_names), (theirs, their_names) = (
        pd.factorize(field.load()) for field in (key, other.fields[other_key])
    )
    numbers, _ = pd.factorize(np.array([*_spelled(own_names), *_spelled(their_names)], dtype=object))
    own = np.append(numbers[: len(own_names)], -1)[own]
    theirs = np.append(numbers[len(own_names) :], -1)[theirs]
    if other.dataset.is_total is not None and other.dataset.levels is None:
        theirs = np.where(other.dataset.is_total, -1, theirs)
    rows, twins = np.full(len(own), -1, dtype=np.intp), np.arange(len(theirs))
    for mine, others in _contemporaries(stack, other):
        first = np.full(len(numbers) + 1, -1, dtype=np.intp)
        keyed = np.flatnonzero(others & (theirs >= 0))[::-1]
        first[theirs[keyed]] = keyed
        rows[mine], twins[keyed] = first[own[mine]], first[theirs[keyed]]
    return rows, twins


def _contemporaries(stack: Stack, other: Stack) -> Iterator[tuple[Mask, Mask]]:
    """Rows here and the rows there that hold for them. Lists for different years join by year as well."""
    if "Year" not in other.varying_facts or stack.dataset.time is None:
        yield np.ones(stack.dataset.size, dtype=bool), np.ones(other.dataset.size, dtype=bool)
        return
    years = stack.fields[stack.dataset.time].load().dt.year.to_numpy()
    firsts = other.fields["Year"].load().to_numpy()
    for first, last in {(part.metadata.first_year, part.metadata.last_year) for part in other.parts}:
        yield (years >= first) & (years <= last), firsts == first
