from contextlib import ExitStack

import pytest

from mcmason.blocks import data_version_of
from mcmason.sandbox import Sandbox
from tests.sandbox.wire import Wire, write_template


@pytest.fixture
def sandbox(tmp_path):
    """The default server, with the four chunks around the origin loaded."""
    with Sandbox(tmp_path / "server") as server:
        server.run("forceload add -1 -1 0 0")
        yield server


@pytest.fixture
def start(tmp_path):
    """Starts a server of the given release, with the four chunks around the origin loaded."""
    with ExitStack() as servers:

        def start(game, name="server", **options):
            server = servers.enter_context(Sandbox(tmp_path / name, game=game, **options))
            server.run("forceload add -1 -1 0 0")
            return server

        yield start


@pytest.fixture
def stage(tmp_path):
    """Starts a server of the given release with a stone floor at y 9, paused if the release can be."""
    with ExitStack() as servers:

        def stage(game="1.21.4"):
            server = servers.enter_context(Sandbox(tmp_path / "stage", game=game))
            server.run("forceload add -1 -1 0 0")
            server.run("fill -16 9 -16 15 9 15 stone")
            if server.data_version >= data_version_of("1.21.2"):
                server.faults.pause()
            return server

        yield stage


@pytest.fixture
def rcon(sandbox):
    with Wire(sandbox.port, sandbox.password) as wire:
        yield wire


@pytest.fixture
def regions(sandbox):
    return sandbox.folder / "world" / "region"


@pytest.fixture
def place(sandbox):
    """Writes a template under a new name and places it."""
    folder = sandbox.folder / "world/generated/test/structures"

    def place(cells, at="0 0 0", data_version=sandbox.data_version, **options):
        name = f"t{len(list(folder.glob('*')))}"
        write_template(folder, name, cells, data_version, **options)
        return sandbox.run(f"place template test:{name} {at} none none 1.0 0 strict")

    return place
