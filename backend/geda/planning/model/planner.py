"""The model planner: a reply held to the menu's schema, checked, and sent back at most twice."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from geda.catalog.catalog import Catalog
from geda.models.chat import ChatModel
from geda.models.messages import Message, Request, Unreadable
from geda.planning.check import InvalidPlan, check
from geda.planning.model import prompt
from geda.planning.model.menu import Menu
from geda.planning.model.replies import read_plan
from geda.planning.model.review import review
from geda.planning.model.schema import reply_schema
from geda.planning.plan import Plan
from geda.progress import Progress
from geda_functions import Unanswerable

T = TypeVar("T")
_TRIES = 3


@dataclass(frozen=True)
class Talk:
    """The conversation so far."""

    earlier: Sequence[str] = ()
    follows: bool = False  # the prompt is known to change the last plan


def plan_and_run(
    model: ChatModel, menu: Menu, catalog: Catalog, talk: Talk, run: Callable[[Plan], T], progress: Progress
) -> T | None:
    """None where the model finds that no function fits. Raises InvalidPlan when it is out of tries.

    The first menu is narrow if GEDA knows every word of the prompt. It widens when the model finds nothing on
    it, and for the last try.
    """
    menu = replace(menu, wide=bool(menu.readings[0].unknown))
    feedback: list[Message] = []
    fault = ""
    for number in range(_TRIES):
        progress.step("Asking the model again" if number else "Asking the model")
        menu = replace(menu, wide=True) if number == _TRIES - 1 else menu
        told = prompt.messages(menu, talk.earlier)
        said = "{}"
        try:
            reply = model.ask(
                Request("Plan", [*told, *feedback], reply_schema(menu), 600 if menu.wide else 300), progress
            )
            said = reply.text
            plan = read_plan(reply.json(), menu)
            if plan is None and menu.wide:
                return None
            if plan is None:
                menu = replace(menu, wide=True)
                continue
            return run(accepted(plan, menu, catalog, talk.follows))
        except (Unanswerable, Unreadable) as error:
            fault = str(error)
            # Past the semicolon, and in a function's own refusal, cells are quoted.
            private = (
                fault.partition(";")[0]
                if isinstance(error, InvalidPlan | Unreadable)
                else "It cannot be run."
            )
            reason = fault if menu.share_values else private
            feedback += [Message("assistant", said), Message("user", f"That is wrong. {reason} Reply again.")]
    raise InvalidPlan(fault)


def accepted(plan: Plan, menu: Menu, catalog: Catalog, follows: bool) -> Plan:
    tables = [value for value in plan.calls[0].arguments.values() if isinstance(value, str)]
    reading = next((r for name in tables for r in menu.readings if r.entry.name == name), menu.readings[0])
    check(plan, menu.retrieved, catalog, reading)
    return plan.model_copy(update={"notes": review(plan, menu, reading, follows)})
