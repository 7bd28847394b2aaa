import json

import pytest
from typer.testing import CliRunner

from geda.cli.commands import app
from geda.errors import GedaError
from tests import needs
from tests.agent.asking import total
from tests.models.scripted import Raw, scripted_server

CASES = needs.ROOT / "tests" / "cases"
CASE = {"id": "sum", "files": ["Sales.csv"], "turns": ["total sales"], "expect": {"value": 3}, "tags": ["a"]}


@pytest.fixture
def cases(tmp_path):
    (tmp_path / "Sales.csv").write_text("Product,Sales\nDesk,1\nLamp,2\n", encoding="utf-8")
    lines = [
        CASE | {"function": "aggregate"},
        CASE | {"id": "<script>", "expect": {"value": 4}, "tags": ["b"], "function": "no_such"},
        CASE | {"id": 3, "turns": ["total sales of Sofa"], "tags": ["b"]},
    ]
    path = tmp_path / "cases.jsonl"
    path.write_text("\r\n".join(map(json.dumps, lines)) + "\r\n\r\n", encoding="utf-8-sig")
    return path


def printed(*arguments):
    return CliRunner().invoke(app, ["eval", *map(str, arguments)], catch_exceptions=False).stdout


def scores(*arguments):
    return json.loads(printed(*arguments, "--json"))


def test_scores_by_tag_and_a_report(cases, tmp_path, home):
    own = scores(cases, "--report", tmp_path / "report.html")["builtin"]
    assert [own["all"][verdict] for verdict in ("right", "wrong", "declined")] == [1, 1, 1]
    assert (own["tags"]["a"]["right"], own["tags"]["b"]["right"], own["all"]["recall"]) == (1, 0, 0.5)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    assert "1 (33%)" in printed(cases)
    assert not list(home.iterdir())


def test_several_models_recorded_and_replayed(cases, tmp_path):
    with scripted_server(total("Sales")) as server:
        both = ["--model", f"ollama:a@{server.url}", "--model", f"openai:b@{server.url}/v1"]
        command = [cases, "--tag", "a", *both, "--planner", "model", "--planner", "auto"]
        recorded = scores(*command, "--record", tmp_path / "replies.jsonl")
        replayed = scores(*command, "--replay", tmp_path / "replies.jsonl")
    assert len(server.bodies) == 2
    for run in (recorded, replayed):
        assert {name: own["all"]["right_by_planner"] for name, own in run.items()} == {
            "ollama:a": {"model": 1},
            "openai:b": {"model": 1},
            "auto with ollama:a": {"builtin": 1},
            "auto with openai:b": {"builtin": 1},
        }
        assert run["ollama:a"]["all"]["prompt_tokens"] == 10


def test_a_run_stops_when_the_model_is_down_and_resumes(cases, tmp_path):
    with scripted_server(total("Sales"), Raw(401), total("Sales")) as server:
        command = [cases, "--model", f"ollama:a@{server.url}", "--results", tmp_path / "results.jsonl"]
        with pytest.raises(GedaError, match="did not accept the key"):
            scores(*command)
        assert len((tmp_path / "results.jsonl").read_bytes().splitlines()) == 1
        finished, asked = scores(*command), len(server.bodies)
        assert (scores(*command), len(server.bodies)) == (finished, asked)
    assert finished["ollama:a"]["all"]["cases"] == 3


def test_learned_corrections_count_only_with_learning():
    command = [CASES / "conversations" / "cases.jsonl", "--tag", "learned"]
    taught, untaught = (scores(*command, flag)["builtin"]["all"] for flag in ("--learn", "--no-learn"))
    assert taught["cases"] == taught["right"] > untaught["right"]


def test_a_sample_is_the_same_each_time(cases):
    first, second = (scores(cases, "--sample", 2, "--seed", 5)["builtin"] for _ in range(2))
    assert first["all"]["cases"] == 2
    assert first["all"]["right_by_planner"] == second["all"]["right_by_planner"]
    assert first["tags"].keys() == second["tags"].keys()


@pytest.mark.parametrize(
    ("line", "arguments", "words"),
    [
        ("{", [], "Line 1 of .* is not a case"),
        (json.dumps(CASE | {"expect": {"valeu": 3}}), [], "expect.valeu"),
        (json.dumps(CASE | {"expect": {}}), [], "needs one of"),
        (json.dumps(CASE | {"files": ["Gone.xlsx"]}), [], "Gone.xlsx, which is not there"),
        ("", [], "no cases"),
        (json.dumps(CASE), ["--tag", "z"], "No case has the tag"),
        (json.dumps(CASE), ["--planner", "auto"], "needs a model"),
        (json.dumps(CASE), ["--model", "llama"], "ollama:NAME"),
        (json.dumps(CASE), ["--replay", "none.jsonl"], "no recording"),
        (json.dumps(CASE), ["--report", "Sales.xlsx"], r"\.html"),
    ],
)
def test_bad_input(cases, line, arguments, words):
    cases.write_text(line, encoding="utf-8")
    with pytest.raises(GedaError, match=words):
        printed(cases, *arguments)
