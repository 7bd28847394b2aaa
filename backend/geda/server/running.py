"""Running the application on loopback."""

import errno
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from fastapi import FastAPI

from geda import limits
from geda.errors import GedaError
from geda.install.certificate import Certificate


def listen(port: int) -> socket.socket:
    """Claim a port, or any free one for 0."""
    try:
        listener = socket.create_server(("127.0.0.1", port), backlog=1024)
    except OSError as error:
        cause = "is in use, perhaps by another GEDA" if error.errno == errno.EADDRINUSE else "is not allowed"
        raise GedaError(f"Port {port} {cause}; free it, or choose another with --port.") from None
    # Connections inherit this. Without it, a reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(listener: socket.socket, certificate: Certificate | None) -> str:
    return f"{'https' if certificate else 'http'}://localhost:{listener.getsockname()[1]}"


def create_server(app: FastAPI, certificate: Certificate | None) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        ssl_certfile=certificate.cert if certificate else None,
        ssl_keyfile=certificate.key if certificate else None,
        ws_max_size=limits.MESSAGE_BYTES,
        ws_per_message_deflate=False,  # on loopback it only costs time
        access_log=False,  # in Excel, the pane's address holds the token
        log_level="warning",
        log_config=None,
        server_header=False,
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)


@contextmanager
def serving(app: FastAPI, certificate: Certificate | None = None, port: int = 0) -> Iterator[str]:
    """Serve from a thread while the block runs, and give the address."""
    server = create_server(app, certificate)
    with listen(port) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        while not server.started:
            if not thread.is_alive():
                raise GedaError("The server did not start; run `geda doctor` to find out why.")
            time.sleep(0.01)
        try:
            yield address(listener, certificate)
        finally:
            server.should_exit = True
            thread.join()
