"""Write docs/functions.md from the signatures and docstrings of the function library."""

import inspect
import re
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel

from geda.plans.library import Function, Library
from geda_functions import Data
from geda_functions.arguments import Filter, Group, Having, Measure

PAGE = Path(__file__).resolve().parent.parent / "docs" / "functions.md"
_OPENING = """\
# Functions

A prompt becomes a plan of a few calls of these functions. To add your own, see
[Extending GEDA](extending.md). `python scripts/function_reference.py` writes this page from the library,
so edit the docstrings and not the page.
"""
_PLAIN = {str: "text", float: "number", int: "whole number", bool: "true or false", Data: "table"}


def reference() -> str:
    functions = Library().values()
    index = ["| function | does |", "| --- | --- |"]
    index += [f"| [`{function.name}`](#{function.name}) | {function.summary} |" for function in functions]
    types = map(_type, (Filter, Group, Measure, Having))
    return "\n".join([_OPENING, *index, "", *map(_function, functions), "## Types\n", *types])


def _function(function: Function) -> str:
    lines = [
        f"## {function.name}",
        "",
        function.summary,
        "",
        "| argument | type | default | meaning |",
        "| --- | --- | --- | --- |",
    ]
    for name, parameter in function.parameters.items():
        default = "required" if parameter.default is parameter.empty else _default(parameter.default)
        meaning = function.argument_docs.get(name, "")
        lines.append(f"| `{name}` | {_spelled(function.hints[name])} | {default} | {meaning} |")
    return "\n".join([*lines, "", "For prompts like:", "", *(f"- {line}" for line in function.examples), ""])


def _type(model: type[BaseModel]) -> str:
    hints, text = (
        get_type_hints(model, include_extras=True),
        re.sub(r"(?<!\n)\n(?!\n)", " ", inspect.getdoc(model) or ""),
    )
    lines = [f"### {model.__name__}", "", text, "", "| field | type | default |", "| --- | --- | --- |"]
    for name, field in model.model_fields.items():
        default = "required" if field.is_required() else _default(field.default)
        lines.append(f"| `{name}` | {_spelled(hints[name])} | {default} |")
    return "\n".join([*lines, ""])


def _default(value: object) -> str:
    return (
        "none" if value in (None, (), []) else f"`{str(value).lower() if isinstance(value, bool) else value}`"
    )


def _spelled(hint: Any) -> str:
    origin, parts = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return str(parts[1].name)
    if origin is Literal:
        return ", ".join(f"`{part}`" for part in parts)
    if origin in (Union, UnionType):
        return " or ".join(_spelled(part) for part in parts if part is not NoneType)
    if origin is not None:
        return f"list of {_spelled(parts[0])}"
    return _PLAIN.get(hint) or f"[{hint.__name__}](#{hint.__name__.lower()})"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8", newline="\n")
