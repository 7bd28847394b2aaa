"""The add-in's side of the socket protocol, on a thread, for tests and load runs that need no browser.

with FakePane(url, token, FakeWorkbook("Sales.xlsx", {"Sheet1": rows})) as pane:
    pane.workbook.type("B2", 5)
    pane.settle()
"""

import base64
import json
import queue
import ssl
import threading
from contextlib import ExitStack, suppress

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from geda.hosts.live.excel.link import PROTOCOL
from tests.harness.calc.syntax import ExcelError


def open_socket(url, token):
    bearer = "bearer." + base64.urlsafe_b64encode(token.encode()).decode().rstrip("=")
    context = None
    if url.startswith("https"):
        context = ssl.create_default_context()
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    address = url.replace("http", "ws", 1) + "/api/workbook"
    return connect(address, subprotocols=["geda", bearer], ssl=context, proxy=None, max_size=None)


class FakePane:
    def __init__(self, url, token, workbook):
        self.workbook = workbook
        self.news = []  # the causes of the dataChanged messages
        self.on_call = (
            None  # gets each operation's name first; "drop", "drop after" or "ignore" simulate faults
        )
        self._settled = queue.SimpleQueue()
        self._closing = ExitStack()
        self._socket = self._closing.enter_context(open_socket(url, token))
        self._send(type="hello", protocol=PROTOCOL, id=workbook.id, name=workbook.name, url=workbook.url)
        workbook.listeners.append(self._report)
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()
        self.settle()

    def settle(self):
        """Returns once the backend has heard of every change so far."""
        self._send(type="settle", id=0)
        self._settled.get(timeout=60)

    def close(self):
        with suppress(ValueError):
            self.workbook.listeners.remove(self._report)
        self._closing.close()
        self._thread.join()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def _report(self, event):
        with suppress(ConnectionClosed):
            self._send(type="events", events=[event])

    def _send(self, **message):
        self._socket.send(json.dumps(message))

    def _serve(self):
        with suppress(ConnectionClosed):
            for message in map(json.loads, self._socket):
                if message["type"] == "settled":
                    self._settled.put(None)
                elif message["type"] == "dataChanged":
                    self.news.append(message["cause"])
                elif message["type"] == "call":
                    self._answer(message)

    def _answer(self, call):
        fault = self.on_call and self.on_call(call["operation"])
        if fault == "ignore":
            return
        if fault == "drop":
            self._socket.close()
            return
        try:
            outcome = {"result": self.workbook.perform(call["operation"], call["arguments"])}
        except ExcelError as error:
            outcome = {"error": {"code": str(error), "message": str(error)}}
        if fault == "drop after":
            self._socket.close()
        self._send(type="reply", id=call["id"], **outcome)
