"""A bare RCON client that can also break the rules, and plain readers and writers for a server's files."""

import io
import socket
import struct
import zlib

import nbtlib


def packet(request, kind, body):
    raw = body.encode()
    return struct.pack("<iii", len(raw) + 10, request, kind) + raw + b"\0\0"


class Wire:
    def __init__(self, port, password=None, host="127.0.0.1"):
        self.socket = socket.create_connection((host, port), timeout=120)
        self._incoming = self.socket.makefile("rb")
        if password is not None:
            assert self.exchange(packet(1, 3, password)) == (1, 2, "")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._incoming.close()
        self.socket.close()

    def receive(self):
        """The id, type and body of the next packet, or None if the server hung up."""
        try:
            header = self._incoming.read(12)
        except ConnectionError:
            return None
        if not header:
            return None
        length, request, kind = struct.unpack("<iii", header)
        return request, kind, self._incoming.read(length - 8)[:-2].decode()

    def exchange(self, data):
        self.socket.sendall(data)
        return self.receive()

    def __call__(self, command):
        """The first fragment of the reply, or None if the server hung up."""
        reply = self.exchange(packet(2, 2, command))
        return reply and reply[2]


def chunk_bytes(region_folder, x, z):
    """A zlib chunk's NBT, or nothing if it was never saved."""
    path = region_folder / f"r.{x >> 5}.{z >> 5}.mca"
    data = path.read_bytes() if path.exists() else b""
    slot = 4 * (x % 32 + z % 32 * 32)
    start = int.from_bytes(data[slot : slot + 3]) * 4096
    return zlib.decompress(data[start + 5 :]) if start else b""


def saved_chunk(region_folder, x, z):
    return nbtlib.File.parse(io.BytesIO(chunk_bytes(region_folder, x, z)))


def write_template(folder, name, cells, data_version, size=None, keys=("Name", "Properties"), entities=""):
    """`cells` maps an offset to a state, or to a state and its block entity's SNBT."""
    palette, blocks = [], []
    for offset, cell in cells.items():
        state, snbt = (cell, None) if isinstance(cell, str) else cell
        block, _, listed = state.rstrip("]").partition("[")
        properties = ",".join('{}:"{}"'.format(*each.split("=")) for each in listed.split(",") if each)
        palette.append(f'{{{keys[0]}:"minecraft:{block}",{keys[1]}:{{{properties}}}}}')
        blocks.append(f"{{pos:{list(offset)},state:{len(blocks)}{f',nbt:{snbt}' if snbt else ''}}}")
    size = size or [max(axis) + 1 for axis in zip(*cells, strict=True)]
    lists = (
        f"size:{list(size)},palette:[{','.join(palette)}],blocks:[{','.join(blocks)}],entities:[{entities}]"
    )
    folder.mkdir(parents=True, exist_ok=True)
    root = nbtlib.parse_nbt(f"{{DataVersion:{data_version},{lists}}}")
    nbtlib.File(root).save(folder / f"{name}.nbt", gzipped=True)


def place_new(server, cells, at="0 10 0", data_version=None, options="", **template):
    """Writes a template under a new name and places it."""
    folder = server.folder / "world/generated/test/structures"
    name = f"t{len(list(folder.glob('*')))}"
    write_template(folder, name, cells, data_version or server.data_version, **template)
    return server.run(f"place template test:{name} {at} {options}".strip())
