import os

import pytest
from hypothesis import settings

from mcmason import Mason
from mcmason.sandbox import Sandbox
from tests.making import QUICK, write_file

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_outside_settings(monkeypatch):
    """Whoever runs the tests may have MCMASON_SERVER pointing at a real world."""
    for name in list(os.environ):
        if name.startswith("MCMASON_") and name != "MCMASON_ACCEPT_EULA":
            monkeypatch.delenv(name)


@pytest.fixture
def start(tmp_path):
    """Starts a sandbox with the given options, and gives it with a Mason for it."""
    started = []

    def start(settings=None, **options):
        sandbox = Sandbox(tmp_path / "server", **options)
        sandbox.start()
        started.append(sandbox)
        return sandbox, Mason(sandbox.folder, **{"timing": QUICK, **(settings or {})})

    yield start
    for sandbox in started:
        sandbox.stop()


@pytest.fixture
def sandbox(start):
    return start()[0]


@pytest.fixture
def mason(sandbox):
    with Mason(sandbox.folder, timing=QUICK) as mason:
        yield mason


@pytest.fixture
def schem(tmp_path):
    """Writes `name`.schem from a mapping of positions or boxes to blocks."""
    return lambda blocks, name="house", **options: write_file(tmp_path / f"{name}.schem", blocks, **options)
