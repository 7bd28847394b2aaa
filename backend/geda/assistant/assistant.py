"""The pipeline: sheets → catalog → mentions → five functions → plan → check → run → answer."""

import logging
import time
from collections.abc import Callable, Sequence
from datetime import date
from functools import cached_property, partial

from pydantic import ValidationError

from geda import limits
from geda.answers import Answer
from geda.assistant import helpers, overview, selection
from geda.assistant.commands import Scene, command_answer
from geda.assistant.context import NOWHERE, Context
from geda.assistant.conversation import Conversation, Exchange
from geda.assistant.learning import Learner
from geda.assistant.memory import Memory
from geda.assistant.open_data import with_open_data
from geda.assistant.small_talk import about_memory, small_talk
from geda.assistant.translation import translated
from geda.assistant.turn import Turn
from geda.assistant.with_model import model_answer
from geda.assistant.without_model import builtin_answer, candidates
from geda.catalog.catalog import Catalog
from geda.catalog.librarian import Librarian
from geda.errors import GedaError
from geda.hosts.host import Host
from geda.language.analyses import asks_for_analysis
from geda.language.asides import background_notes
from geda.language.prompt import Prompt
from geda.language.reading import read
from geda.models.clients import connect, connect_helper
from geda.models.embeddings import load_embedder
from geda.planning.library import Library
from geda.planning.model.layout import lay_out
from geda.planning.model.metadata import Filler
from geda.planning.plan import Plan
from geda.planning.retrieval import Retriever
from geda.planning.team import load_library
from geda.progress import SILENT, Progress
from geda.running.answer import answer_of
from geda.running.run import Surroundings, run
from geda.settings import Settings
from geda.sheets import Box, Region, Workbook
from geda.sources.opendata.library import OpenData
from geda.sources.rates import ExchangeRates
from geda.store import Store
from geda_functions import Ambiguous, Unanswerable

_log = logging.getLogger(__name__)
_RANGES = "chosen range"


class Assistant:
    """Shared by all conversations and threads. It proposes edits and never applies them."""

    def __init__(self, settings: Settings, hosts: Sequence[Host], *, learn: bool = True) -> None:
        self.hosts = hosts
        self.store = Store(settings.home)
        self.memory = Memory(self.store, learn)
        self.librarian = Librarian(settings.cache)
        self.reconfigure(settings)

    def reconfigure(self, settings: Settings) -> None:
        self.settings = settings
        self.rates = ExchangeRates(settings, self.store)
        self.open_data = OpenData(settings)
        self.model = model = connect(settings)
        self.guard, self.vision = connect_helper(settings, "guard"), connect_helper(settings, "vision")
        self.librarian.fill = Filler(model, settings.share_values) if model else None
        self.librarian.lay_out = partial(lay_out, model, settings.share_values) if model else None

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
            self._notice = embedder.notice
            self._retriever = Retriever(self.library, embedder, self.settings.cache)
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
            workbooks = self.workbooks(context)
            around = self.surroundings(workbooks, context)
            return answer_of(parsed, run(parsed, around), around, workbooks, context.workbook_id)

        return _guarded(again)

    def workbooks(self, context: Context = NOWHERE) -> list[Workbook]:
        if context.workbooks is not None:
            return list(context.workbooks)
        return [workbook for host in self.hosts for workbook in host.workbooks(context.progress)]

    def catalog(self, workbooks: Sequence[Workbook], progress: Progress = SILENT) -> Catalog:
        chosen = {
            (record["workbook_id"], record["sheet"]): Region(
                "chosen", "", Box.parse(record["range"]), record["header_rows"]
            )
            for record in self.store.items(_RANGES).values()
        }
        return self.librarian.catalog(workbooks, chosen, progress)

    def tables(self, context: Context = NOWHERE) -> list[overview.TableInfo]:
        return overview.table_infos(self.catalog(self.workbooks(context), context.progress))

    def suggestions(self, context: Context = NOWHERE) -> list[str]:
        """Only questions that get an answer, found without calling a model."""
        catalog = self.catalog(self.workbooks(context), context.progress)

        def works(question: str) -> bool:
            turn = self._turn(question, Conversation(), context)
            return isinstance(turn, Turn) and builtin_answer(turn, candidates(turn)).status == "answered"

        return list(filter(works, overview.suggestions(catalog, context.workbook_id)))[:4]

    def choose_range(self, workbook_id: str, sheet: str, address: str | None, header_rows: int = 1) -> None:
        """The user's correction of where a sheet's table is. None leaves it to the rules again."""
        key = f"{workbook_id}!{sheet}"
        if address is None:
            self.store.delete(_RANGES, key)
        else:
            record = {
                "workbook_id": workbook_id,
                "sheet": sheet,
                "range": Box.parse(address).address,
                "header_rows": header_rows,
            }
            self.store.put(_RANGES, key, record)

    def _ask(self, prompt: str, conversation: Conversation, context: Context) -> Answer:
        if not prompt.strip():
            raise GedaError("The prompt is empty; type a question, such as 'total sales by month'.")
        if len(prompt) > limits.PROMPT_CHARACTERS:
            raise GedaError(f"The prompt is longer than {limits.PROMPT_CHARACTERS:,} characters; shorten it.")
        categories = self.settings.guard_categories
        if self.guard and (refusal := helpers.blocked(self.guard, prompt, categories, context.progress)):
            return refusal
        return with_open_data(
            self, prompt, conversation, context, lambda text, where: self._answer(text, conversation, where)
        )

    def _answer(self, prompt: str, conversation: Conversation, context: Context) -> Answer:
        turn = about_memory(prompt, self.memory) or self._turn(prompt, conversation, context)
        if isinstance(turn, Answer):
            return turn
        before = conversation.request
        if self.model:
            answer = model_answer(turn, self.model, self.settings)
        else:
            answer = builtin_answer(turn, candidates(turn))
        if self.vision and self.settings.share_values:
            answer = helpers.with_chart_described(self.vision, turn, answer)
        if answer.status == "answered":
            answer.notes += Learner(self.memory, conversation).from_correction(before)
        answer.functions = [function.name for function in turn.functions]
        answer.notes += turn.notes
        return answer

    def _turn(self, text: str, conversation: Conversation, context: Context) -> Turn | Answer:
        workbooks = self.workbooks(context)
        around = self.surroundings(workbooks, context)
        learner = Learner(self.memory, conversation)
        text = learner.from_reply(text)
        scene = Scene(workbooks, around.catalog, context, conversation)
        if commanded := command_answer(text, scene):
            return commanded
        if selection.mentions_selection(text):
            text, workbooks = selection.focus(text, context.selection, around.catalog, workbooks)
            around = self.surroundings(workbooks, context)
        if learned := learner.from_definition(text, around):
            return learned
        text, notes = learner.applied(text, around)
        text, renamed = translated(text, around, self.settings)
        notes += renamed
        prompt, choices = Prompt(text, around.today, around.fiscal_start), learner.choices()
        favoured = _favoured(around.catalog, conversation, context)
        if asks_for_analysis(prompt) and (here := scene.selected()) and (table := scene.table_at(here)):
            favoured[table[0].name] = 0.3
        readings = read(prompt, around.catalog, choices, favoured)
        if context.table:
            readings = [reading for reading in readings if reading.entry.name == context.table]
        if chat := small_talk(prompt, readings):
            return chat
        notes += [note for workbook in workbooks for note in workbook.notes]
        if not readings:
            raise Unanswerable(
                " ".join(["I see no table to answer from; open a workbook that has one.", *notes])
            )
        notes += learner.choices_used(readings[0]) + background_notes(readings[0])
        last = (conversation.question and conversation.question.request) or conversation.request
        functions = self.warm_up(context.progress).best(readings[0], frozenset(last.cues if last else ()))
        notes += filter(None, [self._notice, *self._loaded[1]])
        return Turn(text, readings, functions, around, workbooks, conversation, context, choices, notes)

    def surroundings(self, workbooks: Sequence[Workbook], context: Context) -> Surroundings:
        catalog = self.catalog(workbooks, context.progress)
        return Surroundings(
            catalog, self.library, self.rates, date.today(), self.settings.fiscal_year_start, context.progress
        )


def _favoured(catalog: Catalog, conversation: Conversation, context: Context) -> dict[str, float]:
    """Between equal readings, the table of the last answer wins, and then one in the asking workbook."""
    favoured = {
        entry.name: 0.1
        for entry in catalog.entries.values()
        if any(part.workbook_id == context.workbook_id for part in entry.stack.parts)
    }
    if context.table:
        return {context.table: 1}
    last = (conversation.question and conversation.question.request) or conversation.request
    return favoured | ({last.dataset: 0.2} if last else {})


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
