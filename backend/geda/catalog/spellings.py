"""Labels that are one name in several spellings: UK, U.K. and United Kingdom; Acme Ltd and ACME Limited."""

import re

import numpy as np
import pandas as pd

from geda.catalog import places
from geda.catalog.words import phrase
from geda.tables.text import fold

MOST_LABELS = 2_000  # a column with more holds names of rows, which nobody counts by
_LEGAL_FORM = re.compile(r" (?:ltd|limited|inc|incorporated|llc|llp|plc|gmbh|ag|bv|nv|sa|corp|corporation)$")
_WORDS = re.compile(r"[^ ,/_-]+")


def usual_spellings(values: pd.Series) -> dict[str, str]:
    """For each label that has other spellings: the commonest of them, or of a country the longest."""
    if len(values.cat.categories) > MOST_LABELS:
        return {}
    labels = [str(label) for label in values.cat.categories]
    countries = [places.country_names().get(phrase(label.replace(".", ""))) for label in labels]
    if 2 * sum(code is not None for code in countries) > len(labels):
        countries = [
            code or places.country_codes().get(label) for code, label in zip(countries, labels, strict=True)
        ]
    else:
        countries = [None] * len(labels)
    groups: dict[str, list[int]] = {}
    for number, (label, country) in enumerate(zip(labels, countries, strict=True)):
        groups.setdefault(country or _bare(label), []).append(number)
    alike = [numbers for numbers in groups.values() if len(numbers) > 1]
    if not alike:
        return {}
    counts = np.bincount(values.cat.codes.to_numpy().astype(int) + 1, minlength=len(labels) + 1)[1:]
    return {
        labels[number]: labels[
            max(numbers, key=lambda own: (not countries[own] and counts[own], len(labels[own])))
        ]
        for numbers in alike
        for number in numbers
    }


def _bare(label: str) -> str:
    """Without dots, gaps and legal form. In a code, a grade or an address, each mark may count."""
    text = fold(label)
    if len(text) < 2 or "@" in text or not text[0].isalpha() or text[-1] == "-" or re.search(r"\d", text):
        return text
    words = _WORDS.findall(text.replace(".", "").replace("'", "").replace("’", "").replace("&", " and "))
    return _LEGAL_FORM.sub("", " ".join(words)).replace(" ", "")
