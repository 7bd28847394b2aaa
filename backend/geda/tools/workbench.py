"""The tools of one question, and the results that they have given so far."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from geda import limits
from geda.answers.edits import ColumnEdit, OperationEdit
from geda.plans.check import InvalidPlan, WrongArgument, check_call
from geda.plans.functions.read_range import located
from geda.plans.library import Function
from geda.plans.outcome import Outcome
from geda.plans.plan import Call, Plan, Query, Script, Step
from geda.plans.run import Run
from geda.plans.surroundings import Surroundings
from geda.scene import Place
from geda.sheets import Box
from geda.sources.opendata.description import TableDescription
from geda.tools import directory
from geda.tools.retrieval import Retriever
from geda.tools.schemas import Schema, schema_of

_GENERAL = 0.1  # added to the cosine of the functions that serve any subject
_FILLING = ("write", "add_pivot")  # the steps after which cells are worth a look
_READ = "read_range"
_Arguments = TypeVar("_Arguments", bound=BaseModel)


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    schema: Schema


@dataclass(frozen=True)
class Computed:
    step: Step
    outcome: Outcome
    place: Place | None = None  # the cells that `read_range` read, or the first that an operation wrote


Reply = directory.FoundTables | TableDescription | Computed | list[Function]


class Arguments(BaseModel):
    model_config = ConfigDict(extra="ignore")


class FindTables(Arguments):
    """List the user's tables, the likeliest first, or search open data (Statistics Netherlands)."""

    query: str = Field("", max_length=limits.PROMPT_CHARACTERS, description="What it should be about.")
    scope: directory.Scope = "workbooks"


class DescribeTable(Arguments):
    """A table's columns, units and values. An open-data table can then be read by its name, with filters
    after it: cbs:12345NED?Period=2015..2018&Column=Value.
    """

    table: str = Field(max_length=500)


class RunQuery(Arguments):
    """Run one DuckDB SELECT on the tables, on earlier results (r1, r2, …) or on cells(workbook, sheet, row,
    col, text, number, formula), which has every filled cell as it stands, with col in letters. Put names in
    double quotes. A table also has _row, which numbers its rows in sheet order, and _sheet_row.
    in_currency("Amount", 'EUR') converts each row at its own period's rate.
    """

    sql: str
    about: str = Field("", description="What it computes, with its filters, in a few plain words.")


class RunPython(Arguments):
    """Run Python with pandas (pd), only where SQL cannot do it. Read a table as tables["Name"], and put the
    outcome in `result`.
    """

    code: str
    about: str = Field("", description="What it computes, in a few plain words.")


class FindFunctions(Arguments):
    """Get more functions and workbook operations as tools, by name or by purpose."""

    names: list[str] = []
    purpose: str = ""


def parsed(kind: type[_Arguments], arguments: Mapping[str, Any]) -> _Arguments:
    try:
        return kind.model_validate(arguments)
    except ValidationError as error:
        problem = error.errors()[0]
        raise WrongArgument(f"The argument {problem['loc'][0]} is wrong: {problem['msg']}.") from None


def tool_of(name: str, kind: type[BaseModel]) -> Tool:
    return Tool(name, " ".join((kind.__doc__ or "").split()), schema_of(kind))


class Workbench:
    def __init__(
        self, around: Surroundings, retriever: Callable[[], Retriever], readings: Mapping[str, str]
    ) -> None:
        self.run, self._retriever = Run(around, readings), retriever
        self.functions: dict[str, Function] = {}  # those on offer
        self._made = 0

    def offer(self, functions: Iterable[Function]) -> list[Function]:
        self.functions |= (new := {function.name: function for function in functions})
        return list(new.values())

    def offer_for(self, purpose: str) -> list[Function]:
        """The five nearest in meaning."""

        def bonus(function: Function) -> float:
            return -9 if function.name in (_READ, *self.functions) else _GENERAL * function.general

        return self.offer(self._retriever().best(purpose, bonus=bonus))

    def tools(self, *, stand_alone: bool = False) -> list[Tool]:
        """The fixed ones first, so that a provider can cache them. Unless `stand_alone`, they share types."""
        around, explained = self.run.around, None if stand_alone else dict[str, str]()
        fixed: dict[str, type[BaseModel]] = {"find_tables": FindTables, "describe_table": DescribeTable}
        fixed |= {"query": RunQuery} if around.settings.code != "off" else {}
        if around.settings.code == "python" and (around.settings.gateway_url or around.progress.approve):
            fixed["python"] = RunPython
        fixed |= {"find_functions": FindFunctions} if len(self.functions) < len(around.library) else {}
        functions = {_READ: around.library[_READ], **self.functions}
        return [tool_of(name, kind) for name, kind in fixed.items()] + [
            Tool(name, function.summary, schema_of(function.arguments, explained))
            for name, function in functions.items()
            if name not in fixed
        ]

    def call(self, name: str, arguments: Mapping[str, Any]) -> Reply:
        """Raises Unanswerable, Ambiguous or GedaError, each with a reason that a model can act on."""
        library = self.run.around.library
        match name:
            case "find_tables":
                search = parsed(FindTables, arguments)
                return directory.find_tables(self.run.tables().around, search.query, search.scope)
            case "describe_table":
                return directory.describe_table(
                    self.run.tables().around, parsed(DescribeTable, arguments).table
                )
            case "find_functions":
                wish = parsed(FindFunctions, arguments)
                unknown = " ".join(one for one in wish.names if one not in library)
                found = self.offer(library[one] for one in wish.names if one in library)
                return found + (self.offer_for(wish.purpose or unknown) if wish.purpose or unknown else [])
            case "query":
                from geda.plans.sql.query import respelled

                query = parsed(RunQuery, arguments)
                return self._add(Query(sql=respelled(query.sql, self.run.tables()), about=query.about))
            case "python":
                script = parsed(RunPython, arguments)
                return self._add(Script(python=script.code, about=script.about))
        call = Call(function=name, arguments=dict(arguments))
        check_call(call, self.run.tables().around, self.run.steps)
        return self._add(call)

    def take_back(self, name: str) -> list[str]:
        """That step and those after it, which may have built on its edits. Returns their names."""
        if name not in self.run.steps:
            raise InvalidPlan(f"There is no step {name}.")
        names = list(self.run.steps)
        for gone in (names := names[names.index(name) :]):
            del self.run.steps[gone], self.run.outcomes[gone]
        return names

    def _add(self, step: Step) -> Computed:
        if len(self.run.steps) >= limits.AGENT_STEPS:
            raise InvalidPlan(f"A question has at most {limits.AGENT_STEPS} steps.")
        step = step.model_copy(update={"name": f"r{self._made + 1}"})
        outcome = self.run.add(step)
        self._made += 1
        if isinstance(step, Call) and step.function == _READ:
            place = located(outcome.scenes[0], step.arguments["range"], step.arguments.get("workbook"))
            return Computed(step, outcome, place)
        return Computed(step, outcome, self._written(outcome))

    def _written(self, outcome: Outcome) -> Place | None:
        """As the draft has calculated them, which spares a call of `read_range`."""
        edit = outcome.edits[-1] if outcome.edits else None
        if isinstance(edit, ColumnEdit):
            box = Box.parse(f"{edit.column}{edit.header_row}:{edit.column}{edit.rows[-1]}")
        elif isinstance(edit, OperationEdit) and edit.range and any(s.step in _FILLING for s in edit.steps):
            box = Box.parse(edit.range.split(",")[0])
        else:
            return None
        books = [book for book in self.run.tables().around.workbooks if book.id == edit.workbook_id]
        box = box._replace(right=min(box.right, box.left + 11))
        box = box._replace(bottom=min(box.bottom, box.top + max(3, 24 // box.width)))
        return next(
            (Place(b, sheet, box) for b in books for sheet in b.sheets if sheet.name == edit.sheet), None
        )

    def adopt(self, plan: Plan) -> None:
        """An earlier answer's steps, so that their results can be read."""
        for step in plan.steps:
            self.run.add(step)
            self._made = max(self._made, int("0" + "".join(filter(str.isdigit, step.name))))
