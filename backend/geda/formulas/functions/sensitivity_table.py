from collections.abc import Sequence

import pandas as pd

from geda.formulas.graph import Spot
from geda.formulas.model import Model, value_of
from geda.formulas.targets import Targets
from geda.formulas.trials import trying
from geda.formulas.values import number_of
from geda.scene import Scene
from geda_functions import Result, Unanswerable
from geda_functions.chart import Chart, Series
from geda_functions.result import Heading

MOST_TRIALS = 900


def sensitivity_table(
    scene: Scene,
    output: str,
    input: str,
    values: Sequence[float] = (),
    second_input: str | None = None,
    second_values: Sequence[float] = (),
    workbook: str | None = None,
) -> Result:
    """Tabulate a model's result over a range of one or two inputs, like Excel's data table.

    Args:
        output: The label or address of the result.
        input: The label or address of the input that runs down the table.
        values: Its values; 8% is 0.08. None takes the present one, and 10% and 20% either side.
        second_input: An input that runs across.
        second_values: Its values.
        workbook: Its name, if several have these labels.

    Examples:
        How sensitive is NPV to the discount rate?
        Sensitivity table of profit by price and volume
    """
    texts = [input, *([second_input] if second_input else [])]
    targets = Targets(scene, workbook, [(output, "result"), *((text, "input") for text in texts)])
    model, result = targets.model, targets.one(output, "result")
    cells = [targets.one(text, "input") for text in texts]
    for cell in cells:
        if result not in model.graph.downstream([cell.area]):
            raise Unanswerable(f"{model.title(result)} does not depend on {model.title(cell)}.")
    if len(set(cells)) < len(cells):
        raise Unanswerable("Name two different inputs.")
    name, subject = model.short(cells[0]), model.short(result)
    down = _steps(model, cells[0], values)
    across = (
        {subject: {}}
        if len(cells) == 1
        else {
            f"{model.short(cells[1])} {model.shown(cells[1], x)}": {cells[1]: x}
            for x in _steps(model, cells[1], second_values)
        }
    )
    if len(down) * len(across) > MOST_TRIALS:
        raise Unanswerable(f"A sensitivity table can have {MOST_TRIALS} cells; take fewer values.")
    with trying(model, cells, [result]) as trials:
        columns = {
            title: [trials.run({cells[0]: x, **other})[0] for x in down] for title, other in across.items()
        }
    scene.sources += model.sources([*cells, result])
    numbers = [n for column in columns.values() for cell in column if (n := number_of(cell)) is not None]
    span = (
        f"from {model.shown(result, min(numbers))} to {model.shown(result, max(numbers))}"
        if numbers
        else "as shown"
    )
    inputs = " and ".join(map(model.short, cells))
    return Result(
        f"Over these values of {inputs}, {subject} ranges {span}; it is now {model.shown(result)}.",
        table=pd.DataFrame(
            {name: down} | {title: list(map(value_of, own)) for title, own in columns.items()}
        ),
        headings={name: Heading(percent=model.heading(cells[0]).percent)}
        | dict.fromkeys(columns, model.heading(result)),
        chart=Chart(
            type="line",
            fields=[*map(model.short, cells), subject],
            x=[model.shown(cells[0], x) for x in down],
            series=[Series(name=title, values=list(map(number_of, own))) for title, own in columns.items()],
            title=f"{subject} by {inputs}",
            x_title=name,
            y_title=subject,
        ),
        show="table",
    )


def _steps(model: Model, cell: Spot, given: Sequence[float]) -> list[float]:
    now = model.number(cell)
    if not given and not now:
        raise Unanswerable(f"{model.title(cell)} is {model.shown(cell)}; say which values to try.")
    return list(dict.fromkeys(given)) or [float(f"{(now or 0) * f:.12g}") for f in (0.8, 0.9, 1, 1.1, 1.2)]
