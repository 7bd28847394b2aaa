"""The different texts of a column. Whatever is asked of a text is asked once, or of all of them at once."""

from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from geda.tables.cells import Cells, Objects


class Texts:
    """Of cells that all hold text: the different ones in order, and each cell's place among them."""

    def __init__(self, cells: Cells) -> None:
        places = cells.values.astype(np.int32)
        self.codes: NDArray[np.int32]
        if (places[1:] > places[:-1]).all():  # as in a column of ids
            self.codes = np.arange(len(places), dtype=np.int32)
        else:
            codes, places = pd.factorize(places)
            self.codes = codes.astype(np.int32)
        self.array: Objects = cells.pool[places]

    @cached_property
    def distinct(self) -> list[str]:
        listed: list[str] = self.array.tolist()
        return listed

    @cached_property
    def joined(self) -> str:
        """With a NUL between each two."""
        joined = "\0".join(self.distinct)
        if joined.count("\0") >= len(self.distinct):
            return "\0".join(text.replace("\0", " ") for text in self.distinct)
        return joined


def holds(text: str, part: str) -> bool:
    """A search for one character is many times quicker than one for several, and most fail on the first."""
    return all(character in text for character in part) and part in text
