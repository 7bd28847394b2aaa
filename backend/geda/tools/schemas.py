"""A signature's JSON schema, without what a model does not need to read."""

from typing import Any

from pydantic import BaseModel

Schema = dict[str, Any]


def schema_of(arguments: type[BaseModel], explained: dict[str, str] | None = None) -> Schema:
    """`explained` gathers which tool spells out each type, so that a list of tools spells it out once."""
    schema: Schema = _lean(arguments.model_json_schema())
    schema.pop("description", None)
    for name in schema.get("$defs", ()) if explained is not None else ():
        if explained is not None and explained.setdefault(name, arguments.__name__) != arguments.__name__:
            schema["$defs"][name] = {"type": "object", "description": f"A {name}, as in {explained[name]}."}
    return schema


def _lean(node: Any) -> Any:
    if isinstance(node, list):
        return [_lean(item) for item in node]
    if not isinstance(node, dict):
        return node
    lean: Schema = {}
    for key, value in node.items():
        if key in ("properties", "$defs"):
            lean[key] = {name: _lean(part) for name, part in value.items()}
        elif key == "description":
            lean[key] = " ".join(value.split())
        elif not (
            key in ("title", "maxLength") or (key in ("default", "additionalProperties") and not value)
        ):
            lean[key] = _lean(value)
    ways = [way for way in lean.pop("anyOf", ()) if way != {"type": "null"}]
    if len(ways) > 1 and all(set(way) == {"enum", "type"} for way in ways):
        ways = [{"type": "string", "enum": [value for way in ways for value in way["enum"]]}]
    return lean | (ways[0] if len(ways) == 1 else {"anyOf": ways} if ways else {})
