"""Talking to a vanilla or Paper server: RCON, command text, chunk loading and the placers."""

from mcmason.server.dialect import OVERWORLD, Dialect, Flavor, dimension_id
from mcmason.server.folder import Address, RconOverrides, ServerFolder
from mcmason.server.marks import Chunks, Marks
from mcmason.server.placer import REACH, Delivery, Guard, Placer, PlacerName
from mcmason.server.rcon import ConnectionLostError
from mcmason.server.session import Session
from mcmason.server.templates import TemplateFolder

__all__ = [
    "OVERWORLD",
    "REACH",
    "Address",
    "Chunks",
    "ConnectionLostError",
    "Delivery",
    "Dialect",
    "Flavor",
    "Guard",
    "Marks",
    "Placer",
    "PlacerName",
    "RconOverrides",
    "ServerFolder",
    "Session",
    "TemplateFolder",
    "dimension_id",
]
