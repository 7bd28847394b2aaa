"""A recipe, as it is stored and as a file holds it."""

import json
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from geda.errors import GedaError
from geda.files import replacing
from geda.plans.plan import Plan
from geda.store import Store

VERSION = 1
MOST_JOBS = 50
_KIND = "recipe"
_LARGEST_FILE = 5_000_000


class Input(BaseModel):
    """A table that the recipe was made on. Next month's is known by its columns."""

    workbook: str
    sheet: str
    table: str  # its name in a plan
    range: str
    columns: list[str]
    headers: dict[int, str] = {}  # by sheet column
    is_series: bool = False  # one of several files that were read as one table


class Job(BaseModel):
    """One turn of the conversation."""

    prompt: str
    plan: Plan
    needs: dict[str, list[str]] = {}  # table → columns that a function finds by itself, and would do without


class Recipe(BaseModel):
    version: Literal[1] = 1
    name: str = Field(min_length=1, max_length=100)
    jobs: list[Job] = Field(min_length=1, max_length=MOST_JOBS)
    inputs: list[Input]


def parsed(record: Any, source: str) -> Recipe:
    version = record.get("version") if isinstance(record, dict) else None
    if isinstance(version, int) and version > VERSION:
        raise GedaError(f"{source} was saved by a newer GEDA; upgrade this one.")
    try:
        return Recipe.model_validate(record)
    except ValidationError as error:
        problem = error.errors()[0]
        raise GedaError(
            f"{source} is no recipe ({'.'.join(map(str, problem['loc']))}: {problem['msg']})."
        ) from None


def read_recipe(path: Path) -> Recipe:
    try:
        if path.stat().st_size > _LARGEST_FILE:
            raise GedaError(f"{path} is too large to be a recipe.")
        return parsed(json.loads(path.read_bytes()), str(path))
    except OSError as error:
        raise GedaError(f"Cannot read {path} ({error.strerror}).") from None
    except (ValueError, RecursionError):
        raise GedaError(f"{path} is no recipe: it is not JSON.") from None


def write_recipe(path: Path, recipe: Recipe) -> None:
    try:
        with replacing(path) as stream:
            stream.write(recipe.model_dump_json(indent=2).encode())
    except OSError as error:
        raise GedaError(f"Cannot write {path} ({error.strerror}).") from None


class Recipes:
    """Those that are kept in the store, by name."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def records(self) -> dict[str, Any]:
        return self._store.items(_KIND)

    def get(self, name: str) -> Recipe:
        if (record := self._store.get(_KIND, name)) is None:
            there = ", ".join(self.records()) or "none yet"
            raise GedaError(f"There is no recipe '{name}'; there is {there}.")
        return parsed(record, f"The recipe '{name}'")

    def add(self, recipe: Recipe) -> None:
        if self._store.get(_KIND, recipe.name) is not None:
            raise GedaError(f"There is a recipe '{recipe.name}' already; delete it, or choose another name.")
        self._store.put(_KIND, recipe.name, recipe.model_dump(mode="json"))

    def delete(self, name: str) -> bool:
        return self._store.delete(_KIND, name)
