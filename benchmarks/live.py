"""Open workbooks: the real add-in and office.js in Chromium, over the tests' stand-in for Excel."""

import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from inspect import unwrap
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any

from benchmarks import data
from benchmarks.measuring import Effort, Figure, agrees, check, medians, ratio, spoken, timed
from benchmarks.process import Served
from tests.harness import fixtures

_CELL_SECONDS = 0.005
_CONSTANT = {"id": "CONSTANT", "name": "CONSTANT", "parameters": [{"name": "prompt", "type": "string"}]}


def edit(effort: Effort) -> Iterator[Figure]:
    """A sheet has one first answer, so that figure is no median. It is asked once the pane has read ahead."""
    size = 100_000 // effort.shrink
    frame = data.orders(size)
    with _excel() as excel:
        book = excel.open()
        book.type("A1", [["Item", "Units"], ["Bolt", 4]])
        _ask(book, "total units", 4)  # so that the first answer does not include loading GEDA
        book.close_pane()
        book = excel.open(data.xlsx(size))
        book.close_pane()
        with excel.context.expect_event("response", lambda reply: reply.url.endswith("/read-ahead")) as read:
            book.page = book.second_instance()
        reading = read.value.request.timing["responseStart"] / 1000

        def ask() -> float:
            return _ask(book, "total revenue by region", frame.groupby("Region")["Revenue"].sum())

        def after_edit(row: int) -> list[float]:
            frame.loc[row, "Revenue"] += 1000
            book.type(f"I{row + 2}", float(frame.loc[row, "Revenue"]))
            return [ask()]

        first = ask()
        (again,) = medians(after_edit(size // (n + 2)) for n in range(effort.rounds))
    yield ratio(f"the first answer on {size:,} live rows", first, "reading them", reading, 0.1)
    yield ratio(
        f"the answer after one cell of {size:,} live rows changes", again, "reading them", reading, 0.1
    )


def formulas(effort: Effort) -> Iterator[Figure]:
    size, count = 10_000 // effort.shrink, len(data.NAMES) // effort.shrink
    names = data.NAMES[:count]
    totals = data.orders(size).groupby("Customer")["Revenue"].sum()[names].tolist()
    with _excel() as excel:
        excel.functions.append(_CONSTANT)

        def fill(function: str, expected: list[float]) -> float:
            """In a newly opened workbook, so that no plan or answer is remembered. Seconds a cell."""
            book = excel.open(data.xlsx(size))
            book.page.evaluate("CustomFunctions.associate('CONSTANT', () => 1)")
            book.calculate("L1", '=GEDA("total units")')
            started = time.perf_counter()
            book.type("N1", [[f'={function}("total revenue for {name}")'] for name in names])
            book.wait_until_calculated()
            seconds = time.perf_counter() - started
            found = [value for (value,) in book.values(f"N1:N{count}")]
            assert all(map(agrees, found, expected)), found[:5]
            assert book.status()["cells_read"] < 2 * 10 * size, "The data was read more than once."
            book.close_pane()
            return seconds / count

        rounds = range(max(1, effort.rounds // 2))
        ours, theirs = medians((fill("GEDA", totals), fill("CONSTANT", [1] * count)) for _ in rounds)
    yield Figure(
        f"each of {count:,} `=GEDA()` cells on {size:,} rows",
        spoken(ours),
        f"a constant function: {spoken(theirs)}",
        f"{spoken(ours - theirs)} more",
        f"{spoken(_CELL_SECONDS)} more",
        ours - theirs <= _CELL_SECONDS,
    )


def _ask(book: Any, prompt: str, expected: Any) -> float:
    seconds, answer = timed(lambda: (book.addin("settled"), book.excel.backend.ask(prompt))[1])
    check(answer, expected)
    return seconds


@contextmanager
def _excel() -> Iterator[Any]:
    """The tests' fixtures, outside pytest."""
    with ExitStack() as stack:

        def use(fixture: Any, *arguments: Any) -> Any:
            return stack.enter_context(contextmanager(unwrap(fixture))(*arguments))

        folder = Path(stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
        port = use(fixtures.calc_port, SimpleNamespace(mktemp=lambda _: folder))
        # In a process of its own, as for users, and not taking turns with the harness's Python.
        backend = stack.enter_context(Served(dict(os.environ), folder / "geda.log", https=True))
        yield use(fixtures.excel, use(fixtures.browser), port, backend)
