"""The real backend over HTTPS, in a thread of the test's process."""

from contextlib import ExitStack

import httpx

from geda.install import certificate
from geda.server.running import serving
from geda.settings import Settings


class RunningBackend:
    """It starts on first use, so a test can set GEDA_ variables or `paths` before it opens a workbook."""

    def __init__(self):
        self.paths = []
        self.state = None  # the running geda.server.backend.Backend: .assistant, .live, .files
        self._url, self._port = None, 0
        self._running = ExitStack()

    @property
    def url(self):
        if self._url is None:
            self.start()
        return self._url

    @property
    def token(self):
        assert self.url
        return self.state.token

    def start(self):
        from geda.server.app import create_app
        from geda.server.backend import Backend

        settings = Settings()
        self.state = Backend(settings, self.paths)
        self._running.callback(self.state.close)
        server = serving(create_app(self.state), certificate.ensure(settings.home), self._port)
        self._url = self._running.enter_context(server)
        self._port = int(self._url.rpartition(":")[2])

    def stop(self):
        self._running.close()

    def restart(self):
        """On the same port and home, with nothing else kept."""
        self.stop()
        self.start()

    def ask(self, prompt):
        headers = {"Authorization": f"Bearer {self.token}"}
        with httpx.Client(verify=False, trust_env=False, timeout=120) as client:
            return client.post(f"{self.url}/api/ask", json={"prompt": prompt}, headers=headers).json()
