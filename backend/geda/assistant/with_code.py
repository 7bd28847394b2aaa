"""An answer from code that a model writes, where no function fits."""

from contextlib import closing
from dataclasses import replace

import pandas as pd

from geda.answers import Answer, AnswerTable
from geda.assistant.conversation import Conversation
from geda.assistant.turn import Turn
from geda.assistant.without_model import builtin_answer, candidates
from geda.coding.choose import choose_sandbox
from geda.coding.loop import Loop, Solution
from geda.coding.offers import Offers
from geda.coding.python import NotApproved
from geda.language.prompt import Prompt
from geda.language.reading import read
from geda.models.chat import ChatModel
from geda.models.messages import ModelError
from geda.models.prose import word_result
from geda.planning.model.menu import Menu
from geda.planning.model.planner import Talk
from geda.running.formats import number_format
from geda.settings import Settings
from geda_functions.engine import wording
from geda_functions.result import Heading


def code_answer(turn: Turn, menu: Menu, talk: Talk, model: ChatModel, settings: Settings) -> Answer | None:
    """None where the model declines, or the prompt asks for an edit, which code cannot make."""
    reading, progress = menu.readings[0], turn.context.progress
    if {"add", "column"} <= reading.cues:
        return None
    others = [other for other in turn.readings if other not in menu.readings and other.score > 1]
    offers = Offers([*menu.readings, *others], turn.around, turn.choices, settings.share_values)
    question = "\n".join(
        [*(f"Earlier question: {prompt}" for prompt in talk.earlier), f"Question: {turn.prompt}"]
    )
    with closing(choose_sandbox(settings, progress)) as sandbox:
        loop = Loop(
            model,
            sandbox,
            settings,
            progress,
            offers.tables(),
            lambda text: _ask(turn, text),
            offers.objection,
        )
        try:
            solution = loop.solve(question)
        except NotApproved as refusal:
            return Answer(status="unanswerable", text=str(refusal))
    if solution.result is None:
        failed = f"The model's code did not work. {solution.failure}"
        return Answer(status="unanswerable", text=failed) if solution.failure else None
    answer = _presented(solution, solution.result)
    answer.notes += offers.caveats("\n".join(code.text for code in solution.code), solution.read)
    assert answer.table
    try:
        if settings.share_values:
            answer.text = (
                word_result(model, turn.prompt, answer.table.columns, answer.table.rows, progress)
                or answer.text
            )
    except ModelError:
        pass  # the plain wording stands
    return answer


def _ask(turn: Turn, text: str) -> Answer:
    """A step of the model's, put to the built-in planner as a conversation of its own."""
    around = turn.around
    readings = read(
        Prompt(text[:500] or "?", around.today, around.fiscal_start), around.catalog, turn.choices, {}
    )
    functions = [function for function in around.library.values() if function.own]
    step = replace(turn, prompt=text, readings=readings, functions=functions, conversation=Conversation())
    return builtin_answer(step, candidates(step))


def _presented(solution: Solution, result: pd.DataFrame) -> Answer:
    table = AnswerTable(
        columns=list(result),
        rows=[[*map(wording.plain, row)] for row in result.astype(object).itertuples(index=False, name=None)],
        formats=[number_format(Heading(), result[name]) for name in result],
    )
    single = result.shape == (1, 1)
    value = table.rows[0][0] if single else None
    sources = [source for offer in solution.read.values() for source in offer.sources]
    files = wording.listing(dict.fromkeys(source.workbook for source in sources), most=3)
    language = {"sql": "SQL", "python": "Python"}[solution.code[-1].language]
    return Answer(
        status="answered",
        text=f"The result is {wording.figure(value, Heading())}." if single else "Here is the result.",
        value=value,
        number_format=table.formats[0] if single else None,
        table=table,
        show="text" if single else "table",
        sources=sources,
        code=solution.code,
        planner="code",
        reading=f"Computed by {language} that a model wrote; from {files}",
        notes=[
            f"No function fits, so a model wrote the {language} shown. Check that it means what you asked.",
            *(note for offer in solution.read.values() for note in offer.notes),
        ],
    )
