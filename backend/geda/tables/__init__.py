"""Cell grids to tidy typed tables that remember their cells."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from geda.tables.find import Follower, find_tables

__all__ = ["Follower", "find_tables"]


def __getattr__(name: str) -> Any:
    """They need pandas, and a file can be read while that loads."""
    if name not in __all__:
        raise AttributeError(name)
    from geda.tables import find

    return getattr(find, name)
