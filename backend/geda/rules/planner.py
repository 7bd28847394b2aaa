"""One reading of a prompt, carried as far as a plan and put to the proof."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date

from geda.plans.library import Library
from geda.plans.plan import Plan
from geda.rules import proof
from geda.rules.conversation import follow_up, merging
from geda.rules.forms import FORMS
from geda.rules.forms.team import team_call, understand_with
from geda.rules.language.mentions import Mention, Reading
from geda.rules.passes.understand import Unplaced
from geda.rules.proof.claim import Claim, Doubt
from geda.rules.request import Request
from geda_functions import Ambiguous, Unanswerable

# A plan that leaves one of these cues unspent would answer another question than the one asked.
_WEIGHTY = {
    "not", "none", "blank", "gt", "ge", "lt", "le", "or_more", "or_less", "more", "less", "negative",
    "superlative", "growth", "rise", "fall", "change", "difference", "ratio", "share", "percent", "rate",
    "over_budget", "under_budget", "running", "moving", "year_to_date", "period_on_period", "mean",
    "median", "std", "range", "percentile", "quartile", "contains", "starts", "ends", "closest",
    "threshold", "mean_of_count", "versus", "correlation", "relation", "minus", "divide", "same", "convert",
    "else", "distribution", "breakdown", "of_top", "of_any", "column", "sheet", "since", "selection",
    "remaining", "absolute", "weighted", "time_of_day", "weekday", "week", "month", "quarter", "positive",
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Candidate:
    """A plan with its doubts, or the reason why there is none."""

    reading: Reading  # as linked, and with any meanings that are tried
    last: Request | None = None  # what it builds on
    request: Request | None = None
    plan: Plan | None = None
    failure: Ambiguous | Unanswerable | None = None
    doubts: tuple[Doubt, ...] = ()
    # For an offer: how far it strays from the first reading, and what it tries the words as.
    strayed: float = 0
    meanings: Mapping[str, str] = field(default_factory=dict)
    changed: bool = False

    @property
    def proven(self) -> bool:
        return self.plan is not None and not self.doubts

    @property
    def left_out(self) -> list[Mention]:
        return [doubt.mention for doubt in self.doubts if doubt.kind == "word" and doubt.mention]

    def doubted(self, doubt: Doubt) -> "Candidate":
        return replace(self, doubts=(*self.doubts, doubt))


@dataclass(frozen=True)
class Planner:
    library: Library
    today: date

    def candidate(self, reading: Reading, last: Request | None = None) -> Candidate:
        """With `last`, the prompt is read as a change to that request."""
        found, placed = Candidate(reading, last), reading
        try:
            placed, request = self._understood(reading)
            found = replace(found, request=request)
            if last:
                instead = "instead" in reading.prompt.casefold()
                request = merging.merged(
                    last, merging.counting_units(reading.entry, last, request.copy()), instead
                )
                found = replace(found, request=request)
            elif follow_up.lacks_its_subject(reading, request):
                found = found.doubted(Doubt("thread", "I could not tell what that refers to."))
            plan, unspent = self._plan(reading, request)
            claim = Claim(placed, plan, self.library, self._plan_of(reading, last))
            return replace(found, plan=plan, doubts=(*found.doubts, *unspent, *proof.doubts(claim)))
        except (Ambiguous, Unanswerable) as failure:
            words = placed if found.request and found.request.team else reading  # without the function's name
            unplaced = [m for m in words.mentions if m.kind == "unknown" or m.has("left_out")]
            return replace(found, failure=failure, doubts=tuple(map(_unplaced, unplaced)))

    def changed(self, candidate: Candidate, change: Callable[[Request], object], strayed: float) -> Candidate:
        """The same prompt with another request. It keeps the doubts, since it can only be an offer."""
        assert candidate.request
        request = candidate.request.copy()
        change(request)
        found = replace(candidate, request=request, strayed=candidate.strayed + strayed, changed=True)
        try:
            return replace(found, plan=self._plan(candidate.reading, request)[0], failure=None)
        except (Ambiguous, Unanswerable) as failure:
            return replace(found, plan=None, failure=failure)

    def _understood(self, reading: Reading) -> tuple[Reading, Request]:
        """What no pass can place is left out, for the proof to find."""
        while True:
            try:
                return understand_with(reading, self.library, self.today)
            except Unplaced as unplaced:
                reading = reading.without(unplaced.mentions)

    def _plan(self, reading: Reading, request: Request) -> tuple[Plan, list[Doubt]]:
        request = request.copy()
        if request.team and request.function and request.function in self.library:
            calls = team_call(reading.entry, request, self.library[request.function])
        else:
            calls = next(own for form in FORMS if (own := form(reading.entry, request)))
        left = request.cues & _WEIGHTY
        unspent = [_unplaced(m) for m in reading.mentions if m.cues & left]
        if left and not unspent:
            unspent = [Doubt("shape", "I could not work all of that into one calculation.")]
        return Plan(steps=[*calls], notes=request.notes, formula=request.has("formula")), unspent

    def _plan_of(self, reading: Reading, last: Request | None) -> Plan | None:
        try:
            return self._plan(reading, last)[0] if last else None
        except (Ambiguous, Unanswerable):
            return None


def _unplaced(mention: Mention) -> Doubt:
    return Doubt("word", f"I could not place '{mention.text}'.", mention)
