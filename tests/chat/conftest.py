from contextlib import ExitStack

import pytest

from tests.chat.stage import Stage


@pytest.fixture
def set_up(tmp_path):
    with ExitStack() as stages:
        yield lambda *version, **settings: stages.enter_context(Stage(tmp_path, *version, **settings))


@pytest.fixture
def stage(set_up):
    return set_up()
