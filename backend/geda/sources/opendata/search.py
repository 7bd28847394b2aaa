"""Finding tables by meaning, across languages."""

import hashlib
import re
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from geda.files import replacing
from geda.models.embeddings import Embedder, Vectors
from geda.progress import Progress
from geda.sources.opendata.source import Listing

FORMAT_VERSION = 1
_BATCH = 256
_SHARED_WORDS = 0.1  # added where a title has all of the query's words
_DISCONTINUED = 0.04  # taken off, so that a table's successor comes first


def scores(
    query: str, listings: Sequence[Listing], embedder: Embedder, folder: Path, progress: Progress
) -> list[float]:
    texts = [f"{listing.title}. {listing.summary}"[:300] for listing in listings]
    closeness = closeness_to(query, texts, embedder, folder, progress)
    words = set(re.findall(r"\w{4,}", query.casefold()))
    return [
        float(close)
        + _SHARED_WORDS * sum(word in listing.title.casefold() for word in words) / (len(words) or 1)
        - _DISCONTINUED * listing.discontinued
        for close, listing in zip(closeness, listings, strict=True)
    ]


def closeness_to(
    query: str, texts: Sequence[str], embedder: Embedder, folder: Path, progress: Progress
) -> Vectors:
    """`folder` keeps the vectors of the texts that it was last used for."""
    path = folder / f"vectors-{FORMAT_VERSION}-{_digest(embedder.name)}.npz"
    return np.asarray(_vectors(texts, embedder, path, progress) @ embedder.embed([query])[0])


def _vectors(texts: Sequence[str], embedder: Embedder, path: Path, progress: Progress) -> Vectors:
    """Kept by their text, so that only new and reworded tables are embedded."""
    known: dict[str, Vectors] = {}
    with suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile), path.open("rb") as file:
        stored = np.load(file)
        known = dict(zip(stored["keys"].tolist(), stored["vectors"], strict=True))
    keys = [_digest(text) for text in texts]
    new = sorted({text for key, text in zip(keys, texts, strict=True) if key not in known}, key=len)
    try:
        for start in range(0, len(new), _BATCH):
            progress.step(f"Indexing {len(new):,} names in open data", start / len(new))
            batch = new[start : start + _BATCH]
            known |= zip(map(_digest, batch), embedder.embed(batch), strict=True)
    finally:  # someone who stops halfway goes on from there next time
        if new and (done := [key for key in keys if key in known]):
            with suppress(OSError), replacing(path) as stream:
                np.savez(stream, keys=np.array(done), vectors=np.array([known[key] for key in done]))
    return np.array([known[key] for key in keys])


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
