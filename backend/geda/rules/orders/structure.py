"""Orders about columns, rows and sheets as wholes."""

import re

from geda.edits.kinds import free_sheet_name
from geda.formulas.references import letters
from geda.plans.plan import Call
from geda.rules.orders import words
from geda.rules.orders.links import AND, unquoted
from geda.rules.orders.order import Order, call
from geda.rules.orders.reader import reads
from geda.rules.orders.targets import take_target
from geda.rules.orders.values import typed

_NEW = r"(?P<new><text>)(?: instead| from now on)? ?$"
_THIS_SHEET = (
    rf"(?:(?:the )?(?:<sheet> {words.SHEET}|{words.SHEET} <sheet>|(?:this|the|the current|the active) "
    rf"{words.SHEET}))"
)


@reads(
    rf"\b(?:{words.DELETE}|take|cut)\b|(?:don'?t|do not|no longer) (?:need|want|use)"
    r"|\b(?:deleted|removed|can go)$"
)
def delete_columns(order: Order) -> list[Call] | None:
    unwanted = order.take(r"(?:don'?t|do not|no longer) (?:need|want|use)")
    if not (
        order.take(rf"(?:{words.DELETE})|deleted|removed|can go")
        or (order.take("^(?:take|cut)") and order.take("out|off|away"))
        or unwanted
    ):
        return None
    order.take(
        r"(?:is|are)(?:n'?t| not| no longer) (?:needed|used|required)|(?:is|are) "
        r"(?:redundant|obsolete|unused|useless)"
    )
    order.allow("completely entirely altogether both anymore more longer out")
    if order.take(_THIS_SHEET + " ?$") and not order.leftover():
        return call("delete_sheet", sheet=order.sheet)
    said = order.find(words.COLUMN)
    if said and (lines := order.take_lines()):
        return (
            None
            if re.search(r"\d$", lines)
            else call("delete_columns", sheet=order.sheet, columns=lines.rpartition("!")[2].split(","))
        )
    end = order.take(rf"(?P<which>first|last) {words.COLUMN}")
    columns = [order.block.box[1 if end["which"].lower() == "first" else 3]] if end else order.take_columns()
    # "Delete the tickets" may mean rows.
    order.is_sure &= bool(said) or all(
        order.find(re.escape(order.header(own)).replace("\\ ", " "), order.text) for own in columns
    )
    order.is_sure &= bool(said) or not order.find("all|every|any|with|in", order.rest)
    return (
        call("delete_columns", sheet=order.sheet, columns=list(map(order.header, columns)))
        if columns and not order.leftover()
        else None
    )


@reads(r"^(?:un-?)?hide|^(?:show|reveal)\b.*\b(?:hidden|again)|gridlines")
def hide(order: Order) -> list[Call] | None:
    if order.take("grid ?lines"):
        off = order.take("hide|off|remove")
        order.allow("turn show switch back")
        return call("change_sheet", sheet=order.sheet, gridlines=not off)
    hidden = bool(order.take("^hide"))
    order.allow("unhide un show reveal hidden again view", "" if hidden else "hide row column everything")
    if order.take(_THIS_SHEET):
        return call("change_sheet", sheet=order.sheet, hidden=hidden) if not order.leftover() else None
    columns = [] if (lines := order.take_lines()) else order.take_columns()
    target = lines or (order.cells(*columns) if columns else None if hidden else order.sheet)
    return call("hide_rows_or_columns", range=target, hidden=None if hidden else False) if target else None


@reads(
    r"rename|^(?:call|name|retitle|relabel|label|title)\b|head(?:er|ing)|should be (?:called|named)"
    r"|\bname of\b|^change"
)
def rename(order: Order) -> list[Call] | None:
    order.take(r"(?:in|on) (?:the )?<sheet>(?= ?$| to | as )")
    verb, to = (
        r"^\W*(?:rename|retitle|relabel|label|call|name|title)",
        r"(?: (?:to (?:say|read|be)|to|as|into|->|→))?",
    )
    if (
        match := order.take(rf"(?:{verb}|^change the name of) {_THIS_SHEET}{to} {_NEW}")
        or order.take(rf"^{_THIS_SHEET} should be (?:called|named|renamed(?: to)?) {_NEW}")
        or order.take(rf"^rename <sheet> (?:to|as) {_NEW}" if not order.find("^rename <col>") else "(?!)")
    ):
        return call("change_sheet", sheet=order.sheet, name=str(typed(order, f'"{unquoted(match["new"])}"')))
    title = r"(?:column )?(?:header|heading|title|label|name)"
    col = rf"(?:(?:the )?{title} (?:of |for |on )?)?(?P<col><col>)(?:'s)?(?: {title})?"
    match = order.take(rf"{verb} {col}{to} {_NEW}") or order.take(
        rf"^\W*{col} should (?:be (?:called|named|headed|titled|renamed(?: to)?)"
        rf"|(?<=er should )(?:say|read)|(?<=ing should )(?:say|read)) {_NEW}"
    )
    if (
        not match
        and order.find(rf"{title}|{words.COLUMN}")
        and order.find(rf"head(?:er|ing)|(?:name|title|label) of|{words.COLUMN} (?:name|title|label)")
    ):
        match = order.take(
            rf"^(?:change|update|set|replace|edit|make) {col} "
            rf"(?:to (?:say|read)|to|with|say|read|so (?:that )?it (?:says|reads)) {_NEW}"
        )
    if not match:
        return None
    order.is_sure &= match["new"] != unquoted(match["new"]) or (
        len(match["new"].split()) <= 5 and not re.search(r"(?i)\b(?:and|then)\b [a-z]+ |,", match["new"])
    )
    order.is_sure &= not order.find("^<value> (?:to|as)|^[<>=:]", match["new"])
    return call(
        "rename_column",
        table=order.table,
        column=order.header(order.column_in(match["col"])),
        to=unquoted(match["new"]),
    )


@reads(r"^(?:insert|add|create|make|put|stick|new|blank|empty|i need|i want)\b")
def insert(order: Order) -> list[Call] | None:
    order.take("^(?:insert|add|create|make|put|stick|i need|i want)")
    order.allow("just right immediately directly")
    header = order.take(rf"(?<=blank|empty) (?P<text>(?-i:[A-Z])\S*(?: \S+){{0,2}}?)(?= {words.COLUMN})")
    what = order.take(
        r"^\W*(?:an? |(?P<n><number>) )?(?:(?:new|blank|empty|extra|more),? )*"
        rf"(?:(?P<row>rows?|lines?)|(?P<column>{words.COLUMN})|{words.SHEET})"
    )
    if not what:
        return None
    count = what["n"] and int(order.number(what["n"]))
    name = header or order.take(
        rf"{words.NAMED} (?P<text><text>)(?= (?:(?:straight|just|right|immediately|directly) )?(?:before"
        r"|after)\b| (?:at|to the|between|next|in front)\b| ?$)"
    )
    order.is_sure &= (
        not name
        or name["text"] != unquoted(name["text"])
        or (
            len(name["text"].split()) <= 3
            and not re.search(r"(?i)\b(?:with|that|for|from|and)\b|[=*/+]", name["text"])
        )
    )
    title = name and unquoted(name["text"])
    if what["row"]:
        place = order.take(
            r"(?:(?P<after>below|after|under(?:neath)?|beneath)|above|before|at) "
            r"(?:row (?P<row>\d+)|the (?P<header>header(?: row)?|headings))|at the (?:very )?top"
        )
        row = place and (
            int(place["row"] or (order.block.box.top + 1 if place["header"] else 1)) + bool(place["after"])
        )
        return call("insert_rows", sheet=order.sheet, before=[row], count=count) if row and not name else None
    if what["column"]:
        place = order.take(
            r"(?:(?P<after>after|(?:to the )?right of|next to)|before|in front of|(?:to the )?left "
            r"of) (?P<col><col>)|(?P<start>at the (?:start|beginning|front))|between (?P<left><col>) "
            r"and <col>"
        )
        if place:
            column = (
                order.block.box.left
                if place["start"]
                else order.column_in(place["col"] or place["left"]) + bool(place["after"] or place["left"])
            )
        elif title and re.search("(?i)blank|empty", what[0]):
            column = order.block.box.right + 1
            order.take("(?:at|on) the end")
        else:
            return None
        return call("insert_columns", sheet=order.sheet, before=letters(column), count=count, header=title)
    if order.leftover() or not (title or re.search("(?i)blank|empty|new", what[0])):
        return None
    return call(
        "new_sheet",
        name=order.book + (title or free_sheet_name("Sheet", (own.name for own in order.block.book.sheets))),
    )


@reads(r"^(?:move|put|shift|make|duplicate|copy|bring)\b|should (?:be|come|go)\b")
def move(order: Order) -> list[Call] | None:
    order.allow("move put shift bring over position place just right immediately directly comes go up down")
    if order.take(rf"^(?:duplicate|copy|make a copy of) {_THIS_SHEET}"):
        name = order.take(rf"(?:as|{words.NAMED}|and (?:call|name) it) {_NEW}")
        taken = (own.name for own in order.block.book.sheets)
        return call(
            "new_sheet",
            name=unquoted(name["new"]) if name else free_sheet_name(order.block.sheet.name, taken),
            copy_of=order.sheet,
        )
    if cells := order.find("^(?P<verb>copy|move)") and order.find(r"\w\d.* to .*\w\d"):
        verb = "copy_cells" if order.take("^copy") else "move_cells"
        order.drop(cells.start() + cells[0].rindex(" to "), cells.start() + cells[0].rindex(" to ") + 3)
        order.rest = (
            order.rest[: cells.start() + cells[0].rindex(" to ")]
            + ","
            + order.rest[cells.start() + cells[0].rindex(" to ") + 1 :]
        )
        source, goal = order.take_address(), order.take_address()
        return call(verb, range=source, to=goal) if source and goal else None
    if goal_row := order.find(r"^move rows? \d+") and order.take(
        r"(?:(?P<after>below|after|under(?:neath)?)|above|before) (?:row (?P<row>\d+)"
        r"|the (?:header(?: row)?|headings))"
    ):
        number = int(goal_row["row"] or order.block.box.top + 1) + bool(goal_row["after"])
        return call("move_rows_or_columns", range=order.take_lines(), before=str(number))
    end = order.take(
        r"(?:(?:to|at) the (?:very |far )?(?:(?P<a>front|start|beginning|left)|end|right|back)"
        rf"|(?:the )?(?:(?P<b>first)|last)(?: (?:{words.COLUMN}|{words.SHEET}))? ?$)"
    )
    first = bool(end and (end["a"] or end["b"]))
    if end and (order.take(_THIS_SHEET) or (order.find(words.SHEET, end[0]) and order.take("<sheet>"))):
        return call("change_sheet", sheet=order.sheet, position=1 if first else len(order.block.book.sheets))
    beside = (
        None
        if end
        else order.take(
            r"(?:(?P<after>after|(?:to the )?right of|behind)|before|in front of|ahead of"
            r"|(?:to the )?left of) (?P<col><col>)"
        )
    )
    columns, box = order.take_columns(), order.block.box
    if (
        len(columns) != 1
        or not (end or beside)
        or not (beside or order.find(f"^move|{words.COLUMN}", order.text))
    ):
        return None
    goal_column = (
        order.column_in(beside["col"]) + bool(beside["after"])
        if beside
        else box.left
        if first
        else box.right + 1
    )
    return call("move_rows_or_columns", range=order.cells(columns[0]), before=letters(goal_column))


@reads(r"drop.?down|validat|pick.?list|only allow|allow only|restrict|^limit")
def validate(order: Order) -> list[Call] | None:
    is_list = order.take(r"drop[\s-]?downs?(?: (?:list|menu)s?)?|pick[\s-]?list")
    order.allow(
        words.ADD,
        "give data validation only allow allows restrict limit accept cell entry value number option "
        "choice turn",
    )
    ends = order.take(r"(?:between|from) (?P<low><number>) (?:and|to) (?P<high><number>)")
    whole = order.take("whole numbers?|integers?")
    choices = (
        None
        if ends
        else order.find(
            r"(?:with|of|offering|listing|containing|:|\(|(?<![\w/])(?=\w+/\w+\s)|allow(?: only)?|to only"
            r"|(?<!list) to(?! an? )) ?"
            r"(?:(?:the )?(?:options|choices|values):? )?(?!\s)(?!(?:the )?<header>(?:\W|$))"
            rf"(?P<all>(?:(?!\s\s)[^:(])+?{AND}[^:]+?)\)?(?= (?:to|in|on|for) <col> ?$| ?$)"
        )
    )
    if choices:
        order.drop(*choices.span("all"))
    target = take_target(order)
    if target is None or "#All" in target or not (is_list or ends or choices):
        return None
    if ends:
        return call(
            "add_validation",
            range=target,
            allow="whole" if whole else "decimal",
            low=order.number(ends["low"]),
            high=order.number(ends["high"]),
        )
    order.is_sure &= bool(is_list or order.find("validat\\w+|allow", order.text))
    listed = re.split(AND, choices["all"]) if choices else []
    # A long one may be more of the sentence.
    order.is_sure &= all(own != unquoted(own) or (len(own.split()) <= 3 and ")" not in own) for own in listed)
    return call(
        "add_validation",
        range=target,
        choices=list(map(unquoted, listed)),
    )


@reads(r"\btable\b")
def make_table(order: Order) -> list[Call] | None:
    name = order.take(rf"{words.NAMED} (?P<new>\S+) ?$")
    if not order.take(
        r"(?:as|to|into) (?:an? )?(?:(?:proper|real|excel|formatted|structured) )*table|(?<=\w) an? "
        r"(?:(?:proper|real) )?(?:excel )?table ?$|an excel table"
    ):
        return None
    if not order.take("^(?:format|convert|turn|make|create|insert)"):
        return None
    order.allow("range")
    return call("make_table", range=order.take_address() or order.table, name=name and unquoted(name["new"]))


@reads(r"comment|\bnote\b|\blink\b|named range|^name\b|^define")
def annotate(order: Order) -> list[Call] | None:
    order.allow(words.ADD, "leave attach cell range")
    text = order.take(r"(?:saying|that says|reading|:) ?(?P<text>\S.*)$|(?P<quoted><quoted>)")
    link = order.take(r"https?://\S+|www\.\S+")
    if order.take("comment|note") and text and (cell := order.take_address()):
        return call("add_comment", cell=cell, text=unquoted(text["text"] or text["quoted"]))
    if order.take("(?:hyper)?link") and link and (cell := order.take_address()):
        return call("add_link", cell=cell, to=link[0]) if not text else None
    if (
        order.take("named range|^name|^define(?: (?:a|the) name)?")
        and (cells := order.take_address())
        and not text
    ):
        order.allow("called named")
        names = order.leftover()
        name = order.take(rf"\S*{re.escape(names[0])}\S*") if names else None
        return call("define_name", name=name[0], refers_to=cells) if name else None
    return None


@reads(r"unpivot|wide to long")
def unpivot(order: Order) -> list[Call] | None:
    keeping = order.take(r"keep(?:ing)? (?P<cols><cols>)")
    order.take("(?:from )?wide to long(?: format)?")
    order.allow("unpivot reshape convert turn column row month new")
    keep = (
        order.columns_in(keeping["cols"])
        if keeping
        else [own for own in order.block.headers if order.links.kinds[own] != "number"]
    )
    return call("unpivot", table=order.table, keep=list(map(order.header, keep))) if keep else None
