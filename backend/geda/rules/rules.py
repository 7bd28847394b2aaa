"""Planning with no model: mentions → request → plan → proof → an answer, or offers."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from geda.answers import Answer
from geda.memory import Memory
from geda.plans.plan import Plan
from geda.plans.surroundings import Surroundings
from geda.progress import Progress
from geda.rules import closing, suggestions, verdict
from geda.rules.offers.words import LEAVING_OUT
from geda.rules.open_data import with_open_data
from geda.rules.reply import Reply
from geda.rules.thread import Thread
from geda.rules.turn import turn_of
from geda_functions import Ambiguous, Unanswerable

if TYPE_CHECKING:
    from geda.tools.retrieval import Retriever

_SUGGESTIONS = 5


class Rules:
    """Shared by all conversations. `retriever` loads the embedding model, which no proof needs."""

    def __init__(self, memory: Memory, retriever: Callable[[Progress], "Retriever"]) -> None:
        self._memory = memory
        self._retriever = retriever

    def answer(self, prompt: str, thread: Thread, around: Surroundings) -> Answer:
        """It is `answered` only with a proof or a click. Raises Unanswerable, Ambiguous or GedaError."""

        def reply(text: str, where: Surroundings) -> Answer:
            return Reply(self._memory, thread, where).to(text)

        asked = thread.question
        try:
            answer = with_open_data(prompt, thread, around, reply)
        except (Ambiguous, Unanswerable):
            thread.declined, thread.offered = [], {}
            thread.question = None if thread.question is asked else thread.question
            raise
        if answer.plan:
            thread.plan = Plan.model_validate(answer.plan)
        if answer.model_could_help:  # their forms may serve
            retriever = self._retriever(around.progress)
            answer.functions = [function.name for function in retriever.best(prompt)]
            answer.notes += retriever.notes
        return answer

    def suggestions(self, around: Surroundings) -> list[str]:
        """Only questions that get an answer."""
        questions = suggestions.suggestions(around.catalog, around.context.workbook_id)
        proven = [question for question in questions if self._proven_plan(question, around)]
        return [*closing.suggestions(around), *proven[: _SUGGESTIONS - 1]][:_SUGGESTIONS]

    def wordings(self, offer: Answer, around: Surroundings) -> list[str]:
        """The options of an offer that, typed as a prompt of their own, are proven to mean the same."""
        said = [option.partition(LEAVING_OUT)[0] for option in offer.options]
        return [
            words
            for words, plan in zip(said, offer.offers, strict=False)
            if (own := self._proven_plan(words, around)) and own.steps == Plan.model_validate(plan).steps
        ]

    def _proven_plan(self, prompt: str, around: Surroundings) -> Plan | None:
        turn = turn_of(prompt, Thread(), self._memory.choices(), around)
        found = verdict.proven(turn, turn.first_readings()) if turn.readings else None
        return found.candidate.plan if isinstance(found, verdict.Proven) else None
