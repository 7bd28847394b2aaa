"""Who answers a prompt: the agent, the rules, or the rules with a small model's offer."""

from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from typing import TYPE_CHECKING

from geda import limits
from geda.agent.talk import Exchange
from geda.answers import Answer, Usage
from geda.assistant.ability import Ability
from geda.assistant.conversation import Conversation
from geda.errors import GedaError
from geda.models.messages import ModelError
from geda.plans.plan import Plan
from geda.plans.surroundings import Surroundings
from geda.rules.rules import Rules
from geda.rules.thread import Thread
from geda_functions import Ambiguous, Unanswerable

if TYPE_CHECKING:
    from geda.agent.agent import Agent

_OFFERS = 3


@dataclass(frozen=True)
class Route:
    now: Exchange
    conversation: Conversation
    around: Surroundings
    rules: Rules

    def without_model(self) -> Answer:
        if len(self.now.prompt) > limits.RULES_PROMPT_CHARACTERS:
            raise GedaError(
                f"A prompt of over {limits.RULES_PROMPT_CHARACTERS:,} characters needs a language model; "
                "shorten it, or set one up."
            )
        return declining(lambda: self.rules.answer(self.now.prompt, self.conversation.thread, self.around))

    def with_model(self, agent: "Agent", ability: Ability) -> Answer:
        earlier = self.conversation.exchanges
        if self.now.clicked and earlier[-1].planner == "builtin":  # the rules asked, so the reply is theirs
            return self.without_model()
        try:
            if not ability.may_answer():
                return self._with_offer(agent)
            if self.around.settings.planner == "auto" and (proven := self._proven()):
                return proven
            answer = agent.answer(self.now, earlier, self.conversation.talk, self.around)
        except ModelError as failure:
            return self._instead(failure)
        if answer.plan:
            self.conversation.thread = Thread(plan=Plan.model_validate(answer.plan))
        return answer

    def _proven(self) -> Answer | None:
        before = deepcopy(self.conversation.thread)
        with suppress(GedaError):
            if (answer := self.without_model()).status in ("answered", "chat"):
                return answer
        self.around.progress.check()
        self.conversation.thread = before
        return None

    def _instead(self, failure: ModelError) -> Answer:
        """The rules answer or offer just as they would with no model."""
        answer = self.without_model() if len(self.now.prompt) <= limits.RULES_PROMPT_CHARACTERS else None
        if answer is None or answer.status == "unanswerable":
            raise failure
        answer.notes.insert(0, f"{failure} The built-in rules replied instead.")
        answer.model_could_help = False
        return answer

    def _with_offer(self, agent: "Agent") -> Answer:
        answer, used = self.without_model(), Usage()
        if answer.status in ("answered", "chat") or (answer.status == "clarify" and not answer.offers):
            return answer
        try:
            chosen = agent.choose(self.now.prompt, self.around, used)
        except ModelError as failure:
            answer.notes.append(str(failure))
            return answer
        answer.usage = used
        if chosen and chosen[0] not in answer.options:
            words, plan = chosen
            self.conversation.talk.offered = {words: plan}
            if answer.status != "clarify":
                answer.status, answer.text = "clarify", f"{answer.text} Do you mean this?"
                answer.options, answer.offers = [], []
            answer.options = [*answer.options[: _OFFERS - 1], words]
            answer.offers = [*answer.offers[: _OFFERS - 1], plan.model_dump(mode="json")]
            answer.notes.append("The last reading is that of a small model, which is often wrong.")
        return answer


def declining(work: Callable[[], Answer]) -> Answer:
    try:
        return work()
    except Ambiguous as doubt:
        return Answer(status="clarify", text=str(doubt), options=doubt.options)
    except Unanswerable as refusal:
        return Answer(status="unanswerable", text=str(refusal))
