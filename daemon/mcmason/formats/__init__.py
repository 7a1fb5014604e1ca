"""Schematic files: Sponge, Litematica and the game's structures."""

from mcmason.formats.entities import entity_nbt
from mcmason.formats.errors import IncompleteFileError
from mcmason.formats.read import read_schematic
from mcmason.formats.schematic import Schematic
from mcmason.formats.sponge_writer import write_sponge
from mcmason.formats.structure_writer import encode_structure

__all__ = [
    "IncompleteFileError",
    "Schematic",
    "encode_structure",
    "entity_nbt",
    "read_schematic",
    "write_sponge",
]
