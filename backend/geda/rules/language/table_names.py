"""Words of the dataset's name stand for its rows; those of a related table's name, for what that lists."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from geda.catalog import concepts
from geda.catalog.catalog import Entry
from geda.catalog.words import name_words, root
from geda.rules.language import vocabulary
from geda.rules.language.likeness import is_slip
from geda.rules.language.mentions import Mention, Option
from geda.rules.language.prompt import Prompt


class _Names(NamedTuple):
    own: set[str]  # the words of the dataset's name
    meanings: frozenset[str]  # of those words
    siblings: set[str]  # the words of the other tables' names
    elsewhere: frozenset[str]  # of the tables that look this one up, and of no column here
    measured: bool  # the dataset has something to add up


def table_mentions(prompt: Prompt, entry: Entry) -> Iterator[Mention]:
    names = _names(entry)
    for at, stem in enumerate(prompt.stems):
        if stem in vocabulary.STOP or not stem.isalpha() or _is_another_scenario(stem, entry, names):
            continue
        if mention := _own_rows(prompt, at, entry, names):
            yield mention
        yield from _related_rows(prompt, at, entry)


def _names(entry: Entry) -> _Names:
    own = set(name_words(entry.name))
    users = entry.users if len(entry.siblings) < 6 else []
    theirs = frozenset(word for user in users for word in (*user.index.column_words, *name_words(user.name)))
    return _Names(
        own=own,
        meanings=frozenset().union(*concepts.concepts_of(sorted(own))),
        siblings={word for name in entry.siblings for word in name_words(name)},
        elsewhere=theirs - entry.index.column_words,
        measured=any(field.additive for field in entry.stack.fields.values()),
    )


def _is_another_scenario(stem: str, entry: Entry, names: _Names) -> bool:
    """A budget that this table does not hold."""
    return (
        stem in concepts.SCENARIOS
        and stem not in names.own
        and stem != "actual"
        and all(part.metadata.scenario != concepts.SCENARIOS[stem] for part in entry.stack.parts)
    )


def _own_rows(prompt: Prompt, at: int, entry: Entry, names: _Names) -> Mention | None:
    stem, meanings, own = prompt.stems[at], prompt.words.meanings[at], names.own
    if (
        stem in own
        or any(is_slip(stem, word) for word in own)
        or (meanings & names.meanings) - concepts.MONEY
    ):
        return replace(prompt.mention("table", at, at + 1, 4.97), loose=stem not in own)
    things = prompt.tokens[at].word != stem and not meanings & concepts.MONEY
    if things and stem in names.siblings:
        return None  # the rows of another table
    if things and stem in entry.index.name_words:  # the plural in the file's name is what its rows are
        return prompt.mention("table", at, at + 1, 4.72)
    if stem in names.elsewhere:
        return None  # commission, in a workbook of that name where another sheet has the column
    if stem in entry.index.name_words or root(stem) in map(root, own):
        return replace(prompt.mention("table", at, at + 1, 3.2), optional=True)
    if stem in entry.index.title_words or (names.measured and entry.stack.kind in meanings | {stem}):
        return replace(prompt.mention("table", at, at + 1, 1.5), optional=True)
    return None


def _related_rows(prompt: Prompt, at: int, entry: Entry) -> Iterator[Mention]:
    word = (prompt.stems[at],)
    for join in entry.joins:
        if prompt.words.meanings[at] & concepts.header_concepts(join.other.name) - concepts.MONEY:
            yield prompt.mention("word", at, at + 1, 1.2).absorbed()  # cars, of the related Vehicles
        label = join.names.get(join.other.stack.dataset.label or "")
        if label and name_words(join.other.name) == word and word not in map(name_words, join.names.values()):
            yield prompt.mention("column", at, at + 1, 4.96, [Option(label, 0.9)])
