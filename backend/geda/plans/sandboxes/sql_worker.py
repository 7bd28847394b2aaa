"""The process that runs one query: tables come in on standard input, and JSON goes out."""

import json
import os
import pickle
import sys
import threading
from collections.abc import Iterator
from typing import Any

import duckdb
import pandas as pd

from geda import limits
from geda.plans.sandboxes.results import as_json

_LOCKED: dict[str, Any] = {
    "temp_directory": "",  # never spill to disk
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "allow_community_extensions": False,
    "allow_persistent_secrets": False,
    "python_enable_replacements": False,
    "threads": 2,
}
# The other table functions read files, settings or memory, or switch on logs.
_TABLE_FUNCTIONS = {"range", "generate_series", "unnest"}


class NotAllowed(Exception):
    pass


def locked(frames: dict[str, pd.DataFrame], megabytes: int) -> duckdb.DuckDBPyConnection:
    db = duckdb.connect(config={"memory_limit": f"{megabytes}MiB", **_LOCKED})
    for name, frame in frames.items():
        db.register(name, frame)
    db.execute("SET enable_progress_bar = false; SET enable_external_access = false")
    db.execute("SET lock_configuration = true")
    return db


def screen(db: duckdb.DuckDBPyConnection, query: str, tables: set[str]) -> None:
    statements = db.extract_statements(query)
    parsed = json.loads(db.execute("SELECT json_serialize_sql(?)", [query]).fetchall()[0][0])
    if [statement.type for statement in statements] != [duckdb.StatementType.SELECT] or parsed["error"]:
        raise NotAllowed("Only one SELECT statement is allowed")
    nodes = list(_nodes(parsed))
    for node in nodes:
        if node.get("type") == "TABLE_FUNCTION" and node["function"]["function_name"] not in _TABLE_FUNCTIONS:
            raise NotAllowed("Only the given tables can be read")
    if not any(str(node.get("table_name")).lower() in tables for node in nodes):
        raise NotAllowed("The query must read one of the given tables")
    selected = parsed["statements"][0]["node"].get("select_list")
    if selected and not any(
        n.get("class") in ("COLUMN_REF", "STAR", "WINDOW") or _counts(n) for n in _nodes(selected)
    ):
        raise NotAllowed("The result must be computed from the tables, not written into the query")


def _counts(node: dict[str, Any]) -> bool:
    return str(node.get("function_name")).startswith("count")


def _nodes(tree: Any) -> Iterator[dict[str, Any]]:
    if isinstance(tree, dict):
        yield tree
    if isinstance(tree, dict | list):
        for branch in tree.values() if isinstance(tree, dict) else tree:
            yield from _nodes(branch)


def answer(query: str, frames: dict[str, pd.DataFrame], megabytes: int) -> str:
    db = locked(frames, megabytes)
    print(flush=True)  # loaded: the limits count from here
    try:
        screen(db, query, set(frames))
        cursor = db.execute(query)
        columns = [column[0] for column in cursor.description]
        rows = cursor.fetchmany(limits.CODE_RESULT_ROWS + 1)
        return as_json(pd.DataFrame(rows, columns=columns, dtype=object), limits.CODE_RESULT_ROWS)
    except NotAllowed as error:
        return json.dumps({"reason": str(error), "detail": ""})
    except (duckdb.Error, ValueError, OverflowError, RecursionError) as error:
        said = " ".join(str(error).partition("\nLINE ")[0].split())
        if isinstance(error, duckdb.ParserException | duckdb.BinderException | duckdb.CatalogException):
            return json.dumps({"reason": said[:500], "detail": ""})  # raised before any cell is read
        return json.dumps({"reason": type(error).__name__, "detail": said})


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    job = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    print(answer(*job)[: limits.CODE_RESULT_BYTES + 1], flush=True)
    os._exit(0)
