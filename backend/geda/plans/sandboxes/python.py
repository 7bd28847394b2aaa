"""Python with pandas in a Jupyter kernel, local or remote."""

import json
import time
from collections.abc import Callable
from importlib.resources import files
from typing import Any, Protocol

import pandas as pd

from geda import limits
from geda.errors import GedaError
from geda.plans.sandboxes import sandbox
from geda.plans.sandboxes.sandbox import CodeFailed, Frames
from geda.progress import Progress

_RESULT = "application/x-geda-result"
_PIECE = 1_000_000  # characters of a table in one message; a gateway takes 10 MB at most
_SETUP_SECONDS = 120

_SETUP = """
from IPython.display import display as _display
_pieces, _tables = [], {}

def _receive(name):
    sent = json.loads("".join(_pieces))
    _pieces.clear()
    _tables[name] = pd.DataFrame(sent["data"], columns=sent["columns"]).astype(sent["types"])
"""


class NotApproved(GedaError):
    pass


class Kernel(Protocol):
    def send(self, code: str) -> str:
        """Start the code and return its message id."""

    def receive(self) -> dict[str, Any] | None:
        """The next Jupyter message, or None after a moment. Raises CodeFailed if the kernel is lost."""

    def note_table(self, name: str, frame: pd.DataFrame) -> None:
        """This table is about to be sent."""

    def close(self) -> None: ...


class PythonSandbox:
    """One kernel. It starts with the first code and gets only the tables that code names."""

    def __init__(self, start: Callable[[Progress], Kernel], seconds: float, *, needs_approval: bool) -> None:
        self._start = start
        self._seconds = seconds
        self._needs_approval = needs_approval
        self._kernel: Kernel | None = None
        self._sent: set[str] = set()

    def run(self, code: str, frames: Frames, progress: Progress) -> pd.DataFrame:
        if not frames:
            raise CodeFailed("The code must read one of the given tables")
        if not all(line.replace("\t", "").isprintable() for line in code.split("\n")):
            raise CodeFailed("The code holds invisible characters")  # they could hide it from its approver
        if self._needs_approval and not (progress.approve and progress.approve(code)):
            progress.check()
            raise NotApproved("The model's Python was not run, because it was not approved.")
        self._prepare(frames, progress)
        shown = f"_display({{{_RESULT!r}: as_json(result, {limits.CODE_RESULT_ROWS})}}, raw=True)"
        self._execute(code, self._seconds, progress)
        return sandbox.read_result(self._execute(shown, self._seconds, progress))

    def close(self) -> None:
        kernel, self._kernel, self._sent = self._kernel, None, set()
        if kernel:
            kernel.close()

    def _prepare(self, frames: Frames, progress: Progress) -> None:
        cells = []
        if self._kernel is None:
            progress.step("Starting Python")
            self._kernel = self._start(progress)
            cells.append(
                files("geda.plans.sandboxes").joinpath("results.py").read_text(encoding="utf-8") + _SETUP
            )
        for name in sorted(frames.keys() - self._sent):
            self._kernel.note_table(name, frames[name])
            text = _as_text(frames[name])
            cells += [f"_pieces.append({text[at : at + _PIECE]!r})" for at in range(0, len(text), _PIECE)]
            cells.append(f"_receive({name!r})")
            self._sent.add(name)
        # Fresh copies, so that what failed code did to a table does not reach its repair.
        cells.append("globals().pop('result', 0)\ntables = {n: t.copy() for n, t in _tables.items()}")
        try:
            for cell in cells:
                self._execute(cell, _SETUP_SECONDS, progress)
        except CodeFailed as failure:
            raise GedaError(
                f"The Python kernel could not take the tables ({failure.reason}); check that it has pandas "
                "and enough memory."
            ) from None

    def _execute(self, code: str, seconds: float, progress: Progress) -> str:
        assert self._kernel
        deadline, result, failure = time.monotonic() + seconds, "", None
        try:
            request = self._kernel.send(code)
            while True:
                progress.check()
                if time.monotonic() > deadline:
                    raise sandbox.too_slow(seconds)
                message = self._kernel.receive()
                if not message or message["parent_header"].get("msg_id") != request:
                    continue
                kind, content = message["header"]["msg_type"], message["content"]
                if kind == "display_data":
                    result = str(content["data"].get(_RESULT, result))
                elif kind == "error":
                    failure = CodeFailed(content["ename"], content["evalue"][:500])
                elif kind == "status" and content["execution_state"] == "idle":
                    break
        except BaseException:
            self.close()  # it may still be running
            raise
        if failure:
            raise failure
        return result


def _as_text(frame: pd.DataFrame) -> str:
    """Not `to_json`, which rounds numbers."""
    types, data = {}, {}
    for name, column in frame.items():
        if pd.api.types.is_datetime64_any_dtype(column):
            types[name], column = "datetime64[us]", column.dt.strftime("%Y-%m-%dT%H:%M:%S.%f")
        elif pd.api.types.is_numeric_dtype(column) or pd.api.types.is_bool_dtype(column):
            types[name] = str(column.dtype)
        data[name] = column.astype(object).where(column.notna(), None).tolist()
    return json.dumps({"columns": list(frame.columns), "types": types, "data": data}, default=str)
