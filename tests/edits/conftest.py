import pytest

from tests.edits.sites import Site, shop
from tests.harness.fixtures import *  # noqa: F403


@pytest.fixture
def file(tmp_path, home):
    return Site.of_file(shop(tmp_path / "Shop.xlsx"), home)


@pytest.fixture
def live(tmp_path, excel):
    book, state = excel.open(shop(tmp_path / "Shop.xlsx")), excel.backend.state
    return Site(state.desk, state.live, book.id)


@pytest.fixture(params=["file", "live"])
def site(request):
    return request.getfixturevalue(request.param)
