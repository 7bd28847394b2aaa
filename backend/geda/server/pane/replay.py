"""A saved plan on next month's files, whose tables have other names than those it was made for."""

from dataclasses import replace

from pydantic import BaseModel

from geda.answers import Answer
from geda.assistant import Assistant, Context
from geda.plans.plan import Plan
from geda.plans.surroundings import Surroundings
from geda.recipes.renaming import tables_named, with_tables
from geda_functions.engine import wording


class Saved(BaseModel):
    prompt: str
    reading: str
    plan: Plan  # not the prompt alone, which may be a follow-up such as "and in May?"
    columns: dict[str, set[str]]  # of each dataset in the plan, by which its successor is known

    @classmethod
    def of(cls, assistant: Assistant, prompt: str, answer: Answer) -> "Saved":
        plan = Plan.model_validate(answer.plan)
        used = {name.casefold() for name in tables_named(plan, assistant.library)}
        columns = {
            name: own for name, own in _columns(assistant.surroundings()).items() if name.casefold() in used
        }
        return cls(prompt=prompt, reading=answer.reading, plan=plan, columns=columns)

    def replay(self, assistant: Assistant, context: Context) -> Answer:
        """A dataset that is gone gives way to the one with its columns. Of several, none is picked.

        Where it is still open, another table with its columns may be next month's, so the user is asked.
        """
        around = assistant.surroundings(context)
        today, names, notes = _columns(around), {}, []
        for name, columns in self.columns.items():
            alike = [other for other, own in today.items() if columns <= own and other not in self.columns]
            mine = [own for own in alike if _is_in(around, own, context.workbook_id)]
            if name in today and not alike:
                continue
            if len(mine) == 1 and not (name in today and _is_in(around, name, context.workbook_id)):
                alike = mine
            elif name in today and _is_in(around, name, context.workbook_id):
                notes.append(
                    f"Left out {wording.listing(alike)}, which has these columns too; ask from "
                    "there to use it."
                )
                continue
            elif name in today or len(alike) > 1:
                tables = wording.listing([name] * (name in today) + alike)
                text = (
                    f"{tables} all have this question's columns. Run it from the workbook that you "
                    "mean, or close the others."
                )
                return Answer(status="unanswerable", text=text)
            if alike:
                names[name.casefold()] = alike[0]
                state = "is left out" if name in today else "is not open"
                notes.append(f"Saved for {name}, which {state}; {alike[0]} has the same columns.")
        plan = with_tables(self.plan, assistant.library, lambda name: names.get(name.casefold(), name))
        plan.notes += notes
        return assistant.rerun(plan.model_dump(), replace(context, workbooks=around.workbooks))


def _columns(around: Surroundings) -> dict[str, set[str]]:
    return {
        name: {column.name for column in entry.stack.parts[0].table.columns}
        for name, entry in around.catalog.entries.items()
        if not entry.stack.is_aside
    }


def _is_in(around: Surroundings, table: str, workbook_id: str | None) -> bool:
    return any(part.workbook_id == workbook_id for part in around.catalog.entries[table].stack.parts)
