"""Installs what the tests need and runs them. Further arguments go to pytest.

On Debian that includes Chromium, LibreOffice and Node. Elsewhere, a test that lacks one of them skips and
says why. With --quick, only Python packages are installed, and only the tests in QUICK run.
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

# These need no browser, LibreOffice, server or model, and take under a minute together.
QUICK = (
    "agent/test_agent.py",
    "agent/test_queries.py",
    "agent/test_wording.py",
    "analysis/test_commands.py",
    "analysis/test_statistics.py",
    "analysis/test_upkeep.py",
    "asking/test_counted_once.py",
    "asking/test_questions.py",
    "asking/test_stacks.py",
    "closing/test_ledgers.py",
    "closing/test_lists.py",
    "edits/test_orders.py",
    "files/test_kept.py",
    "files/test_text.py",
    "formulas/test_audit.py",
    "formulas/test_explaining.py",
    "formulas/test_parsing.py",
    "formulas/test_trying.py",
    "live/test_edits.py",
    "live/test_values.py",
    "rules",
    "server/test_guard.py",
    "tables",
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
    arguments = [argument for argument in sys.argv[1:] if argument != "--quick"]
    if "--quick" in sys.argv:
        arguments += [f"tests/{name}" for name in QUICK]
    else:
        install_system_packages()
        if npm := shutil.which("npm"):
            run(npm, "install", "--no-audit", "--no-fund", "--no-package-lock", "--loglevel=error")
        run(PYTHON, ROOT / "scripts" / "servers.py", "install")
    run(PYTHON, "-m", "pytest", "--numprocesses=2", "--dist=loadfile", *arguments)
