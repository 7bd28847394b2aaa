"""Sheets written as text, one row a line with | between cells."""

import re
from datetime import date
from textwrap import dedent

import pandas as pd

from geda.sheets import Box, Sheet
from geda.tables import find_tables


def cell(text):
    """A leading ' keeps text that looks like a number, and _ stands for a space of indentation."""
    text = text.strip()
    if re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?", text):
        return float(text)
    if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        return date.fromisoformat(text)
    return re.sub(r"^_+", lambda match: " " * len(match[0]), text.removeprefix("'"))


def sheet(rows, merged=(), formulas=None, formats=None, name="Sheet1", **more):
    if isinstance(rows, str):
        rows = [[cell(text) for text in line.split("|")] for line in dedent(rows).strip("\n").splitlines()]
    width = max(map(len, rows), default=0)
    return Sheet(
        name,
        [[*row, *[""] * (width - len(row))] for row in rows],
        merged=[Box.parse(address) for address in merged],
        formulas={Box.parse(address)[:2]: text for address, text in (formulas or {}).items()},
        formats={Box.parse(address)[:2]: code for address, code in (formats or {}).items()},
        **more,
    )


def tables(rows, **more):
    return find_tables(sheet(rows, **more))


def table(rows, **more):
    (only,) = tables(rows, **more)
    return only


def column(name, cells, **more):
    """The column and its values, from a table that has a label beside each cell."""
    found = table([["Item", name], *([f"item {chr(97 + n)}", each] for n, each in enumerate(cells))], **more)
    return found.columns[1], plain(found.frame[name])


def plain(series):
    return [None if pd.isna(value) else value for value in series.tolist()]


def details(found, *names):
    frame = found.frame[~found.is_total]
    return [list(row) for row in zip(*(plain(frame[name]) for name in names or frame.columns), strict=True)]


def total_rows(found):
    """As Excel numbers them."""
    return sorted(
        set((found.rows[found.is_total] + 1).tolist()) - set((found.rows[~found.is_total] + 1).tolist())
    )


def summed(found, name):
    return found.frame[name][~found.is_total].sum()


def kinds(found):
    return {each.name: each.kind for each in found.columns}
