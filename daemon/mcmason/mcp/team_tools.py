"""Tools for working with people: their notes and their messages."""

from mcmason.mcp.call import Call, Group

TEAM = Group(Call)
