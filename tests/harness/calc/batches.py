"""Running one of office.js's batches: actions on objects that are named by their paths."""

import itertools
import json
import traceback

from .api_range import Areas, Range
from .api_workbook import Runtime, Workbook
from .objects import Object
from .syntax import ExcelError

PAYLOAD_BYTES = 5_000_000  # a request or a reply, as in Excel on the web
CELL_EDIT_MODE, REQUEST_TOO_LARGE, RESPONSE_TOO_LARGE = 5004, 5103, 5104  # office.js's own status codes

_GLOBAL, _NEW, _METHOD, _PROPERTY, _INDEXER, _REFERENCE = range(1, 7)
_INSTANTIATE, _QUERY, _CALL, _SET, _TRACE = range(1, 6)
_references = itertools.count(1)


class Unknown(Exception):
    """The add-in used something that the harness does not have. The test fails."""


def run(instance, text, unknown):
    """The status, and the body of the reply."""
    request, document = json.loads(text), instance.document
    paths = request["ObjectPaths"]
    is_for_workbook = any(path["ObjectPathType"] == _GLOBAL for path in paths.values())
    if len(text.encode()) > PAYLOAD_BYTES:
        return REQUEST_TOO_LARGE, ""
    if document.is_editing and is_for_workbook:
        return CELL_EDIT_MODE, ""
    batch, results = _Batch(instance, paths), []
    traces = []
    reply = {"Results": results, "TraceIds": traces}
    for index, action in enumerate(request["Actions"]):
        if action["ActionType"] == _TRACE:  # tells office.js how far the batch got
            traces.append(action["Id"])
            results.append({"ActionId": action["Id"], "Value": None})
            continue
        try:
            results.append({"ActionId": action["Id"], "Value": batch.perform(action)})
        except Exception as error:
            if not isinstance(error, ExcelError):
                place = traceback.extract_tb(error.__traceback__)[-1]
                unknown.append(f"{error!r} at {place.name}:{place.lineno} in {json.dumps(action)[:300]}")
            code = str(error) if isinstance(error, ExcelError) else "NotImplemented"
            # What came before the failure stays done, as in Excel.
            reply = {
                "Error": {"Code": code, "Message": code, "ActionIndex": index},
                "ProcessedResults": reply,
            }
            break
    if document.edits_after is not None and any(
        action.get("Name") == "Formulas" for action in request["Actions"]
    ):
        document.edits_after -= 1
        if not document.edits_after:
            document.is_editing, document.edits_after = True, None
    document.finish()
    body = json.dumps(reply, separators=(",", ":"))
    return (RESPONSE_TOO_LARGE, "") if len(body) > PAYLOAD_BYTES else (0, body)


class _Batch:
    def __init__(self, instance, paths):
        self._instance, self._paths, self._objects = instance, paths, {}

    def perform(self, action):
        target, kind = self._object(action["ObjectPathId"]), action["ActionType"]
        if kind == _INSTANTIATE:
            if isinstance(target, Areas):  # it has no id, so a later batch finds it by reference
                reference = f"range {next(_references)}"
                self._instance.references[reference] = target
                return {"_ReferenceId": reference}
            return target and target.identity()
        if kind == _QUERY:
            return self._query(target, action["QueryInfo"].get("Select") or [])
        name, arguments = action["Name"], self._arguments(action)
        if name == "_KeepReference":  # a range has its reference from the start
            return None
        if kind == _CALL:
            result = getattr(target, name)(*arguments)
            return None if isinstance(result, Object) else result
        if kind == _SET and (hasattr(type(target), name) or name in vars(target)):
            return setattr(target, name, *arguments)
        raise Unknown(name)

    def _query(self, target, selected):
        if target is None:
            return None
        if hasattr(target, "items"):
            names = [name.removeprefix("items/") for name in selected]
            return {"_Items": [self._query(item, names) for item in target.items]}
        if not selected:
            raise Unknown("load() without names")
        if isinstance(target, Range):
            target = Range(target.sheet, target.box)  # its cells as they are now
        inner = {}
        for path in selected:
            name, _, rest = path.partition("/")
            inner.setdefault(name[0].upper() + name[1:], []).extend([rest] if rest else [])
        values = {name: getattr(target, name) for name in inner}
        return target.identity() | {
            name: self._query(value, inner[name]) if isinstance(value, Object) else value
            for name, value in values.items()
        }

    def _arguments(self, holder):
        info = holder.get("ArgumentInfo") or {}
        objects = info.get("ReferencedObjectPathIds") or []
        pairs = itertools.zip_longest(info.get("Arguments") or [], objects)
        return [self._argument(value, path) for value, path in pairs]

    def _argument(self, value, path):
        if isinstance(path, list) and isinstance(value, list) and any(path):  # a list of ranges
            return [self._argument(*pair) for pair in zip(value, path, strict=True)]
        return self._object(path) if path and not isinstance(path, list) else value

    def _object(self, number):
        if number not in self._objects:
            self._objects[number] = self._resolve(self._paths[str(number)])
        return self._objects[number]

    def _resolve(self, path):
        kind = path["ObjectPathType"]
        if kind in (_GLOBAL, _NEW):
            return (Workbook if kind == _GLOBAL else Runtime)(self._instance)
        if kind == _REFERENCE:
            return self._instance.references[path["Name"]]
        parent = self._object(path["ParentObjectPathId"])
        if kind == _PROPERTY:
            return getattr(parent, path["Name"])
        if kind in (_METHOD, _INDEXER):
            return getattr(parent, path["Name"] if kind == _METHOD else "GetItem")(*self._arguments(path))
        raise Unknown(f"object path of type {kind}")
