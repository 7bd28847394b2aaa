"""New questions on data that is already loaded."""

import shutil
from collections.abc import Callable, Iterator
from itertools import islice, product
from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks import data
from benchmarks.measuring import Effort, Figure, check, medians, ratio, spoken, timed
from geda.assistant import Assistant, Context
from geda.hosts.files import FileHost
from geda.settings import Settings
from geda.sheets import Workbook

_ALLOWANCE = 0.03  # seconds, for reading the prompt and wording the answer

# Each kind of question, and the same by hand. `n` makes it one that was not asked before.
Question = tuple[str, Callable[[pd.DataFrame], Any]]


def _filtered_groups(n: int) -> Question:
    name = data.PRODUCTS[n]
    return (
        f"total revenue by region for {name}",
        lambda frame: frame[frame["Product"] == name].groupby("Region")["Revenue"].sum(),
    )


def _period(n: int) -> Question:
    region, year = data.REGIONS[n % 5], 2022 + n % 3
    return (
        f"total units in {region} in {year}",
        lambda frame: frame.loc[(frame["Region"] == region) & (frame["Date"].dt.year == year), "Units"].sum(),
    )


def _top(n: int) -> Question:
    return (
        f"top {n + 3} customers by revenue",
        lambda frame: frame.groupby("Customer")["Revenue"].sum().nlargest(n + 3),
    )


def _count(n: int) -> Question:
    return f"how many orders have more than {n + 20} units", lambda frame: (frame["Units"] > n + 20).sum()


def _look_up(n: int) -> Question:
    order = f"SO-{n * 7 + 50:07}"
    return f"revenue of order {order}", lambda frame: frame.loc[frame["Order ID"] == order, "Revenue"].item()


_KINDS = {
    "a filtered group-by": _filtered_groups,
    "a sum over a period": _period,
    "a top list": _top,
    "a count": _count,
    "a look-up in the unique column": _look_up,
}


def million(effort: Effort) -> Iterator[Figure]:
    frame = data.orders(1_000_000 // effort.shrink)
    asker = _Asker([data.workbook("Orders", frame)], frame)
    for name, kind in _KINDS.items():
        asker.ask(kind(0))  # loads the columns that it reads
        ours, theirs = medians(asker.ask(kind(n + 1)) for n in range(2 * effort.rounds))
        most = 2 * theirs + _ALLOWANCE
        yield Figure(
            f"{name} on {len(frame):,} rows",
            spoken(ours),
            f"pandas by hand: {spoken(theirs)}",
            spoken(ours),
            f"2× + 30 ms = {spoken(most)}",
            ours <= most,
        )


def fifty(effort: Effort) -> Iterator[Figure]:
    frame = data.orders(10_000 // effort.shrink)
    own = data.workbook("Orders", frame)
    alone, among = _Asker([own], frame), _Asker([own, *islice(_others(len(frame)), 49)], frame)

    def once(n: int) -> list[float]:
        return [
            sum(asker.ask(kind(n))[0] for kind in _KINDS.values()) / len(_KINDS) for asker in (among, alone)
        ]

    once(0)
    ours, theirs = medians(once(n + 1) for n in range(2 * effort.rounds))
    yield ratio("a question with 50 workbooks open", ours, "with one", theirs, 2)


def sheets(effort: Effort) -> Iterator[Figure]:
    count, prompt = 200 // effort.shrink, "total revenue by region"
    expected = data.orders(100).groupby("Region")["Revenue"].sum()

    def once(n: int) -> tuple[float, float]:
        path = Path(shutil.copy(data.many_sheets(count), f"Company {n}.xlsx"))
        host = FileHost([path], Path(f"edited {n}"))
        assistant = Assistant(Settings(), [host])
        assistant.warm_up()
        first, _ = timed(lambda: assistant.ask(prompt))
        host.apply(assistant.ask("add a column Double = Units * 2").edits)
        assert host.copies()
        after, answer = timed(lambda: assistant.ask(prompt))
        check(answer.model_dump(), expected)
        return after, first

    ours, theirs = medians(once(n) for n in range(max(1, effort.rounds // 2)))
    yield ratio(
        f"the first question after an edit, with {count} sheets", ours, "the very first", theirs, 0.25
    )


def _others(size: int) -> Iterator[Workbook]:
    """Other subjects and figures, with the same dates, regions and channels."""
    subjects = ["Shipment", "Ticket", "Claim", "Booking", "Repair", "Loan", "Visit"]
    measures = ["Weight", "Duration", "Distance", "Score", "Volume", "Height", "Fee"]
    for seed, (subject, measure) in enumerate(product(subjects, measures), 1):
        frame = data.orders(size, seed)
        frame["Order ID"] = frame["Order ID"].str.replace("SO", f"{subject[0]}{measure[:2]}".upper())
        frame["Customer"] += subject.lower()
        frame["Product"] += measure.lower()
        names = {
            "Order ID": f"{subject} ID",
            "Customer": f"{subject} owner",
            "Product": f"{measure} class",
            "Units": f"{measure} planned",
            "Unit price": f"{subject} rating",
            "Revenue": measure,
        }
        yield data.workbook(f"{subject} {measure}", frame.rename(columns=names))


class _Asker:
    def __init__(self, workbooks: list[Workbook], frame: pd.DataFrame) -> None:
        self._assistant, self._context = Assistant(Settings(), []), Context(workbooks=workbooks)
        self._frame = frame

    def ask(self, question: Question) -> tuple[float, float]:
        """The seconds that GEDA takes, and those of the query by hand."""
        prompt, by_hand = question
        ours, answer = timed(lambda: self._assistant.ask(prompt, context=self._context))
        theirs, expected = timed(lambda: by_hand(self._frame))
        check(answer.model_dump(), expected)
        return ours, theirs
