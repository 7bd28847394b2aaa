"""The reply to one prompt: to a click, to a sentence that has its own reader, or to a question on a table."""

from collections.abc import Sequence

from geda.answers import Answer
from geda.catalog.words import phrase
from geda.memory import Memory
from geda.plans.answer import answer_of
from geda.plans.check import check
from geda.plans.run import run
from geda.plans.surroundings import Surroundings
from geda.rules import sentences, verdict
from geda.rules.commands import command_answer
from geda.rules.conversation import recording
from geda.rules.conversation.follow_up import is_whole
from geda.rules.conversation.learning import Learner, notes_on_words
from geda.rules.conversation.small_talk import about_memory, small_talk
from geda.rules.language import selection
from geda.rules.offers.words import MOST_OFFERS
from geda.rules.proof.sentence import is_for_another_reader
from geda.rules.proposal import Proposal
from geda.rules.thread import Offer, OpenQuestion, Thread
from geda.rules.translation import translated
from geda.rules.turn import Turn, continued, turn_of
from geda_functions import Unanswerable

_ALSO_OF_TABLES = (["add_lookup_column"], ["copy_rows"])
_Offers = list[tuple[str, Offer]]


class Reply:
    def __init__(self, memory: Memory, thread: Thread, around: Surroundings) -> None:
        self._thread, self._around = thread, around
        self._learner = Learner(memory, thread)

    def to(self, prompt: str) -> Answer:
        thread, learner, question = self._thread, self._learner, self._thread.question
        if question and (offer := thread.offered.get(question.option_in(prompt) or "")):
            return self._take(offer)
        if chat := about_memory(prompt, learner):
            return chat
        if replied := learner.from_reply(prompt):
            prompt, thread.declined = replied, None
        proposals = sentences.proposals(prompt, self._around, thread.plan)
        if proposals and proposals[0].proven:
            return self._contested(prompt, proposals[0]) or self._take(Offer(proposals[0].plan))
        if commanded := command_answer(prompt, self._around.scene(), thread.request):
            recording.answered(thread, None)
            return commanded
        if learned := learner.from_definition(prompt, self._around):
            return learned
        if proposals and proposals[0].claims:
            thread.declined = []
            return self._offer(prompt, proposals[0].question, _offers_of(proposals))
        if question and not (replied or question.whole or question.phrase) and self._completes(prompt):
            prompt, thread.declined = continued(question.prompt, prompt), None
        return self._of_a_table(prompt, proposals)

    def _contested(self, prompt: str, order: Proposal) -> Answer | None:
        """The table's own proof wins for a looked-up column, copied rows or "scrap on run 7"."""
        opening, entries = set(phrase(prompt)[:1]), self._around.catalog.entries.values()
        is_a_column = any(opening <= entry.index.column_words for entry in entries)
        if not (is_a_column or [call.function for call in order.plan.calls] in _ALSO_OF_TABLES):
            return None
        turn = turn_of(prompt, self._thread, self._learner.choices(), self._around)
        found = verdict.proven(turn, turn.first_readings()) if turn.readings else None
        if not isinstance(found, verdict.Proven):
            return None
        named = found.candidate.reading.mentions[0].kind == "column"
        return self._proven(found, self._around) if named or found.outcome.result.edits else None

    def _completes(self, prompt: str) -> bool:
        """Whether it gives, in words of its own, what GEDA has just asked for."""
        readings = turn_of(prompt, Thread(), {}, self._around).readings
        whole = not readings or is_whole(readings[0]) or "thanks" in readings[0].cues
        return not (whole or is_for_another_reader(prompt))

    def _of_a_table(self, prompt: str, proposals: Sequence[Proposal]) -> Answer:
        around, text, selected = self._around, prompt, self._around.context.selection
        if selection.mentions_selection(prompt) and (selected or not proposals):
            text, focused = selection.focus(prompt, selected, around.catalog, list(around.workbooks))
            around = around.of(focused)
        text, notes = self._learner.applied(text, around)
        if notes and not proposals and (own := sentences.proposals(text, around, self._thread.plan)):
            proposals = own  # the user's own word was all that its reader lacked
        text, renamed = translated(text, around, around.settings)
        turn = turn_of(text, self._thread, self._learner.choices(), around)
        if chat := small_talk(turn.prompt, turn.readings):
            return chat
        notes += [*renamed, *(note for workbook in around.workbooks for note in workbook.notes)]
        if proposals and proposals[0].proven:
            answer = self._take(Offer(proposals[0].plan))
        elif turn.readings:
            answer = self._decided(prompt, turn, proposals)
        elif proposals:
            answer = self._offer(prompt, proposals[0].question, _offers_of(proposals))
        else:
            raise Unanswerable(
                " ".join(["I see no table to answer from; open a workbook that has one.", *notes])
            )
        answer.notes += notes
        return answer

    def _decided(self, prompt: str, turn: Turn, proposals: Sequence[Proposal]) -> Answer:
        first = turn.first_readings()
        found = verdict.proven(turn, first)
        theirs = bool(proposals) and is_for_another_reader(prompt)
        if isinstance(found, verdict.Proven) and (found.outcome.result.edits or not theirs):
            return self._proven(found, turn.around)
        why, candidates = "", []
        if isinstance(found, verdict.Stopped):
            why, candidates = str(found.reason), verdict.instead(turn, first, found)
            if not (candidates or proposals):
                return recording.stopped(self._thread, prompt, found.candidate, found.reason)
        if not candidates:
            why, candidates = verdict.offers(turn, first)
        selected = self._around.context.selection
        focus = (prompt, selected) if selected and selection.mentions_selection(prompt) else None
        offers = _merged(recording.offers_of(candidates, turn.around, focus), _offers_of(proposals), theirs)
        self._thread.declined = [one.request for one in candidates[:2] or first[:1] if one.request]
        return self._offer(prompt, proposals[0].question if theirs else why, offers)

    def _proven(self, found: verdict.Proven, around: Surroundings) -> Answer:
        candidate, before = found.candidate, self._thread.request
        assert candidate.plan
        answer = answer_of(candidate.plan, found.outcome, around)
        recording.answered(self._thread, candidate.request, found.outcome, around)
        ways = [pair for pair in candidate.plan.readings.items() if pair[0] in str(candidate.plan.calls)]
        answer.notes += [f"{name} is read as {way}, as you told me." for name, way in ways]
        answer.notes += [*self._learner.from_correction(before), *notes_on_words(candidate.reading)]
        if "tabular" in candidate.reading.cues and answer.table:
            answer.show = "table"
        return answer

    def _offer(self, prompt: str, why: str, ranked: _Offers) -> Answer:
        offers = dict(list(dict(ranked).items())[:MOST_OFFERS])
        self._thread.offered = offers
        self._thread.question = OpenQuestion(prompt, list(offers), None, {}, whole=True) if offers else None
        asking = "Do you mean one of these?" if len(offers) > 1 else "Do you mean this?"
        return Answer(
            status="clarify" if offers else "unanswerable",
            text=why if why.endswith("?") or not offers else f"{why} {asking}".strip(),
            options=list(offers),
            offers=[offer.plan.model_dump(mode="json") for offer in offers.values()],
            model_could_help=True,
        )

    def _take(self, offer: Offer) -> Answer:
        around = self._around
        if offer.selection:
            around = around.of(selection.focus(*offer.selection, around.catalog, list(around.workbooks))[1])
        check(offer.plan, around)
        outcome = run(offer.plan, around)
        self._learner.choose(offer.workbook, offer.meanings)
        recording.answered(self._thread, offer.request, outcome, around)
        return answer_of(offer.plan, outcome, around)


def _offers_of(proposals: Sequence[Proposal]) -> _Offers:
    return [(one.words, Offer(one.plan, None, one.workbook, one.meanings)) for one in proposals]


def _merged(ours: _Offers, theirs: _Offers, theirs_first: bool) -> _Offers:
    """An order or a what-if is for its own reader, beside which only a new column or sheet may stand."""
    if not theirs_first:
        return [*theirs[:1], *ours, *theirs[1:]]
    edits = [pair for pair in ours if pair[1].plan.calls[-1].function in ("add_column", "add_sheet")]
    return [*theirs[:2], *edits[:1], *theirs[2:]]
