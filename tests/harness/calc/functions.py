"""Custom functions: calling them, cancelling them and spilling their results, which LibreOffice cannot do.

A formula must be one call, whose arguments are constants, references or expressions with one value.
"""

import itertools
import json
import re
from dataclasses import dataclass, field

from .sheet import Error
from .syntax import Box, Typed, qualified, to_libreoffice

_CATEGORY, _INVOKE, _CANCEL = 1, 1000, 1001
_CANCELABLE, _TAKES_ERRORS = 1, 4
_FAILURES = {1: "#N/A", 5: "#DIV/0!", 6: "#NUM!", 9: "#NAME?", 10: "#NAME?"}
_REFERENCE = re.compile(r"(?:('(?:[^']|'')+'|\w+)!)?(\$?[A-Z]{1,3}\$?\d+(?::\$?[A-Z]{1,3}\$?\d+)?)")
_ARGUMENT = re.compile(r"""(?:"[^"]*"|'[^']*'|\((?:"[^"]*"|[^()]|\([^()]*\))*\)|[^,])+""")
_numbers = itertools.count(1)


@dataclass(eq=False)
class Call:
    sheet: object
    at: tuple
    formula: str
    name: str
    arguments: list
    inputs: list = field(default_factory=list)  # (sheet, box)
    invocation: int | None = None
    spill: Box | None = None
    error: str | None = "#BUSY!"
    message: str = ""
    is_shallow: bool = False  # Range.calculate() reaches only the direct dependents


class Functions:
    def __init__(self, document, metadata):
        self._document = document
        self._metadata = {function["name"]: function for function in metadata}
        self._due = {}  # a set that keeps its order
        self._running = {}
        self._runner = None
        self.cancels_late = False  # Excel may cancel a call before or after it makes the one that replaces it
        self.invocations = 0

    def take_calls(self, box, cells):
        """Find the calls among typed cells, and leave #N/A in their place."""
        calls = []
        for row, column in box.positions():
            line = cells[row - box.top]
            formula = line[column - box.left].formula
            if (match := re.fullmatch(r"=([\w.]+)\((.*)\)", formula, re.DOTALL)) and match[
                1
            ] in self._metadata:
                arguments = [argument.strip() for argument in _ARGUMENT.findall(match[2])]
                calls.append(Call(None, (row, column), formula, match[1], arguments))
                line[column - box.left] = Typed("", "=NA()")
        return calls

    def start(self, sheet, calls):
        for call in calls:
            call.sheet = sheet
            sheet.functions[call.at] = self._due[call] = call

    def make_way(self, sheet, box):
        """The box is about to be typed over."""
        for call in list(sheet.functions.values()):
            if box.holds(*call.at):
                self._cancel(call)
                self._unspill(call)
                self._due.pop(call, None)
                del sheet.functions[call.at]
            elif call.spill and call.spill.shared(box):
                self._unspill(call)
                self._due[call] = call

    def recalculate(self, sheet, box, is_shallow=False):
        for call in sheet.functions.values():
            if box.holds(*call.at):
                self._due[call], call.is_shallow = call, is_shallow

    def follow(self, changed):
        for call in self._calls():
            if any(
                home is sheet and area.shared(box) for home, area in call.inputs for sheet, box in changed
            ):
                self._due[call] = call

    def is_busy(self):
        return bool(self._due or self._running)

    def dispatch(self):
        runner = next((instance for instance in self._document.instances if instance.runs_functions), None)
        if runner is not self._runner:  # the page was reloaded or closed, and its calls with it
            self._due.update({call: call for call in self._running.values()})
            self._running, self._runner = {}, runner
        if runner is None:
            return
        read = {}
        for call in self._due:
            cancellation = self._cancel(call, send=not self.cancels_late)
            call.invocation = next(_numbers)
            self._running[call.invocation] = call
            self.invocations += 1
            runner.events.append([_CATEGORY, _INVOKE, "", json.dumps(self._invocation(call, read))])
            if cancellation and self.cancels_late:
                runner.events.append(cancellation)
        self._due = {}

    def receive(self, results):
        for invocation, succeeded, value, *rest in results:
            if call := self._running.pop(invocation, None):
                call.invocation, call.sheet.left_behind = None, {}
                if call.is_shallow:
                    call.sheet.leave_behind(Box(*call.at, *call.at))
                call.is_shallow = False
                self._unspill(call)
                if succeeded:
                    self._show(call, value if isinstance(value, list) else [[value]])
                else:
                    call.error = _FAILURES.get(rest[0], "#VALUE!")
                    call.message = value if call.error in ("#VALUE!", "#N/A") else ""
                    call.sheet.at(Box(*call.at, *call.at)).setFormulaArray([["=NA()"]])
                self._document.calculated(
                    call.sheet, Box(*call.at, *call.at)
                )  # of the spill, Excel says nothing

    def _calls(self):
        return [call for sheet in self._document.sheets for call in sheet.functions.values()]

    def _cancel(self, call, send=True):
        if self._running.pop(call.invocation, None) is None:
            return None
        event = [_CATEGORY, _CANCEL, "", json.dumps({"invocationId": call.invocation})]
        if send:
            self._runner.events.append(event)
        return event

    def _invocation(self, call, read):
        declared = self._metadata[call.name]
        call.inputs, values, addresses = [], [], []
        for parameter, text in itertools.zip_longest(declared["parameters"], call.arguments):
            value, address = (None, "") if text is None else self._evaluate(call, text, read)
            is_matrix = parameter.get("dimensionality") == "matrix"
            values.append(value if is_matrix or value is None else value[0][0])
            addresses.append(address)
        wants_addresses = declared.get("options", {}).get("requiresParameterAddresses")
        place = qualified(call.sheet.name, Box(*call.at, *call.at))
        flags = _CANCELABLE | _TAKES_ERRORS
        return [call.invocation, declared["id"], values, place, flags, addresses if wants_addresses else None]

    def _evaluate(self, call, text, read):
        if re.fullmatch(r'"(?:[^"]|"")*"', text):
            return [[text[1:-1].replace('""', '"')]], ""
        references = list(_REFERENCE.finditer(re.sub(r'"[^"]*"', '""', text)))
        for reference in references:
            name = reference[1] and reference[1].strip("'").replace("''", "'")
            call.inputs.append((self._document.sheet(name) if name else call.sheet, Box.parse(reference[2])))
        if _REFERENCE.fullmatch(text):
            sheet, box = place = call.inputs[-1]
            if place not in read:
                error = {"type": "CustomFunctionError"}
                blank = 0 if self._document.blank_is_zero else ""
                read[place] = [
                    [error | {"code": v} if isinstance(v, Error) else blank if v == "" else v for v in line]
                    for line in sheet.read(box)[0]
                ]
            return read[place], qualified(sheet.name, box)
        cell = call.sheet.at(Box(*call.at, *call.at))  # an expression is worked out in the call's own cell
        kept, code = cell.getFormulaArray(), cell.NumberFormat
        cell.setFormulaArray([[to_libreoffice("=" + text)]])
        value = cell.getDataArray()
        cell.setFormulaArray(kept)
        cell.NumberFormat = code
        return value, ""

    def _show(self, call, rows):
        sheet, (top, left) = call.sheet, call.at
        box = Box(top, left, top + len(rows) - 1, left + len(rows[0]) - 1)
        if any(len(row) != box.width for row in rows):
            call.error = "#VALUE!"
            return
        if box.height * box.width > 1:
            if any(value != "" for value in list(itertools.chain(*sheet.read(box)[0]))[1:]):
                call.error = "#SPILL!"
                return
            call.spill = box
        call.error, call.message = None, ""
        sheet.put(
            box, [[cell["basicValue"] if isinstance(cell, dict) else cell for cell in row] for row in rows]
        )
        for row, column in box.positions():
            if isinstance(cell := rows[row - top][column - left], dict):
                sheet.set_format(Box(row, column, row, column), cell["numberFormat"])

    def _unspill(self, call):
        if spill := call.spill:
            call.spill = None
            call.sheet.put(spill, [[""] * spill.width] * spill.height)
