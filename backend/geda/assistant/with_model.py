"""Answering with a model: its plan first, then the built-in planner's, and code where no function fits."""

from geda.answers import Answer
from geda.assistant.turn import Turn
from geda.assistant.with_code import code_answer
from geda.assistant.without_model import builtin_answer, candidates, declined
from geda.errors import GedaError
from geda.models.chat import ChatModel
from geda.models.messages import ModelError
from geda.planning.builtin.planner import Candidate
from geda.planning.check import InvalidPlan
from geda.planning.model.menu import Menu
from geda.planning.model.metadata import filled_in
from geda.planning.model.planner import Talk, plan_and_run
from geda.planning.model.review import asks_for_edit
from geda.planning.plan import Plan
from geda.settings import Settings
from geda_functions import Ambiguous

_REMEMBERED = 4  # earlier prompts that the model sees
_NEAR = 0.75  # a table that fits the prompt this nearly as well is offered too
_MOST_TABLES = 3


def model_answer(turn: Turn, model: ChatModel, settings: Settings) -> Answer:
    found = candidates(turn)
    builtin = builtin_answer(turn, found)
    understood = found[0].plan is not None
    # A tie is for the user to settle, not for a model to guess.
    if builtin.status == "clarify" or (understood and settings.planner == "auto"):
        answer = builtin
    else:
        try:
            answer = _asked(turn, model, settings, found, builtin)
        except ModelError as error:
            if not understood:
                raise GedaError(str(error)) from None
            answer = _instead(builtin, str(error))
    read = {(source.workbook_id, source.sheet) for source in answer.sources}
    parts = [part for entry in turn.around.catalog.entries.values() for part in entry.stack.parts]
    answer.notes += filter(
        None, (filled_in(part) for part in parts if (part.workbook_id, part.table.sheet) in read)
    )
    return answer


def menu_for(turn: Turn, found: list[Candidate], share_values: bool) -> Menu:
    readings = [candidate.reading for candidate in found]
    if found[0].plan is None:
        readings += [
            r for r in turn.readings if r not in readings and r.score > turn.readings[0].score - _NEAR
        ]
    plans = [exchange.plan for exchange in turn.conversation.exchanges if exchange.plan]
    stands_alone = found[0].plan is not None and not found[0].follows
    request = found[0].request
    parsed = [*request.filters, *request.part] if request else []
    return Menu(
        readings[:_MOST_TABLES],
        turn.functions,
        plans[-1] if plans and not stands_alone else None,
        share_values,
        parsed,
    )


def _asked(
    turn: Turn, model: ChatModel, settings: Settings, found: list[Candidate], builtin: Answer
) -> Answer:
    menu, understood = menu_for(turn, found, settings.share_values), found[0].plan is not None
    # The user's definitions are spelled out in the prompt already.
    talk = Talk(
        [exchange.prompt for exchange in turn.conversation.exchanges][-_REMEMBERED:], found[0].follows
    )

    def run(plan: Plan) -> Answer:
        answer = turn.answer(plan, turn.run(plan, None))
        # Only the user's own words can call for an edit, whatever a cell may have told the model.
        if answer.edits and not (builtin.edits or (not understood and asks_for_edit(menu.readings[0]))):
            raise InvalidPlan("The question asks for no change to the workbook.")
        return answer

    try:
        try:
            answer = plan_and_run(model, menu, turn.around.catalog, talk, run, turn.context.progress)
            why = "The model found no function for that."
        except InvalidPlan as fault:
            answer, why = None, f"The model's plan failed the check: {fault}"
        if answer:
            answer.planner = "model"
        elif understood:
            return _instead(builtin, why)
        elif settings.code != "off":
            answer = code_answer(turn, menu, talk, model, settings)
    except Ambiguous as doubt:
        return declined(turn, doubt, None).model_copy(update={"planner": "model"})
    if answer is None or answer.status != "answered":
        return builtin.model_copy(update={"notes": [answer.text if answer else why]})
    if (
        builtin.status != "answered"
    ):  # so that a follow-up does not build on what the built-in planner misread
        turn.conversation.request = None
    return answer


def _instead(builtin: Answer, why: str) -> Answer:
    builtin.notes.insert(0, f"{why} The built-in planner answered instead.")
    return builtin
