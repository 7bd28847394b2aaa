"""Times everything at the usual size and at ten times that, and prints the slowest paths.

Each function goes through the pane: the answer and, for an edit, its preview, Apply and Undo. A question
goes through every interface. Exits with 1 if a path fails or grows faster than its input.
"""

import argparse
import json
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import geda
from benchmarks.commands import GEDA, PROMPT, run
from benchmarks.measuring import spoken, timed
from benchmarks.process import Served
from benchmarks.sweep import shapes
from benchmarks.sweep.calls import CALLS, QUERIES, Steps
from geda.plans.library import Library

_TIMES = 10
_MOST_GROWTH = 2 * _TIMES  # with room for noise
_TOO_QUICK = 0.5  # seconds under which a ratio is only noise


class Failed(Exception):
    pass


def _reply(served: Served, path: str, **body: Any) -> Any:
    if (reply := served.post(path, **body)).is_error:
        raise Failed(reply.text[:200])
    return json.loads(reply.text.splitlines()[-1])


def _answered(answer: dict[str, Any]) -> None:
    if answer["status"] != "answered":
        raise Failed(answer["text"][:200])


def _in_the_pane(served: Served, steps: Steps | None) -> None:
    shown = _reply(served, "pane/ask", prompt=PROMPT, plan=steps and {"steps": steps})["shown"]
    _answered(shown["answer"])
    if shown["has_edits"]:
        preview = _reply(served, f"pane/answers/{shown['id']}/edits")
        _reply(served, f"pane/previews/{preview['id']}", overwrite=True)
        _reply(served, "pane/undo", workbook_id=preview["changes"][0]["workbook_id"])


def _paths(served: Served, path: Path) -> Iterator[tuple[str, Callable[[], object]]]:
    def tool(name: str, **arguments: Any) -> Any:
        return _reply(served, "tools", name=name, arguments=arguments)

    def formula() -> None:
        book = served.client.get("/api/pane/workbooks").json()[0]["id"]
        calls = [{"function": "GEDA", "arguments": [PROMPT], "ranges": []}]
        if "values" not in (
            result := _reply(served, "worksheet", workbook_id=book, calls=calls, ranges=[])["result"]
        ):
            raise Failed(str(result))

    yield "first question, in the pane", partial(_in_the_pane, served, None)
    yield "a question, REST", lambda: _answered(served.ask(PROMPT))
    yield "a question, `=GEDA()`", formula
    yield "a question, MCP", lambda: _answered(tool("ask", prompt=PROMPT))
    yield "a question, Python", lambda: _answered(geda.ask(PROMPT, path).model_dump())
    yield "a question, command line", lambda: run(GEDA, "ask", path, "-p", PROMPT, "--json")
    yield "find_tables, MCP", partial(tool, "find_tables", query=PROMPT, scope="workbooks")
    yield "describe_table, MCP", partial(tool, "describe_table", table="Orders")
    yield "query, MCP", lambda: _answered(tool("query", **QUERIES["query"][0]))
    for name, steps in CALLS.items():
        yield f"{name}, in the pane", partial(_after_a_question, served, steps)


def _after_a_question(served: Served, steps: Steps) -> None:
    """An undone edit makes GEDA read the file again, which is part of that edit's cost."""
    _in_the_pane(served, steps)
    _answered(served.ask(PROMPT))


def sweep(shape: str, times: int, only: list[str]) -> dict[str, float | str]:
    found: dict[str, float | str] = {}
    with TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ.update(GEDA_HOME=home, GEDA_PLANNER="builtin", GEDA_OFFLINE="1")
        path = Path(shutil.copy(shapes.workbook(shape, times), home))
        with Served(dict(os.environ), Path(home, "serve.log"), path) as served:
            for name, work in _paths(served, path):
                if not only or name.startswith(("first", *only)):
                    try:
                        found[name] = timed(work)[0]
                    except Failed as failure:
                        found[name] = str(failure)
    return found


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.sweep", description=__doc__)
    parser.add_argument("--shape", action="append", choices=shapes.SHAPES, help="repeatable; all if unset")
    parser.add_argument("--only", nargs="*", default=[], help="the paths whose names start so")
    parser.add_argument("--show", type=int, default=10, help="how many of the slowest")
    options, rows, faults = parser.parse_args(), [], []
    for shape in options.shape or shapes.SHAPES:
        small, large = (sweep(shape, times, options.only) for times in (1, _TIMES))
        for name, (before, after) in ((name, (small[name], large[name])) for name in small):
            if isinstance(before, str) or isinstance(after, str):
                faults.append(f"{name}, {shape}: {before if isinstance(before, str) else after}")
                continue
            rows.append((after, before, name, shape))
            if after > max(_TOO_QUICK, _MOST_GROWTH * before):
                faults.append(f"{name}, {shape}: grows {after / before:.0f}×")
    print("| path | shape | usual size | ten times that |\n| --- | --- | --- | --- |")
    for after, before, name, shape in sorted(rows, reverse=True)[: options.show]:
        print(f"| {name} | {shape} | {spoken(before)} | {spoken(after)} |")
    print(f"\n{len(rows)} paths, median {spoken(sorted(rows)[len(rows) // 2][0])} at the larger size.")
    print(f"Not swept: {', '.join(sorted(Library().keys() - CALLS.keys())) or 'none'}.", *faults, sep="\n")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
