"""The model's way from a prompt to an answer."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from geda.agent.briefing import briefing, instructions
from geda.agent.choice import choice_request
from geda.agent.gate import Gate
from geda.agent.talk import Doubt, Exchange, Talk
from geda.agent.turn import CONFIRM, Turn, remember
from geda.answers import Answer, Usage
from geda.memory import Memory
from geda.models.chat import ChatModel
from geda.plans.answer import answer_of
from geda.plans.check import check
from geda.plans.plan import Call, Plan
from geda.plans.run import run
from geda.plans.sandboxes import duckdb_process
from geda.plans.surroundings import Surroundings
from geda.progress import Progress
from geda.tools.hints import Hints
from geda.tools.retrieval import Retriever
from geda.tools.workbench import Workbench
from geda_functions import Ambiguous, Unanswerable


class Agent:
    """Shared by all conversations. Its methods raise ModelError where the model fails."""

    def __init__(self, model: ChatModel, memory: Memory, retriever: Callable[[Progress], Retriever]) -> None:
        self._model, self._memory, self._retriever = model, memory, retriever

    def answer(self, now: Exchange, earlier: Sequence[Exchange], talk: Talk, around: Surroundings) -> Answer:
        from geda.agent.loop import work

        doubt, to_define = talk.doubt, talk.to_define
        talk.doubt = talk.to_define = None
        if to_define and now.prompt == CONFIRM:
            return remember(*to_define, talk, self._memory)
        if doubt and now.clicked:
            talk.readings[doubt.name], now, earlier = (
                now.prompt,
                replace(earlier[-1], prompt=doubt.prompt),
                earlier[:-1],
            )
        if around.settings.code != "off":
            duckdb_process.start_ahead(around.settings)
        bench, gate = self._bench(now, earlier, talk, around), Gate(around.settings, around.catalog)
        latest = next((turn for turn in reversed(earlier) if turn.plan), None)
        last = latest.plan if latest and not latest.has_edits else None  # edits may have been applied since
        functions, turn = list(bench.functions), Turn(now.prompt, bench, gate, talk, self._memory, last)
        first = briefing(now, earlier, self._memory.definitions() | talk.definitions, around, gate)
        standing = instructions(around.library)
        try:
            answer = self._model.use(
                lambda model: work(model, turn, standing, first),
                "Answer a question",
                around.progress,
                turn.used,
            )
        except Ambiguous as two_ways:
            talk.doubt = Doubt(now.prompt, (two_ways.phrase or "")[1:-1])
            answer = Answer(status="clarify", text=str(two_ways), options=two_ways.options)
        answer.planner, answer.usage, answer.functions = "model", turn.used, functions
        return answer

    def choose(self, prompt: str, around: Surroundings, used: Usage) -> tuple[str, Plan] | None:
        """A small model's reading, in words and as a plan, if it passes the check and runs."""
        hints, gate = Hints(prompt, around), Gate(around.settings, around.catalog)
        if not hints.entries:
            return None
        functions = self._retriever(around.progress).best(
            prompt, bonus=lambda function: 0.5 * function.general
        )
        request = choice_request(gate.typed(prompt), functions, hints, gate)
        chosen = gate.incoming(self._model.ask(request, around.progress, used).json().get("call"))
        try:
            plan = Plan(steps=[Call.model_validate(chosen)])
            check(plan, around)
            return answer_of(plan, run(plan, around), around).reading, plan
        except (ValueError, Unanswerable, Ambiguous):
            return None

    def _bench(
        self, now: Exchange, earlier: Sequence[Exchange], talk: Talk, around: Surroundings
    ) -> Workbench:
        bench = Workbench(around, lambda: self._retriever(around.progress), talk.readings)
        is_reply = bool(earlier and earlier[-1].options) or len(now.prompt.split()) < 4
        bench.offer_for(" ".join(turn.prompt for turn in [*(earlier[-1:] if is_reply else ()), now]))
        return bench
