"""Installs what the tests need and runs them. Further arguments go to pytest.

On Debian that includes Chromium, LibreOffice and Node. Elsewhere, a test that lacks one of them skips and
says why.
"""

import os
import shutil
import subprocess
import sys

from environment import PYTHON, ROOT, prepare, run

DEBIAN_PACKAGES = (
    "chromium",
    "libreoffice-calc",
    "python3-uno",
    "fonts-dejavu-core",
    "fonts-liberation",
    "git",
)


def install_system_packages() -> None:
    if not (shutil.which("apt-get") and shutil.which("dpkg-query")):
        return
    wanted = [*DEBIAN_PACKAGES, *([] if shutil.which("npm") else ["npm"])]
    missing = [name for name in wanted if not _installed(name)]
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    if not missing or (sudo and not shutil.which("sudo")):
        return
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    if subprocess.call([*apt, "update"]) or subprocess.call(
        [*apt, "install", "-y", "--no-install-recommends", *missing]
    ):
        print(f"Could not install {', '.join(missing)}; the tests that need them will skip.", file=sys.stderr)


def _installed(package: str) -> bool:
    status = subprocess.run(["dpkg-query", "-W", "-f=${Status}", package], capture_output=True, text=True)
    return status.stdout.endswith("ok installed")


if __name__ == "__main__":
    prepare("[test]")
    install_system_packages()
    if npm := shutil.which("npm"):
        run(npm, "install", "--no-audit", "--no-fund", "--no-package-lock", "--loglevel=error")
    run(PYTHON, ROOT / "scripts" / "servers.py", "install")
    run(PYTHON, "-m", "pytest", "--numprocesses=2", "--dist=loadfile", *sys.argv[1:])
