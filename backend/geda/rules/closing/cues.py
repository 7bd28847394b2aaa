"""Whether a sentence can be one of the close at all. Most are not, and need not wait for its readers."""

from geda.closing.books import Books
from geda.closing.finding import all_books
from geda.plans.plan import Plan
from geda.plans.surroundings import Surroundings
from geda.rules.closing.earlier import last_call
from geda.rules.closing.sentence import ROLE, Sentence, cue_table

# Without one of these, a sentence is about a ledger's own rows, which is the table planner's work.
OF_A_PLAN = {"budget", "bva", "variance", "overspend", "underspend", "unbudgeted", "unspent", "favourable",
              "unfavourable", "run_rate", "waterfall", "left", "on_track", "subtraction",
              "exact"}  # fmt: skip
MAY_BE = {
    *OF_A_PLAN,
    "forecast",
    "prior_year",
    "yearly",
    "spend",
    "margin",
    "projection",
    ROLE,
    "actual",
    "why",
}


def list_kinds(prompt: str) -> tuple[bool, ...]:
    """Whether it may ask for a matching, an ageing, price and volume, or merged spellings."""
    rough = Sentence(prompt)
    rough.mark_phrases(cue_table("lists"))
    is_of_bank = "bank" in rough.stems and rough.has("match", "matched", "unmatched")
    is_tolerant = rough.has("match") and (rough.has("days", "cents") or "tolerance" in rough.stems)
    is_unmatched = bool({"unmatched", "unreconciled", "uncleared", "unpresented"} & set(rough.stems))
    is_aged = bool({"ageing", "aging"} & set(rough.stems)) or (rough.has("ageing") and rough.has("owed"))
    is_overdue = (rough.has("overdue") and rough.has("how_much")) or (
        rough.has("old") and rough.has("days") and rough.has("owed")
    )
    is_merge = rough.has("merge") and bool({"spelling", "variant"} & set(rough.stems))
    return is_of_bank or is_tolerant or is_unmatched, is_aged or is_overdue, rough.has("mix"), is_merge


def likely_books(prompt: str, around: Surroundings, last: Plan | None) -> list[Books]:
    rough, earlier = Sentence(prompt), last_call(last)
    rough.mark_phrases(cue_table("cues"), dict.fromkeys(cue_table("roles"), (ROLE, None)))
    is_pack = rough.has("pack", "dashboard")
    scene = around.scene()
    every = all_books(scene, ledgers=bool(earlier or is_pack or rough.has(*MAY_BE)))
    if (is_pack or rough.has("run_rate")) and (not every or not rough.has("budget", "variance")):
        every = all_books(scene, alone=True)
    return [books for books in every if around.context.table in (None, *(side.table for side in books.sides))]
