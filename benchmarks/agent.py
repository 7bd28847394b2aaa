"""What the agent's tools cost on a table that is loaded."""

from collections.abc import Iterator
from types import SimpleNamespace

import duckdb
import pyarrow as pa

from benchmarks import data
from benchmarks.measuring import Effort, Figure, medians, spoken, timed
from geda.agent.gate import Gate
from geda.assistant import Assistant
from geda.settings import Settings
from geda.tools.workbench import Workbench

_MOST_SECONDS = 0.05
_SQL = "SELECT Region, sum(Revenue) FROM Orders WHERE Channel = 'Online' AND Units > {} GROUP BY 1 ORDER BY 1"


def tools(effort: Effort) -> Iterator[Figure]:
    """From the model's arguments to the text that it is sent, with the checks and the sources."""
    frame = data.orders(size := 100_000 // effort.shrink)
    book = data.workbook("Orders", frame)
    assistant = Assistant(Settings(), [SimpleNamespace(workbooks=lambda _: [book])])
    around, db = assistant.surroundings(), duckdb.connect(config={"threads": 1})
    db.register("Orders", pa.Table.from_pandas(frame))

    def call(name: str, **arguments: object) -> float:
        bench, gate = Workbench(around, assistant.warm_up, {}), Gate(around.settings, around.catalog)
        return timed(lambda: gate.reply(bench.call(name, arguments), around.catalog))[0]

    def query(number: int) -> list[float]:
        return [call("query", sql=_SQL.format(number)), timed(db.sql(_SQL.format(number)).fetchall)[0]]

    query(0)
    ours, bare = medians(map(query, range(1, effort.rounds + 1)))
    work, beyond = f"the agent's `query` on {size:,} loaded rows", ours - bare
    yield Figure(
        work,
        spoken(ours),
        f"the query alone: {spoken(bare)}",
        f"+{spoken(beyond)}",
        "+50 ms",
        beyond <= _MOST_SECONDS,
    )
    by_region = {"data": "Orders", "measures": [{"of": "Revenue"}], "groups": [{"column": "Region"}]}
    others = {
        "aggregate": by_region,
        "describe_table": {"table": "Orders"},
        "read_range": {"range": "Sheet1!A1:J50"},
    }
    for name, arguments in others.items():
        call(name, **arguments)
        (ours,) = medians([call(name, **arguments)] for _ in range(effort.rounds))
        yield Figure(f"its `{name}`", spoken(ours), "", spoken(ours), "50 ms", ours <= _MOST_SECONDS)
