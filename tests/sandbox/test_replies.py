"""Reply texts, against the game's own language files."""

import json
import re

import pytest

from mcmason.sandbox import Sandbox
from tests.corpus import SHARED
from tests.sandbox.wire import write_template

REPLIES = SHARED / "reference" / "replies.json"
SCRIPT = [
    ("forceload query", "commands.forceload.added.none"),
    ("forceload add 0 0", "commands.forceload.added.single"),
    ("forceload query", "commands.forceload.list.single"),
    ("forceload add 0 0", "commands.forceload.added.failure"),
    ("forceload add 0 0 40 40", "commands.forceload.added.multiple"),
    ("forceload add 0 0 400 400", "commands.forceload.toobig"),
    ("forceload query", "commands.forceload.list.multiple"),
    ("forceload query 0 0", "commands.forceload.query.success"),
    ("forceload query 0 99", "commands.forceload.query.failure"),
    ("nonsense", "command.unknown.command"),
    ("fill 0 0 0", "command.unknown.command"),
    ("list of things", "command.unknown.argument"),
    ("setblock 0 0 0 cheese", "argument.block.id.invalid"),
    ("setblock 0 0 0 #logs", "argument.block.tag.disallowed"),
    ("setblock 0 0 0 oak_log[axis=x,axis=y]", "argument.block.property.duplicate"),
    ("setblock 0 0 0 oak_log[axis=w]", "argument.block.property.invalid"),
    ("setblock 0 0 0 oak_log[axis]", "argument.block.property.novalue"),
    ("setblock 0 0 0 oak_log[axis=x", "argument.block.property.unclosed"),
    ("setblock 0 0 0 oak_log[age=1]", "argument.block.property.unknown"),
    ("setblock 0 -65 0 stone", "argument.pos.outofworld"),
    ("setblock 99 0 0 stone", "argument.pos.unloaded"),
    ("setblock 0 0 0 chest", "commands.setblock.success"),
    ("setblock 0 0 0 chest", "commands.setblock.failed"),
    ("fill 0 1 0 1 1 1 stone", "commands.fill.success"),
    ("fill 0 1 0 1 1 1 stone", "commands.fill.failed"),
    ("fill 0 1 0 40 40 40 stone", "commands.fill.toobig"),
    ("data get block 0 0 0", "commands.data.block.query"),
    ("data get block 0 1 0", "commands.data.block.invalid"),
    ("data merge block 0 0 0 {a:1}", "commands.data.block.modified"),
    ("data merge block 0 0 0 {x:0}", "commands.data.merge.failed"),
    ("data merge storage a:b {l:[1,2]}", "commands.data.storage.modified"),
    ("data get storage a:b", "commands.data.storage.query"),
    ("data get storage a:b l[]", "commands.data.get.multiple"),
    ("data modify storage a:b l[0] append value 1", "commands.data.modify.expected_list"),
    ("data modify storage a:b l merge value {}", "commands.data.modify.expected_object"),
    ("data modify storage a:b l insert 5 value 1", "commands.data.modify.invalid_index"),
    ("data get entity Ann Pos", "commands.data.entity.query"),
    ("data merge entity Ann {a:1}", "commands.data.entity.invalid"),
    ("data get entity @s Pos", "argument.entity.notfound.entity"),
    ("execute in moon run list", "argument.dimension.invalid"),
    ("execute if block 0 0 0 chest", "commands.execute.conditional.pass"),
    ("execute unless block 0 0 0 chest", "commands.execute.conditional.fail"),
    ("execute if entity @a", "commands.execute.conditional.pass_count"),
    ("execute unless entity @a", "commands.execute.conditional.fail_count"),
    ("execute if blocks 0 0 0 40 40 40 0 0 0 all", "commands.execute.blocks.toobig"),
    ("place template a:none 0 0 0", "commands.place.template.invalid"),
    ("place template a:some 0 0 0", "commands.place.template.success"),
    ("place template a:flat 0 0 0", "commands.place.template.failed"),
    ("list", "commands.list.players"),
    ("save-on", "commands.save.alreadyOn"),
    ("save-off", "commands.save.disabled"),
    ("save-off", "commands.save.alreadyOff"),
    ("save-on", "commands.save.enabled"),
    ("save-all", "commands.save.saving commands.save.success"),
    ("forceload remove 0 0", "commands.forceload.removed.single"),
    ("forceload remove 0 0", "commands.forceload.removed.failure"),
    ("forceload remove 0 0 40 20", "commands.forceload.removed.multiple"),
    ("forceload remove all", "commands.forceload.removed.all"),
]


@pytest.mark.skipif(not REPLIES.is_file(), reason="the reference in ../shared is absent")
@pytest.mark.parametrize(("game", "language"), [("1.21.5", "1.21.4"), ("1.21.11",) * 2, ("26.1",) * 2])
def test_replies_are_the_games_own(tmp_path, game, language):
    formats = json.loads(REPLIES.read_text())["versions"][language]
    with Sandbox(tmp_path, game=game) as server:
        server.join("Ann", (0, 0, 0), "the_end")
        folder = tmp_path / "world/generated/a" / ("structure" if game == "26.1" else "structures")
        write_template(folder, "some", {(0, 0, 0): "stone"}, 4325)
        write_template(folder, "flat", {(0, 0, 0): "stone"}, 4325, size=(1, 0, 1))
        for command, keys in SCRIPT:
            pattern = re.escape("".join(formats[key] for key in keys.split())).replace("%s", ".+")
            assert re.fullmatch(rf"{pattern}(.*<--\[HERE\])?", server.run(command)), command


def test_a_parse_error_points_at_its_place(sandbox):
    assert sandbox.run("fill 0 0 0 1 1 1 stone replace strict") == (
        "Unknown block type 'minecraft:strict'...e replace strict<--[HERE]"
    )


def test_what_is_not_modelled_says_so(sandbox):
    assert sandbox.run("place template a:b 0 0 0 180").startswith("The sandbox does not model turning")


def test_version_is_unknown_before_1_21_6(tmp_path):
    with Sandbox(tmp_path, game="1.21.5") as server:
        assert server.run("version").startswith("Unknown or incomplete command")
    with Sandbox(tmp_path, game="1.21.6") as server:
        assert server.run("version").startswith("Server version info:id = 1.21.6name = 1.21.6data = 4435")


def test_paper_tells_its_version_only_after_checking_for_updates(tmp_path):
    with Sandbox(tmp_path, flavor="paper") as server:
        assert server.run("version") == "Checking version, please wait...\n"
        assert server.run("version").startswith("This server is running Paper version 1.21.11-")
        assert "data = 4671" in server.run("minecraft:version")
