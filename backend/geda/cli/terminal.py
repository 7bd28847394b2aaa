"""Answers and progress in a terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from geda.answers import Answer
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
    from rich import progress as bars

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


def show(answer: Answer) -> None:
    console = Console(
        markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=answer.status == "error"
    )
    console.print(answer.text, style="bold")
    if answer.table and answer.table.rows and answer.show != "text":
        table = Table(box=None, pad_edge=False)
        for name, first in zip(answer.table.columns, answer.table.rows[0], strict=True):
            table.add_column(Text(name), justify="right" if isinstance(first, int | float) else "left")
        formats = answer.table.formats or [None] * len(answer.table.columns)
        for row in answer.table.rows[:_MOST_ROWS]:
            table.add_row(
                *(Text(_cell(value, style or "")) for value, style in zip(row, formats, strict=True))
            )
        console.print(table, soft_wrap=False)
        if len(answer.table.rows) > _MOST_ROWS:
            console.print(f"… {len(answer.table.rows) - _MOST_ROWS:,} more rows; --json has them.")
    cells = [f"[{source.workbook}]{source.sheet}!{source.range}" for source in answer.sources]
    used = answer.usage
    details = [
        *(f"Option: {option}" for option in answer.options),
        *(f"Code that a model wrote:\n{code.text}" for code in answer.code),
        *([f"Read as: {answer.reading}"] if answer.reading else []),
        *([f"Cells: {', '.join(cells[:8])}{' …' * (len(cells) > 8)}"] if cells else []),
        *([f"Formula: {answer.formula}"] if answer.formula else []),
        *([f"Model: {used.calls} calls, {used.prompt_tokens + used.reply_tokens:,} tokens"] if used else []),
        *(f"Note: {note}" for note in answer.notes),
    ]
    for line in details:
        console.print(line, style="dim")


def _cell(value: object, number_format: str) -> str:
    if isinstance(value, bool) or not isinstance(value, int | float) or number_format in ("", "0"):
        return "" if value is None else str(value)
    decimals = number_format.partition(".")[2].count("0")
    return f"{value:.{decimals}%}" if "%" in number_format else f"{value:,.{decimals}f}"
