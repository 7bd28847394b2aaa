"""What all conversations share, and each prompt's way in: limits, the guard, the route, the record.

What a plain question does not need is imported where it is used, since `geda ask` waits for every import.
"""

from __future__ import annotations

import logging
import time
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from geda import limits
from geda.agent.talk import Exchange
from geda.answers import Answer
from geda.assistant.ability import Ability
from geda.assistant.conversation import Conversation
from geda.assistant.routing import Route, declining
from geda.catalog.catalog import Catalog
from geda.catalog.librarian import Librarian
from geda.context import NOWHERE, Context
from geda.errors import GedaError
from geda.hosts.host import Host
from geda.memory import Memory
from geda.plans.answer import answer_of
from geda.plans.check import check
from geda.plans.library import Library
from geda.plans.plan import Plan
from geda.plans.run import run
from geda.plans.surroundings import Surroundings
from geda.plans.team import load_library
from geda.progress import SILENT, Progress
from geda.rules.rules import Rules
from geda.rules.suggestions import suggestions
from geda.rules.thread import Thread
from geda.settings import Settings
from geda.sheets import Workbook
from geda.sources.opendata.library import OpenData
from geda.sources.rates import ExchangeRates
from geda.store import Store
from geda_functions import Unanswerable

if TYPE_CHECKING:
    from geda.agent.agent import Agent
    from geda.assistant.overview import TableInfo
    from geda.models.chat import ChatModel
    from geda.sources.opendata.description import TableDescription
    from geda.tools.retrieval import Retriever

_log = logging.getLogger(__name__)


class Assistant:
    """Shared by all conversations and threads. It proposes edits and never applies them."""

    def __init__(self, settings: Settings, hosts: Sequence[Host], *, learn: bool = True) -> None:
        self.hosts = hosts
        self.store = Store(settings.home)
        self.memory = Memory(self.store, learn)
        self.librarian = Librarian(settings.cache, self.store)
        self.rules = Rules(self.memory, self.warm_up)
        self.settings = settings
        self.model: ChatModel | None = None
        self.reconfigure(settings)

    def reconfigure(self, settings: Settings) -> None:
        if self.model and self.settings.share_values and not settings.share_values:
            self.model.withdraw()  # a question under way has cells in its messages
        self.settings = settings
        self.rates = ExchangeRates(settings, self.store)
        self.open_data = OpenData(settings)
        self.model, self.guard, self.vision = _models(settings)

    @cached_property
    def _loaded(self) -> tuple[Library, list[str]]:
        return load_library(self.settings.functions)

    @property
    def library(self) -> Library:
        return self._loaded[0]

    def warm_up(self, progress: Progress = SILENT) -> Retriever:
        """Loads the embedding model, which is fetched on first use."""
        if "_retriever" not in self.__dict__:
            from geda.models.embeddings import load_embedder
            from geda.tools.retrieval import Retriever

            embedder = load_embedder(self.settings, progress)
            self._retriever = Retriever(self.library, embedder, self.settings.cache)
        return self._retriever

    def ask(
        self,
        prompt: str,
        conversation: Conversation | None = None,
        context: Context = NOWHERE,
        plan: dict[str, Any] | None = None,
    ) -> Answer:
        """With a `plan`, as from a form, that is run and the prompt is only its title."""
        conversation, prompt = conversation or Conversation(), prompt.encode(errors="replace").decode()
        with conversation.lock:
            last = conversation.exchanges[-1] if conversation.exchanges else Exchange("", "")
            clicked = plan is not None or prompt.strip() in last.options
            now = Exchange(prompt.strip()[: limits.PROMPT_CHARACTERS + 1], "", clicked=clicked)
            answer = guarded(lambda: self._ask(now, last, conversation, context, plan))
            if answer.planner != "guard" and len(now.prompt) <= limits.PROMPT_CHARACTERS:
                conversation.add(  # a blocked prompt must not reach a model as history
                    replace(
                        now,
                        reply=answer.text,
                        plan=Plan(**answer.plan) if answer.plan else None,
                        options=tuple(answer.options),
                        planner=answer.planner,
                        has_edits=bool(answer.edits),
                        shows_chart=answer.show == "chart",
                    )
                )
        return answer

    def rerun(self, plan: dict[str, Any], context: Context = NOWHERE) -> Answer:
        """A remembered plan on today's data. No planner and no model is involved."""
        return guarded(lambda: _replayed(_parsed(plan), self.surroundings(context)))

    def over(self, hosts: Sequence[Host]) -> Assistant:
        """For other workbooks, with all that this one has loaded."""
        other = copy(self)
        other.hosts = hosts
        return other

    def agent(self, model: ChatModel) -> Agent:
        from geda.agent.agent import Agent

        return Agent(model, self.memory, self.warm_up)

    def surroundings(self, context: Context = NOWHERE) -> Surroundings:
        shared = self.settings, self.store, self.librarian, self.library, self.rates, self.open_data
        return Surroundings(self.workbooks(context), context, *shared)

    def workbooks(self, context: Context = NOWHERE) -> list[Workbook]:
        if context.workbooks is not None:
            return list(context.workbooks)
        return [workbook for host in self.hosts for workbook in host.workbooks(context.progress)]

    def catalog(self, workbooks: Sequence[Workbook], progress: Progress = SILENT) -> Catalog:
        return self.librarian.catalog(workbooks, progress)

    def tables(self, context: Context = NOWHERE) -> list[TableInfo]:
        from geda.assistant.overview import table_infos

        return table_infos(self.catalog(self.workbooks(context), context.progress))

    def describe(self, table: str) -> TableDescription:
        """With some questions that the rules can answer."""
        from geda.tools import directory

        around = self.surroundings()
        about, entry = directory.describe_table(around, table), around.catalog.entries.get(table)
        return (
            about.model_copy(update={"questions": suggestions(Catalog([entry.stack]), None)})
            if entry
            else about
        )

    def about(self, table: str | None) -> Context:
        """The context in which a prompt is about that table."""
        from geda.tools import directory

        if not table:
            return NOWHERE
        if table in (around := self.surroundings()).catalog.entries:
            return Context(table=table)
        return Context(open_table=directory.open_table(around, table))

    def suggestions(self, context: Context = NOWHERE) -> list[str]:
        """One that is picked goes out as the user's words, so where values stay in it names no year."""
        found = self.rules.suggestions(self.surroundings(context))
        is_private = self.model and not self.settings.share_values
        return [one for one in found if not (is_private and any(map(str.isdigit, one)))]

    def _ask(
        self,
        now: Exchange,
        last: Exchange,
        conversation: Conversation,
        context: Context,
        plan: dict[str, Any] | None,
    ) -> Answer:
        if not now.prompt:
            raise GedaError("The prompt is empty; type a question, such as 'total sales by month'.")
        if len(now.prompt) > limits.PROMPT_CHARACTERS:
            raise GedaError(f"The prompt is longer than {limits.PROMPT_CHARACTERS:,} characters; shorten it.")
        if conversation.is_lost and plan is None:
            conversation.is_lost = False
            raise Unanswerable(
                "I no longer have the turns above, so I cannot build on them; ask your question in full."
            )
        guard, categories = None if now.clicked else self.guard, self.settings.guard_categories
        if guard:
            from geda.assistant.helpers import blocked

            if refusal := blocked(guard, now.prompt, categories, context.progress):
                return refusal
        around = self.surroundings(context)
        offered, conversation.talk.offered = conversation.talk.offered, {}
        if chosen := (_parsed(plan) if plan else offered.get(now.prompt)):
            check(chosen, around)
            answer, conversation.thread = _replayed(chosen, around), Thread(plan=chosen)
            return answer
        route = Route(now, conversation, around, self.rules)
        answer = (
            route.with_model(self.agent(self.model), Ability(self.model, self.store))
            if self.model
            else route.without_model()
        )
        if self.vision and last.shows_chart and (drawn := last.plan) and not now.clicked:
            from geda.assistant.helpers import with_chart_described

            answer = with_chart_described(
                self.vision, now.prompt, answer, lambda: _replayed(drawn, around), around
            )
        answer.notes += self._loaded[1]
        return answer


def _models(settings: Settings) -> tuple[ChatModel | None, ChatModel | None, ChatModel | None]:
    if not (settings.model or settings.guard_model or settings.vision_model):
        return None, None, None
    from geda.models.chat import connect, connect_helper

    return connect(settings), connect_helper(settings, "guard"), connect_helper(settings, "vision")


def _parsed(plan: dict[str, Any]) -> Plan:
    try:
        return Plan.model_validate(plan)
    except ValidationError:
        raise GedaError("This GEDA cannot read that plan; ask the question again.") from None


def _replayed(plan: Plan, around: Surroundings) -> Answer:
    return answer_of(plan, run(plan, around), around)


def guarded(work: Callable[[], Answer]) -> Answer:
    """Every failure becomes an answer with one sentence."""
    started = time.perf_counter()
    try:
        answer = declining(work)
    except GedaError as error:
        answer = Answer(status="error", text=str(error))
    except Exception as error:
        _log.debug("Unexpected failure", exc_info=True)
        answer = Answer(
            status="error",
            text=f"GEDA failed on that ({type(error).__name__}) and changed nothing; try other words.",
        )
    answer.elapsed_ms = round((time.perf_counter() - started) * 1000)
    return answer
