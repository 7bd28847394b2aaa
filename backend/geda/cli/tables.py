"""`geda tables` and `geda memory`: what GEDA sees, and what it has learned."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from geda.errors import GedaError


def tables(
    paths: Annotated[list[Path], typer.Argument(help="Workbooks, CSV files or folders.", metavar="PATH...")],
    as_json: Annotated[bool, typer.Option("--json", help="Print them as JSON.")] = False,
    use: Annotated[
        str | None,
        typer.Option(
            help="From now on read this range, as SHEET!A4:F90; SHEET! alone undoes all on a sheet."
        ),
    ] = None,
    header_rows: Annotated[
        int, typer.Option(min=0, max=10, help="How many rows of that range are its header.")
    ] = 1,
) -> None:
    """Show the tables, column types and metadata found in files."""
    from geda.assistant import Assistant, Context
    from geda.cli.terminal import terminal_progress
    from geda.hosts.files import FileHost
    from geda.settings import load_settings

    assistant = Assistant(load_settings(), [FileHost(paths)])
    with terminal_progress() as progress:
        workbooks = assistant.workbooks(Context(progress=progress))
        if use is not None:
            name, _, address = use.rpartition("!")
            sheets = [
                (book, sheet)
                for book in workbooks
                for sheet in book.sheets
                if name.strip("'") in ("", sheet.name)
            ]
            if len(sheets) != 1:
                raise GedaError("--use needs one file and one of its sheets; write it as 'Sheet1!A4:F90'.")
            if address:
                assistant.librarian.ranges.choose(sheets[0][0].id, sheets[0][1], address, header_rows)
            else:
                assistant.librarian.ranges.reset(sheets[0][0].id, sheets[0][1])
        found = assistant.tables(Context(progress=progress))
    for note in (note for workbook in workbooks for note in workbook.notes):
        print(note, file=sys.stderr)
    if as_json:
        print(json.dumps([table.model_dump() for table in found], indent=2))
        return
    for table in found:
        years = "-".join(str(year) for year in dict.fromkeys((table.first_year, table.last_year)) if year)
        facts = [f"{table.rows:,} rows", table.kind, table.country, years, table.currency]
        print(f"{table.workbook}  {table.sheet}!{table.range}  {table.name}".rstrip())
        columns = [
            f"{c.name} ({c.kind}{', ' + c.standard_name if c.standard_name not in c.name else ''})"
            for c in table.columns
        ]
        for line in (
            *table.description,
            ", ".join(filter(None, facts)),
            ", ".join(columns),
            *table.joins,
            *table.notes,
        ):
            print(f"  {line}")
    if not found:
        print("No table was found; name its range with --use.")


def memory(
    forget: Annotated[str | None, typer.Option(help="Delete what GEDA learned about this phrase.")] = None,
) -> None:
    """List the definitions and choices that GEDA has learned, or delete one."""
    from geda.memory import Memory
    from geda.settings import load_settings
    from geda.store import Store

    learned = Memory(Store(load_settings().home), keeps=True)
    if forget is not None and not learned.forget(forget):
        raise GedaError(f"GEDA has learned nothing about '{forget}'; run `geda memory` for the list.")
    for phrase, meaning in learned.items().items():
        print(f"{phrase}: {meaning}")
