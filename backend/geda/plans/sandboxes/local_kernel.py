"""A Jupyter kernel on this machine. It is no sandbox: it can do all that the user can."""

import os
import queue
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pandas as pd

from geda.errors import GedaError
from geda.plans.sandboxes import sandbox
from geda.plans.sandboxes.sandbox import CodeFailed


class LocalKernel:
    def __init__(self, megabytes: int) -> None:
        try:
            import ipykernel  # noqa: F401
            from jupyter_client.kernelspec import KernelSpecManager
            from jupyter_client.manager import KernelManager
        except ImportError:
            raise GedaError(
                "Python code needs an extra that is not installed; in GEDA's folder, run "
                'pip install ".[jupyter]", or set '
                "GEDA_CODE=sql."
            ) from None
        self._megabytes = megabytes
        self._allowance = megabytes * 2**20
        with ExitStack() as stack:
            folder = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
            # Any user of this machine could listen to a kernel's TCP ports. Windows offers nothing else.
            private = {} if os.name == "nt" else {"transport": "ipc", "ip": str(Path(folder, "k"))}
            # Without kernel folders, the only kernel is that of GEDA's own Python.
            self._manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **private)
            self._manager.start_kernel(
                cwd=folder,
                env={**sandbox.child_environment(), "IPYTHONDIR": folder},
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            stack.callback(self._manager.shutdown_kernel, now=True)
            self._pid: int = getattr(self._manager.provisioner, "pid")  # noqa: B009
            self._client = self._manager.client()
            self._client.start_channels(stdin=False, hb=False, control=False)
            stack.callback(self._client.stop_channels)
            try:
                self._client.wait_for_ready(timeout=120)
            except RuntimeError:
                raise GedaError(
                    "The Python kernel did not start; reinstall GEDA with its jupyter extra."
                ) from None
            self._allowance += sandbox.memory_of(sandbox.family(self._pid))
            self._stack = stack.pop_all()

    def send(self, code: str) -> str:
        return str(self._client.execute(code, store_history=False, allow_stdin=False, stop_on_error=False))

    def receive(self) -> dict[str, Any] | None:
        if sandbox.memory_of(sandbox.family(self._pid)) > self._allowance:
            raise sandbox.too_hungry(self._megabytes)
        try:
            message: dict[str, Any] = self._client.get_iopub_msg(timeout=0.05)
        except queue.Empty:
            if not self._manager.is_alive():
                raise CodeFailed("The code crashed the kernel") from None
            return None
        return message

    def note_table(self, name: str, frame: pd.DataFrame) -> None:
        self._allowance += 200 * frame.size  # a table on its way in does not count against the code

    def close(self) -> None:
        self._stack.close()
