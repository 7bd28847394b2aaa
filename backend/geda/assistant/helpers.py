"""The optional helper models: a guard before a prompt, and a look at the chart that it asks about."""

import re
import tempfile
from collections.abc import Callable
from pathlib import Path

from geda.agent.figures import Figures
from geda.agent.gate import with_cells
from geda.answers import Answer, Chart
from geda.errors import Cancelled, GedaError
from geda.models.chat import ChatModel
from geda.models.guard import hazards
from geda.models.messages import Request
from geda.plans.surroundings import Surroundings
from geda.progress import Progress
from geda_functions.engine import wording

_ABOUT_THE_CHART = re.compile(r"(?i)\b(?:the|this|that) (?:chart|plot|graph|picture)\b")
_DESCRIBE = "Describe the shape of this chart in two or three sentences, without numbers. Question: "


def blocked(guard: ChatModel, prompt: str, categories: str, progress: Progress) -> Answer | None:
    """A guard that is down raises, so that nothing passes unscreened."""
    found = hazards(guard, prompt, categories, progress)
    text = f"The guard model blocked that prompt ({wording.listing(found)}); ask something else."
    return Answer(status="unanswerable", text=text, planner="guard") if found else None


def with_chart_described(
    vision: ChatModel, prompt: str, answer: Answer, again: Callable[[], Answer], around: Surroundings
) -> Answer:
    """Where the prompt is about the last answer's chart, what the model sees in it joins the notes."""
    if not _ABOUT_THE_CHART.search(prompt) or answer.edits or answer.show == "chart":
        return answer
    if (chart := (shown := again()).chart) is None:
        return answer
    if (image := around.context.chart_image or _drawn(chart)) is None:
        answer.notes.append("No image of the chart could be drawn; install the kaleido extra and Chrome.")
        return answer
    values = (value for one in chart.series for value in [one.name, *one.values, *(one.x or ())])
    around.progress.step("Looking at the chart")
    try:
        request = with_cells(Request("Describe the chart", _DESCRIBE + prompt, image=image), around.settings)
        seen = Figures([shown.text, *chart.x, *values]).kept(vision.ask(request, around.progress).text)
    except Cancelled:
        raise
    except GedaError as error:
        answer.notes.append(str(error))
        return answer
    if seen:
        answer = answer if answer.status == "answered" else shown
        answer.notes.append(f"What the vision model sees, not computed: {seen}")
    return answer


def _drawn(chart: Chart) -> bytes | None:
    from geda.plans.figures import save_chart

    with tempfile.TemporaryDirectory() as folder:
        images = [path for path in save_chart(chart, Path(folder, "chart")) if path.suffix == ".png"]
        return images[0].read_bytes() if images else None
