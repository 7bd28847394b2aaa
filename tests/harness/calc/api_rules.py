"""Conditional formats, validation, AutoFilters and comments. Only the filters have an effect on cells."""

import fnmatch
import operator
import re

from .objects import Collection, Member, Object, Settable
from .syntax import Box, ExcelError


def _format():
    font = Settable(Color=None, Bold=None, Italic=None, Strikethrough=None)
    return Settable(Font=font, Fill=Settable(Color=None))


_DETAILS = {
    "Custom": lambda: {"Custom": Settable(Rule=Settable(Formula=""), Format=_format())},
    "CellValue": lambda: {"CellValue": Settable(Rule={}, Format=_format())},
    "PresetCriteria": lambda: {"Preset": Settable(Rule={}, Format=_format())},
    "ColorScale": lambda: {"ColorScale": Settable(Criteria={})},
    "IconSet": lambda: {
        "IconSet": Settable(Style="", Criteria=[], ReverseIconOrder=False, ShowIconOnly=False)
    },
    "DataBar": lambda: {
        "DataBar": Settable(
            LowerBoundRule={"type": "Automatic"},
            UpperBoundRule={"type": "Automatic"},
            ShowDataBarOnly=False,
            PositiveFormat=Settable(FillColor="#638EC6", GradientFill=True),
        )
    },
}


class Rule(Member):
    @property
    def Priority(self):
        return self.home.index(self)

    @Priority.setter
    def Priority(self, place):
        self.home.remove(self)
        self.home.insert(place, self)

    def GetRanges(self):
        from .api_range import Areas

        return Areas(self.sheet, self.boxes)


def _cut(records, hole):
    for record in list(records):
        record.boxes = [part for box in record.boxes for part in box.without(hole)]
        if not record.boxes:
            records.remove(record)


class Rules(Collection):
    def __init__(self, sheet, boxes):
        super().__init__([r for r in sheet.rules if any(a.shared(b) for a in r.boxes for b in boxes)])
        self.sheet, self.boxes = sheet, boxes

    def Add(self, kind):
        self.sheet.check_unprotected()
        rule = Rule(Type=kind, StopIfTrue=False, **_DETAILS[kind](), sheet=self.sheet, boxes=self.boxes)
        rule.home = self.sheet.rules
        rule.home.insert(0, rule)
        return rule

    def ClearAll(self):
        _cut(self.sheet.rules, *self.boxes)


_UNSET = {
    "Rule": {},
    "ErrorAlert": {"showAlert": True, "style": "Stop", "title": "", "message": ""},
    "Prompt": {"showPrompt": True, "title": "", "message": ""},
    "IgnoreBlanks": True,
}


def _part(name):
    def get(self):
        return getattr(self._own[0], name) if self._own else _UNSET[name]

    def put(self, value):
        self.sheet.check_unprotected()
        if name == "Rule" and self._own:
            raise ExcelError("InvalidArgument")  # the old one must be cleared first
        if not self._own:
            self.sheet.validations.append(Settable(**_UNSET, boxes=self.cells.reached()))
        setattr(self._own[0], name, value)

    return property(get, put)


class Validation(Object):
    def __init__(self, cells):
        self.cells, self.sheet = cells, cells.sheet

    _own = property(
        lambda self: [v for v in self.sheet.validations if any(map(self.cells.box.shared, v.boxes))]
    )
    Rule, ErrorAlert, Prompt, IgnoreBlanks = map(_part, _UNSET)

    @property
    def Type(self):
        if len(self._own) != 1:
            return "MixedCriteria" if self._own else "None"
        return next(iter(self._own[0].Rule), "None").title()

    def Clear(self):
        for box in self.cells.reached():
            _cut(self.sheet.validations, box)


_TESTS = {
    ">=": operator.ge,
    "<=": operator.le,
    "<>": operator.ne,
    ">": operator.gt,
    "<": operator.lt,
    "=": operator.eq,
}


def _passes(value, text, test):
    sign, wanted = re.fullmatch(r"(>=|<=|<>|>|<|=)?(.*)", test).groups(default="=")
    if re.fullmatch(r"-?[\d.]+", wanted):
        return _TESTS[sign](value, float(wanted)) if isinstance(value, float) else sign == "<>"
    if sign in ("=", "<>"):
        return fnmatch.fnmatch(text.casefold(), wanted.casefold()) == (sign == "=")
    return _TESTS[sign](text.casefold(), wanted.casefold())


class Filter(Object):
    """A sheet's own has a `box` or none. A Table's gets it from the Table."""

    def __init__(self, sheet):
        self.sheet, self.box, self.criteria = sheet, None, {}

    @property
    def Criteria(self):
        unset = {"filterOn": "BottomItems", "criterion1": "", "values": [], "dynamicCriteria": "Unknown"}
        return [unset | self.criteria.get(column, {}) for column in range(self.box.width)]

    def GetRange(self):
        from .api_range import Range

        return self.box and Range(self.sheet, self.box)

    GetRangeOrNullObject = GetRange

    def Apply(self, cells, column=None, criterion=None):
        self.sheet.check_unprotected()
        if self.box not in (None, cells.box):
            raise ExcelError("InvalidOperation")
        self.box = cells.box
        if criterion:
            self.criteria[column] = criterion
            self.Reapply()

    def Reapply(self):
        values = self.sheet.read(self.box)[0]
        for row, line in enumerate(values[1:], self.box.top + 1):
            stays = all(self._keeps(own, row, column, line[column]) for column, own in self.criteria.items())
            self.sheet.hide(Box(row, 0, row, 0), not stays)

    def _keeps(self, criterion, row, column, value):
        text = self.sheet.native.getCellByPosition(self.box.left + column, row).String
        if criterion["filterOn"] == "Values":
            return text.casefold() in map(str.casefold, criterion["values"])
        assert criterion["filterOn"] == "Custom", criterion
        tests = [
            _passes(value, text, criterion[key]) for key in ("criterion1", "criterion2") if key in criterion
        ]
        return any(tests) if criterion.get("operator") == "Or" else all(tests)

    def ClearCriteria(self):
        self.criteria = {}
        self.Reapply()

    def Remove(self):
        if self.criteria:
            self.ClearCriteria()
        self.box = None

    def described(self):
        return self.box and {"range": self.box.address, "criteria": self.criteria}


class Comment(Settable):
    """A threaded one. Its sheet keeps it by its cell."""

    def GetLocation(self):
        from .api_range import Range

        at = next(at for at, own in self.sheet.comments.items() if own is self)
        return Range(self.sheet, Box(*at, *at))

    def Delete(self):
        del self.sheet.comments[self.GetLocation().box[:2]]


class Replies(Collection):
    def Add(self, text, _kind=None):
        self.items.append(Settable(Content=text))
        return self.items[-1]


class Comments(Collection):
    def __init__(self, sheet):
        super().__init__(list(sheet.comments.values()))
        self.sheet = sheet

    def Add(self, cells, text, _kind=None):
        if cells.box[:2] in self.sheet.comments or cells.CellCount > 1:
            raise ExcelError("InvalidArgument")
        self.sheet.comments[cells.box[:2]] = Comment(Content=text, Replies=Replies([]), sheet=self.sheet)
        return self.sheet.comments[cells.box[:2]]
