"""What Windows and macOS each need for trust, sideloading and starting at login, all without an admin."""

import plistlib
import subprocess
import sys
from pathlib import Path
from typing import Protocol

from geda.errors import GedaError
from geda.files import replacing
from geda.install.certificate import COMMON_NAME, Certificate
from geda.install.manifest import addin_id


class System(Protocol):
    def has_excel(self) -> bool: ...
    def trust(self, certificate: Certificate) -> None: ...
    def trusts(self, certificate: Certificate) -> bool: ...
    def distrust(self, fingerprint: str) -> None: ...
    def sideload(self, manifest: Path) -> None: ...
    def has_sideloaded(self, manifest: Path) -> bool: ...
    def unload(self) -> None: ...
    def start_at_login(self, arguments: list[str]) -> None: ...
    def stop_starting_at_login(self) -> None: ...


def this_system() -> System | None:
    """None where there is no desktop Excel."""
    systems: dict[str, System] = {"win32": Windows(), "darwin": MacOS(Path.home())}
    return systems.get(sys.platform)


def run(*command: str | Path) -> bytes | None:
    """What the command printed, or None if it failed."""
    try:
        return subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return None


def _succeeds(*command: str | Path) -> bool:
    return run(*command) is not None


def _must(aim: str, *command: str | Path) -> None:
    if not _succeeds(*command):
        raise GedaError(
            f"GEDA could not {aim}, because `{command[0]}` was cancelled or is blocked; try again and accept "
            "the system's question, or ask your administrator."
        )


class Windows:
    _ADDINS = r"HKCU\Software\Microsoft\Office\16.0\WEF\Developer"
    _LOGIN = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Run"

    def has_excel(self) -> bool:
        return _succeeds("reg", "query", r"HKCR\Excel.Application")

    def trust(self, certificate: Certificate) -> None:
        real = certificate.cert.resolve()  # Python from the Microsoft Store redirects %LOCALAPPDATA%
        _must("trust its certificate", "certutil", "-user", "-addstore", "Root", real)

    def trusts(self, certificate: Certificate) -> bool:
        return self._holds(certificate.fingerprint)

    def distrust(self, fingerprint: str) -> None:
        if self._holds(fingerprint):
            _must("remove its certificate", "certutil", "-user", "-delstore", "Root", fingerprint)

    def sideload(self, manifest: Path) -> None:
        _must("add itself to Excel", "reg", "add", self._ADDINS, "/v", addin_id(), "/d", manifest, "/f")

    def has_sideloaded(self, manifest: Path) -> bool:
        return _succeeds("reg", "query", self._ADDINS, "/v", addin_id())

    def unload(self) -> None:
        self._delete(self._ADDINS, addin_id())

    def start_at_login(self, arguments: list[str]) -> None:
        windowless = Path(sys.executable).with_name("pythonw.exe")
        line = subprocess.list2cmdline([windowless if windowless.exists() else sys.executable, *arguments])
        _must("start at login", "reg", "add", self._LOGIN, "/v", "GEDA", "/d", line, "/f")

    def stop_starting_at_login(self) -> None:
        self._delete(self._LOGIN, "GEDA")

    def _holds(self, fingerprint: str) -> bool:
        return _succeeds("certutil", "-user", "-store", "Root", fingerprint)

    def _delete(self, key: str, name: str) -> None:
        if _succeeds("reg", "query", key, "/v", name):
            _must("remove its registry value", "reg", "delete", key, "/v", name, "/f")


class MacOS:
    def __init__(self, user: Path) -> None:
        library = user / "Library"
        self._keychain = library / "Keychains/login.keychain-db"
        self._excel = library / "Containers/com.microsoft.Excel"
        self._manifest = self._excel / "Data/Documents/wef/geda.manifest.xml"
        self._agent = library / "LaunchAgents/local.geda.serve.plist"

    def has_excel(self) -> bool:
        return self._excel.exists() or Path("/Applications/Microsoft Excel.app").exists()

    def trust(self, certificate: Certificate) -> None:
        scope = ("-p", "basic", "-p", "ssl", "-k", str(self._keychain))
        _must("trust its certificate", "security", "add-trusted-cert", *scope, certificate.cert)

    def trusts(self, certificate: Certificate) -> bool:
        return _succeeds("security", "verify-cert", "-p", "basic", "-p", "ssl", "-c", certificate.cert)

    def distrust(self, fingerprint: str) -> None:
        removal = ("security", "delete-certificate", "-t", "-Z", fingerprint, self._keychain)
        found = run("security", "find-certificate", "-a", "-Z", "-c", COMMON_NAME, self._keychain)
        if fingerprint.encode() in (found or b""):
            _must("remove its certificate", *removal)

    def sideload(self, manifest: Path) -> None:
        self._write(self._manifest, manifest.read_bytes())

    def has_sideloaded(self, manifest: Path) -> bool:
        try:
            return self._manifest.read_bytes() == manifest.read_bytes()
        except OSError:
            return False

    def unload(self) -> None:
        self._manifest.unlink(missing_ok=True)

    def start_at_login(self, arguments: list[str]) -> None:
        job = {"Label": self._agent.stem, "ProgramArguments": [sys.executable, *arguments], "RunAtLoad": True}
        self._write(self._agent, plistlib.dumps(job))

    def stop_starting_at_login(self) -> None:
        self._agent.unlink(missing_ok=True)

    def _write(self, path: Path, content: bytes) -> None:
        try:
            with replacing(path) as stream:
                stream.write(content)
        except OSError as error:
            raise GedaError(
                f"macOS did not let GEDA write {path} ({error.strerror}); allow your terminal to access data "
                "from other apps under Privacy & Security, and try again."
            ) from error
