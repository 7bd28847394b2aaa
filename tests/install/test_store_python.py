import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(sys.platform == "win32", reason="a link stands in for Windows' own redirection")
@pytest.mark.parametrize("computer", ["windows"], indirect=True)
def test_excel_is_given_the_real_path_where_python_s_writes_are_redirected(
    computer, geda, tmp_path, monkeypatch
):
    private = tmp_path / "Packages" / "LocalCache"
    private.mkdir(parents=True)
    (tmp_path / "Local").symlink_to(private)
    monkeypatch.setenv("GEDA_HOME", str(tmp_path / "Local" / "GEDA"))
    assert geda("install", "--trust").exit_code == 0
    assert [Path(value) for value in computer.registry.values()] == [private.resolve() / "GEDA/manifest.xml"]
