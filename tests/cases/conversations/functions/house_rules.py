"""A team's private functions, for the cases tagged `private`."""

from collections.abc import Sequence

from geda_functions import Column, Data, Filter, Result

_CAR_KG_PER_KM = 0.171
_KG_PER_CRATE = 12


def carbon_saved(data: Data, distance: Column, where: Sequence[Filter] = ()) -> Result:
    """Kilograms of carbon saved by riding a distance in place of driving it.

    Args:
        distance: The kilometres ridden.
        where: The rides to use.

    Examples:
        How much carbon was saved over that distance?
    """
    return Result(value=float(data.select(where)[distance].sum()) * _CAR_KG_PER_KM)


def crates_needed(data: Data, weight: Column, where: Sequence[Filter] = ()) -> Result:
    """How many crates are needed to pack a weight, where each picking starts a new crate.

    Args:
        weight: The kilograms picked.
        where: The pickings to use.

    Examples:
        How many crates are needed for that weight?
    """
    return Result(value=int((-(-data.select(where)[weight] // _KG_PER_CRATE)).sum()))
