"""Texts as unit vectors: by a sentence model where one can be had, else by their words."""

import re
import threading
import zlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from geda.errors import GedaError
from geda.models import encoders, hub
from geda.progress import SILENT, Progress
from geda.settings import Settings

Vectors = NDArray[np.float32]

ENGLISH = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_WEIGHTS: dict[str, tuple[str, Callable[[Path], encoders.Encoder]]] = {
    ENGLISH: ("onnx/model.onnx", encoders.onnx),
    MULTILINGUAL: ("model.safetensors", encoders.bert),
}
_MINILM_WIDTH = 384
_BATCH = 64


class Embedder(Protocol):
    name: str  # equal names give equal vectors, so it can key a cache
    semantic: bool  # False where only shared words bring two texts together
    notice: str | None  # for the user, where this is not the model that was wanted

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One unit vector a text. Safe across threads."""


_loaded: dict[str, Embedder] = {}
_locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)


def load_embedder(settings: Settings, progress: Progress = SILENT, *, multilingual: bool = False) -> Embedder:
    """One for each model and process. The first call on a machine fetches the model."""
    name = MULTILINGUAL if multilingual else settings.embeddings or ENGLISH
    with _locks[name]:
        if name not in _loaded:
            _loaded[name] = _bundled(name, progress) if name in _WEIGHTS else _Chosen(name, progress)
        return _loaded[name]


def _bundled(name: str, progress: Progress) -> Embedder:
    try:
        tokenizer = hub.fetch(name, "tokenizer.json", progress)
        return _MiniLM(name, tokenizer, hub.fetch(name, _WEIGHTS[name][0], progress))
    except hub.NotFetched:
        return Words(
            f"The embedding model {name} could not be fetched, so GEDA matches on words alone; "
            "restart it with a connection to the Hugging Face Hub to mend that."
        )


class _MiniLM:
    """Reads its weights at the first text, so a caller whose vectors are cached never pays for them."""

    semantic = True
    notice: str | None = None

    def __init__(self, name: str, tokenizer: Path, weights: Path) -> None:
        self.name = name
        self._files = tokenizer, weights
        self._parts: tuple[Any, encoders.Encoder] | None = None
        self._lock = threading.Lock()

    def embed(self, texts: Sequence[str]) -> Vectors:
        vectors = np.zeros((len(texts), _MINILM_WIDTH), np.float32)
        if not len(texts):
            return vectors
        tokenize, encode = self._load()
        tokens = [tokenize(_encodable(text)) for text in texts]
        # Texts of one length share a batch, so that no time goes to padding.
        by_length = defaultdict(list)
        for position, ids in enumerate(tokens):
            by_length[len(ids)].append(position)
        for positions in by_length.values():
            for start in range(0, len(positions), _BATCH):
                batch = positions[start : start + _BATCH]
                vectors[batch] = encode(np.array([tokens[i] for i in batch], np.int64)).mean(axis=1)
        return _unit(vectors)

    def _load(self) -> tuple[Any, encoders.Encoder]:
        with self._lock:
            if self._parts is None:
                tokenizer, weights = self._files
                try:
                    self._parts = (
                        encoders.tokenizer(tokenizer),
                        _WEIGHTS[self.name][1](weights),
                    )
                except Exception as error:  # these libraries' errors share no narrower base
                    raise GedaError(
                        f"The embedding model in {tokenizer.parents[2]} cannot be loaded; delete that "
                        "folder and GEDA fetches it again."
                    ) from error
            return self._parts


class _Chosen:
    """The model that GEDA_EMBEDDINGS names."""

    semantic = True
    notice: str | None = None

    def __init__(self, name: str, progress: Progress) -> None:
        self.name = name
        self._lock = threading.Lock()
        progress.step(f"Loading {name}")
        try:
            from sentence_transformers import SentenceTransformer
        except ImportError:
            raise GedaError(
                "GEDA_EMBEDDINGS needs an extra that is not installed; in GEDA's folder, run "
                'pip install ".[sentence-'
                'transformers]" or unset it.'
            ) from None
        try:
            self._model = SentenceTransformer(name)
        except (OSError, ValueError) as error:
            raise GedaError(
                f"The embedding model '{name}' cannot be loaded; set GEDA_EMBEDDINGS to the name or folder "
                "of a sentence-transformers model, and check the connection."
            ) from error

    def embed(self, texts: Sequence[str]) -> Vectors:
        with self._lock:
            vectors = self._model.encode([*map(_encodable, texts)] or [""], show_progress_bar=False)
        return _unit(np.asarray(vectors, np.float32))[: len(texts)]


class Words:
    """Hashed words and their first letters, so that "summed" still meets "summing"."""

    name = "words-1"
    semantic = False
    _WIDTH = 4096

    def __init__(self, notice: str | None = None) -> None:
        self.notice = notice

    def embed(self, texts: Sequence[str]) -> Vectors:
        vectors = np.zeros((len(texts), self._WIDTH), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            for word in set(re.findall(r"[^\W_]+", _encodable(text).casefold())) or {""}:
                weight = min(len(word), 4) or 1  # short words say little
                for feature in (word, f"{word[:4]}-"):
                    vector[zlib.crc32(feature.encode()) % self._WIDTH] += weight
        return _unit(vectors)


def _encodable(text: str) -> str:
    """Half of a surrogate pair can come from a browser, and no tokenizer takes one."""
    return text.encode(errors="replace").decode()


def _unit(vectors: Vectors) -> Vectors:
    unit: Vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return unit
