"""One running copy of the add-in, as calls that block until it replies. addin/excel/ is the other end."""

import itertools
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from geda import limits
from geda.errors import GedaError

PROTOCOL = 2
_EDITING = ("carryOut", "wayBack", "takeBack")


class LinkLost(GedaError):
    """No reply came, so Excel may or may not have done what was asked."""


class CellBeingEdited(GedaError):
    """Excel takes no request while the user types in a cell."""


class TooLarge(GedaError):
    """The block does not fit into one of Excel's replies."""


class Link:
    def __init__(
        self,
        workbook_id: str,
        name: str,
        url: str,
        send: Callable[[dict[str, Any]], None],
        hang_up: Callable[[], None],
    ) -> None:
        """`send` and `hang_up` are called from any thread, and must not block."""
        self.workbook_id, self.name, self.url = workbook_id, name, url
        self.send = send
        self.hang_up = hang_up
        self._numbers = itertools.count(1)
        self._waiting: dict[int, Future[dict[str, Any] | None]] = {}
        self._lock = threading.Lock()
        self._closed = False

    def call(self, operation: str, **arguments: Any) -> Any:
        patience = limits.EXCEL_WRITE_SECONDS if operation in _EDITING else limits.EXCEL_REPLY_SECONDS
        number = next(self._numbers)
        reply: Future[dict[str, Any] | None] = Future()
        with self._lock:
            if self._closed:
                raise self._lost()
            self._waiting[number] = reply
        self.send({"type": "call", "id": number, "operation": operation, "arguments": arguments})
        try:
            message = reply.result(patience)
        except TimeoutError:
            # A frozen add-in must not hold up every later question. It reconnects when it wakes.
            self.close()
            self.hang_up()
            raise LinkLost(
                f"Excel is not answering for {self.name}; close any dialog there and try again."
            ) from None
        if message is None:
            raise self._lost()
        if error := message.get("error"):
            raise self._explain(str(error.get("code")), str(error.get("message")))
        return message.get("result")

    def receive(self, reply: dict[str, Any]) -> None:
        with self._lock:
            waiting = self._waiting.pop(reply["id"], None)
        if waiting:
            waiting.set_result(reply)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            waiting, self._waiting = self._waiting, {}
        for reply in waiting.values():
            reply.set_result(None)

    def _lost(self) -> LinkLost:
        return LinkLost(f"The connection to {self.name} was lost; try again once its pane is back.")

    def _explain(self, code: str, message: str) -> GedaError:
        if code == "InvalidOperationInCellEditMode":
            return CellBeingEdited(
                f"A cell in {self.name} is being edited; press Enter or Esc there and try again."
            )
        if code.endswith("PayloadSizeLimitExceeded"):
            return TooLarge(f"Some cells in {self.name} hold more than Excel can pass on; shorten them.")
        if code == "InactiveWorkbook":
            return GedaError(
                f"This Excel changes sheets only in the workbook that has the focus; ask from the GEDA "
                f"pane in {self.name}, and stay there until the edit is made."
            )
        if code == "NotTakenBack":
            return GedaError(
                f"Excel stopped ({message.rstrip('.')}) while an edit in {self.name} was being taken back, "
                "so a part of it remains; check the workbook, or close it without saving."
            )
        if code == "AccessDenied":
            return GedaError(f"{self.name} is protected or read-only; lift that and try again.")
        return GedaError(f"Excel refused a request in {self.name} ({message.rstrip('.')}); try again.")
