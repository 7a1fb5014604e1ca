"""Short ways to draw and to look at the result."""

from mcmason.blocks import data_version_of, parse_state, short_name
from mcmason.blueprint import expand, parse

VERSION = data_version_of("1.21.11")


def block(pos, state):
    return {"op": "block", "pos": pos, "block": state}


def cuboid(start, end, state):
    return {"op": "cuboid", "start": start, "end": end, "block": state}


def drawn(*operations, version=VERSION, include=None, **keys):
    return expand(parse({"name": "test", "operations": list(operations), **keys}), version, include)


def cells(expansion):
    volume = expansion.volume
    return {at: volume.state_at(at) for at in volume.positions(volume.is_set)}


def name_at(expansion, *position):
    return short_name(expansion.volume.state_at(position))


def properties_at(expansion, *position):
    return dict(parse_state(expansion.volume.state_at(position))[1])
