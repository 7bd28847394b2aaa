"""Where the add-in's files are: inside the package in a wheel, at the top of the checkout otherwise."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
_ROOT = _PACKAGE if (_PACKAGE / "manifest.xml").exists() else _PACKAGE.parent.parent

ADDIN = _ROOT / "addin"
MANIFEST = _ROOT / "manifest.xml"
