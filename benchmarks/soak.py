"""Many connected workbooks and mixed requests against a real backend. Every figure is checked."""

import argparse
import json
import os
import random
import re
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.data import NAMES, REGIONS
from benchmarks.measuring import agrees, figures_in
from benchmarks.process import Served
from tests.harness.fake_pane import FakePane
from tests.harness.fake_workbook import FakeWorkbook
from tests.models.scripted import Calls, calls, scripted_server

_ROWS = 200
_THREADS = 4
_MOST_GROWTH = 1.1  # from the second quarter of the run to the last


@dataclass(frozen=True)
class Report:
    requests: Counter[str]
    wrong: list[str]
    memory: list[int]


class User:
    """One workbook, whose figures stand under a header of its own, and what its owner knows them to be."""

    def __init__(self, number: int, served: Served, panes: ExitStack) -> None:
        self._random, self._served = random.Random(number), served
        self._name, self._measure = f"user-{number}", NAMES[number * 123 % len(NAMES)]
        self._amounts = [self._random.randrange(1, 10**6) for _ in range(_ROWS)]
        rows = [[REGIONS[row % len(REGIONS)], amount] for row, amount in enumerate(self._amounts)]
        self._book = FakeWorkbook(f"Book{number}.xlsx", {"Sheet1": [["Region", self._measure], *rows]})
        self._pane = panes.enter_context(FakePane(served.url, served.token, self._book))
        self._has_asked = False
        self.requests: Counter[str] = Counter()
        self.wrong: list[str] = []

    def act(self) -> None:
        weights = {
            self._question: 25, self._follow_up: 20, self._breakdown: 12, self._formula: 15, self._agent: 12,
            self._typing: 8, self._edit: 4, self._operation: 4,
        }  # fmt: skip
        (action,) = self._random.choices(list(weights), list(weights.values()))
        (action if self._has_asked else self._question)(self._random.choice(REGIONS))

    def _question(self, region: str) -> None:
        answer = self._served.ask(f"total {self._measure} in {region}", self._name)
        self._check("question", answer["value"], self._total(region), answer)
        self._has_asked = True

    def _follow_up(self, region: str) -> None:
        """It names no column, so another conversation's history would give another workbook's figure."""
        answer = self._served.ask(f"and in {region}?", self._name)
        self._check("follow-up", answer["value"], self._total(region), answer)

    def _breakdown(self, _: str) -> None:
        answer = self._served.ask(f"total {self._measure} by region", f"once-{self._random.random()}")
        self._check("breakdown", figures_in(answer), {one: self._total(one) for one in REGIONS}, answer)

    def _agent(self, region: str) -> None:
        """The rules cannot prove this one."""
        prompt = f"Reckon up {self._measure} of {Path(self._book.name).stem} as booked for {region}"
        answer = self._served.ask(prompt, f"{self._name}-agent")
        self._check("agent", answer["planner"] == "model" and answer["value"], self._total(region), answer)

    def _operation(self, region: str) -> None:
        """An order in plain words, applied and undone."""
        prompt = f"Add 7 to {self._measure} where Region is {region}"
        reply = self._served.post(
            "pane/ask", prompt=prompt, workbook_id=self._book.id, conversation=f"{self._name}-orders"
        )
        shown = json.loads(reply.text.splitlines()[-1])["shown"]
        preview = self._served.post(f"pane/answers/{shown['id']}/edits").json()
        self._served.post(f"pane/previews/{preview['id']}", overwrite=True)
        answer = self._served.ask(f"total {self._measure} in {region}", self._name)
        self._check("operation", answer["value"], self._total(region) + 7 * _ROWS // len(REGIONS), answer)
        self._served.post("pane/undo", workbook_id=self._book.id)
        self._question(region)

    def _formula(self, region: str) -> None:
        call = {"function": "GEDA", "arguments": [f"total {self._measure} in {region}"], "ranges": []}
        reply = self._served.post("worksheet", workbook_id=self._book.id, calls=[call], ranges=[]).text
        result = json.loads(reply.splitlines()[0])["result"]
        self._check("formula", result.get("values", [[None]])[0][0], self._total(region), reply)

    def _typing(self, region: str) -> None:
        row, amount = self._change(region)
        self._book.type(f"B{row + 2}", amount)
        self._pane.settle()
        self._formula(region)
        self._question(region)

    def _edit(self, region: str) -> None:
        """Through GEDA, and with no event from Excel to say so."""
        row, amount = self._change(region)
        preview = self._served.propose(self._book, f"B{row + 2}", [[amount]])
        reply = self._served.post(f"pane/previews/{preview}", overwrite=True).text
        self.requests["preview"] += 1
        self._check("edit", self._book.entries(f"B{row + 2}")[0][0], amount, (preview, reply))
        self._question(region)

    def _change(self, region: str) -> tuple[int, int]:
        row = self._random.randrange(REGIONS.index(region), _ROWS, len(REGIONS))
        self._amounts[row] += self._random.randrange(1, 1000)
        return row, self._amounts[row]

    def _total(self, region: str) -> int:
        return sum(self._amounts[REGIONS.index(region) :: len(REGIONS)])

    def _check(self, kind: str, found: Any, expected: Any, reply: object) -> None:
        self.requests[kind] += 1
        if not agrees(found, expected):
            self.wrong.append(f"{self._name}, {kind}: expected {expected}, got {str(reply)[:400]}")


def _model(body: dict[str, Any]) -> Calls:
    """Stands in for a model: a query, and then its result."""
    last = body["messages"][-1]
    if last["role"] == "tool":
        return calls("finish", result=re.findall(r"\br\d+\b", last["content"])[0])
    measure, table, region = re.findall(r"Reckon up (\w+) of (\w+) as booked for (\w+)", last["content"])[-1]
    return calls("query", sql=f"SELECT sum({measure}) FROM {table} WHERE Region = '{region}'")


def soak(workbooks: int, requests: int, home: Path) -> Report:
    environment = dict(os.environ, GEDA_HOME=str(home), GEDA_PLANNER="auto", GEDA_OFFLINE="1")
    memory = []
    with ExitStack() as panes:
        model = panes.enter_context(scripted_server(_model))
        environment |= {"GEDA_MODEL": "ollama:scripted", "GEDA_BASE_URL": model.url}
        served = panes.enter_context(Served(environment, home / "backend.log"))
        users = [User(number, served, panes) for number in range(workbooks)]
        with suppress(KeyboardInterrupt), ThreadPoolExecutor(_THREADS) as pool:  # report what was done
            while sum(user.requests.total() for user in users) < requests:
                list(pool.map(User.act, users))
                memory.append(served.memory())
    counts = sum((user.requests for user in users), Counter[str]())
    return Report(counts, [line for user in users for line in user.wrong], memory)


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.soak", description=__doc__)
    parser.add_argument("--workbooks", type=int, default=20)
    parser.add_argument("--requests", type=int, default=10_000)
    options, started = parser.parse_args(), time.perf_counter()
    with TemporaryDirectory(ignore_cleanup_errors=True) as home:
        report = soak(options.workbooks, options.requests, Path(home))
    size = max(1, len(report.memory) // 4)
    quarters = [median(report.memory[n * size :][:size] or report.memory) / 1e6 for n in range(4)]
    print(f"{report.requests.total():,} requests in {time.perf_counter() - started:.0f} s:", end=" ")
    print(", ".join(f"{count:,} {kind}" for kind, count in report.requests.most_common()))
    print("Memory in each quarter of the run:", ", ".join(f"{megabytes:.0f} MB" for megabytes in quarters))
    print(f"{len(report.wrong)} wrong", *report.wrong[:10], sep="\n")
    return int(bool(report.wrong) or quarters[3] > _MOST_GROWTH * quarters[1])


if __name__ == "__main__":
    sys.exit(main())
