import pytest

from geda.formulas.engines import office


@pytest.fixture(autouse=True)
def without_libreoffice(request, monkeypatch):
    """So that these tests are quick, and the same on every machine."""
    if "libreoffice" not in request.node.name:
        monkeypatch.setattr(office, "program", lambda: None)
