"""The process in which formualizer and IronCalc run, so that they can be stopped, capped, and may crash.

It is run as a script and imports nothing of GEDA's, which keeps its start short. An error value goes back as
a tuple of its code.
"""

import os
import pickle
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

Area = tuple[int, int, int, int, int]  # sheet, top, left, bottom, right; all from 0
Entry = tuple[int, int, int, float | str | bool]

_CODES = {
    "Div": "#DIV/0!",
    "Na": "#N/A",
    "Name": "#NAME?",
    "Null": "#NULL!",
    "Num": "#NUM!",
    "Ref": "#REF!",
    "Value": "#VALUE!",
    "Spill": "#SPILL!",
    "Calc": "#CALC!",
}


class Formualizer:
    def __init__(self, data: bytes, titles: list[str], circular: bool) -> None:
        import formualizer

        self._library: Any = formualizer
        settings = self._library.EvaluationConfig()
        settings.enable_parallel = False
        if circular:
            settings.cycle_policy = "iterate"
            settings.iterate_max_iterations, settings.iterate_max_change = 1_000, 1e-9
        config = self._library.WorkbookConfig(
            mode=self._library.WorkbookMode.Ephemeral, eval_config=settings, enable_changelog=False
        )
        self._book, self._titles = self._library.Workbook.from_bytes(data, config=config), titles
        self._book.set_temporal_egress("serial")

    def calculate(self, entries: list[Entry], areas: list[Area]) -> list[object]:
        for sheet, row, column, value in entries:
            self._book.set_value(self._titles[sheet], row + 1, column + 1, value)
        self._book.evaluate_all()
        if self._book.last_cycle_telemetry().capped_sccs:
            raise ValueError("a circle does not settle")
        found: list[Any] = []
        for sheet, *box in areas:
            title = self._titles[sheet]
            for row in self._book.sheet(title).get_values(
                self._library.RangeAddress(title, *(n + 1 for n in box))
            ):
                found += row
        return [
            (_CODES.get(v["kind"], "#ERROR!"),) if type(v) is dict else float(v) if type(v) is int else v
            for v in found
        ]


class IronCalc:
    def __init__(self, data: bytes, titles: list[str], circular: bool) -> None:
        import ironcalc

        with TemporaryDirectory(prefix="geda-") as folder:
            path = Path(folder, "work.xlsx")
            path.write_bytes(data)
            self._model: Any = ironcalc.load_from_xlsx(str(path))
        self._error = ironcalc.CellType.ErrorValue

    def calculate(self, entries: list[Entry], areas: list[Area]) -> list[object]:
        model = self._model
        for sheet, row, column, value in entries:
            kind = "text" if isinstance(value, str) else "bool" if isinstance(value, bool) else "number"
            getattr(model, f"update_cell_with_{kind}")(sheet, row + 1, column + 1, value)
        model.evaluate()
        found = []
        for sheet, top, left, bottom, right in areas:
            for row in range(top + 1, bottom + 2):
                for column in range(left + 1, right + 2):
                    got = model.get_cell_value(sheet, row, column)
                    failed = type(got) is str and model.get_cell_type(sheet, row, column) == self._error
                    found.append((got,) if failed else got)
        return found


def main() -> None:
    # The engines print as they please, so the replies get a stream of their own.
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    kinds: dict[str, type[Formualizer | IronCalc]] = {"formualizer": Formualizer, "IronCalc": IronCalc}
    models: dict[str, Formualizer | IronCalc] = {}
    while True:
        try:
            engine, loading, entries, areas = pickle.load(requests)
        except EOFError:  # GEDA has ended
            return
        if engine is None:
            models.clear()
            continue
        try:
            if loading:
                models.pop(engine, None)
                models[engine] = kinds[engine](*loading)
            reply = models[engine].calculate(entries, areas)
        except BaseException:  # Rust's panics are no `Exception`
            reply = None
        pickle.dump(reply, replies)
        replies.flush()


if __name__ == "__main__":
    main()
