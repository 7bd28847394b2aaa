"""The rules' way from a prompt to an answer: mentions → five functions → plan → check → run."""

from collections.abc import Callable

from geda.answers import Answer
from geda.catalog.catalog import Catalog
from geda.context import Context
from geda.memory import Memory
from geda.plans.answer import answer_of
from geda.plans.check import check
from geda.plans.plan import Plan
from geda.plans.run import run
from geda.plans.surroundings import Surroundings
from geda.progress import Progress
from geda.rules import selection, sentences, suggestions
from geda.rules.answering import builtin_answer, candidates
from geda.rules.commands import command_answer
from geda.rules.language.analyses import asks_for_analysis
from geda.rules.language.asides import background_notes
from geda.rules.language.prompt import Prompt
from geda.rules.language.reading import read
from geda.rules.learning import Learner
from geda.rules.open_data import with_open_data
from geda.rules.retrieval import best_functions
from geda.rules.small_talk import about_memory, small_talk
from geda.rules.thread import Thread
from geda.rules.translation import translated
from geda.rules.turn import Turn
from geda.tools.retrieval import Retriever
from geda_functions import Unanswerable

_OFFERS = 3


class Rules:
    """Shared by all conversations. `retriever` loads the embedding model, so it is called when needed."""

    def __init__(self, memory: Memory, retriever: Callable[[Progress], Retriever]) -> None:
        self._memory = memory
        self._retriever = retriever

    def answer(self, prompt: str, thread: Thread, around: Surroundings) -> Answer:
        """The status is `answered` only with a proof. Raises Unanswerable, Ambiguous or GedaError."""
        answer = with_open_data(prompt, thread, around, lambda text, where: self._answer(text, thread, where))
        if answer.plan:
            thread.plan = Plan.model_validate(answer.plan)
        return answer

    def suggestions(self, around: Surroundings) -> list[str]:
        """Only questions that get an answer."""

        def works(question: str) -> bool:
            turn = self._turn(question, Thread(), around)
            return isinstance(turn, Turn) and builtin_answer(turn, candidates(turn)).status == "answered"

        return list(filter(works, suggestions.suggestions(around.catalog, around.context.workbook_id)))[:4]

    def _answer(self, prompt: str, thread: Thread, around: Surroundings) -> Answer:
        turn = (
            about_memory(prompt, self._memory)
            or _of_sentence(prompt, thread, around)
            or self._turn(prompt, thread, around)
        )
        if isinstance(turn, Answer):
            return turn
        before = thread.request
        answer = builtin_answer(turn, candidates(turn))
        if answer.status == "answered":
            answer.notes += Learner(self._memory, thread).from_correction(before)
        answer.functions = [function.name for function in turn.functions]
        answer.notes += turn.notes
        return answer

    def _turn(self, text: str, thread: Thread, around: Surroundings) -> Turn | Answer:
        context, learner, scene = around.context, Learner(self._memory, thread), around.scene()
        text = learner.from_reply(text)
        if commanded := command_answer(text, scene, thread.request):
            return commanded
        if selection.mentions_selection(text):
            text, focused = selection.focus(text, context.selection, around.catalog, list(around.workbooks))
            around = around.of(focused)
        if learned := learner.from_definition(text, around):
            return learned
        text, notes = learner.applied(text, around)
        text, renamed = translated(text, around, around.settings)
        notes += renamed
        prompt, choices = Prompt(text, around.today, around.fiscal_start), learner.choices()
        favoured = _favoured(around.catalog, thread, context)
        if asks_for_analysis(prompt) and (here := scene.selected()) and (table := scene.table_at(here)):
            favoured[table[0].name] = 0.3
        readings = read(prompt, around.catalog, choices, favoured)
        if context.table:
            readings = [reading for reading in readings if reading.entry.name == context.table]
        if chat := small_talk(prompt, readings):
            return chat
        notes += [note for workbook in around.workbooks for note in workbook.notes]
        if not readings:
            raise Unanswerable(
                " ".join(["I see no table to answer from; open a workbook that has one.", *notes])
            )
        notes += learner.choices_used(readings[0]) + background_notes(readings[0])
        last = (thread.question and thread.question.request) or thread.request
        retriever = self._retriever(context.progress)
        functions = best_functions(retriever, readings[0], frozenset(last.cues if last else ()))
        notes += retriever.notes
        return Turn(text, readings, functions, around, thread, choices, notes)


def _of_sentence(prompt: str, thread: Thread, around: Surroundings) -> Answer | None:
    offered, thread.offered = thread.offered, {}
    plan = offered.get(prompt.strip())
    if plan is None:
        if not (found := sentences.proposals(prompt, around, thread.plan)):
            return None
        if not found[0].proven:
            thread.offered = {one.words: one.plan for one in found[:_OFFERS]}
            return Answer(status="clarify", text="Do you mean one of these?", options=list(thread.offered))
        plan = found[0].plan
    thread.question = None
    check(plan, around)
    return answer_of(plan, run(plan, around), around)


def _favoured(catalog: Catalog, thread: Thread, context: Context) -> dict[str, float]:
    """Between equal readings, the table of the last answer wins, and then one in the asking workbook."""
    favoured = {
        entry.name: 0.1
        for entry in catalog.entries.values()
        if any(part.workbook_id == context.workbook_id for part in entry.stack.parts)
    }
    if context.table:
        return {context.table: 1}
    last = (thread.question and thread.question.request) or thread.request
    return favoured | ({last.dataset: 0.2} if last else {})
