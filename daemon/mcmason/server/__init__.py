"""Talking to a vanilla or Paper server: RCON, command text, chunk loading and the placers."""

from mcmason.server.dialect import OVERWORLD, Dialect, Flavor, dimension_id
from mcmason.server.folder import Address, RconOverrides, ServerFolder
from mcmason.server.marks import Chunks, Marks
from mcmason.server.pacing import Pacer, Speed
from mcmason.server.placer import REACH, Delivery, Guard, Placer, ReplanError
from mcmason.server.rcon import ConnectionLostError
from mcmason.server.routes import PlacerName, Routes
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
    "Pacer",
    "Placer",
    "PlacerName",
    "RconOverrides",
    "ReplanError",
    "Routes",
    "ServerFolder",
    "Session",
    "Speed",
    "TemplateFolder",
    "dimension_id",
]
