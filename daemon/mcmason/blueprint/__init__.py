"""Blueprints: builds written as JSON operations."""

from mcmason.blueprint.document import Blueprint
from mcmason.blueprint.expand import Expansion, expand
from mcmason.blueprint.parse import parse
from mcmason.blueprint.patch import Patch, patch

__all__ = ["Blueprint", "Expansion", "Patch", "expand", "parse", "patch"]
