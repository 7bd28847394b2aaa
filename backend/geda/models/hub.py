"""Model files, from the Hugging Face cache or else from the Hub."""

import io
from pathlib import Path
from typing import Any

from geda.errors import Cancelled
from geda.progress import Progress


class NotFetched(Exception):
    """The file is not on this machine and could not be brought here."""


def fetch(repository: str, filename: str, progress: Progress) -> Path:
    return cached(repository, filename) or _download(repository, filename, progress)


def cached(repository: str, filename: str) -> Path | None:
    """By the cache's documented layout: the library's own look-up takes longer to import than GEDA."""
    from huggingface_hub.constants import HF_HUB_CACHE

    folder = Path(HF_HUB_CACHE) / f"models--{repository.replace('/', '--')}"
    try:
        path = (
            folder / "snapshots" / (folder / "refs" / "main").read_text(encoding="utf-8").strip() / filename
        )
    except OSError:
        return None
    return path if path.is_file() else None


def _download(repository: str, filename: str, progress: Progress) -> Path:
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    message = f"Fetching {repository.partition('/')[2]} (first use only)"

    class Reporting(tqdm):  # type: ignore[misc]
        """Hands the download's state to whoever draws GEDA's progress."""

        def __init__(self, **options: Any) -> None:
            super().__init__(**{**options, "file": io.StringIO()})

        def update(self, n: float = 1) -> None:
            if super().update(n):
                progress.step(message, min(self.n / self.total, 1) if self.total else None)

    progress.step(message, 0)
    try:
        return Path(hf_hub_download(repository, filename, tqdm_class=Reporting))
    except Cancelled:
        raise
    except Exception as error:  # from the HTTP client, the Hub, its storage or the disk
        raise NotFetched from error
