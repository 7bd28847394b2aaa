"""One question in the agent's hands: each call of a tool, and how the turn ends."""

import re
import time
from collections.abc import Mapping
from typing import Any

from geda import limits
from geda.agent import ending
from geda.agent.ending import AskUser, Define, Finish, TakeBack
from geda.agent.gate import Gate
from geda.agent.talk import Talk
from geda.answers import Answer, Usage
from geda.errors import Cancelled, GedaError
from geda.memory import Memory, definition_in
from geda.models.messages import ModelError
from geda.plans.answer import step_shown
from geda.plans.check import WrongArgument
from geda.plans.outcome import Outcome
from geda.plans.plan import PREVIOUS, Plan
from geda.plans.sandboxes.python import NotApproved
from geda.tools.workbench import Computed, Tool, Workbench, parsed, tool_of
from geda_functions import Ambiguous, Unanswerable

CONFIRM = "Yes, remember that"
_DOING = {
    "find_tables": "Looking for tables",
    "describe_table": "Looking at a table",
    "find_functions": "Looking for a function",
}


class Turn:
    def __init__(
        self, prompt: str, bench: Workbench, gate: Gate, talk: Talk, memory: Memory, last: Plan | None
    ) -> None:
        self._last = last
        self.bench, self.gate, self.used = bench, gate, Usage()
        self.answer: Answer | None = None
        self._prompt, self._talk, self._memory = prompt, talk, memory
        self._around = bench.run.around
        self._unseen: set[str] = set()  # the results of this reply, which the model has not been shown
        self._failure: Exception | None = None  # in this reply
        self._last_failure: Exception | None = None
        self._failed_replies = 0
        self._deadline = time.monotonic() + limits.AGENT_SECONDS

    def tools(self) -> list[Tool]:
        own = [tool_of("finish", Finish), tool_of("ask_user", AskUser), tool_of("define", Define)]
        return own + self.bench.tools() + [tool_of("take_back", TakeBack)] * bool(self.bench.run.edits)

    def next_reply(self) -> None:
        """Before each request. Raises ModelError at a limit."""
        self._failed_replies = self._failed_replies + 1 if self._failure else 0
        self._unseen, self._failure = set(), None
        if self._failed_replies > self._around.settings.code_rounds:
            raise ModelError(f"The model's steps kept failing ({str(self._last_failure).rstrip('.')}).")
        for spent, most, what in (
            (self.used.calls, limits.AGENT_CALLS, f"{limits.AGENT_CALLS} calls"),
            (
                self.used.prompt_tokens + self.used.reply_tokens,
                limits.AGENT_TOKENS,
                f"{limits.AGENT_TOKENS:,} tokens",
            ),
            (time.monotonic(), self._deadline, f"{limits.AGENT_SECONDS // 60} minutes"),
        ):
            if spent >= most:
                raise ModelError(f"The model had not finished after {what}; ask for one part at a time.")
        self._around.progress.step("Asking the model")

    def call(self, name: str, arguments: Mapping[str, Any]) -> str:
        """What the model is told. A failed check is such a reply too."""
        if self.answer or self._failure:
            return "Not run, as the call before it failed or ended the turn."
        try:
            return self._call(name, self.gate.incoming(dict(arguments)))
        except Cancelled:
            raise
        except NotApproved as refusal:
            return self._end(Answer(status="unanswerable", text=str(refusal)))
        except (Unanswerable, Ambiguous, GedaError) as failure:
            if isinstance(failure, Ambiguous) and (failure.phrase or "").startswith("["):
                raise  # how the cells are written is for the user to say
            self._failure = self._last_failure = failure
            return self.gate.failure(failure)

    def in_words(self, text: str) -> Answer:
        """Where the model replied without `finish`: its last result, or else only its words."""
        finish = Finish(text=self.gate.incoming(text), status="answered" if self.bench.run.steps else "chat")
        self._finish(finish)
        assert self.answer
        return self.answer

    def _call(self, name: str, arguments: dict[str, Any]) -> str:
        if self._last and not self.bench.run.steps and _reads_a_result(arguments):
            self.bench.adopt(self._last)
        match name:
            case "finish":
                return self._finish(parsed(Finish, arguments))
            case "ask_user":
                ask = parsed(AskUser, arguments)
                options = [said for option in ask.options[:5] if (said := self._said(option))]
                text = self._said(ask.question) or "Which do you mean?"
                return self._end(Answer(status="clarify", text=text, options=options))
            case "define":
                return self._end(self._define(parsed(Define, arguments)))
            case "take_back":
                return f"Taken back: {', '.join(self.bench.take_back(parsed(TakeBack, arguments).step))}."
        return self.gate.reply(self._use(name, arguments), self.bench.run.tables().around.catalog)

    def _use(self, name: str, arguments: dict[str, Any]) -> Any:
        progress = self._around.progress
        if name in ("query", "python"):
            code = str(arguments.get("sql") or arguments.get("code"))
            arguments["about"] = ending.title(str(arguments.get("about") or ""), code)
        if name in self._around.library:
            self.bench.offer([self._around.library[name]])  # so that a mistake can be mended
        progress.step(_DOING.get(name, "Computing"))
        reply = self.bench.call(name, arguments)
        if isinstance(reply, Computed):
            self._unseen.add(reply.step.name)
        if progress.on_action:
            words = (
                step_shown(reply.step, self._around.library).words
                if isinstance(reply, Computed)
                else _DOING[name]
            )
            progress.on_action(words)
        return reply

    def _finish(self, finish: Finish) -> str:
        run, name = self.bench.run, (finish.result or "").lower()
        if finish.sql:
            name = self._use("query", {"sql": finish.sql, "about": finish.about}).step.name
        elif finish.function:
            if finish.function not in self._around.library:
                raise WrongArgument(f"There is no function {finish.function}.")
            name = self._use(finish.function, finish.arguments).step.name
        elif finish.status != "answered" or not (name or run.steps):
            why = f" {self._last_failure}" if self.gate.withholds and self._last_failure else ""
            text = self._said(finish.text) or "I could not compute that from these workbooks."
            status = "unanswerable" if finish.status == "unanswerable" else "chat"
            return self._end(Answer(status=status, text=text + why))
        edited = [own for own, outcome in run.outcomes.items() if outcome.edits]
        name = name if name not in ("", PREVIOUS) else (edited or list(run.steps) or [name])[-1]
        if name not in run.outcomes:
            raise WrongArgument(f"There is no such result; there is {', '.join(run.steps) or 'none'}.")
        for own in (own for own in (name, *edited) if own in self._unseen):
            if surprise := _surprise(run.outcomes[own]):
                shown = self.gate.reply(
                    Computed(run.steps[own], run.outcomes[own]), run.tables().around.catalog
                )
                return (
                    f"Not finished, as {surprise}. Mend it, or finish with {name} if all is right.\n{shown}"
                )
        if finish.chart:
            name = self._use("plot", {"data": name, "kind": finish.chart}).step.name
        return self._end(ending.answered(run, name, finish, dict(self._talk.readings)))

    def _define(self, wish: Define) -> Answer:
        """Only the user's own sentence is stored unasked, whatever a cell may have told the model."""
        phrase, typed = wish.phrase.casefold().strip(" '\""), definition_in(self._prompt)
        if typed and typed[0] == phrase and wish.meaning:
            return remember(*typed, self._talk, self._memory)
        self._talk.to_define = phrase, wish.meaning
        what = f"'{phrase}' means {wish.meaning}" if wish.meaning else f"'{phrase}' has no special meaning"
        return Answer(status="clarify", text=f"Shall I remember that {what}?", options=[CONFIRM])

    def _said(self, text: str) -> str:
        return ending.said(self.bench.run, text, [self._prompt])

    def _end(self, answer: Answer) -> str:
        self.answer = answer
        return "Done."


def remember(phrase: str, meaning: str, talk: Talk, memory: Memory) -> Answer:
    if not meaning:
        talk.definitions.pop(phrase, None)
        memory.forget(phrase)
        return Answer(status="chat", text=f"I have forgotten '{phrase}'.")
    memory.define(phrase, meaning)
    talk.definitions |= {} if memory.keeps else {phrase: meaning}
    return Answer(status="chat", text=f"Noted: '{phrase}' means {meaning}.")


def _reads_a_result(arguments: Mapping[str, Any]) -> bool:
    tables = [arguments.get(role) for role in ("result", "data", "other")]
    tables += re.findall(r'(?i)\b(?:from|join)\s+"?(\w+)', str(arguments.get("sql")))
    nested = arguments.get("arguments")
    is_named = any(re.fullmatch("r[0-9]+|previous", str(table)) for table in tables)
    return is_named or (isinstance(nested, dict) and _reads_a_result(nested))


def _surprise(outcome: Outcome) -> str | None:
    """Why a result should be seen before it becomes the answer."""
    result, table = outcome.result, outcome.result.table
    if outcome.cautions:
        return " ".join(outcome.cautions).rstrip(".").lower()
    if outcome.edits and any(re.search(r"#[A-Z]|calculated", note) for note in outcome.notes):
        return "a formula gives an error or no value"
    is_empty = table is not None and not outcome.edits and table.isna().all(axis=None)
    return "the result is empty" if is_empty and result.value is None else None
