"""Chat, screens, the log, and the commands that players and AI clients bring with them."""

import gzip

import pytest


def logged(server):
    return [line[11:] for line in (server.folder / "logs/latest.log").read_text().splitlines()]


@pytest.fixture
def ann(sandbox):
    sandbox.join("Ann", (0.5, -60, 0.5))
    return sandbox.screen("Ann")


@pytest.mark.parametrize(
    ("game", "flavor", "line"),
    [
        ("1.21.11", "vanilla", "[Server thread/INFO]: [Not Secure] <Ann> hi"),
        ("1.21.11", "paper", "[Async Chat Thread - #0/INFO]: [Not Secure] <Ann> hi"),
        ("1.18.2", "vanilla", "[Server thread/INFO]: <Ann> hi"),
    ],
)
def test_unsigned_chat_is_logged_by_flavor_and_version(start, game, flavor, line):
    server = start(game, flavor=flavor)
    server.join("Ann", (0, 0, 0))
    server.chat("Ann", "hi", signed=False)
    assert logged(server)[-1] == line
    assert server.screen("Ann").chat[-1] == "<Ann> hi"


@pytest.mark.parametrize("text", ["a\nb", "§cred", "x" * 257, "/me a\nb"])
def test_what_the_chat_box_cannot_hold_gets_a_player_kicked(sandbox, ann, text):
    sandbox.chat("Ann", text)
    assert logged(sandbox)[-1] == "[Server thread/INFO]: Ann left the game"


def test_say_logs_a_line_break_as_it_is_and_expands_selectors(sandbox, ann, rcon):
    assert rcon("say hello @a\n[00:00:00] second") == ""
    assert logged(sandbox)[-2:] == ["[Server thread/INFO]: [Not Secure] [Rcon] hello Ann", "second"]


def test_only_operators_type_most_commands(sandbox, ann):
    sandbox.chat("Ann", "/me greets @a")
    sandbox.chat("Ann", "/say hi")
    assert ann.chat[-2] == "* Ann greets @a"
    assert ann.chat[-1].startswith("Unknown or incomplete command")
    assert sandbox.run("execute run return run op Ann") == "Made Ann a server operator"
    sandbox.chat("Ann", "/say hi")
    assert ann.chat[-1] == "[Ann] hi"
    assert '"Ann"' in (sandbox.folder / "ops.json").read_text()


def test_the_log_is_packed_at_midnight_and_at_a_restart(sandbox, ann):
    sandbox.pass_midnight()
    sandbox.hurt("Ann", how="was slain by Zombie")
    assert logged(sandbox) == ["[Server thread/INFO]: Ann was slain by Zombie"]
    sandbox.stop()
    sandbox.start()
    first, second = (gzip.decompress(each.read_bytes()) for each in sorted(sandbox.folder.glob("logs/*.gz")))
    assert b"Ann joined the game" in first
    assert b"Ann left the game" in second


@pytest.mark.parametrize(
    ("game", "component", "shown"),
    [
        ("1.21.4", '["a ",{"selector":"@a"}]', "a Ann"),
        ("1.21.4", '{text:"a"}', None),
        ("1.21.4", '{"text":"a","color":"pink"}', None),
        ("1.21.4", '"a\nb"', None),
        ("1.21.5", "{text:'a',extra:[b]}", "ab"),
        ("1.21.5", '{text:"a",click_event:{action:"suggest_command",value:"x"}}', None),
        ("1.21.5", '{text:"a"} b', None),
    ],
)
def test_tellraw_is_json_and_then_snbt_and_is_not_logged(start, game, component, shown):
    server = start(game)
    server.join("Ann", (0, 0, 0))
    before = logged(server)
    reply = server.run(f"tellraw Ann {component}")
    assert ("<--[HERE]" in reply) == (shown is None)
    assert server.screen("Ann").chat[1:] == ([shown] if shown else [])
    assert logged(server) == before


@pytest.mark.parametrize(
    ("command", "reply"),
    [
        ('title Ann actionbar "x"', "Showing new actionbar title for Ann"),
        ('tellraw Bob "x"', "No player was found"),
        ('tellraw @e "x"', "Only players may be affected"),
        ("msg Ann psst", "You whisper to Ann: psst"),
        ("particle flame 99 -60 0", "The particle was not visible for anybody"),
        ("particle flame 99 -60 0 0 0 0 0 1 force Ann", "Displaying particle minecraft:flame"),
        ("tp Ann 1 2 3.25", "Teleported Ann to 1.500000, 2.000000, 3.250000"),
        ("tp 1 2 3", "No entity was found"),
        ("tp Ann ^ ~ ^", "Cannot mix world & local"),
        ("give Ann oak_log 70", "Gave 70 [Oak Log] to Ann"),
        ("gamemode creative Ann", "Set Ann's game mode to Creative Mode"),
        ("tag Ann add red", "Added tag 'red' to Ann"),
        ("kick Ann bye", "Kicked Ann: bye"),
        ("deop Ann", "Nothing changed. The player is not an operator"),
        ("seed", "Seed: [0]"),
        ("difficulty", "The difficulty is Easy"),
        ("help time", "/time add <time>/time query (day|daytime|gametime)/time set"),
        ("help dance", "Unknown command or insufficient permissions"),
    ],
)
def test_replies(sandbox, ann, command, reply):
    assert sandbox.run(command).startswith(reply)


def test_help_has_a_line_for_every_command_and_paper_has_its_own(start):
    server = start("1.21.11", flavor="paper")
    assert "/give <targets> <item> [<count>]/help [<command>]" in server.run("minecraft:help")
    assert "A Mojang provided command" in server.run("help give")


def test_health_and_inventory(sandbox, ann):
    sandbox.run("give Ann stone 70")
    sandbox.hurt("Ann", 5.5)
    assert sandbox.run("data get entity Ann Health").endswith(": 14.5f")
    assert sandbox.run("data get entity Ann Inventory[1].count").endswith(": 6")


def test_execute_carries_place_and_direction(sandbox, ann):
    sandbox.move("Ann", (0.5, -60, 0.5), (90, 0))
    sandbox.run("execute as Ann at @s anchored eyes run setblock ^1 ^ ^3 gold_block")
    sandbox.run("execute positioned 5 0 5 rotated 0 -90 run setblock ^ ^ ^2.5 iron_block")
    sandbox.run('summon armor_stand 0 0 0 {CustomName:"Rex",Tags:["a"]}')
    sandbox.run("execute positioned as Ann run tp @n[tag=a] ~2 ~ ~ facing ~2 ~ ~-1")
    assert sandbox.block((-3, -59, 1)) == "minecraft:gold_block"
    assert sandbox.block((5, 2, 5)) == "minecraft:iron_block"
    (stand,) = sandbox.entities()
    assert (list(stand["Pos"]), abs(stand["Rotation"][0])) == ([2.5, -60, 0.5], 180)


@pytest.mark.parametrize(
    ("game", "question", "answer"),
    [("1.21.11", "daytime", "The time is 18"), ("26.1", "day", "Timeline minecraft:day is at 18")],
)
def test_time_weather_and_difficulty_survive_a_restart(start, game, question, answer):
    server = start(game)
    for command in ("time set midnight", "weather rain", "difficulty hard"):
        server.run(command)
    server.stop()
    server.start()
    test = 'execute if predicate {condition:"weather_check",raining:true,thundering:false}'
    assert server.run(f"time query {question}").startswith(answer)
    assert (server.run(test), server.run("difficulty")) == ("Test passed", "The difficulty is Hard")
