"""A provider's failure as one sentence with the cause and the fix, and whether to try again."""

import re

from pydantic_ai import exceptions as faults

from geda.models.endpoint import Endpoint
from geda.models.messages import FormRefused, ModelDown, ModelError, Refused, TooLong
from geda.providers import PROVIDERS

RETRIES = 2
_LONGEST_WAIT = 60  # seconds; a server that asks for more counts as down
_PASSING = (408, 409, 429, 500, 502, 503, 504, 529)
_TOO_LONG = re.compile(r"context.(length|size|window)|maximum context|prompt is too long", re.I)
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance", re.I)
_NO_MODEL = re.compile(r"model.*(not.found|not exist)|invalid model|DeploymentNotFound|not_found_error", re.I)


def delay(error: Exception, attempt: int) -> float | None:
    """Seconds until the next try, or None where there should be none."""
    if (
        not isinstance(error, faults.ModelHTTPError)
        or error.status_code not in _PASSING
        or attempt == RETRIES
    ):
        return None
    if _NO_CREDIT.search(str(error.body)) or _TOO_LONG.search(str(error.body)):
        return None
    precise = re.fullmatch(r"[0-9]+(\.[0-9]+)?", (error.headers or {}).get("retry-after-ms", ""))
    asked = float(precise[0]) / 1000 if precise else error.retry_after
    seconds = 0.5 * 2**attempt if asked is None else asked
    return seconds if seconds <= _LONGEST_WAIT else None


def in_words(error: Exception, endpoint: Endpoint) -> ModelError:
    about, on_ollama = PROVIDERS[endpoint.provider], endpoint.provider == "ollama"
    server, url_setting = f"The model server at {endpoint.shown}", f"{endpoint.prefix}BASE_URL"
    # Listing models goes past Pydantic AI, and each library names the status in its own way.
    status = getattr(error, "status_code", None) or getattr(error, "code", None)
    detail = str(getattr(error, "body", None) or error)
    detail = detail.replace(endpoint.key, "…") if endpoint.key else detail
    if status == 413 or _TOO_LONG.search(detail):
        return TooLong()
    if isinstance(error, faults.ContentFilterError) or re.search("content_(filter|policy)", detail):
        return Refused(endpoint.name)
    if isinstance(error, faults.ModelTimeoutError) or (status is None and "Connect" in type(error).__name__):
        start = "start Ollama" if on_ollama else "check that it is running and that you are online"
        return ModelDown(f"{server} cannot be reached; {start}, or correct {url_setting}.")
    if status in (401, 403) or "API_KEY_INVALID" in detail:
        return ModelDown(f"{server} did not accept the key; set {about.key_variable} to a valid one.")
    if status in (400, 404) and _NO_MODEL.search(detail):
        pull = f"run `ollama pull {endpoint.model}` or " if on_ollama else ""
        return ModelDown(
            f"{server} has no model named '{endpoint.model}'; {pull}correct {endpoint.prefix}MODEL."
        )
    if not isinstance(status, int) or status < 400 or status in (404, 405):
        shape = {"ollama": ", which has no path", "openai": ", which usually ends in /v1"}.get(
            endpoint.provider, ""
        )
        return ModelDown(
            f"{endpoint.shown} does not answer like {about.title}; correct {url_setting}{shape}."
        )
    if status == 402 or _NO_CREDIT.search(detail):
        return ModelDown(f"{server} says the account is out of credit; top it up, or use another key.")
    if status in (429, 529):
        return ModelDown(f"{server} is busy or limiting requests; wait a little and ask again.")
    detail = " ".join(detail.split())[:200].rstrip(".") or "no reason given"
    kind = (
        FormRefused if status in (400, 422, 501) or re.search("schema|format|grammar", detail) else ModelDown
    )
    return kind(f"{server} failed (HTTP {status}: {detail}); check that server, then ask again.")
