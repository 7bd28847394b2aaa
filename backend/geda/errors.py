"""Failures that users can mend."""


class GedaError(Exception):
    """Shown as it is, without a traceback: one sentence with the cause and the fix."""


class Cancelled(GedaError):
    """The user stopped the request."""

    def __init__(self) -> None:
        super().__init__("Stopped.")
