"""A saved plan on next month's files, whose tables have other names than those it was made for."""

from pydantic import BaseModel

from geda.answers import Answer
from geda.assistant import Assistant, Context
from geda.plans.plan import Plan


class Saved(BaseModel):
    prompt: str
    reading: str
    plan: Plan  # not the prompt alone, which may be a follow-up such as "and in May?"
    columns: dict[str, set[str]]  # of each dataset in the plan, by which its successor is known

    @classmethod
    def of(cls, assistant: Assistant, prompt: str, answer: Answer) -> "Saved":
        plan = Plan.model_validate(answer.plan)
        used = [call.arguments.get("data") for call in plan.calls]
        columns = {name: names for name, names in _columns(assistant).items() if name in used}
        return cls(prompt=prompt, reading=answer.reading, plan=plan, columns=columns)

    def replay(self, assistant: Assistant, context: Context) -> Answer:
        """A dataset that is gone gives way to the one with its columns. Of several, none is picked."""
        plan, today = self.plan.model_copy(deep=True), _columns(assistant)
        for name, columns in self.columns.items():
            successors = [other for other, names in today.items() if columns <= names]
            if name in today or len(successors) != 1:
                continue
            plan.notes.append(f"Saved for {name}, which is not open; {successors[0]} has the same columns.")
            for call in plan.calls:
                if call.arguments.get("data") == name:
                    call.arguments["data"] = successors[0]
        return assistant.rerun(plan.model_dump(), context)


def _columns(assistant: Assistant) -> dict[str, set[str]]:
    entries = assistant.catalog(assistant.workbooks()).entries
    return {
        name: {column.name for column in entry.stack.parts[0].table.columns}
        for name, entry in entries.items()
    }
