"""What the routes share."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import Depends, Request

from geda.assistant import Assistant
from geda.hosts.files import FileHost
from geda.hosts.live import LiveHost
from geda.install.access import access_token
from geda.preferences import Preferences
from geda.server.conversations import Conversations
from geda.server.pane.file_edits import FileEdits
from geda.server.pane.kept import KeptAnswers
from geda.server.proposals import Proposals
from geda.settings import Settings

DEMO = Path(__file__).with_name("demo")


class Backend:
    def __init__(self, settings: Settings, paths: Sequence[Path] = ()) -> None:
        self.token = access_token(settings)
        self.preferences = Preferences(settings)
        # Uploads and edited copies last as long as this backend, and no other one shares their folder.
        self._scratch = TemporaryDirectory(prefix="geda-", ignore_cleanup_errors=True)
        self.scratch = Path(self._scratch.name)
        self.files = FileHost(paths, self.scratch / "copies")
        self.live = LiveHost(desktop=True)
        self.assistant = Assistant(self.preferences.settings(), [self.live, self.files])
        self.conversations = Conversations(self.assistant)
        self.answers = KeptAnswers()
        self.file_edits = FileEdits(self.files)
        self.proposals = Proposals()

    def close(self) -> None:
        self._scratch.cleanup()


async def _backend(request: Request) -> Backend:
    backend: Backend = request.app.state.backend
    return backend


TheBackend = Annotated[Backend, Depends(_backend)]
