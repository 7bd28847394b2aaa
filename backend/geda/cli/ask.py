"""`geda ask` and `geda batch`."""

import gc
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from geda.errors import GedaError

if TYPE_CHECKING:
    from geda.assistant import Assistant
    from geda.hosts.files import FileHost


def ask(
    paths: Annotated[list[Path], typer.Argument(help="Workbooks, CSV files or folders.", metavar="PATH...")],
    prompts: Annotated[
        list[str], typer.Option("--prompt", "-p", help="The question. Repeat it for follow-ups.")
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print the last answer as JSON.")] = False,
    out: Annotated[Path | None, typer.Option(help="The folder for edited copies and charts.")] = None,
) -> None:
    """Answer a question about files."""
    gc.disable()  # imports and cells are millions of objects that all stay, so collecting finds nothing
    try:
        host, assistant = _opened(paths, out)
    finally:
        gc.freeze()
        gc.enable()
    from geda.answers import Answer
    from geda.assistant import Context, Conversation
    from geda.cli.terminal import show, terminal_progress
    from geda.plans.figures import save_chart

    conversation = Conversation()
    for number, prompt in enumerate(prompts, 1):
        with terminal_progress() as progress:
            answer = assistant.ask(prompt, conversation, Context(progress=progress))
        try:
            if out and answer.edits:
                answer.notes += host.apply(answer.edits)
                written = {host.copies()[edit.workbook_id] for edit in answer.edits}
                answer.notes += [
                    f"Wrote {path}."
                    for path in written
                    if not any(str(path) in note for note in answer.notes)
                ]
            elif answer.edits:
                answer.notes.append("Nothing was written; pass --out DIR for an edited copy.")
            if out and answer.chart and answer.show == "chart":
                answer.notes += [f"Wrote {path}." for path in save_chart(answer.chart, _free(out, number))]
        except GedaError as error:
            answer = Answer(status="error", text=str(error))
        except OSError as error:
            answer = Answer(
                status="error", text=f"Cannot write to {out} ({error.strerror}); choose another folder."
            )
        if not as_json:
            show(answer)
        if answer.status == "error":
            break
    if as_json:
        _print_json(answer.model_dump(mode="json"))
    raise typer.Exit(answer.status == "error")


def batch(requests: Annotated[Path, typer.Argument(help='JSON lines of {"id", "files", "turns"}.')]) -> None:
    """Answer many requests, one JSON line each. Writes no workbook and learns nothing."""
    from pydantic import BaseModel, Field, ValidationError

    from geda.answers import Answer
    from geda.assistant import Assistant, Conversation
    from geda.hosts.files import FileHost
    from geda.settings import load_settings

    class Named(BaseModel):
        id: str | int

    class Request(Named):
        files: list[Path]
        turns: list[str] = Field(min_length=1)

    try:
        lines = requests.read_text(encoding="utf-8-sig").split("\n")
    except (OSError, UnicodeDecodeError):
        raise GedaError(
            f"Cannot read {requests}; it must be a UTF-8 file with one JSON request a line."
        ) from None
    assistant = Assistant(load_settings(), [], learn=False)
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        name = None
        try:
            name = Named.model_validate_json(line).id
            request = Request.model_validate_json(line)
            assistant.hosts, conversation = [FileHost(request.files)], Conversation()
            answer = [assistant.ask(turn, conversation) for turn in request.turns][-1]
        except ValidationError:
            answer = Answer(
                status="error", text=f'Line {number} is no request; write it as {{"id", "files", "turns"}}.'
            )
        except GedaError as error:
            answer = Answer(status="error", text=str(error))
        _print_json({"id": name, **answer.model_dump(mode="json")})


def _opened(paths: list[Path], out: Path | None) -> tuple["FileHost", "Assistant"]:
    """Reads the files while the rest of GEDA loads. A failure comes up again in the answer."""
    from geda.cli.terminal import terminal_progress
    from geda.hosts.files import FileHost

    host = FileHost(paths, out)
    with terminal_progress() as progress, ThreadPoolExecutor(1) as pool:
        try:
            reading = pool.submit(host.workbooks, progress)
            from geda.assistant import Assistant
            from geda.preferences import Preferences
            from geda.settings import load_settings

            assistant = Assistant(Preferences(load_settings()).settings(), [host])
            with suppress(GedaError):
                if assistant.model:
                    assistant.warm_up(progress).load()
            reading.exception()
        finally:
            progress.stop.set()  # so that Ctrl+C does not wait for the read
    return host, assistant


def _print_json(value: object) -> None:
    print(json.dumps(value), file=sys.stdout, flush=True)


def _free(out: Path, number: int) -> Path:
    """A name for a chart that no file there has."""
    names = (f"chart-{number}{f' ({copy})' * (copy > 1)}" for copy in count(1))
    return out / next(name for name in names if not any(out.glob(f"{name}.*")))
