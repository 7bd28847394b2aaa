"""Questions that name a model's labels: what-if, goal seek, sensitivity, drivers and look-ups."""

from dataclasses import replace

from geda.plans.plan import Plan
from geda.rules.formulas import looking_up
from geda.rules.formulas.books import Books
from geda.rules.formulas.sentence import Sentence
from geda.rules.proposal import Proposal

_MOST_WORDS = 60
_FOLLOWED = ("what_if", "goal_seek", "look_up_label", "sensitivity_table", "rank_drivers")


def read(text: str, books: Books, last: Plan | None) -> list[Proposal]:
    text, named = books.without_name(text)
    if len(text.split()) > _MOST_WORDS:
        return []
    earlier = last.calls[-1] if last and last.calls and last.calls[-1].function in _FOLLOWED else None
    found: list[Proposal] = []
    for book in named or books.all:
        if "!" not in text and books.has_only_tables(book):
            continue
        sentence = Sentence(text, books, book, earlier)
        own = []
        if book in books.with_formulas:
            from geda.rules.formulas import calculating  # plain tables do not wait for it to load

            own = calculating.proposals(sentence)
        own = own or looking_up.proposals(sentence.found, books, book, earlier)
        if own and own[0].proven and book.id == books.asking:
            return own
        found += own
    return (
        found
        if len(found) == 1
        else [replace(own, proven=False) for own in sorted(found, key=lambda own: not own.proven)]
    )
