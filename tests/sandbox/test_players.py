"""Players, their edits, and the hook that lets a test act between commands."""

import pytest

from mcmason.errors import InputError


def test_a_player_keeps_chunks_loaded(sandbox):
    sandbox.join("Ann", (1000.5, -60, 0.5))
    assert sandbox.run("setblock 1100 0 0 stone").startswith("Changed")
    assert sandbox.run("execute as @a run data get entity @s Pos") == (
        "Ann has the following entity data: [1000.5d, -60.0d, 0.5d]"
    )
    sandbox.leave("Ann")
    assert sandbox.run("setblock 1100 0 0 dirt") == "That position is not loaded"


@pytest.mark.parametrize(
    ("position", "found"),
    [
        ((3.2, 0, 1), True),
        ((3.4, 0, 1), False),
        ((1, -1.5, 1), True),
        ((1, -2, 1), False),
        ((1, 3, 1), False),
    ],
)
def test_a_selector_box_finds_any_part_of_a_body(sandbox, position, found):
    sandbox.join("Ghost", (1, 1, 1), gamemode="spectator")
    sandbox.join("Far", (1, 1, 1), "the_nether")
    sandbox.join("Ann", (99, 0, 0))
    sandbox.move("Ann", position)
    reply = sandbox.run("execute if entity @a[x=0,y=0,z=0,dx=2,dy=2,dz=2,gamemode=!spectator]")
    assert reply == ("Test passed. Count: 1" if found else "Test failed")


def test_an_edit_just_before_a_guarded_fill_survives(sandbox, rcon):
    sandbox.before_command = lambda command: sandbox.edit((1, 0, 0), "gold_block")
    assert rcon("fill 0 0 0 2 0 0 stone replace air") == "Successfully filled 2 block(s)"
    assert list(sandbox.commands) == ["fill 0 0 0 2 0 0 stone replace air"]


def test_the_hook_can_crash_the_server(sandbox, rcon):
    sandbox.before_command = lambda command: sandbox.crash()
    assert rcon("save-all") is None
    sandbox.start()
    assert not sandbox.forced()


def test_a_bad_edit_is_refused(sandbox):
    with pytest.raises(InputError, match="Unknown block type"):
        sandbox.edit((0, 0, 0), "cheese")
