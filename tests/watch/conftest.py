from collections.abc import Iterator
from pathlib import Path

import pytest

from mcmason.sandbox import Sandbox
from tests.watch.bench import Bench


@pytest.fixture
def sandbox(tmp_path: Path) -> Iterator[Sandbox]:
    with Sandbox(tmp_path / "server") as running:
        yield running


@pytest.fixture
def bench(sandbox: Sandbox, tmp_path: Path) -> Iterator[Bench]:
    made = Bench(sandbox, tmp_path / "drop")
    with made.mason:
        yield made
