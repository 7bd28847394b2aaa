"""One prompt, read against the workbooks as they are now."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from geda.models.embeddings import load_embedder
from geda.plans.check import check
from geda.plans.run import Outcome, run
from geda.plans.surroundings import Surroundings
from geda.rules.conversation.building_on import Before, in_conversation
from geda.rules.defaults import NoFigure
from geda.rules.language.analyses import asks_for_analysis
from geda.rules.language.meanings import Choices, choices_for, with_meanings
from geda.rules.language.mentions import Reading
from geda.rules.language.prompt import Prompt
from geda.rules.language.reading import read
from geda.rules.offers.guesses import Guesser
from geda.rules.passes.parse import Reworded
from geda.rules.planner import Candidate, Planner
from geda.rules.thread import Thread
from geda_functions import Ambiguous, Unanswerable

_TABLES, _NEAR = 3, 2.0  # how many tables are tried, and how much worse than the best they may fit
_OPTIONS = 6  # of a question back, tried as readings


@dataclass(frozen=True, eq=False)
class Turn:
    text: str  # with the selection and the user's definitions spelled out
    around: Surroundings
    choices: Choices
    before: Before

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
        favoured |= {request.dataset: 0.2 for request in self.before.requests}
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
        return in_conversation(alone, self.readings, self.before, self.planner)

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
    return Turn(text, around, choices, Before.of(thread, around.library))
