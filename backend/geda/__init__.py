"""GEDA, the Generative Excel Data Assistant. In a notebook: `geda.ask(prompt, data)`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from geda.api import ask, describe_table, find_tables

__all__ = ["ask", "describe_table", "find_tables"]


def __getattr__(name: str) -> Any:
    """Loaded on first use, so that `import geda` does not wait for pandas."""
    if name not in __all__:
        raise AttributeError(f"module 'geda' has no attribute '{name}'")
    return getattr(import_module("geda.api"), name)
