"""The optional helper models: a guard before a prompt, and a look at the chart that it asks about."""

import tempfile
from pathlib import Path

from geda.answers import Answer, Chart
from geda.models.chat import ChatModel
from geda.models.guard import hazards
from geda.progress import Progress
from geda_functions.engine import wording


def blocked(guard: ChatModel, prompt: str, categories: str, progress: Progress) -> Answer | None:
    """A guard that is down raises, so that nothing passes unscreened."""
    found = hazards(guard, prompt, categories, progress)
    text = f"The guard model blocked that prompt ({wording.listing(found)}); ask something else."
    return Answer(status="unanswerable", text=text, planner="guard") if found else None


def _drawn(chart: Chart) -> bytes | None:
    from geda.plans.figures import save_chart

    with tempfile.TemporaryDirectory() as folder:
        images = [path for path in save_chart(chart, Path(folder, "chart")) if path.suffix == ".png"]
        return images[0].read_bytes() if images else None
