"""What the routes share."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request

from geda.assistant import Assistant
from geda.edits.desk import Desk
from geda.edits.history import History
from geda.hosts.files import FileHost
from geda.hosts.files.kept import KeptShelf
from geda.hosts.files.scratch import new_scratch
from geda.hosts.live import LiveHost
from geda.install.access import access_token
from geda.preferences import Preferences
from geda.server.conversations import Conversations
from geda.server.pane.kept import KeptAnswers
from geda.server.proposals import Proposals
from geda.settings import Settings
from geda.store import Store

DEMO = Path(__file__).with_name("demo")


class Backend:
    def __init__(
        self, settings: Settings, paths: Sequence[Path] = (), *, demo: bool = False, kept: bool = True
    ) -> None:
        """Without `kept`, it serves only what is named here: no upload and no edited copy of the user's."""
        self.token = access_token(settings)
        self.preferences = Preferences(settings)
        self.scratch = new_scratch(settings.home)
        self.shelf = KeptShelf(paths, settings.home if kept else self.scratch, [DEMO] if demo else [])
        self.files = FileHost(self.shelf)
        self.live = LiveHost(desktop=True)
        self.assistant = Assistant(self.preferences.settings(), [self.live, self.files])
        self.conversations = Conversations(self.assistant)
        self.answers = KeptAnswers()
        home = settings.home if kept else self.scratch
        self.desk = Desk([self.live, self.files], History(Store(home), home / "undo"))
        self.proposals = Proposals()

    def close(self) -> None:
        shutil.rmtree(self.scratch, ignore_errors=True)


async def _backend(request: Request) -> Backend:
    backend: Backend = request.app.state.backend
    return backend


TheBackend = Annotated[Backend, Depends(_backend)]
