"""The optional helper models: a guard before a prompt, and a look at the chart that it asks about."""

import tempfile
from pathlib import Path
from typing import get_args

from geda.answers import Answer, Chart
from geda.assistant.turn import Turn
from geda.models.chat import ChatModel
from geda.models.guard import hazards
from geda.models.messages import ModelError
from geda.models.prose import Figures, describe_chart
from geda.progress import Progress
from geda.running.run import run
from geda_functions.chart import ChartType
from geda_functions.engine import wording


def blocked(guard: ChatModel, prompt: str, categories: str, progress: Progress) -> Answer | None:
    """A guard that is down raises, so that nothing passes unscreened."""
    found = hazards(guard, prompt, categories, progress)
    text = f"The guard model blocked that prompt ({wording.listing(found)}); ask something else."
    return Answer(status="unanswerable", text=text, planner="guard") if found else None


def with_chart_described(vision: ChatModel, turn: Turn, answer: Answer) -> Answer:
    """Where the prompt is about the last answer's chart, what the model sees in it joins the notes."""
    last = turn.conversation.exchanges[-1].plan if turn.conversation.exchanges else None
    reading = turn.readings[0]
    # A question about the chart names no data of its own, and asks for no other chart.
    names_data = any(
        m.kind in ("column", "value", "period", "table") and not m.optional for m in reading.mentions
    )
    redrawn = not reading.cues.isdisjoint(get_args(ChartType))
    only_describe = answer.status != "answered"
    if (
        last is None
        or answer.edits
        or names_data
        or redrawn
        or (only_describe and "chart" not in reading.cues)
    ):
        return answer
    shown = turn.answer(last, run(last, turn.around))
    if shown.chart is None or shown.show != "chart":
        return answer
    image = turn.context.chart_image or _drawn(shown.chart)
    if image is None:
        answer.notes.append("No image of the chart could be drawn; install the kaleido extra and Chrome.")
        return answer
    series = shown.chart.series
    figures = Figures(
        [shown.text, *shown.chart.x, *(v for one in series for v in [one.name, *one.values, *(one.x or ())])]
    )
    turn.context.progress.step("Looking at the chart")
    try:
        seen = describe_chart(vision, image, turn.prompt, figures, turn.context.progress)
    except ModelError as error:
        answer.notes.append(str(error))
        return answer
    if seen:
        if only_describe:
            answer, turn.conversation.question = shown, None
        answer.notes.append(f"What the vision model sees, not computed: {seen}")
    return answer


def _drawn(chart: Chart) -> bytes | None:
    from geda.running.figures import save_chart

    with tempfile.TemporaryDirectory() as folder:
        images = [path for path in save_chart(chart, Path(folder, "chart")) if path.suffix == ".png"]
        return images[0].read_bytes() if images else None
