"""An English prompt about a Dutch statistical table, reworded with that table's own names."""

import re
import tomllib
from collections.abc import Callable, Iterator
from functools import cache
from importlib.resources import files

import numpy as np

from geda.catalog.catalog import Entry
from geda.models.embeddings import load_embedder
from geda.plans.surroundings import Surroundings
from geda.rules.language.mentions import Reading
from geda.rules.language.prompt import Prompt
from geda.rules.language.reading import read
from geda.settings import Settings
from geda.sources.opendata.search import closeness_to
from geda.sources.opendata.tidy import without_code
from geda.tables.dates import month_number
from geda.tables.text import fold
from geda_functions import Ambiguous
from geda_functions.engine import wording

_SAME, _CLEAR_LEAD, _PERHAPS = 0.95, 0.05, 0.6  # how close a phrase is to a label
_MOST_LABELS = 2_000


class Unclear(Ambiguous):
    """Each option stands for a clearer prompt."""

    def __init__(self, question: str, prompts: dict[str, str]) -> None:
        super().__init__(question, prompts)
        self.prompts = prompts


def translated(text: str, around: Surroundings, settings: Settings) -> tuple[str, list[str]]:
    """The prompt and notes on what was replaced. It stays as it is where another table fits it better."""
    entries = [entry for entry in around.catalog.entries.values() if entry.stack.dataset.levels is not None]
    if not entries:
        return text, []

    def readings(prompt: str) -> list[Reading]:
        return read(Prompt(prompt, around.today, around.fiscal_start), around.catalog, {}, {})

    others = [one for one in readings(text) if one.entry not in entries]
    if others and not others[0].unknown and not any(mention.loose for mention in others[0].mentions):
        return text, []
    best = others[0].score if others else -np.inf
    found = None
    for entry in entries:
        prompt, swaps, doubts = _with_columns(text, entry)
        reading = next((one for one in readings(prompt) if one.entry is entry), None)
        if reading and reading.score + 2 * len(doubts) > best:
            best, found = reading.score + 2 * len(doubts), (prompt, swaps, doubts, reading)
    if found is None:
        return text, []
    prompt, swaps, doubts, reading = found
    for words, options in doubts.items():
        raise _which(text, words, options[:6])
    for words in _foreign_phrases(reading):
        options, is_sure = _closest(words, reading.entry, around, settings)
        if is_sure:
            prompt, swaps[words] = _replaced(prompt, words, options[0]), options[0]
        elif options:
            raise _which(text, words, options)
    said = [f"'{words}' as {name}" for words, name in swaps.items()]
    return prompt, [f"I read {wording.listing(said)}."] if said else []


def _which(prompt: str, words: str, options: list[str]) -> Unclear:
    question = f"By '{words}', do you mean {wording.listing(options, 'or')}?"
    return Unclear(question, {option: _replaced(prompt, words, option) for option in options})


@cache
def _terms() -> list[tuple[re.Pattern[str], list[str]]]:
    """Each English term with the Dutch that it may mean, the longest first."""
    dutch: dict[str, list[str]] = {}
    text = files(__package__).joinpath("statistics_terms.toml").read_text(encoding="utf-8")
    for start, terms in tomllib.loads(text).items():
        for term in terms:
            dutch.setdefault(term, []).append(start)
    return [
        (re.compile(rf"\b(?:{term}(?:e?s)?|{term.removesuffix('y')}ies)\b", re.IGNORECASE), dutch[term])
        for term in sorted(dutch, key=len, reverse=True)
    ]


def _with_columns(text: str, entry: Entry) -> tuple[str, dict[str, str], dict[str, list[str]]]:
    dataset = entry.stack.dataset
    categories = list(dataset.levels or ())
    names = [*categories, *(name for name, field in dataset.fields.items() if field.kind == "number")]
    own = [*entry.dataset.fields, *(label for name in categories for label in _labels(entry, name))]
    swaps: dict[str, str] = {}
    doubts: dict[str, list[str]] = {}
    for term, starts in _terms():
        options = [name for name in names if any(re.search(rf"\b{start}", fold(name)) for start in starts)]
        match = term.search(text) if options else None
        if match and not any(term.search(name) and name.casefold() in text.casefold() for name in own):
            if len(options) > 1:
                doubts[match[0]] = options
            else:
                # "Which region" wants one, and "Regio's" is a plural.
                name = options[0] if match[0].endswith("s") else options[0].removesuffix("'s")
                text, swaps[match[0]] = term.sub(_constant(name), text), options[0]
    for name in (name for name in names if month_number(name.split()[-1])):
        # "Jobs in December in 2010" is that column in 2010, and no month.
        text = re.sub(rf"(?i)({re.escape(name)})(?: in| of)?(?= \d{{4}})", r"\1 during", text)
    if categories:  # "in all industries" is the total, which is read anyway
        any_one = "|".join(map(re.escape, categories))
        whole = rf"(?i) (?:in|for|of|across|over) all (?:{any_one})(?:(?:,| and) (?:all )?(?:{any_one}))*"
        text = re.sub(whole, "", text)
    return text, swaps, doubts


def _foreign_phrases(reading: Reading) -> Iterator[str]:
    """Runs of words that the table does not have."""
    run: list[str] = []
    for mention in reading.mentions:
        if mention.kind == "unknown":
            run.append(mention.text)
        elif run:
            yield " ".join(run)
            run = []
    if run:
        yield " ".join(run)


def _closest(words: str, entry: Entry, around: Surroundings, settings: Settings) -> tuple[list[str], bool]:
    """The labels that the words may mean, and whether the first is beyond doubt."""
    dataset = entry.stack.dataset
    labels = [label for name in dataset.levels or () for label in _labels(entry, name)]
    labels += [name for name, field in dataset.fields.items() if field.kind == "number"]
    embedder = load_embedder(settings, around.progress, multilingual=True)
    bare = [without_code(label) for label in labels]
    closeness = closeness_to(words, bare, embedder, settings.cache / "open-data" / "labels", around.progress)
    best: dict[str, int] = {}  # a branch and its only part may have one name
    for place in np.argsort(-closeness.round(4), kind="stable")[:8].tolist():
        best.setdefault(bare[place], place)
    places = [place for place in best.values() if closeness[place] >= _PERHAPS][:4]
    scores = [*closeness[places], 0, 0]
    return [labels[place] for place in places], bool(scores[0] >= max(_SAME, scores[1] + _CLEAR_LEAD))


def _labels(entry: Entry, name: str) -> list[str]:
    field = entry.stack.fields[name]
    return list(field.load().cat.categories[:_MOST_LABELS]) if field.kind == "text" else []


def _replaced(prompt: str, words: str, name: str) -> str:
    return re.sub(rf"\b{re.escape(words)}\b", _constant(name), prompt, flags=re.IGNORECASE)


def _constant(text: str) -> Callable[[re.Match[str]], str]:
    """As a replacement, so that a backslash in a label stays one."""
    return lambda _: text
