"""`geda recipe`: a finished job, saved to be run on the next files."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from geda.errors import GedaError

if TYPE_CHECKING:
    from geda.assistant import Assistant
    from geda.hosts.files import FileHost
    from geda.recipes.recipe import Recipes

app = typer.Typer(help="Save a finished job, and run it on the next files.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="The recipe's name, or a file that ends in .json.")]
Paths = Annotated[list[Path], typer.Argument(help="Workbooks, CSV files or folders.", metavar="PATH...")]


@app.command()
def save(
    name: Name,
    paths: Paths,
    prompts: Annotated[list[str], typer.Option("--prompt", "-p", help="One step. Repeat it for the next.")],
) -> None:
    """Do these steps on copies of the files, and keep them as a recipe."""
    from geda.assistant import Conversation
    from geda.recipes.recipe import write_recipe
    from geda.recipes.recording import recipe_of

    with TemporaryDirectory() as folder:
        (host, assistant), conversation, turns = _opened(paths, Path(folder)), Conversation(), []
        for number, prompt in enumerate(prompts, 1):
            answer = assistant.ask(prompt, conversation)
            if answer.status == "clarify" and prompts[number:] and prompts[number] in answer.options:
                continue
            if answer.status != "answered":
                options = "".join(f"\nOption: {option}" for option in answer.options)
                raise GedaError(f"Nothing was saved, as '{prompt}' got no answer. {answer.text}{options}")
            turns.append((prompt, answer))
            if answer.edits:
                host.apply(answer.edits)
        recipe = recipe_of(Path(name).stem if _is_file(name) else name, turns, assistant.surroundings())
    if _is_file(name):
        write_recipe(Path(name), recipe)
    else:
        _kept().add(recipe)
    print(f"Saved '{name}', with {len(recipe.jobs)} step{'s' * (len(recipe.jobs) > 1)}.")


@app.command()
def run(
    name: Name,
    paths: Paths,
    out: Annotated[Path | None, typer.Option(help="The folder for the edited copies.")] = None,
    period: Annotated[str, typer.Option(help="Such as 2026-10. By default the latest month.")] = "",
    as_json: Annotated[bool, typer.Option("--json", help="Print the answer as JSON.")] = False,
) -> None:
    """Run a recipe on these files, with no model. Exits with 1 if it stops."""
    from geda.assistant import Context
    from geda.assistant.assistant import guarded
    from geda.cli.terminal import show, terminal_progress
    from geda.recipes.recipe import read_recipe
    from geda.recipes.running import run_recipe

    recipe = read_recipe(Path(name)) if _is_file(name) else _kept().get(name)
    host, assistant = _opened(paths, out)
    with terminal_progress() as progress:
        answer = guarded(
            lambda: run_recipe(recipe, assistant.surroundings(Context(progress=progress)), period)
        )
    if answer.edits:
        answer.notes += (
            host.apply(answer.edits) if out else ["Nothing was written; pass --out DIR for edited copies."]
        )
    printed = answer.model_dump(mode="json")
    print(json.dumps(printed)) if as_json else show(printed)
    raise typer.Exit(answer.status != "answered")


@app.command("list")
def list_recipes() -> None:
    """Show the recipes and their steps."""
    records = _kept().records()
    for name, record in records.items():
        print(name, *(f"  {n}. {job['prompt']}" for n, job in enumerate(record.get("jobs", ()), 1)), sep="\n")
    if not records:
        print("No recipe is saved yet.")


@app.command()
def export(name: str, file: Annotated[Path, typer.Argument(help="Such as close.json.")]) -> None:
    """Write a recipe to a file, to share it or keep it under version control."""
    from geda.recipes.recipe import write_recipe

    write_recipe(file, _kept().get(name))


@app.command()
def delete(name: str) -> None:
    """Delete a recipe."""
    if not _kept().delete(name):
        raise GedaError(f"There is no recipe '{name}'.")


def _is_file(name: str) -> bool:
    return name.lower().endswith(".json")


def _kept() -> "Recipes":
    from geda.recipes.recipe import Recipes
    from geda.settings import load_settings
    from geda.store import Store

    return Recipes(Store(load_settings().home))


def _opened(paths: list[Path], out: Path | None) -> tuple["FileHost", "Assistant"]:
    from geda.assistant import Assistant
    from geda.hosts.files import FileHost
    from geda.preferences import Preferences
    from geda.settings import load_settings

    host = FileHost(paths, out)
    return host, Assistant(Preferences(load_settings()).settings(), [host])
