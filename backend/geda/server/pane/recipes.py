"""Saving a conversation's steps as a recipe, and running it on today's files."""

from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from geda import limits
from geda.assistant import Context
from geda.assistant.assistant import guarded
from geda.recipes.recipe import MOST_JOBS, Recipes
from geda.recipes.recording import recipe_of
from geda.recipes.running import run_recipe
from geda.server.backend import TheBackend
from geda.server.pane.edits import Target
from geda.server.pane.kept import Shown

router = APIRouter(prefix="/recipes")


class Turn(BaseModel):
    answer_id: str
    prompt: str = Field(min_length=1, max_length=limits.PROMPT_CHARACTERS)


class Named(Target):
    name: str = Field(min_length=1, max_length=100)


class Recording(Named):
    turns: list[Turn] = Field(max_length=MOST_JOBS)


@router.get("")
def recipes(backend: TheBackend) -> list[dict[str, Any]]:
    return [
        {"name": name, "steps": [job["prompt"] for job in record.get("jobs", ())]}
        for name, record in Recipes(backend.assistant.store).records().items()
    ]


@router.post("")
def save(recording: Recording, backend: TheBackend) -> None:
    turns = [(turn.prompt, backend.answers.get(turn.answer_id)) for turn in recording.turns]
    around = backend.assistant.surroundings(Context(recording.workbook_id))
    Recipes(backend.assistant.store).add(recipe_of(recording.name, turns, around))


@router.delete("")
def delete(name: str, backend: TheBackend) -> None:
    Recipes(backend.assistant.store).delete(name)


@router.post("/run")
def run(named: Named, backend: TheBackend) -> Shown:
    """Its edits wait for Apply, as those of any answer do."""
    recipe, context = Recipes(backend.assistant.store).get(named.name), Context(named.workbook_id)
    return backend.answers.show(guarded(lambda: run_recipe(recipe, backend.assistant.surroundings(context))))
