"""Any NBT that goes into commands comes out of the server's own parser the same, however it is split."""

import pytest
from hypothesis import given, settings
from nbtlib import Compound, List, String

from mcmason.sandbox import Sandbox
from mcmason.server.snbt import UnwritableError, in_parts
from tests.nbt.samples import compounds


@pytest.mark.parametrize("game", ["1.20.4", "1.21.11"])
def test_data_survives_being_sent_whole_or_in_parts(tmp_path, game):
    with Sandbox(tmp_path, game=game) as sandbox:
        split = []

        def stored(tag, room):
            tails = list(in_parts("data", tag, room, sandbox.data_version))
            assert all(len(tail.encode()) <= room for tail in tails)
            sandbox.run("data remove storage test:s data")
            replies = [sandbox.run(f"data modify storage test:s {tail}") for tail in tails]
            assert all(reply.startswith("Modified storage") for reply in replies), (tails, replies)
            split.append(len(tails) > 1)
            return sandbox.run("data get storage test:s data")

        @settings(max_examples=150)
        @given(compounds)
        def check(tag):
            whole = Compound(first=tag, second=List([tag, tag]), padding=String("x" * 40))
            try:
                assert stored(whole, 90) == stored(whole, 10**6)
            except UnwritableError:
                return

        check()
    assert sum(split) > 10
