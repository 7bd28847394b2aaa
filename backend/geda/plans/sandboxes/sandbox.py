"""What every place that runs model-written code has in common."""

import json
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress

import pandas as pd
import psutil

from geda import limits
from geda_functions import Unanswerable

Frames = Mapping[str, pd.DataFrame]

# All that a child process needs to start. Keys and tokens are not among them.
_INHERITED = (
    *("PATH", "PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "LD_LIBRARY_PATH", "LANG", "LC_ALL", "TZ"),
    *("HOME", "TMPDIR", "SYSTEMROOT", "USERPROFILE", "APPDATA", "TEMP", "TMP"),
)


class CodeFailed(Unanswerable):
    """Goes back to the model, which may do better."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(f"{reason}: {detail}" if detail else reason)
        self.reason = reason  # unlike the detail, it never quotes a cell


def child_environment() -> dict[str, str]:
    return {name: os.environ[name] for name in _INHERITED if name in os.environ}


def too_slow(seconds: float) -> CodeFailed:
    return CodeFailed(f"It was stopped at the time limit of {seconds:g} seconds")


def too_hungry(megabytes: int) -> CodeFailed:
    return CodeFailed(f"It was stopped at the memory limit of {megabytes} MB")


def memory_of(processes: Iterable[psutil.Process]) -> int:
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total


def kill(pid: int) -> None:
    for process in family(pid):
        with suppress(psutil.Error):
            process.kill()


def family(pid: int) -> list[psutil.Process]:
    """With its descendants: on Windows, a virtual environment's python only launches the real one."""
    try:
        process = psutil.Process(pid)
        return [*process.children(recursive=True), process]
    except psutil.Error:
        return []


def read_result(text: str) -> pd.DataFrame:
    """From what `results.as_json` wrote. It is JSON, never a pickle, as it comes from untrusted code."""
    if len(text) > limits.CODE_RESULT_BYTES:
        raise CodeFailed("The result is too large; summarise it")
    try:
        sent = json.loads(text)
        if "reason" in sent:
            raise CodeFailed(str(sent["reason"]), str(sent["detail"])[:500])
        frame = pd.DataFrame(sent["rows"], columns=distinct_names([*map(str, sent["columns"])]))
        for position in sent["dates"]:
            name = frame.columns[position]
            frame[name] = pd.to_datetime(frame[name], format="ISO8601")
    except (ValueError, TypeError, LookupError):
        raise CodeFailed("The result is not a table of plain values") from None
    if len(frame) > limits.CODE_RESULT_ROWS:
        raise CodeFailed(f"The result has over {limits.CODE_RESULT_ROWS:,} rows; summarise or limit it")
    return frame


def distinct_names(names: list[str]) -> list[str]:
    return [
        f"{name} ({names[:i].count(name) + 1})" if name in names[:i] else name for i, name in enumerate(names)
    ]
