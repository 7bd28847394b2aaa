"""The tools that `geda mcp` offers: the three operations, and each typed function for a caller that plans."""

from typing import Any, TypeVar

from fastapi import APIRouter
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, ValidationError

from geda import limits
from geda.answers import Answer
from geda.assistant import Assistant, Context
from geda.errors import GedaError
from geda.plans.check import check
from geda.plans.library import Function
from geda.plans.plan import Call, Plan
from geda.rules.open_data import as_workbook
from geda.server import public
from geda.server.backend import Backend, TheBackend
from geda.server.pane.edits import preview
from geda_functions import Unanswerable

router = APIRouter()

_Arguments = TypeVar("_Arguments", bound=BaseModel)


class Tool(BaseModel):
    name: str
    description: str
    input_schema: dict[str, Any]


class ToolCall(BaseModel):
    name: str
    arguments: dict[str, Any] = {}
    has_pane: bool = True  # False in a backend that only this caller can reach


@router.get("")
def list_tools(backend: TheBackend) -> list[Tool]:
    operations: list[tuple[Any, type[BaseModel]]] = [
        (public.find_tables, public.Search),
        (public.describe_table, public.TableName),
        (public.ask, public.TableQuestion),
    ]
    tools = [
        Tool(
            name=run.__name__,
            description=" ".join(run.__doc__.split()),
            input_schema=model.model_json_schema(),
        )
        for run, model in operations
    ]
    taken = {tool.name for tool in tools}
    return tools + [
        _tool(function) for name, function in backend.assistant.library.items() if name not in taken
    ]


@router.post("")
async def call_tool(call: ToolCall, backend: TheBackend) -> dict[str, Any]:
    if call.name == "find_tables":
        return (
            await run_in_threadpool(public.find_tables, _parsed(public.Search, call), backend)
        ).model_dump()
    if call.name == "describe_table":
        name = _parsed(public.TableName, call)
        return (await run_in_threadpool(public.describe_table, name, backend)).model_dump()
    if call.name == "ask":
        answer = await public.ask(_parsed(public.TableQuestion, call), backend)
    else:
        answer = await run_in_threadpool(_run, backend.assistant, call)
    return await run_in_threadpool(_reply, backend, answer, call.has_pane)


def _tool(function: Function) -> Tool:
    schema = function.arguments.model_json_schema()
    for name in function.data_arguments:
        own = schema["properties"][name].get("description", "")
        schema["properties"][name]["description"] = f"{own} A table's name from find_tables.".strip()
    return Tool(name=function.name, description=function.summary, input_schema=schema)


def _parsed(model: type[_Arguments], call: ToolCall) -> _Arguments:
    try:
        return model.model_validate(call.arguments)
    except ValidationError as error:
        problem = error.errors()[0]
        raise GedaError(f"The argument {problem['loc'][0]} is wrong: {problem['msg']}.") from None


def _run(assistant: Assistant, call: ToolCall) -> Answer:
    """The caller's plan passes the same check as any other."""
    if (function := assistant.library.get(call.name)) is None:
        raise GedaError(f"There is no tool '{call.name[:80]}'; list the tools again.")
    workbooks, arguments, notes = assistant.workbooks(), dict(call.arguments), []
    own = assistant.catalog(workbooks).entries
    fetched = {}
    for role in function.data_arguments:
        name = arguments.get(role)
        if isinstance(name, str) and name not in own and assistant.open_data.identify(name):
            sheet, remarks = assistant.open_data.get(name)
            fetched[name] = as_workbook(name, sheet)
            notes += [sheet.preamble[1], *remarks]
    context = Context(workbooks=[*workbooks, *fetched.values()])
    catalog = assistant.catalog(context.workbooks or ())
    names = {entry.stack.parts[0].workbook_id: entry.name for entry in catalog.entries.values()}
    for role in (role for role in function.data_arguments if str(arguments.get(role)) in fetched):
        arguments[role] = names.get(arguments[role])
    plan = Plan(steps=[Call(function=call.name, arguments=arguments)])
    try:
        check(plan, assistant.surroundings(context))
    except Unanswerable as fault:
        raise GedaError(str(fault)) from None
    answer = assistant.rerun(plan.model_dump(), context)
    if any(edit.workbook_id in fetched for edit in answer.edits):
        raise GedaError("That needs the table in a workbook; first ask to import it.")
    answer.notes += notes
    answer.planner = "caller"
    return answer


def _reply(backend: Backend, answer: Answer, has_pane: bool) -> dict[str, Any]:
    """Short enough for a model to read. An edit goes to the pane, and only its summary to the caller."""
    unwanted = {"edits", "plan", "functions", "chart", "show", "number_format", "elapsed_ms"}
    if answer.table and (count := len(answer.table.rows)) > limits.TOOL_ROWS:
        answer.table = answer.table.model_copy(update={"rows": answer.table.rows[: limits.TOOL_ROWS]})
        answer.notes.append(f"These are the first {limits.TOOL_ROWS} of {count:,} rows; narrow the question.")
    reply = answer.model_dump(mode="json", exclude=unwanted)
    if answer.edits and not (has_pane and all(edit.workbook_id for edit in answer.edits)):
        reply["edit"] = (
            "Nothing was changed. Edits need approval in GEDA's pane: run `geda serve` and open it."
        )
    elif answer.edits:
        proposal = preview(backend, answer.edits)
        backend.proposals.add(proposal, backend.live.holds(answer.edits[0].workbook_id))
        reply["edit"] = f"Nothing is changed until the user chooses Apply in GEDA's pane. {proposal.summary}"
    return reply
