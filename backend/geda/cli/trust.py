"""`geda trust`."""

from pathlib import Path
from typing import Annotated

import typer


def trust(
    folder: Annotated[Path, typer.Argument(help="The folder with the .env file.")] = Path(),
    remove: Annotated[bool, typer.Option("--remove", help="Take the trust back.")] = False,
) -> None:
    """Let a folder's .env choose a model, servers, keys, a home and functions to run."""
    from geda.folder_settings import FolderSettings
    from geda.settings import own_settings

    own = FolderSettings(folder, own_settings().home)
    if remove:
        own.distrust()
        typer.echo(f"{own.path} is no longer trusted.")
    elif own.risky:
        own.trust()
        typer.echo(f"{own.path} may now set {', '.join(own.risky)}, until one of them changes.")
    else:
        typer.echo(f"{own.path} sets nothing that needs trust.")
