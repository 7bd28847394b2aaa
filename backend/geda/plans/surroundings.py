"""What a plan runs against."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property

from geda.answers import Edit
from geda.catalog.catalog import Catalog
from geda.catalog.librarian import Librarian
from geda.context import Context
from geda.plans.library import Library
from geda.progress import Progress
from geda.scene import Scene
from geda.settings import Settings
from geda.sheets import Workbook
from geda.sources.opendata.library import OpenData
from geda.store import Store
from geda_functions.dataset import Rates


@dataclass(frozen=True)
class Surroundings:
    workbooks: Sequence[Workbook]
    context: Context
    settings: Settings
    store: Store
    librarian: Librarian
    library: Library
    rates: Rates
    open_data: OpenData
    today: date = field(default_factory=date.today)

    @cached_property
    def catalog(self) -> Catalog:
        return self.librarian.catalog(self.workbooks, self.progress)

    @property
    def progress(self) -> Progress:
        return self.context.progress

    @property
    def fiscal_start(self) -> int:
        return self.settings.fiscal_year_start

    def of(self, workbooks: Sequence[Workbook]) -> "Surroundings":
        return replace(self, workbooks=workbooks)

    def scene(self, earlier: Sequence[Edit] = ()) -> Scene:
        return Scene(
            self.workbooks, self.context, self.settings, self.store, self.librarian, self.open_data, earlier
        )
