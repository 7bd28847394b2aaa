"""The five functions that fit a prompt best, found by meaning in FAISS."""

import hashlib
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np

from geda.catalog.words import phrase
from geda.files import replacing
from geda.models.embeddings import Embedder
from geda.plans.library import Function, Library

TOP = 5
_CLAUSES, _MOST_CLAUSES = re.compile(r"(?<=[a-z\"')][.?!])\s+(?=[A-Z])|,? (?:and )?then "), 8
_NEAREST = 500
_NAMED = 0.8  # added to a cosine where the prompt has all words of the name of a team's function


class Retriever:
    def __init__(self, library: Library, embedder: Embedder, cache: Path, notes: Sequence[str] = ()) -> None:
        import faiss

        self.notes = [*filter(None, [embedder.notice]), *notes]  # what could not be loaded
        self._library = library
        self._embed = lru_cache(maxsize=1024)(lambda text: embedder.embed([text]))
        texts = [
            (f, text)
            for f in library.values()
            for text in (f"{f.name.replace('_', ' ')}: {f.summary}", *f.examples)
        ]
        self._owners = [function for function, _ in texts]
        self._names = {
            function: {word for word in phrase(function.name) if len(word) > 3} or {function.name}
            for function in library.values()
        }
        vectors = _vectors([text for _, text in texts], embedder, cache)
        self._index = faiss.IndexFlatIP(vectors.shape[1])
        self._index.add(vectors)

    def load(self) -> None:
        """Reads the model's weights now, which the first prompt would otherwise wait for."""
        self._embed("total")

    def best(
        self, prompt: str, gist: str | None = None, bonus: Callable[[Function], float] = lambda _: 0
    ) -> list[Function]:
        """`gist` is embedded in the prompt's place, and `bonus` is added to a function's cosine."""
        scores = dict.fromkeys(self._library.values(), 0.0)
        # A job's sentences each want other functions, and its lead-in would drown them all.
        for text in [gist] if gist else _CLAUSES.split(prompt)[-_MOST_CLAUSES:]:
            similarities, rows = self._index.search(self._embed(text), min(_NEAREST, len(self._owners)))
            for similarity, row in zip(similarities[0], rows[0], strict=True):
                scores[self._owners[row]] = max(scores[self._owners[row]], float(similarity))
        words = set(phrase(prompt))
        for function in scores:
            scores[function] += bonus(function) + _NAMED * (
                not function.own and self._names[function] <= words
            )
        return sorted(scores, key=lambda function: -scores[function])[:TOP]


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
