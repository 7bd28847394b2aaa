"""The first full row is the header."""

from datetime import date

import numpy as np
import pandas as pd

from geda.sheets import Box, Sheet
from geda.tables.dates import month_number
from geda.tables.table import Column, Kind, Table


def find_tables(sheet: Sheet) -> list[Table]:
    counts = [sum(cell not in ("", None) for cell in row) for row in sheet.rows]
    if not any(counts):
        return []
    top = counts.index(max(counts))
    rows = np.array([r for r in range(top + 1, len(counts)) if counts[r]], dtype=np.int64)
    raw = pd.DataFrame([sheet.rows[r] for r in rows], columns=[str(c).strip() for c in sheet.rows[top]], dtype=object)
    raw = raw.where(raw != "")
    total = raw.astype(str).apply(lambda c: c.str.match(r"(?i)(sub|grand )?total\b")).any(axis=1).to_numpy()
    columns, data = [], {}
    for at, name in enumerate(raw.columns):
        cells = raw.iloc[:, at]
        present = cells.dropna()
        kind: Kind = "text"
        if all(isinstance(c, int | float) for c in present):
            kind, cells = "number", cells.astype(float)
            kind = "year" if name == "Year" else "month" if name == "Month" else kind
        elif all(isinstance(c, date) for c in present):
            kind, cells = "date", pd.to_datetime(cells)
        elif all(month_number(str(c)) for c in present):
            kind, cells = "month", cells.map(month_number, na_action="ignore").astype(float)
        columns.append(Column(name, kind, at))
        data[name] = cells
    frame, wide = pd.DataFrame(data), [c for c in columns if month_number(c.name)]
    if len(wide) > 1:
        columns = [c for c in columns if c.kind == "text"]
        values = frame[[c.name for c in wide]].to_numpy().ravel()
        frame = frame[[c.name for c in columns]].iloc[np.repeat(frame.index, len(wide))].reset_index(drop=True)
        frame["Month"] = np.tile([float(month_number(c.name) or 0) for c in wide], len(rows))
        frame["Value"] = values
        at_each = np.tile([c.at for c in wide], len(rows))
        columns += [Column("Month", "month", None), Column("Value", "number", at_each, named=False)]
        rows, total = np.repeat(rows, len(wide)), np.repeat(total, len(wide))
    titles = [str(c) for row in sheet.rows[:top] for c in row if c not in ("", None)]
    box = Box(top, 0, len(counts) - 1, len(sheet.rows[0]) - 1)
    return [Table(sheet.name, "", box, 1, titles, columns, frame, rows, total, len(wide) > 1)]
