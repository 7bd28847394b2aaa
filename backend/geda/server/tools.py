"""The agent's tools for `geda mcp`, whose caller is the planner, and `ask` for one that is not."""

from threading import Lock
from typing import Any

from fastapi import APIRouter
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from geda import limits
from geda.answers import Answer
from geda.assistant.assistant import guarded
from geda.errors import GedaError
from geda.plans.answer import answer_of
from geda.plans.check import InvalidPlan
from geda.plans.outcome import joined
from geda.plans.plan import Plan
from geda.plans.run import settled
from geda.plans.sandboxes.sandbox import CodeFailed
from geda.server import public
from geda.server.backend import Backend, TheBackend
from geda.server.pane.edits import preview_answer
from geda.server.recent import Recent
from geda.sheets import cell_address
from geda.tools.workbench import Computed, Workbench, parsed

router = APIRouter()

_KEPT_RESULTS = 20
_benches = Recent[tuple[Workbench, Lock]](20)  # each caller's results


class Tool(BaseModel):
    name: str
    description: str
    input_schema: dict[str, Any]


class ToolCall(BaseModel):
    name: str
    arguments: dict[str, Any] = {}
    caller: str = ""
    has_pane: bool = True  # False in a backend that only this caller can reach


@router.get("")
def list_tools(backend: TheBackend) -> list[Tool]:
    about = " ".join((public.ask.__doc__ or "").split())
    tools = [
        Tool(name=t.name, description=t.description, input_schema=t.schema)
        for t in _bench(backend).tools(stand_alone=True)
    ]
    asking = Tool(name="ask", description=about, input_schema=public.TableQuestion.model_json_schema())
    return [*tools[:2], asking, *tools[2:]]


@router.post("")
async def call_tool(call: ToolCall, backend: TheBackend) -> dict[str, Any]:
    try:
        if call.name == "ask":
            answer = await public.ask(parsed(public.TableQuestion, call.arguments), backend)
            return await run_in_threadpool(_reply, backend, answer, call.has_pane)
        return await run_in_threadpool(_call, backend, call)
    except (InvalidPlan, CodeFailed) as fault:
        raise GedaError(str(fault)) from None


def _bench(backend: Backend) -> Workbench:
    assistant = backend.assistant
    bench = Workbench(assistant.surroundings(), assistant.warm_up, {})
    bench.offer(assistant.library.values())
    return bench


def _call(backend: Backend, call: ToolCall) -> dict[str, Any]:
    if call.name == "find_tables":
        return public.find_tables(parsed(public.Search, call.arguments), backend).model_dump()
    if call.name == "describe_table":
        return public.describe_table(parsed(public.TableName, call.arguments), backend).model_dump(
            mode="json"
        )
    fresh = _bench(backend)
    if call.name not in (*fresh.functions, "query", "python"):
        raise GedaError(f"There is no tool '{call.name[:80]}'; list the tools again.")
    bench, lock = _benches.keep(f"{id(backend)} {call.caller}", (fresh, Lock()))
    with lock:
        bench.run.around = fresh.run.around
        faults: list[Exception] = []
        answer = guarded(lambda: _answer(bench, call, faults))
    if faults:
        raise faults[0]
    answer.planner = "caller"
    return _reply(backend, answer, call.has_pane) | {
        "result": answer.steps[-1].name if answer.steps else None
    }


def _answer(bench: Workbench, call: ToolCall, faults: list[Exception]) -> Answer:
    """The caller's call passes the same checks as the agent's. A failed one is an error, for it to mend."""
    try:
        computed, run = bench.call(call.name, call.arguments), bench.run
    except (InvalidPlan, CodeFailed) as fault:
        faults.append(fault)
        raise
    assert isinstance(computed, Computed)
    names = run.behind(computed.step.name)
    plan = Plan(steps=[run.steps[name] for name in names])
    outcome = joined([run.outcomes[name] for name in names])
    if outcome.edits:  # it goes to the pane as a job of its own, and so not onto a draft
        bench.take_back(computed.step.name)
    for old in list(run.steps)[:-_KEPT_RESULTS]:
        del run.steps[old], run.outcomes[old]
    answer = answer_of(
        plan, settled(plan, run.around, outcome, {d.name: d for d in outcome.doubts}), run.around
    )
    if (place := computed.place) and not outcome.edits:
        box, formulas = place.box, place.sheet.formulas
        inside = [
            (row, at) for row in range(box.top, box.bottom + 1) for at in range(box.left, box.right + 1)
        ]
        answer.notes += [f"{cell_address(*cell)} {formulas[cell]}" for cell in inside if cell in formulas]
    return answer


def _reply(backend: Backend, answer: Answer, has_pane: bool) -> dict[str, Any]:
    """Short enough for a model to read. An edit goes to the pane, and only its summary to the caller."""
    unwanted = {
        "edits",
        "plan",
        "functions",
        "chart",
        "show",
        "number_format",
        "elapsed_ms",
        "steps",
        "offers",
    }
    if answer.table and (count := len(answer.table.rows)) > limits.TOOL_ROWS:
        answer.table = answer.table.model_copy(update={"rows": answer.table.rows[: limits.TOOL_ROWS]})
        answer.notes.append(f"These are the first {limits.TOOL_ROWS} of {count:,} rows; narrow the question.")
    reply = answer.model_dump(mode="json", exclude=unwanted)
    if answer.edits and not (has_pane and all(edit.workbook_id for edit in answer.edits)):
        reply["edit"] = (
            "Nothing was changed. Edits need approval in GEDA's pane: run `geda serve` and open it."
        )
    elif answer.edits:
        proposal = preview_answer(backend, answer)
        backend.proposals.add(proposal, backend.live.holds(answer.edits[0].workbook_id))
        reply["edit"] = f"Nothing is changed until the user chooses Apply in GEDA's pane. {proposal.summary}"
    return reply
