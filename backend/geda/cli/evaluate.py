"""`geda eval`."""

import json
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from geda.errors import GedaError
from geda.files import replacing

if TYPE_CHECKING:
    from geda.evaluation.scores import Scores


class Planner(StrEnum):
    builtin = "builtin"
    model = "model"
    auto = "auto"


def evaluate(
    files: Annotated[list[Path], typer.Argument(metavar="CASES.jsonl...")],
    model: Annotated[
        list[str] | None,
        typer.Option(help="As in GEDA_MODEL, with @URL for its server. Repeatable."),
    ] = None,
    planner: Annotated[
        list[Planner] | None, typer.Option(help="Repeatable. Unset: as in the settings.")
    ] = None,
    tag: Annotated[str | None, typer.Option(help="Only the cases with this tag.")] = None,
    sample: Annotated[int | None, typer.Option(min=1, help="Only so many cases, drawn by --seed.")] = None,
    seed: int = 0,
    learn: Annotated[
        bool, typer.Option(help="Hold each case's earlier conversation, and learn from it.")
    ] = True,
    results: Annotated[Path | None, typer.Option(help="Keep each outcome here, and resume from it.")] = None,
    record: Annotated[
        Path | None, typer.Option(help="Keep model replies here, and reuse those in it.")
    ] = None,
    replay: Annotated[Path | None, typer.Option(help="Take model replies from this recording alone.")] = None,
    report: Annotated[Path | None, typer.Option(help="Write an HTML report here.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the scores as JSON.")] = False,
) -> None:
    """Score planners and models on files of cases."""
    from geda.cli.terminal import terminal_progress
    from geda.evaluation import cases as case_files
    from geda.evaluation.report import render
    from geda.evaluation.runner import Evaluation, entrants
    from geda.evaluation.scores import summarise
    from geda.models.recording import Recording
    from geda.settings import load_settings

    if record and replay:
        raise GedaError("Give --record or --replay, not both.")
    if replay and not replay.is_file():
        raise GedaError(f"There is no recording at {replay}; make one with --record.")
    if report and report.suffix.lower() not in (".html", ".htm"):
        raise GedaError("The report is a web page; end its name in .html.")
    cases = case_files.read_cases(files, tag)
    cases = case_files.sample(cases, sample, seed) if sample else cases
    chosen = entrants(load_settings(), model or [], [name.value for name in planner or []])
    tape = record or replay
    evaluation = Evaluation(results, Recording(tape, replay_only=bool(replay)) if tape else None, learn)
    with terminal_progress() as progress:
        outcomes = list(evaluation.run(cases, chosen, progress))

    scores = summarise(outcomes)
    if as_json:
        typer.echo(json.dumps({name: own.model_dump() for name, own in scores.items()}, indent=2))
    else:
        _print(scores)
    if report:
        try:
            with replacing(report) as stream:
                stream.write(render(outcomes).encode())
        except OSError as error:
            raise GedaError(f"{report} cannot be written ({error.strerror}); choose another place.") from None


def _print(scores: "dict[str, Scores]") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    from geda.evaluation.scores import HEADINGS

    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 200
    for name, own in scores.items():
        table = Table(
            "Tag", *HEADINGS, title=name, caption=f"Right answers by: {own.credit()}", box=box.SIMPLE
        )
        for tag, score in own.tags.items():
            table.add_row(tag, *score.cells())
        table.add_section()
        table.add_row("all", *own.all.cells(), style="bold")
        console.print(table)
