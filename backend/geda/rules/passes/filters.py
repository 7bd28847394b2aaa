"""What the passes that make filters share: joining by "or", and negation."""

from geda.rules.language.mentions import Mention
from geda.rules.passes.parse import BE, EDGE, Parse, is_filler
from geda_functions import Filter
from geda_functions.dataset import Field


def add_filter(parse: Parse, condition: Filter, first: Mention) -> None:
    """`first` is the first of its words: an `or` before that makes it an alternative to the filter before."""
    request = parse.request
    joiner = parse.before(first, "in", "with", "from", "who", "that", "whose", "where", *BE)
    earlier = [place for place, mention in parse.places.items() if mention.start < first.start]
    if joiner.word == "or" and earlier:
        place = max(earlier, key=lambda place: parse.places[place].start)
        parse.places = {n + (n > place): mention for n, mention in parse.places.items()} | {place + 1: first}
        request.filters.insert(place + 1, condition.model_copy(update={"or_previous": True}))
    else:
        parse.places[len(request.filters)] = first
        request.filters.append(condition)


def negation_before(parse: Parse, mention: Mention) -> Mention:
    if mention.has("opposite"):
        return mention

    def passed(m: Mention) -> bool:
        return (
            (is_filler(m) and m.word != "")
            or (m.optional and m.kind != "value")
            or (m in parse.used and m.has("contains"))
            or m.word in ("yet", "any", "by", "anything", "everything", "those")
        )

    previous = parse.before(mention, also=passed)
    return previous if parse.is_cue(previous, "not", "none") else EDGE


def has_blanks(parse: Parse, field: Field) -> bool:
    blank, totals = field.load().isna().to_numpy(), parse.dataset.is_total
    return bool((blank if totals is None else blank & ~totals).any())
