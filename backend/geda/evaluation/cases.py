"""Case files: a JSON object a line, with the files to open, the turns to send and what to expect."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from geda.answers import Status
from geda.errors import GedaError

Cell = bool | int | float | str | None


class _Expected(BaseModel):
    model_config = ConfigDict(extra="forbid")  # a misspelt key would silently weaken a case

    tol: float | None = Field(default=None, ge=0)


class ExpectedChart(_Expected):
    type: str | None = None
    fields: list[str] | None = None
    series: list[list[Cell]] | None = None
    ordered: bool = True


class ExpectedColumn(_Expected):
    file: str
    values: list[Cell]


class ExpectedSheet(_Expected):
    rows: list[list[Cell]]
    ordered: bool = False


class Expectation(_Expected):
    status: list[Status] | None = None
    value: Cell = None
    values: list[Cell] | None = None
    rows: list[list[Cell]] | None = None
    chart: ExpectedChart | None = None
    column: ExpectedColumn | None = None
    sheet: ExpectedSheet | None = None
    says: list[str] | None = None  # words that the answer must hold, alone or beside one of the above
    ordered: bool = False

    @model_validator(mode="after")
    def _expects_something(self) -> "Expectation":
        if not self.model_dump(exclude_none=True).keys() - {"tol", "ordered"}:
            raise ValueError("it needs one of status, value, values, rows, chart, column, sheet and says")
        return self


class Case(BaseModel):
    id: str = Field(coerce_numbers_to_str=True)
    files: list[Path]
    turns: list[str] = Field(min_length=1)
    expect: Expectation
    tags: list[str] = []
    function: str | None = None  # the one that answers it, for top-five recall
    earlier: list[str] = []  # a conversation before this one, for GEDA to learn from


def read_cases(paths: Sequence[Path], tag: str | None = None) -> list[Case]:
    cases = [case for path in paths for case in _read(path) if tag is None or tag in case.tags]
    if not cases:
        raise GedaError(
            f"No case has the tag '{tag}'; check its spelling." if tag else "The files hold no cases."
        )
    return cases


def sample(cases: Sequence[Case], size: int, seed: int) -> list[Case]:
    """In their own order, which keeps the cases on one workbook together."""
    chosen = random.Random(seed).sample(range(len(cases)), min(size, len(cases)))
    return [cases[position] for position in sorted(chosen)]


def _read(path: Path) -> Iterator[Case]:
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except (OSError, UnicodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not UTF-8 text"
        raise GedaError(f"{path} cannot be read ({cause}); give a .jsonl file of cases.") from None
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        try:
            case = Case.model_validate_json(line)
        except ValidationError as error:
            problem = error.errors()[0]
            cause = ": ".join(filter(None, [".".join(map(str, problem["loc"])), problem["msg"]]))
            raise GedaError(
                f"Line {number} of {path} is not a case ({cause}); see docs/evaluating.md."
            ) from None
        case.files = [(path.parent / file).resolve() for file in case.files]
        if missing := [file for file in case.files if not file.exists()]:
            raise GedaError(
                f"Line {number} of {path} names {missing[0]}, which is not there; correct the path."
            )
        yield case
