"""The pipeline: sheets → catalog → mentions → five functions → plan → check → run → answer."""

import logging
import time
from collections.abc import Callable, Sequence
from functools import cached_property

from pydantic import ValidationError

from geda import limits
from geda.answers import Answer
from geda.assistant import helpers, overview
from geda.assistant.conversation import Conversation, Exchange
from geda.catalog.catalog import Catalog
from geda.catalog.librarian import Librarian
from geda.context import NOWHERE, Context
from geda.errors import GedaError
from geda.hosts.host import Host
from geda.memory import Memory
from geda.models.clients import connect, connect_helper
from geda.models.embeddings import load_embedder
from geda.plans.answer import answer_of
from geda.plans.library import Library
from geda.plans.plan import Plan
from geda.plans.run import run
from geda.plans.surroundings import Surroundings
from geda.plans.team import load_library
from geda.progress import SILENT, Progress
from geda.rules.rules import Rules
from geda.settings import Settings
from geda.sheets import Workbook
from geda.sources.opendata.library import OpenData
from geda.sources.rates import ExchangeRates
from geda.store import Store
from geda.tools.retrieval import Retriever
from geda_functions import Ambiguous, Unanswerable

_log = logging.getLogger(__name__)


class Assistant:
    """Shared by all conversations and threads. It proposes edits and never applies them."""

    def __init__(self, settings: Settings, hosts: Sequence[Host], *, learn: bool = True) -> None:
        self.hosts = hosts
        self.store = Store(settings.home)
        self.memory = Memory(self.store, learn)
        self.librarian = Librarian(settings.cache, self.store)
        self.rules = Rules(self.memory, self.warm_up)
        self.reconfigure(settings)

    def reconfigure(self, settings: Settings) -> None:
        self.settings = settings
        self.rates = ExchangeRates(settings, self.store)
        self.open_data = OpenData(settings)
        self.model = connect(settings)
        self.guard, self.vision = connect_helper(settings, "guard"), connect_helper(settings, "vision")

    @cached_property
    def _loaded(self) -> tuple[Library, list[str]]:
        return load_library(self.settings.functions)

    @property
    def library(self) -> Library:
        return self._loaded[0]

    def warm_up(self, progress: Progress = SILENT) -> Retriever:
        """Loads the embedding model, which is fetched on first use."""
        if "_retriever" not in self.__dict__:
            embedder = load_embedder(self.settings, progress)
            self._retriever = Retriever(self.library, embedder, self.settings.cache, self._loaded[1])
        return self._retriever

    def ask(
        self, prompt: str, conversation: Conversation | None = None, context: Context = NOWHERE
    ) -> Answer:
        conversation = conversation or Conversation()
        with conversation.lock:
            answer = _guarded(lambda: self._ask(prompt, conversation, context))
            if answer.planner == "guard":  # a blocked prompt must not reach a model as history
                return answer
            conversation.exchanges.append(
                Exchange(
                    prompt[: limits.PROMPT_CHARACTERS],
                    answer.text,
                    Plan(**answer.plan) if answer.plan else None,
                )
            )
        return answer

    def rerun(self, plan: dict[str, object], context: Context = NOWHERE) -> Answer:
        """A remembered plan on today's data. No planner and no model is involved."""

        def again() -> Answer:
            try:
                parsed = Plan.model_validate(plan)
            except ValidationError:
                raise GedaError("This GEDA cannot read that plan; ask the question again.") from None
            around = self.surroundings(context)
            return answer_of(parsed, run(parsed, around), around)

        return _guarded(again)

    def workbooks(self, context: Context = NOWHERE) -> list[Workbook]:
        if context.workbooks is not None:
            return list(context.workbooks)
        return [workbook for host in self.hosts for workbook in host.workbooks(context.progress)]

    def catalog(self, workbooks: Sequence[Workbook], progress: Progress = SILENT) -> Catalog:
        return self.librarian.catalog(workbooks, progress)

    def tables(self, context: Context = NOWHERE) -> list[overview.TableInfo]:
        return overview.table_infos(self.catalog(self.workbooks(context), context.progress))

    def suggestions(self, context: Context = NOWHERE) -> list[str]:
        return self.rules.suggestions(self.surroundings(context))

    def _ask(self, prompt: str, conversation: Conversation, context: Context) -> Answer:
        if not prompt.strip():
            raise GedaError("The prompt is empty; type a question, such as 'total sales by month'.")
        if len(prompt) > limits.PROMPT_CHARACTERS:
            raise GedaError(f"The prompt is longer than {limits.PROMPT_CHARACTERS:,} characters; shorten it.")
        categories = self.settings.guard_categories
        if self.guard and (refusal := helpers.blocked(self.guard, prompt, categories, context.progress)):
            return refusal
        return self.rules.answer(prompt, conversation.thread, self.surroundings(context))

    def surroundings(self, context: Context = NOWHERE) -> Surroundings:
        return Surroundings(
            self.workbooks(context),
            context,
            self.settings,
            self.store,
            self.librarian,
            self.library,
            self.rates,
            self.open_data,
        )


def _guarded(work: Callable[[], Answer]) -> Answer:
    """Every failure becomes an answer with one sentence."""
    started = time.perf_counter()
    try:
        answer = work()
    except Ambiguous as doubt:
        answer = Answer(status="clarify", text=str(doubt), options=doubt.options)
    except Unanswerable as refusal:
        answer = Answer(status="unanswerable", text=str(refusal))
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
