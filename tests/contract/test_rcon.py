"""The protocol's limits."""

from mcrcon import MCRcon

from tests.sandbox.wire import Wire, packet


def test_unmodified_mcrcon_runs_a_command(server):
    with MCRcon(server.host, server.password, server.port) as client:
        assert client.command("execute run list").startswith("There are 0 of a max of")


def test_only_the_right_password_logs_in(server):
    with Wire(server.port, host=server.host) as wire:
        assert wire.exchange(packet(5, 2, "list")) == (-1, 2, "")
        assert wire.exchange(packet(6, 3, "")) == (-1, 2, "")
        assert wire.exchange(packet(7, 3, server.password + "x")) == (-1, 2, "")
        assert wire.exchange(packet(8, 3, server.password)) == (8, 2, "")


def test_an_unknown_type_is_named_in_hex(rcon):
    assert rcon.exchange(packet(9, 200, "")) == (9, 0, "Unknown request c8")


def test_a_command_is_at_most_1446_bytes(rcon):
    def command(length):
        return 'data merge storage contract:long {a:"'.ljust(length - 2, "x") + '"}'

    assert rcon(command(1446)) == "Modified storage contract:long"
    assert rcon(command(1447)) is None


def test_two_packets_in_one_read_close_the_connection(rcon):
    assert rcon.exchange(packet(1, 2, "list") + packet(2, 2, "list")) is None


def test_replies_are_cut_every_4096_java_chars(rcon):
    for _ in range(8):
        rcon(f'data modify storage contract:cut lines append value "{"é" * 600}"')
    first, second = rcon("data get storage contract:cut"), rcon.receive()[2]
    assert len(first) == 4096
    assert (first + second).count("é") == 4800


def test_the_namespace_prefix_works_only_on_paper(server, rcon):
    expected = "There are" if server.flavor == "paper" else "Unknown or incomplete command"
    assert rcon("minecraft:list").startswith(expected)
