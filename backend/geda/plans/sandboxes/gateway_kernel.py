"""A kernel on Jupyter Enterprise Gateway, which can give each one a pod of its own on Kubernetes."""

import json
import logging
import ssl
import uuid
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from typing import Any
from urllib.parse import quote

import httpx
import pandas as pd
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from geda import limits
from geda.errors import GedaError
from geda.models import addresses, sent
from geda.plans.sandboxes.sandbox import CodeFailed
from geda.progress import Progress
from geda.settings import Settings

_START_SECONDS = 120  # a cluster may have to pull an image
_QUIET = logging.Logger("gateway", logging.CRITICAL)  # at debug level, websockets would log the token


class GatewayKernel:
    def __init__(self, settings: Settings, progress: Progress) -> None:
        url = addresses.checked(settings.gateway_url or "", "GEDA_GATEWAY_URL")
        self._address = addresses.shown(url)
        secure, local = url.startswith("https"), addresses.is_local(url)
        if not (secure or local):
            raise GedaError(
                "GEDA sends tables to another machine only over TLS; start GEDA_GATEWAY_URL with https."
            )
        try:
            trust = ssl.create_default_context(cafile=settings.gateway_ca)
        except OSError:
            raise GedaError(
                "GEDA_GATEWAY_CA cannot be read; set it to a certificate file in PEM form."
            ) from None
        token = settings.gateway_token.get_secret_value().strip() if settings.gateway_token else ""
        if not (token.isascii() and token.isprintable()):
            raise GedaError("GEDA_GATEWAY_TOKEN holds characters that no token has; copy it again.")
        headers = {"Authorization": f"token {token}"} if token else {}
        self._http = httpx.Client(
            base_url=url, headers=headers, verify=trust, trust_env=not local, timeout=10
        )
        self._session = uuid.uuid4().hex

        pool = ThreadPoolExecutor(1, "gateway")
        starting = pool.submit(self._start, settings)
        pool.shutdown(wait=False)
        with ExitStack() as stack:
            # Also when the user gives up first: the kernel is then shut down as soon as it exists.
            stack.callback(starting.add_done_callback, self._shut_down)
            while not wait([starting], 0.05).done:
                progress.check()
            try:
                socket = connect(
                    f"ws{url.removeprefix('http')}{starting.result()}/channels",
                    additional_headers=headers,
                    ssl=trust if secure else None,
                    proxy=None if local else True,
                    open_timeout=_START_SECONDS,
                    close_timeout=1,
                    max_size=2 * limits.CODE_RESULT_BYTES,
                    logger=_QUIET,
                )
                self._socket = stack.enter_context(socket)
            except (OSError, WebSocketException):
                raise GedaError(
                    f"The kernel at {self._address} cannot be reached; let WebSockets through to the gateway."
                ) from None
            self._stack = stack.pop_all()

    def send(self, code: str) -> str:
        request = uuid.uuid4().hex
        header = {
            "msg_id": request,
            "session": self._session,
            "msg_type": "execute_request",
            "version": "5.3",
        }
        content = {
            "code": code,
            "silent": False,
            "store_history": False,
            "allow_stdin": False,
            "stop_on_error": False,
        }
        message = {
            "header": header,
            "parent_header": {},
            "metadata": {},
            "content": content,
            "channel": "shell",
        }
        with suppress(OSError, WebSocketException):  # `receive` reports it
            self._socket.send(json.dumps(message))
        return request

    def receive(self) -> dict[str, Any] | None:
        try:
            message: dict[str, Any] = json.loads(self._socket.recv(timeout=0.05))
        except (TimeoutError, ValueError):  # binary messages carry nothing that GEDA asked for
            return None
        except (OSError, WebSocketException):
            raise CodeFailed("The connection to the kernel broke, or the result is too large") from None
        if message["content"].get("execution_state") in ("restarting", "dead"):
            raise CodeFailed("The code crashed the kernel")
        return message

    def note_table(self, name: str, frame: pd.DataFrame) -> None:
        text = f"All {len(frame):,} rows of {name}, with the columns {', '.join(frame.columns)}"
        message = sent.SentMessage(role="table", text=text)
        sent.add(
            sent.Sent(model="Python kernel", address=self._address, purpose="Run code", messages=[message])
        )

    def close(self) -> None:
        self._stack.close()

    def _start(self, settings: Settings) -> str:
        """The new kernel's path."""
        environment = {"KERNEL_USERNAME": settings.gateway_user, "KERNEL_LAUNCH_TIMEOUT": str(_START_SECONDS)}
        gateway = f"The gateway at {self._address}"
        try:
            response = self._http.post(
                "/api/kernels",
                json={"name": settings.gateway_kernel, "env": environment},
                timeout=httpx.Timeout(_START_SECONDS + 10, connect=10),
            )
            return f"/api/kernels/{quote(response.raise_for_status().json()['id'], safe='')}"
        except httpx.HTTPStatusError as error:
            status = error.response.status_code
            fixes = {
                401: "did not accept the token; correct GEDA_GATEWAY_TOKEN",
                403: f"allows '{settings.gateway_user}' no kernel; check GEDA_GATEWAY_USER and its limits",
            }
            other = f"started no kernel (HTTP {status}); check GEDA_GATEWAY_URL and GEDA_GATEWAY_KERNEL"
            raise GedaError(f"{gateway} {fixes.get(status, other)}.") from None
        except (httpx.HTTPError, ValueError, LookupError, TypeError) as error:
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                raise GedaError(
                    f"{gateway} has a certificate that is not trusted; set GEDA_GATEWAY_CA."
                ) from None
            raise GedaError(f"{gateway} cannot be reached; start it, or correct GEDA_GATEWAY_URL.") from None

    def _shut_down(self, starting: Future[str]) -> None:
        with suppress(httpx.HTTPError):  # the gateway culls what is left idle
            if not starting.exception():
                self._http.delete(starting.result(), timeout=30)
        self._http.close()
