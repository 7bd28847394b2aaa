"""Reading from a public service: a few patient tries, and one sentence for each way in which it fails."""

import ssl
from dataclasses import dataclass
from importlib.metadata import version
from urllib.parse import urlsplit

from geda import limits
from geda.errors import GedaError
from geda.progress import SILENT, Progress
from geda.settings import Settings

FIRST_PAUSE = 0.5  # seconds; it doubles with each try


class Unavailable(GedaError):
    """The service gave no usable reply. A cached copy may stand in."""


class Missing(Unavailable):
    """The service has nothing at that address."""


class _Passing(Unavailable):
    """A fault that another try may get past."""

    def __init__(self, message: str, pause: float = 0) -> None:
        super().__init__(message)
        self.pause = pause


@dataclass(frozen=True)
class Service:
    name: str
    address: str
    settings: Settings
    tries: int = limits.SERVICE_TRIES
    seconds: float | None = None  # in place of the configured time-out

    def get(self, url: str, progress: Progress = SILENT) -> bytes:
        if self.settings.offline:
            raise Unavailable(
                f"GEDA is offline and has no copy of this from {self.name}; unset GEDA_OFFLINE."
            )
        tried = 0
        while True:
            progress.check()
            try:
                return self._once(url, progress)
            except _Passing as fault:
                pause, tried = max(fault.pause, FIRST_PAUSE * 2**tried), tried + 1
                if tried == self.tries or pause > limits.SERVICE_PAUSE_SECONDS:
                    raise
                progress.step(f"{self.name} did not answer; trying again")
                progress.stop.wait(pause)

    def _once(self, url: str, progress: Progress) -> bytes:
        import httpx  # most runs never call a service
        import truststore

        seconds = self.seconds or self.settings.service_timeout
        try:
            if _origin(url) != _origin(self.address):
                raise Unavailable(
                    f"{self.name} pointed to another host, which GEDA does not follow; try again later."
                )
            headers = {"User-Agent": f"GEDA/{version('geda')}"}
            trust = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # the system knows a company's own proxy
            with httpx.stream("GET", url, headers=headers, timeout=seconds, verify=trust) as reply:
                self._check(reply.status_code, reply.headers.get("Retry-After", ""))
                body = bytearray()
                for chunk in reply.iter_bytes():
                    progress.check()
                    body += chunk
                    if len(body) > limits.SERVICE_REPLY_BYTES:
                        raise Unavailable(f"{self.name} sent more at once than GEDA takes; ask for less.")
        except httpx.TimeoutException:
            raise Unavailable(
                f"{self.name} did not answer within {seconds:g} seconds; try again later."
            ) from None
        except (httpx.InvalidURL, httpx.UnsupportedProtocol, ValueError):
            raise Unavailable(f"The address for {self.name} is no web address; check that setting.") from None
        except (httpx.ConnectError, httpx.ProxyError):
            raise Unavailable(f"{self.name} cannot be reached; check the connection.") from None
        except httpx.HTTPError:
            raise _Passing(f"The connection to {self.name} was cut; try again.") from None
        if not body.strip():
            raise _Passing(f"{self.name} sent an empty reply; try again later.")
        if body.lstrip().startswith(b"<"):
            raise Unavailable(f"{self.name} sent a web page in place of data; try again later.")
        return bytes(body)

    def _check(self, status: int, after: str) -> None:
        pause = float(after) if after.isdecimal() else 0
        if status == 429:
            raise _Passing(f"{self.name} is getting too many requests (429); try again in a while.", pause)
        if status >= 500:
            raise _Passing(f"{self.name} has a fault of its own ({status}); try again later.", pause)
        if status == 404:
            raise Missing(f"{self.name} does not have that (404); check the name and the service's address.")
        if status != 200:
            raise Unavailable(f"{self.name} refused the request ({status}); check the service's address.")


def _origin(url: str) -> tuple[str, str | None, int]:
    parts = urlsplit(url)
    return parts.scheme, parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)
