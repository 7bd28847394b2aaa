"""The turns of `geda ask`, in its own process or in a backend that it was handed to."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import count
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Any

from geda.errors import GedaError
from geda.hosts.files import read_ahead
from geda.progress import Progress
from geda.settings import load_settings

if TYPE_CHECKING:
    from geda.answers import Answer
    from geda.assistant import Assistant
    from geda.hosts.files import FileHost

Printed = dict[str, Any]  # an answer as JSON


def answers_here(paths: Sequence[Path], prompts: Sequence[str], out: Path | None) -> Iterator[Printed]:
    try:
        settings = load_settings()
        read_ahead(paths, settings.cache)  # unless `main` has begun on them
        from geda.assistant import Assistant
        from geda.cli.terminal import terminal_progress
        from geda.preferences import Preferences

        assistant = Assistant(Preferences(settings).settings(), [])
    finally:
        gc.freeze()
        gc.enable()
    return _answers(assistant, paths, prompts, out, terminal_progress)


def answers_there(assistant: "Assistant", job: dict[str, Any], gone: Event) -> dict[str, Any]:
    """From the named files alone. Python that needs approval needs the caller's terminal."""
    asked = None if assistant.settings.code == "python" else _parsed(job["arguments"])
    if asked is None or asked["out"]:
        return {}
    paths = [Path(job["folder"], path) for path in asked["paths"]]
    if not all(path.exists() for path in paths):  # on Windows the caller expands *.xlsx
        return {}
    answers = _answers(assistant, paths, asked["prompts"], None, lambda: nullcontext(Progress(stop=gone)))
    return {"answers": list(answers), "as_json": asked["as_json"]}


def _parsed(arguments: list[str]) -> dict[str, Any] | None:
    """None where the caller has help or an error to print."""
    import typer

    from geda.cli.ask import ask

    app = typer.Typer(add_completion=False)
    app.command(add_help_option=False)(ask)
    try:
        return dict(typer.main.get_command(app).make_context("ask", list(arguments)).params)
    except typer.TyperException:
        return None


def _answers(
    assistant: "Assistant",
    paths: Sequence[Path],
    prompts: Sequence[str],
    out: Path | None,
    watched: Callable[[], AbstractContextManager[Progress]],
) -> Iterator[Printed]:
    from geda.answers import Answer
    from geda.assistant import Context, Conversation
    from geda.hosts.files import FileHost
    from geda.hosts.files.shelf import Shelf

    host, conversation = FileHost(Shelf(paths, out, assistant.settings.cache)), Conversation()
    assistant = assistant.over([host])
    for number, prompt in enumerate(prompts, 1):
        try:
            with watched() as progress:
                answer = assistant.ask(prompt, conversation, Context(progress=progress))
            _write(answer, host, out, number)
        except GedaError as error:
            answer = Answer(status="error", text=str(error))
        except OSError as error:
            answer = Answer(
                status="error", text=f"Cannot write to {out} ({error.strerror}); choose another folder."
            )
        yield answer.model_dump(mode="json")
        if answer.status == "error":
            break


def _write(answer: "Answer", host: "FileHost", out: Path | None, number: int) -> None:
    if out and answer.edits:
        answer.notes += host.apply(answer.edits)
        written = {host.copies()[edit.workbook_id] for edit in answer.edits}
        answer.notes += [
            f"Wrote {path}." for path in written if not any(str(path) in n for n in answer.notes)
        ]
    elif answer.edits:
        answer.notes.append("Nothing was written; pass --out DIR for an edited copy.")
    if out and answer.chart and answer.show == "chart":
        from geda.plans.figures import save_chart

        answer.notes += [f"Wrote {path}." for path in save_chart(answer.chart, _free(out, number))]


def _free(out: Path, number: int) -> Path:
    """A name for a chart that no file there has."""
    names = (f"chart-{number}{f' ({copy})' * (copy > 1)}" for copy in count(1))
    return out / next(name for name in names if not any(out.glob(f"{name}.*")))
