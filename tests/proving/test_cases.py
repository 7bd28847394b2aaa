"""Every formula given for the sample questions is recalculated in LibreOffice."""

import json

import pytest

from geda.assistant import Assistant, Conversation
from geda.hosts.files import FileHost
from geda.settings import load_settings
from tests.needs import ROOT
from tests.proving.spreadsheet import Spreadsheet


@pytest.mark.parametrize(("name", "least"), [("materials", 0.8), ("office", 0.8), ("traps", 0.3)])
def test_formulas_give_the_same_figures(name, least, tmp_path):
    folder, spreadsheet = ROOT / "tests" / "cases" / name, Spreadsheet(tmp_path)
    assistant, hosts, single = Assistant(load_settings(), [], learn=False), {}, {}
    for line in (folder / "cases.jsonl").read_text(encoding="utf-8").splitlines():
        case, conversation = json.loads(line), Conversation()
        files = tuple(folder / file for file in case["files"])
        assistant.hosts = [hosts.setdefault(files, FileHost(files))]
        for prompt in case["turns"]:
            answer = assistant.ask(prompt, conversation)
            assert answer.status != "error", prompt
            spreadsheet.add(prompt, answer, assistant.workbooks())
        if answer.value is not None and not any(note.startswith("Converted") for note in answer.notes):
            single[" / ".join(case["turns"]) + case["id"]] = answer.formula

    assert spreadsheet.differences() == []
    lacking = [prompt for prompt, formula in single.items() if formula is None]
    assert len(lacking) <= (1 - least) * len(single), lacking
