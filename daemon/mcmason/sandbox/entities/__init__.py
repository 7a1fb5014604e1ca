"""Entities other than players. They keep their place: none moves, ages or thinks."""
