"""One prompt, read against the workbooks as they are now, and the steps that a planner takes with it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from geda.answers import Answer
from geda.plans.answer import answer_of
from geda.plans.check import InvalidPlan, check
from geda.plans.library import Function
from geda.plans.plan import Plan
from geda.plans.run import Outcome, run
from geda.plans.surroundings import Surroundings
from geda.rules.dropped import check_nothing_dropped
from geda.rules.language.mentions import Reading
from geda.rules.thread import Thread


@dataclass(frozen=True, eq=False)
class Turn:
    prompt: str  # with the selection and the user's definitions spelled out
    readings: Sequence[Reading]  # best first
    functions: Sequence[Function]  # the five best
    around: Surroundings
    thread: Thread
    choices: Mapping[str, str]  # what the user has said that tied phrases mean
    notes: list[str] = field(default_factory=list)

    def run(self, plan: Plan, reading: Reading | None) -> Outcome:
        """Raises InvalidPlan, Unanswerable or Ambiguous."""
        if unoffered := {call.function for call in plan.calls} - {one.name for one in self.functions}:
            raise InvalidPlan(f"{min(unoffered)} is not one of the functions on offer.")
        check(plan, self.around)
        if reading:
            check_nothing_dropped(plan, self.around.library, reading)
        chosen = {phrase[1:-1]: way for phrase, way in self.choices.items() if phrase.startswith("[")}
        plan.readings |= {name: way for name, way in chosen.items() if name in str(plan.calls)}
        return run(plan, self.around)

    def answer(self, plan: Plan, outcome: Outcome) -> Answer:
        answer = answer_of(plan, outcome, self.around)
        answer.notes += [f"{name} is read as {way}, as you told me." for name, way in plan.readings.items()]
        return answer
