"""`geda mcp`."""

from pathlib import Path
from typing import Annotated

import typer

from geda.cli.install import open_installation
from geda.errors import GedaError


def mcp(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Files and folders to use in place of a running `geda serve`.")
    ] = None,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="That of `geda serve`.")] = None,
) -> None:
    """Offer GEDA's tools to another assistant, over MCP on standard input and output."""
    import asyncio
    from contextlib import closing

    from geda.install.manifest import DEFAULT_PORT
    from geda.mcp_server import Backends, create_server, serve_stdio

    for path in paths or ():
        if not path.exists():
            raise GedaError(f"{path} does not exist; give its full path.")
    installation = open_installation(None)
    port = port or installation.port or DEFAULT_PORT
    with closing(Backends(installation.settings, paths or [], port, installation.certificate)) as backends:
        asyncio.run(serve_stdio(create_server(backends)))
