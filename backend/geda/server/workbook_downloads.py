"""Saving a file for the pane in Excel for Mac, whose web view ignores downloads."""

import itertools
import re
from pathlib import Path

import platformdirs
from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool

from geda.errors import GedaError

router = APIRouter(prefix="/api/workbook")


@router.post("/download")
async def download(name: str, request: Request) -> dict[str, str]:
    path = await run_in_threadpool(_save, name, await request.body())
    return {"name": path.name, "folder": str(path.parent)}


def _save(name: str, content: bytes) -> Path:
    """In the Downloads folder, and never over another file."""
    folder = platformdirs.user_downloads_path()
    wish = Path(" ".join(re.sub(r'[\x00-\x1f<>:"/\\|?*]', " ", name).split()).lstrip(". ") or "GEDA")
    numbered = (f"{wish.stem} ({number}){wish.suffix}" for number in itertools.count(2))
    try:
        folder.mkdir(exist_ok=True)
        path = next(
            folder / one for one in itertools.chain([wish.name], numbered) if not (folder / one).exists()
        )
        with path.open("xb") as stream:
            stream.write(content)
    except OSError as error:
        raise GedaError(
            f"GEDA could not save in {folder} ({error.strerror}); allow your terminal to use that folder "
            "under Privacy & Security, and try again."
        ) from error
    return path
