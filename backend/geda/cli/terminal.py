"""Answers and progress in a terminal."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from textwrap import shorten
from typing import Any

from geda.progress import Progress

_MOST_ROWS = 60


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    """A bar on standard error. Where that is no terminal, one line for each step that has a known length."""
    if not sys.stderr.isatty():
        said: set[str] = set()

        def say(message: str, done: float | None) -> None:
            if done is not None and message.startswith(("Fetch", "Download")) and message not in said:
                said.add(message)
                print(message, file=sys.stderr)

        yield Progress(on_step=say)
        return
    import typer
    from rich import progress as bars
    from rich.console import Console

    columns = bars.TextColumn("{task.description}", markup=False), bars.BarColumn(), bars.TaskProgressColumn()
    with bars.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Working", total=None)

        def step(message: str, done: float | None) -> None:
            bar.update(task, description=message, total=1, completed=done or 0)

        def approve(code: str) -> bool:
            bar.stop()
            print(
                f"A model wrote this Python, which would run on this computer:\n\n{code}\n", file=sys.stderr
            )
            return typer.confirm("Run it?", err=True)

        yield Progress(on_step=step, approve=approve if sys.stdin.isatty() else None)


def print_answers(answers: Iterable[Mapping[str, Any]], as_json: bool) -> int:
    """Each of them, or the last as JSON. Gives the exit status."""
    for answer in answers:
        if not as_json:
            show(answer)
    if as_json:
        print_json(answer)
    return int(answer["status"] == "error")


def print_json(value: object) -> None:
    print(json.dumps(value), flush=True)


def show(answer: Mapping[str, Any]) -> None:
    """From its JSON, so that an answer from a running backend needs none of GEDA loaded here."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    is_error = answer["status"] == "error"
    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=is_error)
    console.print(answer["text"], style="bold")
    if (own := answer["table"]) and own["rows"] and answer["show"] != "text":
        table = Table(box=None, pad_edge=False)
        for name, first in zip(own["columns"], own["rows"][0], strict=True):
            table.add_column(Text(name), justify="right" if isinstance(first, int | float) else "left")
        formats = own["formats"] or [None] * len(own["columns"])
        for row in own["rows"][:_MOST_ROWS]:
            table.add_row(
                *(Text(_cell(value, style or "")) for value, style in zip(row, formats, strict=True))
            )
        console.print(table, soft_wrap=False)
        if len(own["rows"]) > _MOST_ROWS:
            console.print(f"… {len(own['rows']) - _MOST_ROWS:,} more rows; --json has them.")
    for line in _branches(answer["tree"]):
        console.print(line)
    for line in _details(answer):
        console.print(line, style="dim")


def _branches(tree: Sequence[Mapping[str, Any]], depth: int = 0) -> Iterator[str]:
    for branch in tree:
        yield "  " * depth + branch["label"]
        yield from _branches(branch["branches"], depth + 1)


def _details(answer: Mapping[str, Any]) -> Iterator[str]:
    yield from (f"Option: {option}" for option in answer["options"])
    yield from (f"Code that a model wrote:\n{code['text']}" for code in answer["code"])
    if answer["reading"]:
        yield f"Read as: {answer['reading']}"
    if cells := [
        f"[{one['workbook']}]{one['sheet']}!{shorten(one['range'].replace(',', ', '), 60)}"
        for one in answer["sources"]
    ]:
        yield f"Cells: {', '.join(cells[:8])}{' …' * (len(cells) > 8)}"
    if answer["formula"]:
        yield f"Formula: {answer['formula']}"
    if used := answer["usage"]:
        yield f"Model calls: {used['calls']}, with {used['prompt_tokens'] + used['reply_tokens']:,} tokens"
    yield from (f"Note: {note}" for note in answer["notes"])


def _cell(value: object, number_format: str) -> str:
    if isinstance(value, bool) or not isinstance(value, int | float) or number_format in ("", "0"):
        return "" if value is None else str(value)
    decimals = number_format.partition(".")[2].count("0")
    return f"{value:.{decimals}%}" if "%" in number_format else f"{value:,.{decimals}f}"
