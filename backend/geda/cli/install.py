"""`geda install`, `geda uninstall` and `geda doctor`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from geda.errors import GedaError
from geda.progress import Progress

if TYPE_CHECKING:
    from geda.install.installation import Installation

Port = Annotated[int | None, typer.Option(min=1, max=65535, help="7860, or the one installed before.")]

_ON_THE_WEB = """\
For Excel on the web, with `geda serve` running:
  1. Choose Home > Add-ins > More Add-ins > My Add-ins > Upload My Add-in.
  2. Upload {manifest}
     It holds your access token, so do not share it.
  3. Allow local network access when the browser asks."""


def install(
    port: Port = None,
    trust: Annotated[
        bool | None, typer.Option(help="Trust the localhost certificate. Unset: you are asked.")
    ] = None,
    at_login: Annotated[bool | None, typer.Option(help="Start GEDA at login. Unset: you are asked.")] = None,
) -> None:
    """Add the add-in to Excel, for this user."""
    installation = open_installation()
    install_addin(installation, _port(installation, port), trust, at_login)
    say("Now run `geda serve`.")


def uninstall() -> None:
    """Remove the add-in, its certificate and its login item."""
    installation = open_installation()
    installation.uninstall()
    say(f"GEDA is no longer in Excel. Your settings and saved questions stay in {installation.home}")


def doctor(port: Port = None) -> None:
    """Check the set-up, and say how to mend what is wrong."""
    from geda.install.doctor import examine
    from geda.preferences import Preferences

    installation = open_installation()
    settings = Preferences(installation.settings).settings()
    with progress_bar() as progress:
        findings = list(examine(installation, settings, _port(installation, port), progress))
    for finding in findings:
        colour = {"ok": "green", "note": "yellow", "fix": "red"}[finding.verdict]
        typer.echo(f"{typer.style(finding.verdict.ljust(4), fg=colour)} {finding.subject}: {finding.text}")
    if any(finding.verdict == "fix" for finding in findings):
        raise typer.Exit(1)


def install_addin(
    installation: "Installation", port: int, trust: bool | None = None, at_login: bool | None = None
) -> None:
    system = installation.system
    if system is None and at_login:
        raise GedaError("GEDA can start at login on Windows and macOS only; leave out --at-login.")
    if system and trust is None:
        trust = installation.is_trusted or _ask_for_trust()
    if system and at_login is None and is_interactive():
        at_login = typer.confirm("Start GEDA when you log in?", default=False, err=True)
    installation.install(port, bool(trust), at_login)
    if not installation.is_trusted:
        say(f"Excel cannot load GEDA until your system or browser trusts {installation.certificate.cert}")
    if system and system.has_excel():
        say("GEDA is installed. Restart Excel, then choose GEDA under Home > Add-ins.")
    say(_ON_THE_WEB.format(manifest=installation.manifest))


def _ask_for_trust() -> bool:
    if not is_interactive():
        raise GedaError("Trusting a certificate needs your consent; run `geda install --trust` to give it.")
    say(
        "Excel loads add-ins over HTTPS only. GEDA's certificate is for localhost, and can sign nothing else."
    )
    return typer.confirm("Trust it for your account?", default=True, err=True)


def open_installation(home: Path | None = None) -> "Installation":
    from geda.install import systems
    from geda.install.installation import Installation
    from geda.settings import load_settings

    settings = load_settings()
    settings.home = home or settings.home
    return Installation(settings, systems.this_system())


def _port(installation: "Installation", chosen: int | None) -> int:
    from geda.install.manifest import DEFAULT_PORT

    return chosen or installation.port or DEFAULT_PORT


def is_interactive() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()  # started at login on Windows, there is none


def say(text: str) -> None:
    typer.echo(text, err=True)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    import rich.console
    import rich.progress

    console = rich.console.Console(stderr=True)
    columns = rich.progress.TextColumn("{task.description}", markup=False), rich.progress.BarColumn()
    with rich.progress.Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Starting", total=1)
        yield Progress(on_step=lambda step, done: bar.update(task, description=step, completed=done or 0))
