"""The functions on offer, each described by nothing but its typed signature and docstring."""

import inspect
import pkgutil
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, create_model

from geda.scene import Scene
from geda_functions import Data


@dataclass(frozen=True, eq=False)
class Function:
    run: Callable[..., object]
    own: bool = True  # False for a team's function

    @property
    def name(self) -> str:
        return self.run.__name__

    @property
    def general(self) -> bool:
        return bool(getattr(self.run, "general", False))

    @cached_property
    def _sections(self) -> dict[str, str]:
        summary, *rest = re.split(r"(?m)^(Args|Examples|Returns|Raises):\n", inspect.getdoc(self.run) or "")
        return {
            "summary": summary,
            **dict(zip(rest[::2], map(inspect.cleandoc, ("\n" + r for r in rest[1::2])), strict=True)),
        }

    @property
    def summary(self) -> str:
        return " ".join(self._sections["summary"].split())

    @property
    def examples(self) -> list[str]:
        return self._sections.get("Examples", "").splitlines()

    @cached_property
    def argument_docs(self) -> dict[str, str]:
        entries = re.findall(r"(?m)^(\w+): (.*(?:\n +.*)*)", self._sections.get("Args", ""))
        return {name: " ".join(text.split()) for name, text in entries}

    @cached_property
    def hints(self) -> dict[str, Any]:
        hints = get_type_hints(self.run, include_extras=True)
        return {name: hints[name] for name in self.parameters}

    @cached_property
    def scene_argument(self) -> str | None:
        """GEDA fills it in, so it is no part of a plan."""
        return next((name for name, hint in get_type_hints(self.run).items() if hint is Scene), None)

    @cached_property
    def parameters(self) -> dict[str, inspect.Parameter]:
        every = inspect.signature(self.run).parameters
        return {name: parameter for name, parameter in every.items() if name != self.scene_argument}

    @cached_property
    def data_arguments(self) -> list[str]:
        return [name for name, hint in self.hints.items() if hint in (Data, Data | None)]

    @cached_property
    def arguments(self) -> type[BaseModel]:
        """Validates a call's arguments. In it, a dataset goes by its name."""
        fields: dict[str, Any] = {}
        for name, parameter in self.parameters.items():
            hint = (
                {Data: str, Data | None: str | None}[self.hints[name]]
                if name in self.data_arguments
                else self.hints[name]
            )
            default = ... if parameter.default is inspect.Parameter.empty else parameter.default
            fields[name] = hint, Field(default, description=self.argument_docs.get(name))
        return create_model(self.name, __config__=ConfigDict(extra="forbid"), **fields)


# Each module in these has the function of its own name.
_PACKAGES = (
    "geda_functions.library",
    "geda.plans.functions",
    "geda.formulas.functions",
    "geda.edits.operations",
    "geda.closing.functions",
)


class Library(Mapping[str, Function]):
    """GEDA's functions, each imported when it is first used, and the team's."""

    def __init__(self) -> None:
        self._modules = {
            module.name: f"{package}.{module.name}"
            for package in _PACKAGES
            for module in pkgutil.iter_modules(_folders(package))
        }
        self._loaded: dict[str, Function] = {}
        self.team: dict[str, Function] = {}

    def __getitem__(self, name: str) -> Function:
        if name in self.team:
            return self.team[name]
        if name not in self._loaded:
            self._loaded.setdefault(name, Function(getattr(import_module(self._modules[name]), name)))
        return self._loaded[name]

    def __contains__(self, name: object) -> bool:
        return name in self._modules or name in self.team

    def __iter__(self) -> Iterator[str]:
        return iter([*self._modules, *self.team])

    def __len__(self) -> int:
        return len(self._modules) + len(self.team)


def _folders(package: str) -> list[str]:
    root, *below = package.split(".")
    return [str(Path(folder, *below)) for folder in import_module(root).__path__]
