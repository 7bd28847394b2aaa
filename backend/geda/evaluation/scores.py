"""What came of each case, and the figures that sum those outcomes up."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from pydantic import BaseModel

from geda.evaluation.judging import Verdict


class Outcome(BaseModel):
    key: str  # of the case and all that was set, for resuming
    entrant: str
    case: str
    tags: list[str]
    turns: list[str]
    expected: str
    verdict: Verdict
    status: str
    text: str
    reading: str
    planner: str  # whose answer it was
    retrieved: bool | None  # whether the function that answers the case was among the five, if that is known
    seconds: float  # of the last turn
    prompt_tokens: int
    reply_tokens: int


class Score(BaseModel):
    cases: int
    right: int
    wrong: int
    declined: int
    right_by_planner: dict[str, int]
    recall: float | None
    recall_cases: int
    median_seconds: float
    p95_seconds: float
    prompt_tokens: int
    reply_tokens: int

    def cells(self) -> list[str]:
        shares = [f"{count} ({count / self.cases:.0%})" for count in (self.right, self.wrong, self.declined)]
        recall = "–" if self.recall is None else f"{self.recall:.0%} of {self.recall_cases}"
        seconds = f"{self.median_seconds:.2f} / {self.p95_seconds:.2f}"
        return [str(self.cases), *shares, recall, seconds, f"{self.prompt_tokens:,} / {self.reply_tokens:,}"]


HEADINGS = ["Cases", "Right", "Wrong", "Declined", "Top-five recall", "Median / p95 s", "Tokens in / out"]


class Scores(BaseModel):
    """Of one entrant."""

    all: Score
    tags: dict[str, Score]

    def credit(self) -> str:
        """So that a model is not credited with what the built-in planner answered for it."""
        return ", ".join(f"{count} {planner}" for planner, count in self.all.right_by_planner.items()) or "–"


def summarise(outcomes: Iterable[Outcome]) -> dict[str, Scores]:
    by_entrant = defaultdict(list)
    for outcome in outcomes:
        by_entrant[outcome.entrant].append(outcome)
    return {
        entrant: Scores(
            all=_score(own),
            tags={
                tag: _score([outcome for outcome in own if tag in outcome.tags])
                for tag in sorted({tag for outcome in own for tag in outcome.tags})
            },
        )
        for entrant, own in by_entrant.items()
    }


def _score(outcomes: Sequence[Outcome]) -> Score:
    verdicts = Counter(outcome.verdict for outcome in outcomes)
    retrieved = [outcome.retrieved for outcome in outcomes if outcome.retrieved is not None]
    seconds = sorted(outcome.seconds for outcome in outcomes)
    return Score(
        cases=len(outcomes),
        right=verdicts["right"],
        wrong=verdicts["wrong"],
        declined=verdicts["declined"],
        right_by_planner=Counter(outcome.planner for outcome in outcomes if outcome.verdict == "right"),
        recall=statistics.fmean(retrieved) if retrieved else None,
        recall_cases=len(retrieved),
        median_seconds=statistics.median(seconds),
        p95_seconds=seconds[math.ceil(0.95 * len(seconds)) - 1],
        prompt_tokens=sum(outcome.prompt_tokens for outcome in outcomes),
        reply_tokens=sum(outcome.reply_tokens for outcome in outcomes),
    )
