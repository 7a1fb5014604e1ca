import pytest

from tests.web.site import served


@pytest.fixture
def site(sandbox, tmp_path):
    with served(sandbox, folder=tmp_path / "drop") as site:
        yield site
