"""The product itself, on whichever server the suite runs against."""

import pytest

from mcmason import Mason, diff_files
from tests.making import HOUSE


@pytest.mark.parametrize("placer", ["fill", "template"])
def test_build_verify_undo(server, plot, schem, tmp_path, placer):
    if server.data_version < 4325:
        pytest.skip("the house's data is in the format of 1.21.5")
    mason = Mason(
        server.folder,
        state=tmp_path / "state",
        rcon_host=server.host,
        rcon_port=server.port,
        rcon_password=server.password,
    )
    corners = ((plot - 5, -64, -5), (plot + 5, -50, 5))
    mason.capture(tmp_path / "before.schem", *corners)

    assert mason.build(schem(HOUSE), (plot - 3, -61, -3), placer=placer).verified
    assert mason.diff("house").identical
    assert mason.undo(placer=placer).verified

    mason.capture(tmp_path / "after.schem", *corners)
    assert diff_files(tmp_path / "before.schem", tmp_path / "after.schem").identical
