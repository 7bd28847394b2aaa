"""Over all of the cases: the model can write the built-in planner's plan, in a schema that servers accept."""

from dataclasses import replace
from functools import cache

import pytest
from jsonschema import Draft202012Validator

from geda.assistant import Assistant, Context, Conversation
from geda.assistant.turn import Turn
from geda.assistant.with_model import menu_for
from geda.assistant.without_model import candidates
from geda.evaluation.cases import read_cases
from geda.hosts.files import FileHost
from geda.models.schemas import strict
from geda.planning.check import validated
from geda.planning.model.replies import read_plan, write_plan
from geda.planning.model.schema import reply_schema
from geda.settings import Settings
from geda_functions import Unanswerable
from tests.with_model.asking import CASES

KEYWORDS = {"type", "enum", "anyOf", "$ref", "$defs", "items", "minItems", "maxItems"}
KEYWORDS |= {"properties", "required", "additionalProperties"}


@pytest.fixture(scope="module")
def planned(tmp_path_factory):
    settings = Settings(home=tmp_path_factory.mktemp("home"), offline=True, model=None, _env_file=None)
    assistant_for = cache(lambda files: Assistant(settings, [FileHost(files)], learn=False))
    found = []
    for case in read_cases(sorted(CASES.glob("*/cases.jsonl"))):
        assistant, conversation = assistant_for(tuple(case.files)), Conversation()
        for earlier in case.turns[:-1]:
            assistant.ask(earlier, conversation)
        try:
            turn = assistant._turn(case.turns[-1], conversation, Context())
        except Unanswerable:
            continue
        if isinstance(turn, Turn) and (readings := candidates(turn))[0].plan:
            found.append((menu_for(turn, readings, share_values=True), readings[0].plan))
    assert len(found) > 150
    return found


def test_the_model_can_write_every_plan(planned):
    for menu, plan in planned:
        menu = replace(menu, wide=True)
        functions = {function.name: function for function in menu.retrieved}
        written = write_plan(plan, menu)
        Draft202012Validator(reply_schema(menu)).validate(written)
        ours, theirs = (
            [
                validated(functions[call.function], call.arguments).model_dump(mode="json")
                for call in one.calls
            ]
            for one in (plan, read_plan(written, menu))
        )
        assert ours == theirs, menu.readings[0].prompt


def parts(schema):
    yield schema
    inner = [
        *schema.get("properties", {}).values(),
        *schema.get("$defs", {}).values(),
        *schema.get("anyOf", []),
    ]
    for part in [*inner, *filter(None, [schema.get("items")])]:
        yield from parts(part)


@pytest.mark.parametrize("wide", [False, True])
def test_schemas_suit_strict_mode_and_ollama(planned, wide):
    for menu, _ in planned:
        schema = strict(reply_schema(replace(menu, wide=wide)))
        assert schema["type"] == "object"
        assert sum(len(part.get("enum", ())) for part in parts(schema)) <= 1000
        for part in parts(schema):
            assert part.keys() <= KEYWORDS
            assert part.get("enum", True) and part.get("anyOf", True)
            assert part.get("minItems", 0) <= part.get("maxItems", 0)
            if "$ref" in part:
                assert len(part) == 1
                assert part["$ref"].removeprefix("#/$defs/") in schema["$defs"]
            if part.get("type") == "object":
                assert (part["required"], part["additionalProperties"]) == (list(part["properties"]), False)
