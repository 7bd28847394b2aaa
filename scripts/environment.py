"""The checkout's own Python environment, made with nothing but the standard library."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = BIN / ("python.exe" if os.name == "nt" else "python")


def run(*command: str | Path) -> None:
    """From the checkout, with the environment's programs first on the path. A failure ends the script."""
    path = os.pathsep.join([str(BIN), os.environ.get("PATH", "")])
    if code := subprocess.call([str(part) for part in command], cwd=ROOT, env={**os.environ, "PATH": path}):
        sys.exit(code)


def prepare(extras: str = "") -> None:
    """Installs GEDA at the pinned versions, unless that is already done."""
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs before anything has checked the version)
        sys.exit("GEDA needs Python 3.11 or later.")
    wanted = hashlib.sha256(
        b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    )
    stamp = VENV / f"installed{extras.strip('[]')}"
    if stamp.exists() and stamp.read_text() == wanted.hexdigest():
        return
    print("Installing GEDA into .venv; this takes a minute the first time.", file=sys.stderr)
    if not PYTHON.exists():
        run(sys.executable, "-m", "venv", VENV)
    run(PYTHON, "-m", "ensurepip", "--default-pip")
    run(PYTHON, "-m", "pip", "install", "--quiet", "uv")
    install = [
        str(PYTHON),
        "-m",
        "uv",
        "pip",
        "install",
        "--quiet",
        "--python",
        str(PYTHON),
        "--editable",
        f".{extras}",
    ]
    # The pins are those tested on Linux. Some have no wheel elsewhere, such as onnxruntime on Intel Macs,
    # nor have all the newest versions, so there the newest that need no compiler are taken.
    is_linux = sys.platform == "linux"
    run(*install, *(["--constraints", "constraints.txt"] if is_linux else ["--only-binary", ":all:"]))
    stamp.write_text(wanted.hexdigest())
