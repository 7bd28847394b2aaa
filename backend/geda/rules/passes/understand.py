"""From a reading to a request, leaving no word unexplained."""

from collections.abc import Sequence
from datetime import date

from geda.rules.language.mentions import Mention, Reading
from geda.rules.passes import PASSES
from geda.rules.passes.parse import NotUnderstood, Parse
from geda.rules.passes.word_order import cues_of_word_order
from geda.rules.request import Request
from geda_functions import Ambiguous, Unanswerable

_MOST_MENTIONS = 500  # the passes take the square of this in time


class Unplaced(NotUnderstood):
    """No pass had a use for these mentions."""

    def __init__(self, mentions: Sequence[Mention]) -> None:
        super().__init__(f"I could not tell what '{mentions[0].text}' refers to.")
        self.mentions = mentions


def understand(reading: Reading, today: date) -> Request:
    if len(reading.mentions) > _MOST_MENTIONS:
        raise NotUnderstood("That has too many parts for me to follow; ask it as several shorter questions.")
    parse = Parse(reading, today)
    parse.request.cues |= cues_of_word_order(parse)
    try:
        for read in PASSES:
            read(parse)
    except (Ambiguous, Unanswerable):
        if unknown := parse.free("unknown"):
            raise Unplaced(unknown) from None  # the likelier cause
        raise
    if left := parse.free("unknown", "text", "value", "period", "number", "currency"):
        raise Unplaced(left)
    _keep_unused_cues(parse)
    return parse.request


def _keep_unused_cues(parse: Parse) -> None:
    for mention in parse.free("cue", "word", "table"):
        meant = mention.kind == "cue" and mention.word not in ("-", "/")
        parse.request.cues |= mention.cues if meant else mention.cues & {"yes_no"}
    signs = {m.word for m in parse.free("cue")}  # words that are arithmetic only between figures
    parse.request.spend(*(cue for word, cue in (("less", "minus"), ("over", "divide")) if word in signs))
