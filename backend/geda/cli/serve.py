"""`geda serve`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import quote

import typer

from geda.cli.install import install_addin, is_interactive, open_installation, progress_bar, say
from geda.errors import GedaError

if TYPE_CHECKING:
    from geda.install.certificate import Certificate
    from geda.install.installation import Installation
    from geda.server.backend import Backend


def serve(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Files and folders to add to the workbooks open in Excel.")
    ] = None,
    demo: Annotated[bool, typer.Option("--demo", help="Add the bundled sample workbooks.")] = False,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="7860, unless the add-in was installed for another.")
    ] = None,
    http: Annotated[bool, typer.Option("--http", help="No HTTPS, even if the add-in is installed.")] = False,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open the pane.")] = False,
    read_only: Annotated[
        bool, typer.Option("--read-only", help="Only find, describe and ask, for use behind a proxy.")
    ] = False,
    home: Annotated[Path | None, typer.Option(hidden=True)] = None,  # a login item has no GEDA_HOME
) -> None:
    """Run the backend for Excel, and the same pane in a browser."""
    import signal
    import threading
    import webbrowser
    from contextlib import closing, nullcontext, suppress
    from functools import partial

    from geda.cli.asking import answers_there
    from geda.cli.handing import taking_over
    from geda.install.manifest import DEFAULT_PORT
    from geda.server import running
    from geda.server.app import create_app
    from geda.server.backend import Backend

    installation = open_installation(home)
    port = (installation.port or DEFAULT_PORT) if port is None else port
    with (
        running.listen(port) as listener,
        closing(Backend(installation.settings, paths or [], demo=demo, kept=not read_only)) as backend,
    ):
        port = listener.getsockname()[1]
        certificate = None if http or read_only else _certificate(installation, port)
        with progress_bar() as progress:
            backend.files.workbooks(progress)  # a bad path stops us here, not at the first question
            backend.assistant.warm_up(progress)
        address = running.address(listener, certificate)
        link = f"{address}/#token={quote(backend.token, safe='')}"
        _announce(backend, address, link)
        if not (no_browser or read_only) and (paths or demo or installation.port is None):
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it tidies up then too
        handed = taking_over(installation.settings.home, partial(answers_there, backend.assistant))
        with suppress(KeyboardInterrupt), nullcontext() if read_only else handed:
            running.create_server(create_app(backend, read_only), certificate).run([listener])


def _certificate(installation: "Installation", port: int) -> "Certificate | None":
    """The installed add-in's certificate, after offering to install it and renewing it where due."""
    try:
        if is_interactive() and installation.should_offer:
            if typer.confirm("Excel is on this computer. Add GEDA to it?", default=True, err=True):
                install_addin(installation, port)
            else:
                installation.decline()
                say("You can do so later with `geda install`.")
        if installation.port and installation.renew_certificate():
            say("The localhost certificate was renewed.")
    except GedaError as error:
        say(str(error))  # the pane in a browser works regardless
    if installation.port is None or installation.certificate.time_left is None:
        return None
    if installation.port != port or not installation.manifest_is_current:
        say(f"Excel's add-in is set up for another port, token or version; run `geda install --port {port}`.")
    return installation.certificate


def _announce(backend: "Backend", address: str, link: str) -> None:
    from geda.install.access import token_file

    settings = backend.assistant.settings
    if sys.stderr and sys.stderr.isatty():
        say(f"GEDA is running at {link}\nPress Ctrl+C to stop it.")
    else:  # this output may be a log, where the token must not go
        where = "GEDA_TOKEN" if settings.token else token_file(settings.home)
        say(f"GEDA is running at {address}/ and its access token is in {where}")
