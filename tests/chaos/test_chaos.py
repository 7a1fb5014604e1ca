import sys

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="the full-disk fault needs prlimit")
def test_a_short_run():
    from tests.chaos.run import run

    struck, totals = run(faults=60, seed=1)
    assert len(struck) >= 6
    assert totals["player blocks found intact"] > 0
