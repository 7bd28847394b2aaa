"""`geda opendata search|describe|get`."""

import csv
import io
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from geda.errors import GedaError

if TYPE_CHECKING:
    from geda.answers import SheetEdit
    from geda.sources.opendata.library import OpenData

app = typer.Typer(help="Find and fetch public statistics.", no_args_is_help=True, rich_markup_mode=None)

Table = Annotated[str, typer.Argument(help="An id from `geda opendata search`.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@app.command()
def search(
    words: Annotated[list[str], typer.Argument(help="The subject, in English or Dutch.")],
    limit: Annotated[int, typer.Option(min=1, help="How many tables to list.")] = 8,
    as_json: AsJson = False,
) -> None:
    """Find tables by meaning."""
    from geda.cli.terminal import terminal_progress

    with terminal_progress() as progress:
        hits = _library().search(" ".join(words), limit, progress)
    if as_json:
        return print(hits.model_dump_json(ensure_ascii=True))
    for hit in hits.tables:
        facts = ", ".join(filter(None, [hit.periods, hit.rows and f"{hit.rows:,} rows"]))  # type: ignore[list-item]
        print(f"{hit.table}  {hit.title}" + (f" ({facts})" if facts else ""))
    return _warn(hits.notes if hits.tables else ["No table is about that; try other words.", *hits.notes])


@app.command()
def describe(table: Table, as_json: AsJson = False) -> None:
    """Show a table's columns, units, periods and size."""
    from geda.cli.terminal import terminal_progress
    from geda_functions.engine.wording import listing

    with terminal_progress() as progress:
        about = _library().describe(table, progress)
    if as_json:
        return print(about.model_dump_json(ensure_ascii=True))
    print(f"{about.table}  {about.title}\n{about.summary}")
    print(f"{about.source}, {about.licence}, published {about.modified}")
    print(f"{about.rows:,} rows, {about.periods or 'no periods'}\n\nColumns")
    for column in about.columns:
        print(f"  {column.name}: {column.unit or listing(column.values, most=5) or column.kind}")
    print("\nQuestions", *about.questions, sep="\n  ")
    return _warn(about.notes)


@app.command()
def get(
    table: Table,
    where: Annotated[
        list[str] | None,
        typer.Option("--where", "-w", help='A filter such as "Period=2015..2018". Repeatable.'),
    ] = None,
    prompt: Annotated[
        str | None, typer.Option("--prompt", "-p", help="Answer this in place of the rows.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="A new .xlsx or .csv file. Without it, CSV is printed.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Fetch a table as a tidy sheet, or answer a question from it."""
    from geda.cli.terminal import terminal_progress

    if prompt is not None:
        if where or out:
            raise GedaError("--prompt goes without --where and --out; put the filters in the question.")
        return _ask(table, prompt, as_json)
    if out and out.suffix.lower() not in (".xlsx", ".csv"):
        raise GedaError(f"{out.name} is no .xlsx or .csv file; end its name with one of those.")
    if out and out.exists():
        raise GedaError(f"{out} exists and is not overwritten; choose another name.")
    with terminal_progress() as progress:
        sheet, notes = _library().get(table, where or [], progress)
    if out:
        _write(out, sheet)
        notes = [f"Wrote {len(sheet.rows):,} rows to {out}.", *notes]
    if as_json:
        print(sheet.model_dump_json(ensure_ascii=True))
    elif not out:
        sys.stdout.buffer.write(_csv([sheet.columns, *sheet.rows]).encode())
    return _warn([*sheet.preamble[1:], *notes])


def _ask(table: str, prompt: str, as_json: bool) -> None:
    from geda.assistant import Assistant, Context
    from geda.cli.terminal import show, terminal_progress
    from geda.settings import load_settings

    with terminal_progress() as progress:
        answer = Assistant(load_settings(), []).ask(
            prompt, context=Context(open_table=table, progress=progress)
        )
    print(answer.model_dump_json(ensure_ascii=True)) if as_json else show(answer.model_dump(mode="json"))
    raise typer.Exit(answer.status == "error")


def _write(path: Path, sheet: "SheetEdit") -> None:
    from geda.hosts.files import write_workbook
    from geda.hosts.files.saving import save

    if path.suffix.lower() == ".xlsx":
        write_workbook(path, [sheet])
    else:
        above = [[line, *[None] * (len(sheet.columns) - 1)] for line in [*sheet.preamble, None]]
        save({path: _csv([*above, sheet.columns, *sheet.rows]).encode("utf-8-sig")})  # the mark is for Excel


def _csv(rows: Sequence[Sequence[object]]) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [
            f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@")) else cell
            for cell in row
        ]
        for row in rows
    )
    return text.getvalue()


def _library() -> "OpenData":
    from geda.settings import load_settings
    from geda.sources.opendata.library import OpenData

    return OpenData(load_settings())


def _warn(notes: list[str]) -> None:
    for note in notes:
        print(note, file=sys.stderr)
