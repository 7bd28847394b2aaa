"""In a share, which filters make the part and which the whole."""

from geda.language.mentions import Mention
from geda.planning.builtin.parse import BE, Parse
from geda.planning.builtin.passes.periods import CHANGES

_VERBS = {
    *BE,
    "came",
    "come",
    "comes",
    "do",
    "does",
    "did",
    "goes",
    "went",
    "go",
    "from",
    "work",
    "works",
    "get",
    "got",
    "made",
    "make",
}


def read_shares(parse: Parse) -> None:
    request = parse.request
    cues = parse.cued("share", "percent", "rate")
    if not cues or parse.cued(
        *CHANGES, "period_on_period", "over_budget", "under_budget", "used_up", "more", "less"
    ):
        return
    cue = cues[0]
    for threshold in [t for t in request.thresholds if t.figure.stat is None]:
        request.thresholds.remove(threshold)
        parse.places[len(request.filters)] = parse.items[-1]
        request.filters.append(threshold.on_rows)
    places = {n: mention for n, mention in parse.places.items() if n < len(request.filters)}
    timeless = {n: m for n, m in places.items() if m.kind != "period"}
    verb = next(
        (
            m
            for m in parse.items
            if m.start > cue.start and (m.word in _VERBS or m.word.endswith("ed")) and m.kind != "value"
        ),
        None,
    )
    adjoining = {
        n: m
        for n, m in timeless.items()
        if m.start < cue.start and (not cue.has("rate") or parse.after(m) is cue)
    }
    later = {n: m for n, m in places.items() if verb and m.start > verb.start}
    first = {n: m for n, m in timeless.items() if m is parse.after(cue, "of")}
    if cue.has("rate"):
        part = adjoining
        if not part:
            return
        request.cues.add("by_count")
    elif later.keys() & timeless.keys():
        part = {n: later[n] for n in later if n in timeless and not _is_setting(parse, later, n)}
    else:
        part = (
            adjoining
            or later
            or first
            or (dict(list(timeless.items())[-1:]) if not parse.cued("by", "breakdown") else {})
        )
    exclusive = {name for name, field in parse.dataset.fields.items() if field.exclusive}
    numbers = [n for n in sorted(part) if request.filters[n].column not in exclusive]
    numbers += [
        n + 1
        for n in numbers
        if n + 1 < len(request.filters) and request.filters[n + 1].or_previous and n + 1 not in numbers
    ]
    request.part = [request.filters[n] for n in sorted(numbers)]
    request.filters = [item for n, item in enumerate(request.filters) if n not in numbers]
    request.cues.add("share")
    parse.take(*cues)


def _is_setting(parse: Parse, later: dict[int, Mention], n: int) -> bool:
    """In "what share of orders is online in the North", the North is where both part and whole lie."""
    earlier = any(m.start < later[n].start and m.kind != "period" for m in later.values())
    return earlier and parse.before(later[n]).word in ("in", "for", "at", "among")
