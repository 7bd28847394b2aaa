"""How an operation declines where that is no fault."""

from geda_functions import Unanswerable


class NothingToDo(Unanswerable):
    """No cell needs the change: no row is repeated, say. A recipe goes on to its next step."""
