"""How slow work reports to whoever waits for it, and learns that they gave up."""

from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Event

from geda.errors import Cancelled


@dataclass(frozen=True)
class Progress:
    on_step: Callable[[str, float | None], None] | None = None
    on_action: Callable[[str], None] | None = None  # each thing that the agent does, in words
    stop: Event = field(default_factory=Event)
    # Shows the user Python that a model wrote and waits for their yes or no. Without it none runs locally.
    approve: Callable[[str], bool] | None = None

    def step(self, message: str, done: float | None = None) -> None:
        """Say what is under way, with the fraction done if known. Raises if the user has stopped."""
        self.check()
        if self.on_step:
            self.on_step(message, done)

    def check(self) -> None:
        if self.stop.is_set():
            raise Cancelled


SILENT = Progress()
