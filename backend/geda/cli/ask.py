"""`geda ask` and `geda batch`."""

from pathlib import Path
from typing import Annotated

import typer

from geda.cli.terminal import print_answers, print_json
from geda.errors import GedaError


def ask(
    paths: Annotated[list[Path], typer.Argument(help="Workbooks, CSV files or folders.", metavar="PATH...")],
    prompts: Annotated[
        list[str], typer.Option("--prompt", "-p", help="The question. Repeat it for follow-ups.")
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print the last answer as JSON.")] = False,
    out: Annotated[Path | None, typer.Option(help="The folder for edited copies and charts.")] = None,
) -> None:
    """Answer a question about files."""
    from geda.cli.asking import answers_here

    raise typer.Exit(print_answers(answers_here(paths, prompts, out), as_json))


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
        print_json({"id": name, **answer.model_dump(mode="json")})
