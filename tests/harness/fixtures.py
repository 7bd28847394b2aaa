"""In a conftest.py: `from tests.harness.fixtures import *`."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests import needs
from tests.harness.backend import RunningBackend
from tests.harness.excel import OFFICE_JS, Excel

__all__ = ["backend", "browser", "calc_port", "excel"]

_CHROMIUM_OPTIONS = [
    "--disable-gpu",
    "--no-proxy-server",
    "--host-resolver-rules=MAP *.localhost 127.0.0.1, MAP localhost 127.0.0.1, MAP * ~NOTFOUND",
]


@pytest.fixture(scope="module")
def browser():
    """For one module only: Playwright keeps an event loop running, which breaks asyncio.run elsewhere."""
    from playwright.sync_api import sync_playwright

    chromium = needs.program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=_CHROMIUM_OPTIONS)


@pytest.fixture(scope="session")
def calc_port(tmp_path_factory):
    command = [
        _python_with_uno(),
        "-B",
        "-m",
        "calc",
        needs.program("soffice"),
        tmp_path_factory.mktemp("libreoffice"),
    ]
    with subprocess.Popen(
        command, cwd=Path(__file__).parent, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as calc:
        yield int(calc.stdout.readline())


@pytest.fixture
def backend():
    running = RunningBackend()
    yield running
    running.stop()


@pytest.fixture
def excel(browser, calc_port, backend):
    if not OFFICE_JS.exists():
        needs.lacking("office.js is not installed")
    application = Excel(browser, calc_port, backend)
    yield application
    application.quit()


def _python_with_uno():
    for python in ("/usr/bin/python3", sys.executable):
        if (
            Path(python).exists()
            and subprocess.run([python, "-c", "import uno"], capture_output=True).returncode == 0
        ):
            return python
    return needs.lacking("LibreOffice's Python bridge (python3-uno) is not installed")
