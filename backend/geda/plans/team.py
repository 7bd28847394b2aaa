"""Loading a team's own functions, from installed packages and from a folder."""

import importlib.util
import inspect
import sys
from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType

from geda.plans.library import Function, Library

ENTRY_POINTS = "geda.functions"


def load_library(folder: Path | None) -> tuple[Library, list[str]]:
    """GEDA's functions and the team's, and a note on each that could not be used."""
    library, notes = Library(), []
    if folder and not folder.is_dir():
        notes.append(f"The functions folder {folder} does not exist; mend GEDA_FUNCTIONS.")
    for origin, load in _origins(folder):
        try:
            found = _functions_in(load())
        except (Exception, SystemExit) as error:
            notes.append(f"The functions of {origin} were not loaded: {type(error).__name__}: {error}")
            continue
        for run in found:
            function = Function(run, own=False)
            if fault := "its name is taken" if function.name in library else _fault(function):
                notes.append(f"The function {function.name} of {origin} was not loaded: {fault}.")
            else:
                library.team[function.name] = function
    return library, notes


def _origins(folder: Path | None) -> Iterator[tuple[str, Callable[[], object]]]:
    for point in entry_points(group=ENTRY_POINTS):
        yield point.value, point.load
    for path in sorted(folder.glob("*.py")) if folder else ():
        if not path.name.startswith(("_", ".")):
            yield path.name, partial(_module, path)


def _module(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"geda_team_{path.stem}", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)  # type hints are looked up there
    spec.loader.exec_module(module)
    return module


def _functions_in(source: object) -> list[Callable[..., object]]:
    if inspect.isfunction(source):
        return [source]
    if not inspect.ismodule(source):
        raise TypeError("it is neither a function nor a module")
    public = getattr(source, "__all__", None)
    return [
        function
        for name, function in inspect.getmembers(source, inspect.isfunction)
        if (
            name in public
            if public is not None
            else function.__module__ == source.__name__ and name[0] != "_"
        )
    ]


def _fault(function: Function) -> str | None:
    parameters = inspect.signature(function.run).parameters.values()
    if not function.summary:
        return "it has no docstring"
    if inspect.iscoroutinefunction(function.run):
        return "it is async"
    for parameter in parameters:
        if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            return f"its argument {parameter.name} cannot be given by name"
        if parameter.name == "keys":  # pydantic would take the arguments for a mapping
            return "no argument may be called keys"
        if parameter.annotation is parameter.empty:
            return f"its argument {parameter.name} has no type"
    try:
        function.arguments  # noqa: B018
    except Exception as error:
        return f"a plan cannot hold its arguments ({str(error).split('. ')[0]})"
    return None
