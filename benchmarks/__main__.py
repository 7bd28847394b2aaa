"""Prints every figure beside its baseline as a Markdown table. Exits with 1 if a target is missed."""

import argparse
import os
import sys
from contextlib import chdir
from dataclasses import astuple
from tempfile import TemporaryDirectory

from benchmarks import agent, close, commands, edits, files, live, models, questions
from benchmarks.measuring import Effort

BENCHMARKS = {
    "files": files.files,
    "awkward": files.awkward,
    "sheets": questions.sheets,
    "pandasai": commands.pandasai,
    "million": questions.million,
    "fifty": questions.fifty,
    "edit": live.edit,
    "formulas": live.formulas,
    "models": models.models,
    "tools": agent.tools,
    "saving": edits.saving,
    "close": close.close,
    "growth": commands.growth,
    "start": commands.start,
}


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(BENCHMARKS)}; all if none is named")
    parser.add_argument("--rounds", type=int, default=5, choices=range(1, 8), help="to take the median of")
    parser.add_argument("--shrink", type=int, default=1, help="divide the tables' sizes, for a quick look")
    options = parser.parse_args()
    if unknown := set(options.names) - set(BENCHMARKS):
        parser.error(f"there is no benchmark {', '.join(unknown)}")
    print("| work | GEDA | baseline | outcome | at most | met |\n| --- | --- | --- | --- | --- | --- |")
    missed = False
    with TemporaryDirectory(ignore_cleanup_errors=True) as home, chdir(home):
        os.environ.update(GEDA_HOME=home, GEDA_PLANNER="builtin", GEDA_OFFLINE="1")
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
        for name in options.names or BENCHMARKS:
            for figure in BENCHMARKS[name](Effort(options.shrink, options.rounds)):
                print(
                    "|",
                    " | ".join(astuple(figure)[:-1]),
                    "| yes |" if figure.met else "| **no** |",
                    flush=True,
                )
                missed |= not figure.met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
