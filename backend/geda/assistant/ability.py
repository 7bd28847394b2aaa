"""Whether a model may answer, or is too small for that and may only offer."""

from typing import TYPE_CHECKING

from geda.store import Store

if TYPE_CHECKING:
    from geda.models.chat import ChatModel

LEAST_BILLIONS = 8
_EXAMS = "exam 1"  # with the record's version


class Ability:
    def __init__(self, model: "ChatModel", store: Store) -> None:
        self._model, self._store = model, store
        self._key = f"{model.name} at {model.endpoint.shown}"

    def may_answer(self) -> bool:
        """The exam decides where it was taken, and else the size that Ollama reports. Raises ModelError."""
        if (passed := self._store.get(_EXAMS, self._key)) is not None:
            return bool(passed)
        return (self._model.billions or LEAST_BILLIONS) >= LEAST_BILLIONS

    def record(self, passed: bool) -> None:
        self._store.put(_EXAMS, self._key, passed)
