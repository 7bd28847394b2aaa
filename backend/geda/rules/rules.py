"""The rules' way from a prompt to an answer: mentions → request → plan → proof → an answer, or offers."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from geda.answers import Answer
from geda.memory import Memory
from geda.plans.answer import answer_of
from geda.plans.check import check
from geda.plans.plan import Plan
from geda.plans.run import run
from geda.plans.surroundings import Surroundings
from geda.progress import Progress
from geda.rules import sentences, suggestions, verdict
from geda.rules.commands import command_answer
from geda.rules.conversation import recording
from geda.rules.conversation.follow_up import is_whole
from geda.rules.conversation.from_plan import request_of
from geda.rules.conversation.learning import Learner, notes_on_words
from geda.rules.conversation.small_talk import about_memory, small_talk
from geda.rules.language import selection
from geda.rules.language.analyses import asks_for_analysis
from geda.rules.language.prompt import Prompt
from geda.rules.offers.search import MOST_OFFERS
from geda.rules.offers.words import LEAVING_OUT
from geda.rules.open_data import with_open_data
from geda.rules.proof.sentence import is_for_another_reader
from geda.rules.proposal import Proposal
from geda.rules.request import Request
from geda.rules.thread import Offer, OpenQuestion, Thread
from geda.rules.translation import translated
from geda.rules.turn import Turn, continued
from geda.tools.retrieval import Retriever
from geda_functions import Ambiguous, Unanswerable

_CLEANING = ("clean_copy", "remove_duplicates")


class Rules:
    """Shared by all conversations. `retriever` loads the embedding model, which no proof needs."""

    def __init__(self, memory: Memory, retriever: Callable[[Progress], Retriever]) -> None:
        self._memory = memory
        self._retriever = retriever

    def answer(self, prompt: str, thread: Thread, around: Surroundings) -> Answer:
        """The status is `answered` only with a proof or a click. Raises Unanswerable, Ambiguous or GedaError."""
        try:
            answer = with_open_data(
                prompt, thread, around, lambda text, where: self._answer(text, thread, where)
            )
        except (Ambiguous, Unanswerable):
            thread.declined = []
            raise
        if answer.plan:
            thread.plan = Plan.model_validate(answer.plan)
        return answer

    def suggestions(self, around: Surroundings) -> list[str]:
        """Only questions that get an answer."""
        questions = suggestions.suggestions(around.catalog, around.context.workbook_id)
        return [question for question in questions if self._proven_plan(question, around)][:4]

    def wordings(self, offer: Answer, around: Surroundings) -> list[str]:
        """The options of an offer that, typed as a prompt of their own, are proven to mean the same."""
        said = [option.partition(LEAVING_OUT)[0] for option in offer.options]
        return [
            words
            for words, plan in zip(said, offer.offers, strict=False)
            if (own := self._proven_plan(words, around)) and own.steps == Plan.model_validate(plan).steps
        ]

    def _proven_plan(self, prompt: str, around: Surroundings) -> Plan | None:
        turn = self._turn(prompt, Thread(), around)
        found = verdict.proven(turn, turn.first_readings()) if turn.readings else None
        return found.candidate.plan if isinstance(found, verdict.Proven) else None

    def _answer(self, prompt: str, thread: Thread, around: Surroundings) -> Answer:
        learner, question = Learner(self._memory, thread), thread.question
        if offer := thread.offered.get(question.option_in(prompt) or "") if question else None:
            return _take(offer, thread, learner, around)
        if chat := about_memory(prompt, learner):
            return chat
        replied = learner.from_reply(prompt)
        prompt = replied or prompt
        proposals = sentences.proposals(prompt, around, thread.plan)
        if proposals and proposals[0].proven:
            return _take(Offer(proposals[0].plan), thread, learner, around)
        if commanded := command_answer(prompt, around.scene(), thread.request):
            recording.answered(thread, None)
            return commanded
        if learned := learner.from_definition(prompt, around):
            return learned
        if replied:
            thread.declined = None
        elif question and not (question.whole or question.phrase) and self._is_a_reply(prompt, around):
            prompt, thread.declined = continued(question.prompt, prompt), None
        return self._of_a_table(prompt, proposals, thread, around)

    def _is_a_reply(self, prompt: str, around: Surroundings) -> bool:
        readings = self._turn(prompt, Thread(), around).readings
        return bool(readings) and not (
            is_whole(readings[0]) or is_for_another_reader(prompt) or "thanks" in readings[0].cues
        )

    def _of_a_table(
        self, prompt: str, proposals: Sequence[Proposal], thread: Thread, around: Surroundings
    ) -> Answer:
        learner, selected, text = Learner(self._memory, thread), around.context.selection, prompt
        if selection.mentions_selection(prompt) and (selected or not proposals):
            text, focused = selection.focus(prompt, selected, around.catalog, list(around.workbooks))
            around = around.of(focused)
        text, notes = learner.applied(text, around)
        text, renamed = translated(text, around, around.settings)
        turn = self._turn(text, thread, around)
        if chat := small_talk(turn.prompt, turn.readings):
            return chat
        notes += [*renamed, *(note for workbook in around.workbooks for note in workbook.notes)]
        if not turn.readings and not proposals:
            raise Unanswerable(
                " ".join(["I see no table to answer from; open a workbook that has one.", *notes])
            )
        first = turn.first_readings() if turn.readings else []
        found = verdict.proven(turn, first) if first else None
        theirs = bool(proposals) and is_for_another_reader(prompt)
        near = verdict.instead(turn, first, found) if isinstance(found, verdict.Stopped) else []
        if isinstance(found, verdict.Proven) and (found.outcome.result.edits or not theirs):
            answer = self._proven(found, thread, around)
        elif isinstance(found, verdict.Stopped) and not (proposals or near):
            answer = recording.stopped(thread, prompt, found.candidate, found.reason)
        else:
            why, candidates = verdict.offers(turn, first) if first and not near else ("", near)
            why = str(found.reason) if near and isinstance(found, verdict.Stopped) else why
            focus = (prompt, selected) if selected and selection.mentions_selection(prompt) else None
            own = recording.offers_of(candidates, around, focus)
            answer = self._offer(
                prompt, "" if theirs else why, _merged(own, proposals, theirs), thread, around
            )
            thread.declined = [c.request for c in candidates[:2] or first[:1] if c.request]
        answer.notes += notes
        return answer

    def _proven(self, found: verdict.Proven, thread: Thread, around: Surroundings) -> Answer:
        candidate, before = found.candidate, thread.request
        assert candidate.plan
        answer = answer_of(candidate.plan, found.outcome, around)
        recording.answered(thread, candidate.request, found.outcome, around)
        ways = [pair for pair in candidate.plan.readings.items() if pair[0] in str(candidate.plan.calls)]
        answer.notes += [f"{name} is read as {way}, as you told me." for name, way in ways]
        answer.notes += Learner(self._memory, thread).from_correction(before) + notes_on_words(
            candidate.reading
        )
        return answer

    def _offer(
        self, prompt: str, why: str, offers: dict[str, Offer], thread: Thread, around: Surroundings
    ) -> Answer:
        thread.offered = offers
        thread.question = OpenQuestion(prompt, list(offers), None, {}, whole=True) if offers else None
        asking = "Do you mean one of these?" if len(offers) > 1 else "Do you mean this?" if offers else ""
        retriever = self._retriever(around.progress)
        return Answer(
            status="clarify" if offers else "unanswerable",
            text=f"{why} {asking}".strip(),
            options=list(offers),
            offers=[offer.plan.model_dump(mode="json") for offer in offers.values()],
            functions=[function.name for function in retriever.best(prompt)],
            notes=list(retriever.notes),
            model_could_help=True,
        )

    def _turn(self, text: str, thread: Thread, around: Surroundings) -> Turn:
        last = thread.request or (request_of(thread.plan, around.library) if thread.plan else None)
        choices, midway = (
            Learner(self._memory, thread).choices(),
            thread.plan is not None or thread.declined is not None,
        )
        cleaning = thread.declined is None and any(
            call.function in _CLEANING for call in (thread.plan.calls if thread.plan else ())
        )
        turn = Turn(text, around, choices, {}, last, thread.declined, midway, cleaning)
        return replace(turn, favoured=_favoured(turn.prompt, [*(thread.declined or ()), last], around))


def _take(offer: Offer, thread: Thread, learner: Learner, around: Surroundings) -> Answer:
    if offer.selection:
        around = around.of(selection.focus(*offer.selection, around.catalog, list(around.workbooks))[1])
    thread.question, thread.offered = None, {}
    check(offer.plan, around)
    outcome = run(offer.plan, around)
    learner.choose(offer.workbook, offer.meanings)
    recording.answered(thread, offer.request, outcome, around)
    return answer_of(offer.plan, outcome, around)


def _merged(own: dict[str, Offer], proposals: Sequence[Proposal], theirs_first: bool) -> dict[str, Offer]:
    """For an order or a what-if, the readers of such sentences come first. Else they get one place."""
    theirs, ours = [(one.words, Offer(one.plan)) for one in proposals], list(own.items())
    edits = [pair for pair in ours if pair[1].plan.calls[-1].function in ("add_column", "add_sheet")]
    ranked = [*theirs[:2], *edits[:1], *theirs[2:]] if theirs_first else [*theirs[:1], *ours, *theirs[1:]]
    return dict(list(dict(ranked).items())[:MOST_OFFERS])


def _favoured(prompt: Prompt, earlier: Sequence[Request | None], around: Surroundings) -> dict[str, float]:
    """Between equal readings, the selected table wins an analysis; then the last one, then the asking workbook's."""
    context, scene = around.context, around.scene()
    if context.table:
        return {context.table: 1}
    entries = around.catalog.entries.values()
    favoured = {
        e.name: 0.1 for e in entries if any(p.workbook_id == context.workbook_id for p in e.stack.parts)
    }
    favoured |= {request.dataset: 0.2 for request in earlier if request}
    if asks_for_analysis(prompt) and (here := scene.selected()) and (table := scene.table_at(here)):
        favoured[table[0].name] = 0.3
    return favoured
