import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd

from geda.closing.comparing import money
from geda.closing.finding.tables import amount_of
from geda.closing.matching import Entry, matches
from geda.tables.text import fold
from geda_functions import Data, Filter, Result, Unanswerable
from geda_functions.engine import wording
from geda_functions.result import Heading

MOST_DAYS = 366


def match_transactions(
    data: Data,
    other: Data,
    days: int = 5,
    tolerance: float = 0,
    show: Literal["unmatched", "first only", "second only", "matched", "all"] = "unmatched",
    figure: Literal["rows", "count", "total"] = "rows",
    where: Sequence[Filter] = (),
    other_where: Sequence[Filter] = (),
) -> Result:
    """Reconcile a bank statement with a ledger by amount and date, also one payment to several entries.

    Args:
        other: The second table, or the same one if the filters pick two sheets or files.
        days: How far apart the dates may be.
        tolerance: How far apart the amounts may be.
        show: Which rows to list.
        figure: Or their count or total.
        where: The rows of the first table.
        other_where: The rows of the second.

    Examples:
        Reconcile the bank statement with the cash book
        Which bank transactions are not in the ledger?
        Match payments within three days and five cents
    """
    if not 0 <= days <= MOST_DAYS or tolerance < 0:
        raise Unanswerable(f"Dates may be 0 to {MOST_DAYS} days apart, and a tolerance cannot be negative.")
    (left, heading), (right, theirs) = _listed(data, where), _listed(other, other_where)
    if heading.currency and theirs.currency and heading.currency != theirs.currency:
        raise Unanswerable(
            f"One list is in {heading.currency} and the other in {theirs.currency}, so they cannot match."
        )
    names = [
        ", ".join(map(wording.values_of, filters)) if data.dataset is other.dataset else own.dataset.name
        for own, filters in ((data, where), (other, other_where))
    ]
    if names[0] == names[1]:
        raise Unanswerable("Name two different tables to reconcile.")
    first, second = _entries(left), _entries(right)
    amounts = Counter(own.cents for own in first)
    same, turned = ((amounts & Counter(sign * own.cents for own in second)).total() for sign in (1, -1))
    if turned > same:
        second = [replace(own, cents=-own.cents) for own in second]
        data.note(f"{names[1]} has the opposite signs of {names[0]}.")
    found = matches(first, second, days, round(tolerance * 100))
    for frame, name, part in ((left, names[0], "first"), (right, names[1], "second")):
        numbers = {
            own.number: number for number, match in enumerate(found, 1) for own in getattr(match, part)
        }
        frame.insert(0, "Table", name)
        frame["Match"] = frame.index.map(numbers).astype(float)
    open_left, open_right = left[left["Match"].isna()], right[right["Match"].isna()]
    both = pd.concat([left, right]).sort_values("Match", kind="stable")
    table = {
        "unmatched": both[both["Match"].isna()].drop(columns="Match"),
        "first only": open_left.drop(columns=["Table", "Match"]),
        "second only": open_right.drop(columns=["Table", "Match"]),
        "matched": both.dropna(subset="Match"),
        "all": both,
    }[show]
    if show == "unmatched" and "Details" in table:
        table = table.assign(Item=(table["Item"] + ", " + table.pop("Details").fillna("")).str.strip(", "))
    several = sum(len(match.first) + len(match.second) > 2 for match in found)
    text = f"{names[0]} against {names[1]}: {len(found):,} {'match' if len(found) == 1 else 'matches'}"
    text += f", {several:,} of them one to several" * bool(several) + "."
    for name, rows in zip(names, (open_left, open_right), strict=True):
        text += (
            f" Only in {name}: {wording.counted(len(rows), 'row')}, {money(rows['Amount'].sum(), heading)}."
            * bool(len(rows))
        )
    if off := [match.difference / 100 for match in found if match.difference]:
        text += f" {len(off):,} matched within the tolerance, {money(sum(off), heading)} apart in all."
    text += " Every row is matched." * (not len(open_left) and not len(open_right))
    data.note(f"Dates may be {wording.counted(days, 'day')} apart, and amounts {money(tolerance, heading)}.")
    if figure == "total" and "Table" in table and table["Table"].nunique() > 1:
        raise Unanswerable(f"{text} Ask for the total of one side.")
    count = len(found) if show == "matched" else len(table)
    value = {"rows": None, "count": count, "total": round(float(table["Amount"].sum()), 8)}[figure]
    headings = {"Amount": heading, "Match": Heading(key=True)}
    return Result(
        text,
        value,
        heading if figure == "total" else Heading(),
        table.reset_index(drop=True),
        headings,
        show="table",
    )


def _listed(data: Data, where: Sequence[Filter]) -> tuple[pd.DataFrame, Heading]:
    dataset, rows = data.dataset, data.select(where, as_they_stand=True)
    columns = amount_of(dataset)
    if dataset.time is None or not columns:
        raise Unanswerable(f"I cannot tell which columns of {dataset.name} hold the date and the amount.")
    if isinstance(code := rows.currencies(columns[0][0]), pd.Series):
        raise Unanswerable(f"{dataset.name} is in several currencies; match one at a time.")
    amounts = pd.concat([sign * rows[name] for name, sign in columns], axis=1).sum(axis=1, min_count=1)
    own = [
        f for f in dataset.fields.values() if (f.kind == "text" or f.identifier) and not f.link and f.header
    ]
    texts = [
        rows[f.name].astype(object).map(lambda v: str(wording.plain(v)), na_action="ignore").fillna("")
        for f in own[:4]
    ]
    frame = pd.DataFrame({"Date": rows[dataset.time], "Item": texts[0] if texts else ""})
    if texts[1:]:
        frame["Details"] = texts[1].str.cat(texts[2:], sep=" ").str.strip() if texts[2:] else texts[1]
    if amounts.isna().any():
        data.note(
            f"{wording.counted(int(amounts.isna().sum()), 'row')} of {dataset.name} without an "
            "amount cannot match."
        )
    return frame.assign(Amount=amounts), Heading(currency=code)


def _entries(frame: pd.DataFrame) -> list[Entry]:
    known = frame.dropna(subset=["Date", "Amount"])
    days = known["Date"].to_numpy().astype("datetime64[D]").astype(np.int64).tolist()
    cents = np.rint(known["Amount"].to_numpy(dtype=float) * 100).astype(np.int64).tolist()
    texts = known["Item"] + " " + known.get("Details", "")
    marks = [frozenset(re.findall(r"[^\W\d_]{4,}|\d{3,}", fold(text))) for text in texts]
    return [Entry(*own) for own in zip(known.index, cents, days, marks, strict=True)]
