"""A call of the close in plain words, as an offer shows it."""

from geda.plans.plan import Call
from geda_functions.engine import periods, wording

_PERIODS = {
    "ytd": "the year to date",
    "year": "the full year",
    "latest": "the latest month",
    "latest quarter": "the latest quarter",
}
_VARIANCES = {
    "variance": "Variance to {}", "percent": "Variance to {} in percent", "both": "Actuals beside {}",
    "total": "Sum of the variances to {}",
    "count": "Against {}: how many", "whether": "Against {}: yes or no",
}  # fmt: skip
_KEPT = {"unbudgeted": "with actuals and no budget", "unspent": "with a budget and no actuals"}
_OUTLOOKS = {
    "left": "Budget left", "used": "Share of the budget used", "left %": "Share of the budget left",
    "left a month": "Budget left for each coming month", "run rate": "Run rate: the average a month so far",
    "projection": "Run rate times twelve", "projected variance": "Run rate times twelve, less budget",
    "actuals plus budget": "Actuals so far plus the coming months' budget",
}  # fmt: skip


def words_of(call: Call) -> str:
    given = call.arguments
    base = _period(given.get("against", "budget"))
    match call.function:
        case "budget_variance":
            words = [_VARIANCES[given.get("figure", "variance")].format(base)]
        case "budget_outlook":
            words = [_OUTLOOKS[given.get("figure", "left")]]
        case "explain_variance":
            words = [f"Drivers of the variance to {base}"]
        case "make_pack":
            words = ["A report sheet" + f" against {base}" * ("against" in given)]
        case _:
            words = [
                given.get("version", "actual").capitalize() + (" ratio" if "per" in given else " amount")
            ]
            words += [f"against {base}"] * ("against" in given)
    words += (
        [f"for {wording.listing('all costs' if own == 'costs' else own for own in given['only'])}"]
        if "only" in given
        else []
    )
    words += [f"as a share of {given['per']}"] if "per" in given else []
    words += [f"by {wording.listing(given['by'])}"] if "by" in given else []
    words += [f"in {_period(given['period'])}"] if "period" in given else []
    text = " ".join(words)
    if keep := given.get("keep"):
        limit = given.get("beyond", "")
        more = "" if keep == "within" else "by " if limit.startswith("at") else "by more than "
        text += f", those {_KEPT.get(keep, f'that are {keep}')}" + f" {more}{limit}" * bool(limit)
    if top := given.get("top"):
        end = "largest" if top > 0 else "smallest"
        text += f", {end} first" if abs(top) >= 1_000 else f", the {f'{abs(top)} ' * (abs(top) > 1)}{end}"
    return text + f" ({given.get('table')})" * ("table" in given)


def _period(text: str) -> str:
    if text.startswith("ytd "):
        return f"the year to {_period(text[4:])}"
    return _PERIODS.get(text) or (text if text[0].islower() else periods.spoken(text))
