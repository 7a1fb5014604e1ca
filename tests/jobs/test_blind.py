import pytest

from mcmason import Mason, RefusedError, SetupError
from tests.making import AT, HOUSE, at


def remote(sandbox, **settings):
    return Mason(rcon_host="127.0.0.1", rcon_port=sandbox.port, rcon_password=sandbox.password, **settings)


def test_places_with_no_files_and_says_that_there_is_no_undo(sandbox, mason, schem):
    sandbox.edit(at(2, 2, 2), "dirt")
    sandbox.run("forceload add 0 0")
    result = remote(sandbox).build_blind(schem(HOUSE), AT)
    assert (result.mismatches, result.checked > 100) == ([], True)
    assert "no undo" in result.warnings[0]
    assert sandbox.forced() == {(0, 0)}
    assert not (sandbox.folder / "mcmason").exists()
    assert mason.diff_file(schem(HOUSE), AT).identical


def test_the_spot_check_can_fail(sandbox, schem):
    sandbox.faults.drop_command("gold_block")
    assert remote(sandbox).build_blind(
        schem({(0, 0, 0): "stone", (1, 0, 0): "gold_block"}), AT
    ).mismatches == [at(1, 0, 0)]


def test_policy_still_applies(sandbox, schem):
    with pytest.raises(RefusedError, match="can run commands"):
        remote(sandbox).build_blind(schem({(0, 0, 0): "command_block"}), AT)


def test_a_server_that_does_not_tell_its_version(start, schem):
    sandbox, _ = start(game="1.21.5")
    with pytest.raises(SetupError, match="does not tell its version"):
        remote(sandbox).build_blind(schem(HOUSE), AT)
    assert remote(sandbox, game="1.21.5").build_blind(schem(HOUSE), AT).mismatches == []
