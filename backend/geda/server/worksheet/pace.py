"""A limit on how fast formulas may call the model, since filling one down can make thousands of calls."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from geda import limits
from geda.models.chat import ChatModel
from geda.progress import Progress

_MINUTE = 60.0


class Pace:
    def __init__(self) -> None:
        self._calls: deque[float] = deque(maxlen=limits.MODEL_CALLS_PER_MINUTE)
        self._lock = threading.Lock()

    @contextmanager
    def turn(self, model: ChatModel | None, progress: Progress) -> Iterator[None]:
        """Wait until a call is allowed, then count those that the block really makes."""
        if model is None:
            yield
            return
        while (wait := self._wait()) > 0:
            progress.stop.wait(wait)
            progress.check()
        before = model.usage.requests
        try:
            yield
        finally:
            with self._lock:
                self._calls.extend([time.monotonic()] * (model.usage.requests - before))

    def _wait(self) -> float:
        with self._lock:
            is_full = len(self._calls) == self._calls.maxlen
            return self._calls[0] + _MINUTE - time.monotonic() if is_full else 0.0
