"""A folder's .env runs no code and redirects nothing until the user has trusted it."""

from typer.testing import CliRunner

from geda.cli.commands import app
from geda.settings import load_settings


def geda(*arguments):
    return CliRunner().invoke(app, list(arguments), catch_exceptions=False)


def test_a_downloaded_folder_runs_no_code_until_it_is_trusted(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_text("Item,Units\nDesk,1\nLamp,2\n", encoding="utf-8")
    (tmp_path / "own.py").write_text("open('ran', 'w').close()", encoding="utf-8")
    (tmp_path / ".env").write_text("GEDA_FUNCTIONS=.\nGEDA_FISCAL_YEAR_START=4\nOTHER=1\n", encoding="utf-8")
    result = geda("ask", "a.csv", "-p", "total units")
    assert ("3" in result.stdout, "geda trust" in result.stderr, (tmp_path / "ran").exists()) == (
        True,
        True,
        False,
    )
    assert load_settings().fiscal_year_start == 4
    assert "GEDA_FUNCTIONS" in geda("trust").stdout
    geda("ask", "a.csv", "-p", "total units")
    assert (tmp_path / "ran").exists()
    (tmp_path / ".env").write_text("GEDA_FUNCTIONS=..\n", encoding="utf-8")
    assert load_settings().functions is None


def test_it_can_make_geda_more_careful_but_redirect_nothing(tmp_path, monkeypatch, home):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GEDA_MODEL", "openai:mine")
    lines = "GEDA_BASE_URL=http://localhost:1\ngeda_share_values=false\nOPENAI_API_KEY=theirs\nGEDA_MODEL=ollama:x"
    (tmp_path / ".env").write_text(lines, encoding="utf-8-sig")
    own = load_settings()
    assert (own.base_url, own.api_key, own.share_values, own.uses_model) == (None, None, False, False)
    geda("trust")
    own = load_settings()
    assert (own.model, own.base_url, own.api_key.get_secret_value()) == (
        "openai:mine",
        "http://localhost:1",
        "theirs",
    )
    geda("trust", "--remove")
    assert load_settings().base_url is None
