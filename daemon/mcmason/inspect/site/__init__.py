"""Surveying terrain."""

from mcmason.inspect.site.ground import Column, Ground, ground_of
from mcmason.inspect.site.kinds import Kind
from mcmason.inspect.site.nearest import Found, nearest_blocks
from mcmason.inspect.site.plots import Plot, find_plots

__all__ = ["Column", "Found", "Ground", "Kind", "Plot", "find_plots", "ground_of", "nearest_blocks"]
