"""In a share, which filters make the part and which the whole."""

from geda.catalog.words import listed
from geda.rules.language.mentions import Mention
from geda.rules.passes.parse import BE, Parse
from geda.rules.passes.periods import CHANGES

_VERBS = BE.union(
    listed("came, come, comes, do, does, did, goes, went, go, from, work, works, get, got, made, make")
)
_COMPARING = (*CHANGES, "period_on_period", "over_budget", "under_budget", "used_up", "more", "less")


def read_shares(parse: Parse) -> None:
    request = parse.request
    cues = parse.cued("share", "percent", "rate")
    if not cues or parse.cued(*_COMPARING):
        return
    for threshold in [t for t in request.thresholds if t.figure.stat is None]:
        request.thresholds.remove(threshold)
        parse.places[len(request.filters)] = parse.items[-1]
        request.filters.append(threshold.on_rows)
    part = _part(parse, cues[0])
    if cues[0].has("rate"):
        if not part:
            return
        request.cues.add("by_count")
    exclusive = {name for name, field in parse.dataset.fields.items() if field.exclusive}
    numbers = {n for n in part if request.filters[n].column not in exclusive}
    numbers |= {n for n, item in enumerate(request.filters) if item.or_previous and n - 1 in numbers}
    request.part = [request.filters[n] for n in sorted(numbers)]
    request.filters = [item for n, item in enumerate(request.filters) if n not in numbers]
    request.cues.add("share")
    parse.take(*cues)


def _part(parse: Parse, cue: Mention) -> list[int]:
    """The positions of the filters that make the part."""
    places = {n: mention for n, mention in parse.places.items() if n < len(parse.request.filters)}
    timeless = {n: m for n, m in places.items() if m.kind != "period"}
    earlier = [n for n, m in timeless.items() if m.start < cue.start]
    if cue.has("rate"):
        return [n for n in earlier if parse.after(places[n]) is cue]
    verb = next((m for m in parse.items if m.start > cue.start and _is_verb(m)), None)
    later = {n: m for n, m in places.items() if verb and m.start > verb.start}
    if later.keys() & timeless.keys():
        return [n for n in later if n in timeless and not _is_setting(parse, later, n)]
    first = [n for n, m in timeless.items() if m is parse.after(cue, "of")]
    return earlier or list(later) or first or ([] if parse.cued("by", "breakdown") else list(timeless)[-1:])


def _is_verb(mention: Mention) -> bool:
    return (mention.word in _VERBS or mention.word.endswith("ed")) and mention.kind != "value"


def _is_setting(parse: Parse, later: dict[int, Mention], n: int) -> bool:
    """In "what share of orders is online in the North", the North is where both part and whole lie."""
    earlier = any(m.start < later[n].start and m.kind != "period" for m in later.values())
    return earlier and parse.before(later[n]).word in ("in", "for", "at", "among")
