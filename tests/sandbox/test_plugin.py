"""The traps of WorldEdit and FAWE, as the stand-ins set them."""

import math
import re
import time
from contextlib import ExitStack

import nbtlib
import pytest

from mcmason.sandbox import Sandbox
from tests.sandbox.wire import Wire

AT = (0, 100, 0)
AIR, STONE, DIRT, VOID = (f"minecraft:{name}" for name in ("air", "stone", "dirt", "structure_void"))
both = pytest.mark.parametrize("name", ["worldedit", "fawe"])


class Operator:
    """Someone who drives the plugin over RCON."""

    def __init__(self, sandbox, wire):
        self.sandbox, self.wire, self.plugin = sandbox, wire, sandbox.plugin
        self.log = sandbox.folder / "logs" / "latest.log"

    def send(self, command):
        return re.sub("§.", "", self.wire(f"{self.plugin.name.lower()}:{command}"))

    def finish(self):
        with self.sandbox.lock:
            self.plugin.tick(hurry=True)

    def __call__(self, *commands):
        """Waits for each command, and gives all that was replied or logged."""
        start, said = self.log.stat().st_size, ""
        for command in commands:
            said += self.send(command)
            self.finish()
        return said + self.log.read_bytes()[start:].decode()

    def save(self, name, row, version=2, data_version=None, more="", entities=""):
        """A schematic of one row of blocks along x."""
        palette = ",".join(f'"{state}":{number}' for number, state in enumerate(dict.fromkeys(row)))
        data = ",".join(f"{list(dict.fromkeys(row)).index(state)}b" for state in row)
        blocks = f"Palette:{{{palette}}},BlockEntities:[{entities}],"
        blocks = f"Blocks:{{{blocks}Data:[B;{data}]}}" if version == 3 else f"{blocks}BlockData:[B;{data}]"
        head = f"Version:{version},DataVersion:{data_version or self.sandbox.data_version}"
        text = f"{{{head},Width:{len(row)}s,Height:1s,Length:1s,{more}{blocks}}}"
        self.plugin.schematics.mkdir(exist_ok=True)
        root = nbtlib.parse_nbt(f"{{Schematic:{text}}}" if version == 3 else text)
        nbtlib.File(root).save(self.plugin.schematics / f"{name}.schem", gzipped=True)

    def hold(self, row, **options):
        self.save("held", row, **options)
        return self("/schem load held.schem")

    def row(self, length, start=AT, dimension="overworld"):
        x, y, z = start
        return [self.sandbox.block((x + step, y, z), dimension) for step in range(length)]


@pytest.fixture
def start(tmp_path):
    with ExitStack() as stack:

        def start(name, game=None, aim=True):
            sandbox = stack.enter_context(Sandbox(tmp_path, game=game, plugin=name))
            operator = Operator(sandbox, stack.enter_context(Wire(sandbox.port, sandbox.password)))
            if aim:
                operator("/world world", "/pos1 0,100,0")
            return operator

        yield start


@pytest.mark.parametrize(("game", "right", "wrong"), [("1.21.5", "/", "//"), ("1.21.11", "//", "/")])
def test_slashes_differ_by_version_and_the_prefix_fits_both(start, game, right, wrong):
    wire = start("worldedit", game).wire
    assert "Removed world override" in wire(f"{right}world")
    assert wire(f"{wrong}world").startswith("Unknown or incomplete command")
    assert "Removed world override" in wire("worldedit:/world")
    assert wire("fastasyncworldedit:/world").startswith("Unknown or incomplete command")


def test_on_old_paper_a_slash_turns_fill_into_the_plugins(start):
    assert "WorldEdit" in start("worldedit", "1.21.5").wire("/fill 0 0 0 1 1 1 stone")


@pytest.mark.parametrize(("name", "title"), [("worldedit", "WorldEdit"), ("fawe", "FastAsyncWorldEdit")])
def test_version_finds_any_plugin_whose_name_holds_the_word(start, name, title):
    wire = start(name).wire
    assert re.sub("§.", "", wire("version WorldEdit")).startswith(f"{title} version ")
    assert "not running any plugin" in wire("version WorldGuard")


def test_colour_codes_break_up_a_reply(start):
    wire = start("worldedit").wire
    reply = wire("//pos1 1,2,3")
    assert reply.startswith("§d")
    assert "set to (1, 2, 3)" not in reply
    assert wire("//pos1 1,2,3") == "§cPosition already set.\n"


def test_a_load_finishes_after_its_reply(start):
    op = start("worldedit")
    op.hold([STONE])
    op.save("next", [DIRT])
    op.plugin.delay = math.inf
    assert op.send("/schem load next.schem") == ""
    op.send("/paste")
    assert op.row(1) == [STONE]
    op.finish()
    op.send("/paste")
    assert op.row(1) == [DIRT]


def test_what_a_load_says_can_leak_into_another_reply(start):
    op = start("worldedit")
    op.save("a", [STONE])
    op.plugin.delay, op.plugin.leaks = 0, True
    op.send("/schem load a.schem")
    assert op.send("/gmask") == "a.schem loaded. Paste it with //paste\nGlobal mask disabled.\n"


@both
def test_after_a_failed_load_the_old_clipboard_stays(start, name):
    op = start(name)
    op.hold([STONE])
    op.plugin.failing_loads = 1
    assert ("could not be read" in op.hold([DIRT])) == (name == "fawe")
    op("/paste")
    assert op.row(1) == [STONE]


@pytest.mark.parametrize(
    ("game", "bare", "missing"),
    [("1.21.5", "Rcon loaded", "does not exist!"), ("1.21.11", "Invalid value", "schematic filename")],
)
def test_only_7_3_adds_the_extension(start, game, bare, missing):
    op = start("worldedit", game)
    op.save("a", [STONE])
    assert bare in op("/schem load a")
    assert missing in op("/schem load b.schem")


@both
def test_damaged_files_and_paths_out_of_the_folder_are_refused(start, name):
    op = start(name)
    op.save("../outside", [STONE])
    (op.plugin.schematics / "junk.schem").write_bytes(b"junk")
    assert re.search("outside allowable root|does not exist", op("/schem load ../outside.schem"))
    assert re.search("Unknown schematic format|could not be read", op("/schem load junk.schem"))
    assert "clipboard is empty" in op("/paste")


def test_the_console_shares_the_session_and_a_restart_loses_it(start):
    op = start("worldedit")
    op.hold([STONE, STONE])
    op.sandbox.edit((6, 100, 0), "dirt")
    for command in ("//world world_nether", "//pos1 5,100,0", "//world world", "//gmask dirt"):
        op.sandbox.run(command)
    op("/paste")
    assert op.row(2, (5, 100, 0)) == [AIR, STONE]
    op.sandbox.stop()
    op.sandbox.start()
    assert "provide a world" in op.sandbox.run("//paste")


def test_a_limit_stops_an_edit_half_way(start):
    op = start("worldedit")
    op.hold([STONE] * 3)
    assert "Max blocks changed in an operation reached (2)" in op("/limit 2", "/paste")
    assert op.row(3) == [STONE, STONE, AIR]


@both
def test_worlds_have_bukkit_names_and_a_bad_one_keeps_the_old(start, name, tmp_path):
    (tmp_path / "server.properties").write_text("level-name=My World\n")
    op = start(name, aim=False)
    op.hold([STONE])
    op("/world my_world_the_end", "/pos1 0,100,0")
    assert "Not a valid world: minecraft:overworld" in op("/world minecraft:overworld")
    op("/paste")
    assert (op.row(1), op.row(1, dimension="end")) == ([AIR], [STONE])


def test_another_world_clears_the_selection_when_it_is_next_used(start):
    op = start("worldedit")
    assert "(2)." in op("/pos2 1,100,0")
    assert "Make a region selection" in op("/world world_nether", "/set stone")


def test_fawe_answers_later_in_the_log_and_says_pasted_before_it_writes(start):
    op = start("fawe")
    op.hold([STONE])
    op.plugin.delay, op.plugin.flush_delay = 0, math.inf
    assert [op.send(each) for each in ("/paste", "/gmask", "/size -c")] == ["", "", ""]
    log = op.log.read_text()
    assert "/INFO]: The clipboard has been pasted at (0, 100, 0)\n" in log
    assert "Size: (1, 1, 1)" in log
    assert "Global mask disabled" not in log
    assert op.row(1) == [AIR]
    op.finish()
    assert op.row(1) == [STONE]
    assert "Global mask disabled" in op.log.read_text()


def test_fawe_works_through_its_queue_while_no_command_comes(start):
    op = start("fawe")
    op("/pos2 0,100,0")
    op.send("/set stone")
    for _ in range(1000):
        if op.row(1) != ["minecraft:air"]:
            break
        time.sleep(0.01)
    assert op.row(1) == ["minecraft:stone"]


@both
def test_only_fawe_moves_pos1_into_the_world(start, name):
    assert ("(0, 319, 0)" if name == "fawe" else "(0, 400, 0)") in start(name)("/pos1 0,400,0")


@both
@pytest.mark.parametrize(
    ("version", "more", "x"),
    [
        (2, "Offset:[I;9,9,9],", 0),
        (2, "Metadata:{WEOffsetX:3,WEOffsetY:0,WEOffsetZ:0},", 3),
        (3, "Offset:[I;-2,0,0],", -2),
    ],
)
def test_offsets(start, name, version, more, x):
    op = start(name)
    op.hold([STONE], version=version, more=more)
    op("/paste")
    assert op.row(1, (x, 100, 0)) == [STONE]


@both
def test_only_fawe_needs_an_offset_in_version_3(start, name):
    assert ("could not be read" in start(name).hold([STONE], version=3)) == (name == "fawe")


@both
def test_flags_and_masks(start, name):
    op = start(name)
    op.hold([STONE, AIR, VOID])
    plain, with_v = (DIRT, VOID) if name == "worldedit" else (VOID, DIRT)
    for flags, expected in {
        "": [STONE, AIR, plain],
        "-v": [STONE, AIR, with_v],
        "-a": [STONE, DIRT, plain],
        "-m air": [DIRT, AIR, DIRT],
        "-m !minecraft:structure_void": [STONE, AIR, DIRT],
    }.items():
        op("/pos2 2,100,0", "/set dirt", f"/paste {flags}")
        assert op.row(3) == expected, flags


@both
def test_unknown_states_become_air_with_only_a_warning(start, name):
    op = start(name)
    said = op.hold(["minecraft:stoen", "minecraft:oak_log[axis=w]", STONE])
    assert said.count("/WARN]: Invalid BlockState in palette") == 2
    op("/pos2 2,100,0", "/set dirt", "/paste")
    assert op.row(3) == [AIR, AIR, STONE]


@both
def test_an_old_file_is_upgraded(start, name):
    op = start(name)
    chest = '{Id:"minecraft:chest",Pos:[I;1,0,0],Items:[{Slot:0b,id:"minecraft:apple",Count:7b}]}'
    op.hold(["minecraft:grass_path", "minecraft:chest"], data_version=2586, entities=chest)
    op("/paste")
    assert op.row(1) == ["minecraft:dirt_path"]
    assert op.sandbox.block_data((1, 100, 0))["Items"][0]["count"] == 7


@both
def test_cells_beyond_the_height_are_dropped_without_a_word(start, name):
    op = start(name)
    op.hold([STONE], more="Metadata:{WEOffsetX:0,WEOffsetY:1,WEOffsetZ:0},")
    assert "has been pasted" in op("/pos1 0,319,0", "/paste")
    assert op.row(1, (0, 319, 0)) == [AIR]


@both
def test_a_container_is_emptied_even_by_its_like_and_undo_refills_it(start, name):
    op = start(name)
    op.sandbox.edit(AT, 'barrel{Items:[{Slot:0b,id:"diamond",count:3}]}')
    op.hold(["minecraft:barrel"])
    op("/paste")
    assert not op.sandbox.block_data(AT)["Items"]
    assert "Undid 1" in op("/undo")
    assert op.sandbox.block_data(AT)["Items"][0]["count"] == 3
    assert "Nothing left to undo" in op("/paste", "clearhistory", "/undo")


@pytest.mark.parametrize(
    ("name", "commands", "expected"),
    [
        ("worldedit", [], (True, True)),
        ("worldedit", ["/perf neighbors off"], (False, True)),
        ("worldedit", ["/perf neighbors off", "/perf update off"], (False, False)),
        ("fawe", [], (False, False)),
        ("fawe", ["/perf neighbors on"], (True, False)),
        ("fawe", ["/perf neighbors on", "/fast on"], (False, False)),
    ],
)
def test_side_effects(start, monkeypatch, name, commands, expected):
    asked = []
    monkeypatch.setattr(
        "mcmason.sandbox.plugin.edits.put_with_side_effects",
        lambda *_, neighbors, update: asked.append((neighbors, update)),
    )
    op = start(name)
    op.hold([STONE])
    op(*commands, "/paste")
    assert asked == [expected]


@both
def test_a_failing_paste_places_half(start, name):
    op = start(name)
    op.hold([STONE, STONE])
    op.plugin.failing_pastes = 1
    assert re.search("Please report this error|was cancelled: Low memory", op("/paste"))
    assert op.row(2) == [STONE, AIR]
