"""Stand-ins for the commands of Windows and macOS. No test here runs a real one."""

from pathlib import Path

import pytest
from typer.testing import CliRunner

from geda.cli.commands import app
from geda.install import systems
from geda.install.certificate import Certificate


class Computer:
    """Keeps what reg, certutil and security would keep, and fails on any use it does not know."""

    def __init__(self, name, user):
        self.name, self.user = name, user
        self.registry, self.trusted = {}, set()
        self.user_accepts = True
        self.wef = user / "Library/Containers/com.microsoft.Excel/Data/Documents/wef"
        self.wef.parent.mkdir(parents=True)

    def run(self, *command):
        match [str(part) for part in command]:
            case ["reg", "query", r"HKCR\Excel.Application"]:
                return b""
            case ["reg", "query", key, "/v", name]:
                return b"" if (key, name) in self.registry else None
            case ["reg", "add", key, "/v", name, "/d", value, "/f"] if key.startswith("HKCU"):
                self.registry[key, name] = value
            case ["reg", "delete", key, "/v", name, "/f"]:
                del self.registry[key, name]
            case ["certutil", "-user", "-addstore", "Root", path] | [
                "security",
                "add-trusted-cert",
                *_,
                path,
            ]:
                if not self.user_accepts:
                    return None
                self.trusted.add(fingerprint(path))
            case ["certutil", "-user", "-store", "Root", wanted]:
                return b"" if wanted in self.trusted else None
            case ["security", "verify-cert", *_, path]:
                return b"" if fingerprint(path) in self.trusted else None
            case ["security", "find-certificate", "-a", "-Z", *_]:
                return "".join(f"SHA-1 hash: {each}\n" for each in self.trusted).encode()
            case ["certutil", "-user", "-delstore", "Root", old] | [
                "security",
                "delete-certificate",
                "-t",
                "-Z",
                old,
                _,
            ]:
                self.trusted.remove(old)
            case _:
                pytest.fail(f"unexpected command: {command}")
        return b""

    def sideloaded(self):
        files = [Path(value) for (key, _), value in self.registry.items() if key.endswith(r"WEF\Developer")]
        return [path.read_text(encoding="utf-8") for path in [*files, *self.wef.glob("*.xml")]]

    def login_items(self):
        lines = [value for (key, _), value in self.registry.items() if key.endswith(r"\Run")]
        return lines + [path.read_text(encoding="utf-8") for path in self.user.glob("Library/LaunchAgents/*")]


def fingerprint(path):
    return Certificate(Path(path), Path()).fingerprint


@pytest.fixture(autouse=True)
def no_real_system(monkeypatch):
    monkeypatch.setattr(systems, "this_system", lambda: None)
    monkeypatch.setattr(systems, "run", lambda *command: pytest.fail(f"ran {command}"))


@pytest.fixture(params=["windows", "macos"])
def computer(request, no_real_system, monkeypatch, tmp_path):
    computer = Computer(request.param, tmp_path / "user")
    system = systems.Windows() if request.param == "windows" else systems.MacOS(computer.user)
    monkeypatch.setattr(systems, "run", computer.run)
    monkeypatch.setattr(systems, "this_system", lambda: system)
    return computer


@pytest.fixture
def geda(monkeypatch):
    """Runs a command. With `typed`, it does so at a terminal where that is typed."""

    def run(*arguments, typed=None):
        for module in ("install", "serve"):
            monkeypatch.setattr(f"geda.cli.{module}.is_interactive", lambda: typed is not None)
        return CliRunner().invoke(app, list(map(str, arguments)), input=typed)

    return run
