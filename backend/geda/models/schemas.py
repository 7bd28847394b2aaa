"""The parts of JSON Schema that OpenAI's strict mode and Ollama both hold a model to.

Strict mode wants every property required and no others allowed. Ollama breaks on an empty enum and on some
patterns, and bends numbers to fit their bounds, so none of those can be written with these.
"""

from collections.abc import Iterable, Mapping

from geda.models.messages import Schema

TEXT: Schema = {"type": "string"}
NUMBER: Schema = {"type": "number"}
INTEGER: Schema = {"type": "integer"}
BOOLEAN: Schema = {"type": "boolean"}
NULL: Schema = {"type": "null"}


def record(properties: Mapping[str, Schema]) -> Schema:
    return {
        "type": "object",
        "properties": dict(properties),
        "required": list(properties),
        "additionalProperties": False,
    }


def choice(options: Iterable[str]) -> Schema:
    """One of the texts, or null where there are none."""
    texts = list(dict.fromkeys(options))
    if any(not text.isprintable() or '"' in text or "\\" in text for text in texts):
        return TEXT  # strict mode refuses these in an enum
    return {"type": "string", "enum": texts} if texts else NULL


def array(items: Schema, least: int = 0, most: int = 12) -> Schema:
    """Always bounded, since a small model can repeat an item for ever."""
    return {"type": "array", "items": items, "minItems": least, "maxItems": most}


def either(*schemas: Schema) -> Schema:
    options: list[Schema] = []
    for schema in schemas:
        options += [option for option in schema.get("anyOf", [schema]) if option not in options]
    return options[0] if len(options) == 1 else {"anyOf": options}
