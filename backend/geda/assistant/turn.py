"""One prompt, read against the workbooks as they are now, and the steps that a planner takes with it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from geda.answers import Answer
from geda.assistant.context import Context
from geda.assistant.conversation import Conversation
from geda.language.mentions import Reading
from geda.planning.check import check
from geda.planning.library import Function
from geda.planning.plan import Plan
from geda.running.answer import answer_of
from geda.running.run import Outcome, Surroundings, run
from geda.sheets import Workbook


@dataclass(frozen=True, eq=False)
class Turn:
    prompt: str  # with the selection and the user's definitions spelled out
    readings: Sequence[Reading]  # best first
    functions: Sequence[Function]  # the five best
    around: Surroundings
    workbooks: Sequence[Workbook]
    conversation: Conversation
    context: Context
    choices: Mapping[str, str]  # what the user has said that tied phrases mean
    notes: list[str] = field(default_factory=list)

    def run(self, plan: Plan, reading: Reading | None) -> Outcome:
        """Raises InvalidPlan, Unanswerable or Ambiguous."""
        check(plan, self.functions, self.around.catalog, reading)
        chosen = {phrase[1:-1]: way for phrase, way in self.choices.items() if phrase.startswith("[")}
        plan.readings |= {name: way for name, way in chosen.items() if name in str(plan.calls)}
        return run(plan, self.around)

    def answer(self, plan: Plan, outcome: Outcome) -> Answer:
        answer = answer_of(plan, outcome, self.around, self.workbooks, self.context.workbook_id)
        answer.notes += [f"{name} is read as {way}, as you told me." for name, way in plan.readings.items()]
        return answer
