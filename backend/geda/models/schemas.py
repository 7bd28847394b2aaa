"""The parts of JSON Schema that OpenAI's strict mode and Ollama both hold a model to.

Strict mode allows no optional property, which `strict` sees to. Ollama breaks on an empty enum and on some
patterns, and bends numbers to fit their bounds, so none of those can be written with these.
"""

from collections.abc import Container, Iterable, Mapping

from geda.models.messages import Schema

TEXT: Schema = {"type": "string"}
NUMBER: Schema = {"type": "number"}
INTEGER: Schema = {"type": "integer"}
BOOLEAN: Schema = {"type": "boolean"}
NULL: Schema = {"type": "null"}


def record(properties: Mapping[str, Schema], optional: Container[str] = ()) -> Schema:
    return {
        "type": "object",
        "properties": dict(properties),
        "required": [name for name in properties if name not in optional],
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


def strict(schema: Schema) -> Schema:
    """With every optional property required and nullable. Leaving them out saves a slow local model time."""
    schema = dict(schema)
    for key in schema.keys() & {"properties", "$defs"}:
        schema[key] = {name: strict(part) for name, part in schema[key].items()}
    if "items" in schema:
        schema["items"] = strict(schema["items"])
    if "anyOf" in schema:
        schema["anyOf"] = [*map(strict, schema["anyOf"])]
    if "properties" in schema:
        parts = schema["properties"].items()
        schema |= record(
            {name: part if name in schema["required"] else either(NULL, part) for name, part in parts}
        )
    return schema
