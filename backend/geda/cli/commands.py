"""The commands. They import what they need when they run, so that `--help` is instant."""

import typer

from geda.cli import ask, evaluate, install, mcp, opendata, recipes, serve, tables, trust

app = typer.Typer(
    help="Ask your spreadsheets in plain words.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.callback()
def _commands() -> None:
    """Keeps every command a subcommand."""


app.command()(serve.serve)
app.command()(ask.ask)
app.command()(ask.batch)
app.command()(tables.tables)
app.command()(tables.memory)
app.add_typer(opendata.app, name="opendata")
app.add_typer(recipes.app, name="recipe")
app.command()(mcp.mcp)
app.command("eval")(evaluate.evaluate)
app.command()(trust.trust)
app.command()(install.install)
app.command()(install.uninstall)
app.command()(install.doctor)
