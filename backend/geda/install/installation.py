"""Installing the add-in for this user, keeping it working, and removing it."""

import tempfile
from pathlib import Path

from geda.files import replacing
from geda.install import certificate
from geda.install.access import access_token, token_file
from geda.install.certificate import Certificate
from geda.install.home import changing
from geda.install.manifest import personal_manifest
from geda.install.systems import System
from geda.settings import Settings
from geda.store import Store

_KIND = "installation"


class Installation:
    def __init__(self, settings: Settings, system: System | None) -> None:
        self.settings, self.system = settings, system
        self.home = settings.home.absolute()
        self.certificate = Certificate.at(self.home)
        self._store = Store(self.home)

    @property
    def manifest(self) -> Path:
        """Where other programs find it. That differs under Python from the Microsoft Store."""
        return (self.home / "manifest.xml").resolve()

    @property
    def port(self) -> int | None:
        """Where Excel looks for the backend, or None if the add-in is not installed."""
        port: int | None = self._store.get(_KIND, "port")
        return port

    @property
    def should_offer(self) -> bool:
        is_new = self.port is None and not self._store.get(_KIND, "declined")
        return is_new and self.system is not None and self.system.has_excel()

    @property
    def manifest_is_current(self) -> bool:
        if self.port is None or not self.manifest.exists():
            return False
        return self.manifest.read_bytes() == personal_manifest(self.port, access_token(self.settings))

    @property
    def is_trusted(self) -> bool:
        if self.system is None or self.certificate.time_left is None:
            return False
        return self.system.trusts(self.certificate)

    def decline(self) -> None:
        self._store.put(_KIND, "declined", True)

    def install(self, port: int, trust: bool, at_login: bool | None) -> None:
        """Repeating it mends a broken installation. None keeps the login item as it is."""
        self.renew_certificate()
        if trust and self.system and not self.is_trusted:
            self.system.trust(self.certificate)
            self._store.put(_KIND, "trusted", self.certificate.fingerprint)
        content = personal_manifest(port, access_token(self.settings))
        with changing(self.home), replacing(self.manifest) as stream:
            stream.write(content)
        if self.system:
            if self.system.has_excel():
                self.system.sideload(self.manifest)
            if at_login:
                start = ["-P", "-c", "from geda.cli import main; main()"]
                self.system.start_at_login([*start, "serve", "--no-browser", "--home", str(self.home)])
            elif at_login is not None:
                self.system.stop_starting_at_login()
        self._store.put(_KIND, "port", port)

    def renew_certificate(self) -> bool:
        """Replace one that is missing or near its end. The old one stays until the new one is trusted."""
        with changing(self.home):
            if not self.certificate.needs_renewal:
                return False
            trusted = self._store.get(_KIND, "trusted")
            with tempfile.TemporaryDirectory(dir=self.home) as folder:
                new = Certificate.at(Path(folder))
                certificate.create(new)
                if trusted and self.system:
                    self.system.trust(new)
                    self._store.put(_KIND, "trusted", new.fingerprint)
                new.key.replace(self.certificate.key)
                new.cert.replace(self.certificate.cert)
        if trusted and self.system:
            self.system.distrust(trusted)
        return True

    def uninstall(self) -> None:
        """Saved questions, settings and what GEDA learned are the user's, and stay."""
        with changing(self.home):
            if self.system:
                self.system.stop_starting_at_login()
                self.system.unload()
                if trusted := self._store.get(_KIND, "trusted"):
                    self.system.distrust(trusted)
            for path in (self.manifest, self.certificate.cert, self.certificate.key, token_file(self.home)):
                path.unlink(missing_ok=True)
        for key in self._store.items(_KIND):
            self._store.delete(_KIND, key)
