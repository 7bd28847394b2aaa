"""The process that runs queries. Jobs come in on standard input, and each result goes out as Arrow."""

import json
import os
import pickle
import queue
import sys
import threading
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import duckdb
import pyarrow as pa

_LOCKED: dict[str, Any] = {
    "temp_directory": "",  # never spill to disk
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "allow_community_extensions": False,
    "allow_persistent_secrets": False,
    "python_enable_replacements": False,
    "threads": 1,  # so that the same query gives the same order and the same last digit
}
# The other table functions read files, settings or memory, or switch on logs.
_TABLE_FUNCTIONS = {"range", "generate_series", "unnest"}
_IDLE_SECONDS = 600
_LENGTH_BYTES = 8
RESULT, FAULT = b"r", b"f"


class NotAllowed(Exception):
    pass


def locked(megabytes: int) -> duckdb.DuckDBPyConnection:
    db = duckdb.connect(config={"memory_limit": f"{megabytes}MiB", **_LOCKED})
    db.execute("SET enable_progress_bar = false; SET enable_external_access = false")
    db.execute("SET lock_configuration = true")
    return db


def screen(db: duckdb.DuckDBPyConnection, query: str) -> None:
    """By DuckDB's own parser, whatever another made of the text."""
    statements = db.extract_statements(query)
    parsed = json.loads(db.execute("SELECT json_serialize_sql(?)", [query]).fetchall()[0][0])
    if [statement.type for statement in statements] != [duckdb.StatementType.SELECT] or parsed["error"]:
        raise NotAllowed("Only one SELECT statement is allowed, and a PIVOT needs its IN list")
    for node in _nodes(parsed):
        if node.get("type") == "TABLE_FUNCTION" and node["function"]["function_name"] not in _TABLE_FUNCTIONS:
            raise NotAllowed("Only the given tables can be read")


def _nodes(tree: Any) -> Iterator[dict[str, Any]]:
    if isinstance(tree, dict):
        yield tree
    if isinstance(tree, dict | list):
        for branch in tree.values() if isinstance(tree, dict) else tree:
            yield from _nodes(branch)


class Job(NamedTuple):
    query: str
    tables: Mapping[str, Mapping[str, str]]  # a table → each of its columns → the key of its values
    new: Mapping[str, pa.Array]  # the values that this process lacks, by key
    dropped: list[str]
    most_rows: int


def answer(db: duckdb.DuckDBPyConnection, query: str, tables: Mapping[str, pa.Table], most: int) -> bytes:
    try:
        screen(db, query)
        for name, table in tables.items():
            db.register(name, table)
        result = db.sql(query).limit(most + 1).to_arrow_table()
        with pa.ipc.new_stream(sink := pa.BufferOutputStream(), result.schema) as stream:
            stream.write_table(result)
        return RESULT + bytes(sink.getvalue())
    except NotAllowed as error:
        fault = [str(error), ""]
    except (duckdb.Error, pa.ArrowException, ValueError, OverflowError, RecursionError) as error:
        said = " ".join(str(error).partition("\nLINE ")[0].split())[:500]
        is_early = isinstance(
            error, duckdb.ParserException | duckdb.BinderException | duckdb.CatalogException
        )
        fault = [said, ""] if is_early else [type(error).__name__, said]  # early: before any cell is read
    finally:
        for name in tables:
            db.unregister(name)
    return FAULT + json.dumps(fault).encode()


def _receive(jobs: "queue.Queue[Job]") -> None:
    """On a thread, so that the process ends with its parent even in the middle of a query."""
    try:
        while True:
            jobs.put(Job(*pickle.load(sys.stdin.buffer)))
    finally:
        os._exit(0)


def _send(reply: bytes) -> None:
    sys.stdout.buffer.write(len(reply).to_bytes(_LENGTH_BYTES) + reply)
    sys.stdout.buffer.flush()


def _serve(megabytes: int) -> None:
    jobs, held, db = queue.Queue[Job](), dict[str, pa.Array](), locked(megabytes)
    threading.Thread(target=_receive, args=(jobs,), daemon=True).start()
    while True:
        job = jobs.get(timeout=_IDLE_SECONDS)
        held = {key: values for key, values in held.items() if key not in job.dropped} | dict(job.new)
        _send(b"loaded")  # the limits count from here
        tables = {
            name: pa.table({column: held[key] for column, key in columns.items()})
            for name, columns in job.tables.items()
        }
        _send(answer(db, job.query, tables, job.most_rows))


if __name__ == "__main__":
    try:
        _serve(int(sys.argv[1]))
    finally:
        os._exit(0)
