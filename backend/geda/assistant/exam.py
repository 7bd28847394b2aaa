"""A short exam on the demo data, behind Test and `geda doctor`. It sends nothing of the user's."""

import math
import tempfile
import time
from importlib.resources import files
from pathlib import Path

from geda.agent.agent import Agent
from geda.agent.talk import Exchange, Talk
from geda.answers import Answer
from geda.assistant.ability import Ability
from geda.assistant.assistant import Assistant
from geda.context import Context
from geda.hosts.files import FileHost
from geda.models.messages import FormRefused, ModelDown, ModelError
from geda.progress import Progress
from geda.settings import Settings
from geda.store import Store

_FILES = ("Sales Germany 2023.xlsx", "Products.xlsx")
# Each question, and the query whose result is right. None where the data lacks it.
_QUESTIONS = {
    "How many units did the web shop sell in March 2023?": (
        "SELECT sum(Units) FROM Sales WHERE Channel = 'Web shop' AND month(Date) = 3"
    ),
    "Which product brought in the least revenue?": (
        "SELECT Product FROM Sales GROUP BY 1 ORDER BY sum(Revenue) LIMIT 1"
    ),
    "What was the average price per unit of Cold Brew?": (
        "SELECT sum(Revenue) / sum(Units) FROM Sales WHERE Product = 'Cold Brew'"
    ),
    "What was the revenue from products of Brazilian origin?": (
        "SELECT sum(Revenue) FROM Sales JOIN Products USING (Product) WHERE Origin = 'Brazil'"
    ),
    "What did we pay in wages?": None,
}


def examine(settings: Settings, progress: Progress) -> tuple[bool, str]:
    """Keeps the verdict, and says it. Raises ModelError where the model cannot be reached."""
    if settings.model is None:
        raise ModelError("No model is set; choose one in Settings, or set GEDA_MODEL.")
    demo, started, right = Path(str(files("geda") / "server" / "demo")), time.monotonic(), 0
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        apart = {
            "home": Path(home),
            "planner": "model",
            "share_values": True,
            "code": "sql",
            "functions": None,
        }
        assistant = Assistant(settings.model_copy(update=apart), [FileHost([demo / name for name in _FILES])])
        assert assistant.model
        for question, sql in _QUESTIONS.items():
            progress.step(f"Question {right + 1} of {len(_QUESTIONS)}", right / len(_QUESTIONS))
            if not _is_right(assistant, assistant.agent(assistant.model), question, sql, progress):
                break
            right += 1
    Ability(assistant.model, Store(settings.home)).record(passed := right == len(_QUESTIONS))
    where, seconds = f"{settings.model} at {assistant.model.endpoint.shown}", time.monotonic() - started
    if passed:
        return True, f"{where} got all {right} test questions right in {seconds:.0f} s, so it will answer."
    return False, (
        f"{where} replies, but missed test question {right + 1} of {len(_QUESTIONS)}. The rules will "
        "answer what they can, and this model will only offer readings. A larger one can do more."
    )


def _is_right(assistant: Assistant, agent: Agent, question: str, sql: str | None, progress: Progress) -> bool:
    around = assistant.surroundings(Context(progress=Progress(stop=progress.stop)))
    try:
        answer = agent.answer(Exchange(question, ""), [], Talk(), around)
    except ModelError as error:
        if isinstance(error, ModelDown) and not isinstance(error, FormRefused):  # such as "has no tools"
            raise
        return False
    if sql is None:
        return answer.status != "answered"
    wanted = assistant.rerun({"steps": [{"sql": sql}]}).value
    return wanted is not None and any(_same(wanted, value) for value in _values(answer))


def _values(answer: Answer) -> list[object]:
    rows = answer.table.rows if answer.table else []
    return [answer.value] if answer.value is not None else [*rows[0]] if len(rows) == 1 else []


def _same(wanted: object, given: object) -> bool:
    if isinstance(wanted, int | float) and isinstance(given, int | float):
        return math.isclose(wanted, given, abs_tol=0.006)
    return wanted == given
