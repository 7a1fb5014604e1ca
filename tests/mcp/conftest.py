from collections.abc import Iterator
from pathlib import Path

import pytest

from mcmason.sandbox import Sandbox
from tests.watch.bench import GOLD, STONE, write_row


@pytest.fixture
def anyio_backend() -> str:
    return "asyncio"


@pytest.fixture
def sandbox(tmp_path: Path) -> Iterator[Sandbox]:
    with Sandbox(tmp_path / "server") as running:
        yield running


@pytest.fixture
def house(tmp_path: Path) -> Path:
    """In the watched folder, with no position, so that a daemon leaves it alone."""
    return write_row(tmp_path / "drop" / "house.schem", STONE, *[GOLD] * 19)
