"""One prompt, read against the workbooks as they are now."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from geda.models.embeddings import load_embedder
from geda.plans.check import check
from geda.plans.run import Outcome, run
from geda.plans.surroundings import Surroundings
from geda.rules.conversation import follow_up
from geda.rules.conversation.from_plan import request_of
from geda.rules.defaults import NoFigure
from geda.rules.language.analyses import asks_for_analysis
from geda.rules.language.meanings import Choices, choices_for, with_meanings
from geda.rules.language.mentions import Reading
from geda.rules.language.prompt import Prompt
from geda.rules.language.reading import read
from geda.rules.offers.guesses import Guesser
from geda.rules.passes.parse import Reworded
from geda.rules.planner import Candidate, Planner
from geda.rules.proof.claim import Doubt
from geda.rules.request import Request
from geda.rules.thread import Thread
from geda_functions import Ambiguous, Unanswerable

_TABLES, _NEAR = 3, 2.0  # how many tables are tried, and how much worse than the best they may fit
_CLEANING = ("clean_copy", "remove_duplicates")
_OPTIONS = 6  # of a question back, tried as readings


@dataclass(frozen=True, eq=False)
class Turn:
    text: str  # with the selection and the user's definitions spelled out
    around: Surroundings
    choices: Choices
    last: Request | None  # of the last answer
    declined: list[Request] | None  # what the last prompt may have meant, if it got no answer
    midway: bool  # there was a prompt before it
    cleaning: bool  # the last answer proposed to drop rows, which the sheet may still have

    @cached_property
    def prompt(self) -> Prompt:
        return Prompt(self.text, self.around.today, self.around.fiscal_start)

    @cached_property
    def readings(self) -> list[Reading]:
        """The best fit first."""
        found = read(self.prompt, self.around.catalog, self.choices, self._favoured())
        return [one for one in found if self.around.context.table in (None, one.entry.name)]

    def _favoured(self) -> dict[str, float]:
        """Between equal readings the selected table wins an analysis; then the last, then the asker's own."""
        context, scene = self.around.context, self.around.scene()
        if context.table:
            return {context.table: 1}
        entries = self.around.catalog.entries.values()
        own = [e for e in entries if any(part.workbook_id == context.workbook_id for part in e.stack.parts)]
        favoured = {entry.name: 0.1 for entry in own}
        favoured |= {request.dataset: 0.2 for request in [*(self.declined or ()), self.last] if request}
        if asks_for_analysis(self.prompt) and (here := scene.selected()) and (table := scene.table_at(here)):
            favoured[table[0].name] = 0.3
        return favoured

    @cached_property
    def planner(self) -> Planner:
        return Planner(self.around.library, self.around.today)

    @cached_property
    def guesser(self) -> Guesser:
        return Guesser(lambda: load_embedder(self.around.settings, self.around.progress))

    def first_readings(self) -> list[Candidate]:
        """As a follow-up, as a new question on each likely table, or as both. The likeliest comes first."""
        best = self.readings[0].score
        alone = [
            replace(self.planner.candidate(one), strayed=0.6 * (best - one.score))
            for one in self.readings[:_TABLES]
            if one.score >= best - _NEAR
        ]
        if self.cleaning:
            return [
                c.doubted(
                    Doubt("thread", "I read the sheet as it is, with any repeated rows that it still has.")
                )
                for c in alone
            ]
        following, relations = [], set()
        for place, last in enumerate([*(self.declined or ()), *filter(None, [self.last])]):
            reading = next((one for one in self.readings if one.entry.name == last.dataset), None)
            own = next((c for c in alone if c.reading is reading), None) or self.planner.candidate(
                reading or self.readings[0]
            )
            relation = follow_up.relation(own.reading, own.request, last)
            relations.add(relation)
            if reading and relation != "new":
                following.append(replace(self.planner.candidate(reading, last), strayed=0.15 * place))
        if not relations and self.midway and follow_up.is_a_fragment(alone[0].reading, alone[0].request):
            return [c.doubted(Doubt("thread", "I could not tell what that builds on.")) for c in alone]
        if relations <= {"new"}:
            return alone
        unsure = Doubt("thread", "That may or may not build on the last question.")
        if self.declined is not None:
            following = [
                c.doubted(Doubt("thread", "The last question got no answer to build on.")) for c in following
            ]
        elif relations == {"either"} and following and following[0].plan and alone[0].plan:
            if following[0].plan.steps == alone[0].plan.steps:
                return alone
            following = [c.doubted(unsure) for c in following]
        elif relations == {"either"} and not (following and following[0].plan):
            return [*alone, *(c.doubted(unsure) for c in following)]
        strayed = 0.1 if relations == {"either"} else 0.9
        return [*following, *(replace(c, strayed=c.strayed + strayed).doubted(unsure) for c in alone)]

    def outcome(self, candidate: Candidate) -> Outcome | Ambiguous | Unanswerable:
        plan = candidate.plan
        if plan is None:
            assert candidate.failure
            return candidate.failure
        chosen = choices_for(candidate.reading.entry, self.choices) | dict(candidate.meanings)
        plan.readings |= {words[1:-1]: way for words, way in chosen.items() if words.startswith("[")}
        try:
            check(plan, self.around)
            return run(plan, self.around)
        except (Ambiguous, Unanswerable) as failure:
            return failure

    def again(self, candidate: Candidate, reading: Reading, strayed: float = 0) -> Candidate:
        found = self.planner.candidate(reading, candidate.last)
        kept = [doubt for doubt in candidate.doubts if doubt.kind == "thread" and doubt not in found.doubts]
        return replace(
            found,
            doubts=(*found.doubts, *kept),
            strayed=candidate.strayed + strayed,
            meanings=candidate.meanings,
        )

    def meaning(self, candidate: Candidate, meanings: Mapping[str, str], strayed: float) -> Candidate:
        reading = candidate.reading
        reading = replace(reading, mentions=with_meanings(reading.mentions, reading.entry, meanings))
        return replace(self.again(candidate, reading, strayed), meanings={**candidate.meanings, **meanings})

    def settled(self, candidate: Candidate, question: Ambiguous) -> Iterator[Candidate]:
        """The reading as it would be after each reply to a question back."""
        for place, option in enumerate(question.options[:_OPTIONS]):
            strayed = (0.6 if isinstance(question, NoFigure) else 0.2) + 0.03 * place
            if question.phrase:
                yield self.meaning(candidate, {question.phrase: option}, strayed)
                continue
            text = (
                question.prompts[option]
                if isinstance(question, Reworded)
                else continued(candidate.reading.prompt, option)
            )
            for reading in replace(self, text=text).readings:
                if reading.entry is candidate.reading.entry:
                    yield self.meaning(replace(candidate, reading=reading), candidate.meanings, strayed + 0.1)


def continued(prompt: str, reply: str) -> str:
    return f"{prompt.rstrip('?. ')}, {reply}"


def turn_of(text: str, thread: Thread, choices: Choices, around: Surroundings) -> Turn:
    last = thread.request or (request_of(thread.plan, around.library) if thread.plan else None)
    answered = thread.plan.calls if thread.plan and thread.declined is None else []
    cleaning = any(call.function in _CLEANING for call in answered)
    midway = thread.plan is not None or thread.declined is not None
    return Turn(text, around, choices, last, thread.declined, midway, cleaning)
