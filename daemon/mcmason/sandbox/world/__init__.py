"""Blocks in memory and on disk."""
