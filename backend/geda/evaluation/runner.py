"""Putting cases to each planner and model, away from all that the user's own GEDA has stored."""

import hashlib
import json
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path

from geda.answers import Answer
from geda.assistant import Assistant, Context, Conversation
from geda.errors import GedaError
from geda.evaluation.cases import Case
from geda.evaluation.judging import judge
from geda.evaluation.scores import Outcome
from geda.hosts.files import FileHost
from geda.models.chat import Totals
from geda.models.journal import append_record, read_records
from geda.models.recording import Recording
from geda.progress import Progress
from geda.providers import FORMS, is_provider
from geda.settings import Settings

FORMAT_VERSION = 1  # of the results file
_DECISIVE = {
    "share_values",
    "embeddings",
    "functions",
    "fiscal_year_start",
    "code",
    "code_rounds",
    "guard_model",
}


def entrants(base: Settings, models: Sequence[str], planners: Sequence[str]) -> dict[str, Settings]:
    """Each planner with each model, by name. Where none are given, the settings decide."""
    models = models or ([base.model] if base.model else [])
    chosen = {}
    for planner in planners or [base.planner if models else "builtin"]:
        if planner == "builtin":
            chosen[planner] = base.model_copy(update={"planner": planner, "model": None})
            continue
        if not models:
            raise GedaError(f"The planner '{planner}' needs a model; add --model ollama:NAME or openai:NAME.")
        for model in models:
            provider, _, name = model.partition(":")
            if not is_provider(provider) or not name:
                raise GedaError(f"'{model}' is not a model; write it as one of {FORMS}.")
            name, _, url = model.partition("@http")
            # GEDA_BASE_URL belongs to the provider that GEDA_MODEL names.
            inherited = base.base_url if (base.model or model).startswith(provider) else None
            update = {"planner": planner, "model": name, "base_url": f"http{url}" if url else inherited}
            chosen[name if planner == "model" else f"auto with {name}"] = base.model_copy(update=update)
    return chosen


@dataclass
class Evaluation:
    results: Path | None = None  # outcomes go here one by one, and those already in it are not run again
    recording: Recording | None = None
    learn: bool = True  # whether a case's earlier conversation is held

    def run(
        self, cases: Sequence[Case], entrants: dict[str, Settings], progress: Progress
    ) -> Iterator[Outcome]:
        records = read_records(self.results, FORMAT_VERSION) if self.results else ()
        earlier = {record["key"]: Outcome(**record) for record in records}
        for number, (name, settings) in enumerate(entrants.items()):
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                assistant_for = lru_cache(maxsize=4)(partial(self._assistant, settings, Path(folder)))
                for position, case in enumerate(cases):
                    progress.step(f"{name}: {case.id}", (number + position / len(cases)) / len(entrants))
                    key = self._key(name, settings, case)
                    if key not in earlier:
                        assistant = assistant_for(
                            tuple(case.files), key if self.learn and case.earlier else ""
                        )
                        earlier[key] = self._outcome(key, name, assistant, case, Progress(stop=progress.stop))
                        if self.results:
                            append_record(self.results, FORMAT_VERSION, earlier[key].model_dump())
                    yield earlier[key]

    def _assistant(self, settings: Settings, folder: Path, files: Sequence[Path], pupil: str) -> Assistant:
        """One that learns has a home of its own, named `pupil`."""
        settings = settings.model_copy(update={"home": folder / (pupil or "shared")})
        assistant = Assistant(settings, [FileHost(files)], learn=bool(pupil))
        assistant.warm_up(Progress())  # so that no case's time includes loading
        if assistant.model:
            assistant.model.recording = self.recording
        return assistant

    def _key(self, name: str, settings: Settings, case: Case) -> str:
        facts = [name, self.learn, settings.model_dump_json(include=_DECISIVE), case.model_dump_json()]
        return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:32]

    def _outcome(self, key: str, name: str, assistant: Assistant, case: Case, progress: Progress) -> Outcome:
        usage = assistant.model.usage if assistant.model else Totals()
        before = replace(usage)
        for turns in [case.earlier if self.learn else [], case.turns]:
            conversation = Conversation()
            for turn in turns:
                started = time.perf_counter() + usage.replayed_seconds
                answer = assistant.ask(turn, conversation, Context(progress=progress))
                seconds = time.perf_counter() + usage.replayed_seconds - started
        if usage.outages > before.outages:  # the built-in planner stood in, which says nothing of the model
            raise GedaError(usage.last_outage)
        return Outcome(
            key=key,
            entrant=name,
            case=case.id,
            tags=case.tags,
            turns=case.turns,
            expected=case.expect.model_dump_json(exclude_defaults=True)[:300],
            verdict=judge(case.expect, answer),
            status=answer.status,
            text=answer.text,
            reading=answer.reading,
            planner=answer.planner,
            retrieved=_retrieved(case, answer, assistant),
            seconds=seconds,
            prompt_tokens=usage.prompt_tokens - before.prompt_tokens,
            reply_tokens=usage.reply_tokens - before.reply_tokens,
        )


def _retrieved(case: Case, answer: Answer, assistant: Assistant) -> bool | None:
    expected = case.expect
    implied = {"plot": expected.chart, "add_column": expected.column, "add_sheet": expected.sheet}
    needed = case.function or next((name for name, part in implied.items() if part), None)
    if not needed:
        return None
    # The rules retrieve nothing for an answer that they can prove.
    return needed in (answer.functions or [one.name for one in assistant.warm_up().best(case.turns[-1])])
