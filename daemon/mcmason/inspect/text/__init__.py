"""Volumes as text that a model can read cheaply."""

from mcmason.inspect.text.listing import Listing, Page, Style
from mcmason.inspect.text.parsing import parse_listing
from mcmason.inspect.text.projection import Projection, Side, project
from mcmason.inspect.text.shrinking import Method, downsample

__all__ = [
    "Listing",
    "Method",
    "Page",
    "Projection",
    "Side",
    "Style",
    "downsample",
    "parse_listing",
    "project",
]
