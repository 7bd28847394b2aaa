"""Starts LibreOffice, prints a port, and serves the pages and the tests on it until standard input closes."""

import json
import subprocess
import sys
import threading
import time
import traceback
import uuid
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import uno

from . import batches
from .document import Document, Instance
from .user import User


class Calc:
    def __init__(self, desktop):
        self.desktop = desktop
        self.documents, self.instances, self.unknown_calls = {}, {}, []
        self.turn = threading.Condition()  # Excel does one thing at a time

    # For the tests

    def open(self, book, **details):
        self.documents[book] = Document(self.desktop, **details)

    def start(self, book, instance):
        self.instances[instance] = Instance(self.documents[book])
        self.documents[book].instances.append(self.instances[instance])

    def stop(self, instance):
        stopped = self.instances.pop(instance)
        stopped.document.instances.remove(stopped)

    def close(self, book):
        self.documents.pop(book).native.close(True)

    def user(self, book, sheet, action, arguments):
        result = getattr(User(self.documents[book], sheet), action)(**arguments)
        self.documents[book].finish()
        return result

    def take_unknown(self):
        calls, self.unknown_calls = self.unknown_calls, []
        return calls

    # For the pages

    def load(self, instance):
        """Event handlers and running calls die with the page."""
        self.instances[instance].reset()
        self.instances[instance].document.finish()

    def wait(self, instance):
        listener = self.instances[instance]
        return {"ready": bool(self.turn.wait_for(lambda: listener.events, timeout=5))}

    def events(self, instance):
        events, self.instances[instance].events = self.instances[instance].events, []
        return {"events": events}

    def url(self, instance):
        return self.events(instance) | {"url": self.instances[instance].document.url}

    def batch(self, instance, body):
        # The events that a batch causes come after its reply.
        earlier = self.events(instance)
        status, reply = batches.run(self.instances[instance], body, self.unknown_calls)
        return earlier | {"status": status, "body": reply}

    def unknown(self, instance, call):
        self.unknown_calls.append(call)


def handler_for(calc):
    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_POST(self):
            arguments = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            with calc.turn:
                try:
                    status, body = 200, json.dumps(getattr(calc, self.path[1:])(**arguments))
                except Exception:
                    status, body = 500, traceback.format_exc()
                calc.turn.notify_all()
            with suppress(ConnectionError):  # the page has closed
                self.send_response(status)
                self.send_header("Access-Control-Allow-Origin", "*")
                self.send_header("Content-Length", str(len(body.encode())))
                self.end_headers()
                self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    return Handler


def connect(pipe):
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
    for _ in range(1200):
        with suppress(uno.getClass("com.sun.star.connection.NoConnectException")):
            remote = resolver.resolve(f"uno:pipe,name={pipe};urp;StarOffice.ComponentContext")
            return remote.ServiceManager.createInstanceWithContext("com.sun.star.frame.Desktop", remote)
        time.sleep(0.1)
    raise TimeoutError("LibreOffice did not start")


def main(soffice, profile):
    pipe = f"geda-{uuid.uuid4().hex}"
    command = [soffice, "--headless", "--norestore", f"-env:UserInstallation={Path(profile).as_uri()}"]
    quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*command, f"--accept=pipe,name={pipe};urp;"], **quiet):
        calc = Calc(connect(pipe))
        server = ThreadingHTTPServer(("127.0.0.1", 0), handler_for(calc))
        server.handle_error = lambda *_: None  # pages hang up as they please
        threading.Thread(target=server.serve_forever, daemon=True).start()
        print(server.server_port, flush=True)
        sys.stdin.read()  # so it also ends if the tests are killed
        with suppress(Exception):  # it may be gone before it replies
            calc.desktop.terminate()


main(*sys.argv[1:])
