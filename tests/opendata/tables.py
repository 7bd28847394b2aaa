"""Tables for the test service: invented ones in CBS's format, and the real one where it is at hand."""

import json
from itertools import product

import pandas as pd

from tests import needs

GUESTS, HOMES, JOBS = "90001NED", "90002ENG", "83583NED"

# Three breakdowns of one country. Keys are padded, and the last town's figure is withheld.
REGIONS = {
    "NL01  ": ("Nederland", 100),
    "PV20  ": ("Groningen (PV)", 30),
    "PV21  ": ("Fryslân (PV)", 70),
    "GM0014": ("Groningen", 21),
    "GM0047": ("Veendam", 9),
    "GM0080": ("Leeuwarden", 69.8),
    "GM0088": ("Schiermonnikoog", None),
}
# A hierarchy in one list, each parent above its parts.
LODGINGS = {
    "T001047": ("Totaal logiesvormen", 20),
    "A1": ("Hotels en pensions", 13),
    "A2": ("Hotels", 9),
    "A3": ("Pensions", 4),
    "A4": ("Verblijfsrecreatie", 7),
    "A5": ("Kampeerterreinen", 5),
    "A6": ("Huisjesterreinen", 2),
}
PERIODS = {
    **{f"2022KW0{n}": (f"2022 {n}e kwartaal", n) for n in (1, 2, 3, 4)},
    "2022JJ00": ("2022", 10),
    **{f"2023KW0{n}": (f"2023 {n}e kwartaal", n + 1) for n in (1, 2, 3, 4)},
    "2023JJ00": ("2023", 14),
    "2024MM01": ("2024 januari", 0.5),
}


def _listing(table, title, summary):
    return {"Identifier": table, "Title": title, "Summary": summary, "Modified": "2024-03-01T02:00:00"}


def _codes(members):
    return [{"Key": key, "Title": title, "CategoryGroupID": None} for key, (title, _) in members.items()]


def _column(kind, key, title, **more):
    return {"Type": kind, "Key": key, "Title": title, **more}


def add_invented(services):
    rows = [
        {
            "Logiesvorm": lodging,
            "RegioS": region,
            "Perioden": period,
            "Gasten_1": size and LODGINGS[lodging][1] * size * PERIODS[period][1],
            "Bezettingsgraad_2": 40.0 + LODGINGS[lodging][1],
        }
        for lodging, (region, (_, size)), period in product(LODGINGS, REGIONS.items(), PERIODS)
    ]
    properties = [
        _column("Dimension", "Logiesvorm", "Logiesvorm"),
        _column("GeoDimension", "RegioS", "Regio's"),
        _column("TimeDimension", "Perioden", "Perioden"),
        _column("Topic", "Gasten_1", "Gasten", Unit="x 1 000", Decimals=1),
        _column("Topic", "Bezettingsgraad_2", "Bezettingsgraad", Unit="%", Decimals=1),
    ]
    codes = {"Logiesvorm": _codes(LODGINGS), "RegioS": _codes(REGIONS), "Perioden": _codes(PERIODS)}
    services.add(
        _listing(
            GUESTS, "Logiesaccommodaties; gasten in hotels en op campings, regio", "Toerisme in Nederland"
        ),
        {"DataProperties": properties, "TypedDataSet": rows, **codes},
    )
    estimates = {"V": ("Estimate", 300), "L": ("Lower bound", 290), "U": ("=Upper bound", 310)}
    years = {"2022JJ00": ("2022", 1), "2023JJ00": ("2023", 2)}
    rows = [
        {"Margins": key, "Periods": year, "Value_1": estimates[key][1] * years[year][1]}
        for key, year in product(estimates, years)
    ]
    properties = [
        _column("Dimension", "Margins", "Margins"),
        _column("TimeDimension", "Periods", "Periods"),
        _column("Topic", "Value_1", "Sales value", Unit="mln euro", Decimals=0),
    ]
    services.add(
        _listing(HOMES, "Existing own homes; value of dwellings sold", "House sales"),
        {
            "DataProperties": properties,
            "TypedDataSet": rows,
            "Margins": _codes(estimates),
            "Periods": _codes(years),
        },
    )
    for number, title in enumerate(["Landbouw; gewassen en dieren", "Overledenen; doodsoorzaak"], 3):
        services.catalogue.append(_listing(f"9000{number}NED", title, "") | {"RecordCount": 10})


def add_real(services):
    """© CBS, CC BY 4.0."""
    folder = needs.shared("open-data")
    parts = {
        path.stem: json.loads(
            pd.read_parquet(path).rename(columns={"odata_type": "odata.type"}).to_json(orient="records")
        )
        for path in (folder / JOBS).glob("*.parquet")
    }
    for path in sorted((folder / "catalogue").glob("*.json")):
        listing = json.loads(path.read_text(encoding="utf-8"))
        services.add(listing, parts) if path.stem == JOBS else services.catalogue.append(listing)
