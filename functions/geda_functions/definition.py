"""Marks on a function that its signature and docstring cannot carry."""

from collections.abc import Callable
from typing import TypeVar

_Function = TypeVar("_Function", bound=Callable[..., object])


def general(function: _Function) -> _Function:
    """Serves questions on any subject, so retrieval favours it when a prompt names the data."""
    function.__dict__["general"] = True
    return function
