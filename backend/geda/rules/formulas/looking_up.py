"""A question that is nothing but a label, perhaps with a period."""

from geda.catalog.concepts import HINTS, SYNONYMS
from geda.catalog.words import phrase
from geda.formulas.finding import LOOSE, RESPELLED, SHORTENED, Finder
from geda.plans.plan import Call
from geda.rules.formulas.books import Books
from geda.rules.formulas.clauses import Cells, meanings
from geda.rules.formulas.mentions import Mention
from geda.rules.proposal import Proposal
from geda.scene import Place
from geda.sheets import Workbook


def proposals(found: list[Mention], books: Books, book: Workbook, earlier: Call | None) -> list[Proposal]:
    """Only what the planner of tables would miss or misread: a cell outside any table, or in a model."""
    finder = books.finder(book)
    rest = [
        own
        for own in found
        if own.cue != "asking" and own.text.casefold() not in ("?", "and", "when", "what about", "how about")
    ]
    if len(rest) == 1 and rest[0].kind == "period" and earlier and earlier.function == "look_up_label":
        label = earlier.arguments["label"]
        items = [item for _, item, _ in finder.cells(label, "any") if finder.at_key(item, rest[0].key)]
        return [
            books.proposal(f"Look up {label}", "look_up_label", book, True, label=label, period=rest[0].text)
        ] * (len(items) == 1)
    labels, periods = ([own for own in rest if own.kind == kind] for kind in ("label", "period"))
    hinted = len(rest) == 2 and _hinted(rest, finder)
    if hinted:
        labels, periods = [hinted], []
    elif (
        len(labels) != 1
        or len(periods) > 1
        or len(rest) > 1 + len(periods)
        or labels[0].matches[0].fit == LOOSE
    ):
        return []
    options = meanings(finder, labels[0], "any")
    if (
        not options
        or len(options) > 3
        or not all(len(own.spots) == 1 and _is_ours(own, labels[0], books, book) for own in options)
    ):
        return []
    from geda.formulas.audit.patterns import stand_in

    found_ones = []
    for cells in options:
        spot, period = cells.spots[0], cells.item.cells[cells.spots[0]] if len(cells.item.cells) > 1 else None
        # Only a rate is the same figure in each period; a rent is indexed.
        if periods and not (
            finder.model.heading(spot).percent and stand_in(finder, spot, period := periods[0].text)
        ):
            return []
        label = finder.words_for(cells.item, list(cells.item.cells), "any")
        label, period = (
            (finder.model.place(spot), period if periods else None) if "!" in label else (label, period)
        )
        words = f"Look up {finder.model.title(spot)}"
        found_ones.append(
            books.proposal(
                words, "look_up_label", book, len(options) == 1 and not hinted, label=label, period=period
            )
        )
    return found_ones


def _hinted(rest: list[Mention], finder: Finder) -> Mention | None:
    """ "What do we charge for Pro?" points to the Pro price."""
    for verb, label in (rest, rest[::-1]):
        concepts = {*(HINTS.get(phrase(f"{verb.text} for")) or HINTS.get(phrase(verb.text), ()))}
        if label.kind == "label" and concepts:
            fitting = [
                m
                for m in label.matches
                if any(concepts & {*SYNONYMS.get((w,), ())} for w in phrase(m.item.label))
            ]
            if fitting:
                return Mention("label", label.text, matches=fitting, key=label.key)
    return None


def _is_ours(cells: Cells, label: Mention, books: Books, book: Workbook) -> bool:
    spot, fit = cells.spots[0], label.matches[0].fit
    if cells.item.down or "!" in cells.item.label:
        return "!" in label.text
    # A column of that name is what "total sales" is about, whatever a cell beside the table is called.
    wanted = set(phrase(label.text)) - {"total"}
    tables = (entry.dataset for entry in books.around.catalog.entries.values())
    if (
        len(cells.item.cells) == 1
        and fit < SHORTENED + 2 * (not cells.item.label.casefold().startswith("total"))
        and any(
            wanted <= set(phrase(field.header))
            for table in tables
            for field in table.fields.values()
            if field.header
        )
    ):
        return False
    table = books.scene.table_at(Place(book, book.sheets[spot.sheet], spot.box))
    if table is None:
        return fit >= SHORTENED or book in books.with_formulas
    if book not in books.with_formulas:
        return False
    return _in_a_model(cells, books, book) and (
        len(cells.item.cells) == 1 or fit >= RESPELLED or cells.spots == (cells.item.total,)
    )


def _in_a_model(cells: Cells, books: Books, book: Workbook) -> bool:
    """An assumption, a single result, or a row that is calculated from assumptions."""
    model, last = books.finder(book).model, cells.item.periods[-1]
    if not model.formula(last):
        return len(cells.item.cells) == 1 and last in model.named
    reads = [
        read for patch in model.graph.patches(model.graph.upstream([last.area])) for read in patch.block.reads
    ]
    if len(cells.item.cells) == 1:
        return any(read.reference.form == "cell" or read.sheet != last.sheet for read in reads)
    return any(read.reference.form == "cell" and all(read.reference.fixed) for read in reads)
