"""The five functions that fit a prompt best: nearest in meaning, helped by the prompt's cue words."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np

from geda.catalog.words import phrase
from geda.files import replacing
from geda.language import vocabulary
from geda.language.mentions import Reading
from geda.models.embeddings import Embedder
from geda.planning.library import Function, Library

TOP = 5
_NEAREST = 200
# Added to a cosine.
_GENERAL = 1.5  # look_up and aggregate can serve any prompt that names the data
_SIGNAL = 0.6  # a cue word speaks for the function
_NAMED = 0.8  # all words of the function's name are in the prompt


class Retriever:
    def __init__(self, library: Library, embedder: Embedder, cache: Path) -> None:
        import faiss

        self._library = library
        self._embed = lru_cache(maxsize=1024)(lambda text: embedder.embed([text]))
        texts = [
            (f, text)
            for f in library.values()
            for text in (f"{f.name.replace('_', ' ')}: {f.summary}", *f.examples)
        ]
        self._owners = [function for function, _ in texts]
        self._names = {
            function: set(phrase(function.name)) - vocabulary.STOP for function in library.values()
        }
        vectors = _vectors([text for _, text in texts], embedder, cache)
        self._index = faiss.IndexFlatIP(vectors.shape[1])
        self._index.add(vectors)

    def load(self) -> None:
        """Reads the model's weights now, which the first prompt would otherwise wait for."""
        self._embed("total")

    def best(self, reading: Reading, earlier_cues: frozenset[str] = frozenset()) -> list[Function]:
        similarities, rows = self._index.search(
            self._embed(_general_form(reading)), min(_NEAREST, len(self._owners))
        )
        scores = dict.fromkeys(self._library.values(), 0.0)
        for similarity, row in zip(similarities[0], rows[0], strict=True):
            scores[self._owners[row]] = max(scores[self._owners[row]], float(similarity))
        cues, words = reading.cues | earlier_cues, set(phrase(reading.prompt))
        fields = reading.entry.dataset.fields
        named_fields = [
            fields.get(m.options[0].field) for m in reading.mentions if m.kind == "column" and m.options
        ]
        if sum(field is not None and field.kind == "number" for field in named_fields) > 1:
            cues |= {"scatter"}  # one number by another may be a chart, with no word that says so
        for function in scores:
            signals = len(cues & vocabulary.SIGNALS.get(function.name, frozenset())) if function.own else 0
            named = function.name in cues or (not function.own and self._names[function] <= words)
            scores[function] += _GENERAL * function.general + _SIGNAL * min(signals, 1.5) + _NAMED * named
        return sorted(scores, key=lambda function: -scores[function])[:TOP]


def _general_form(reading: Reading) -> str:
    """Names, dates and numbers say nothing of the function wanted, and prompts that differ only in them
    share a vector.
    """
    stand_ins = {"value": "that category", "period": "that period", "number": "a number", "text": "some text"}
    return " ".join(stand_ins.get(mention.kind, mention.word) for mention in reading.mentions)


def _vectors(texts: list[str], embedder: Embedder, cache: Path) -> np.ndarray:
    path = (
        cache / "functions" / f"{hashlib.sha256(repr((embedder.name, texts)).encode()).hexdigest()[:24]}.npy"
    )
    with suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(path))
    vectors = _embedded(embedder.embed, tuple(texts))
    with suppress(OSError), replacing(path) as stream:
        np.save(stream, vectors)
    return vectors


@lru_cache(maxsize=4)
def _embedded(embed: Callable[[list[str]], np.ndarray], texts: tuple[str, ...]) -> np.ndarray:
    """Assistants with different homes in one process share the work."""
    return embed(list(texts))
