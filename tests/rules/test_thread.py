"""A conversation's thread is stored as JSON between prompts."""

from pydantic import TypeAdapter

from geda.assistant import Assistant
from geda.evaluation.cases import read_cases
from geda.hosts.files import FileHost
from geda.rules.thread import Thread
from geda.settings import Settings
from tests import needs

CASES = needs.ROOT / "tests" / "cases" / "conversations"


def test_a_thread_comes_back_from_json_as_it_was():
    stored = TypeAdapter(Thread)
    for case in read_cases([CASES / "cases.jsonl"]):
        assistant = Assistant(Settings(functions=CASES / "functions"), [FileHost(case.files)])
        thread = Thread()
        for prompt in case.turns:
            assistant.rules.answer(prompt, thread, assistant.surroundings())
            assert stored.validate_json(stored.dump_json(thread)) == thread
