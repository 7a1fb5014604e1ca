"""Commands that change the world: `//paste`, `//set` and `//undo`."""

from dataclasses import replace

import numpy as np

from mcmason.blocks import parse_state
from mcmason.sandbox.plugin.base import Plugin
from mcmason.sandbox.plugin.edits import Edit
from mcmason.sandbox.plugin.masks import EXISTING, NOT_VOID, BlockMask, read_block, read_mask
from mcmason.sandbox.plugin.messages import RefusalError, not_modelled, vector
from mcmason.sandbox.plugin.settings import optional
from mcmason.volume import shifted

_MOST_CELLS_SET = 1 << 27


def paste(plugin: Plugin, words: list[str]) -> list[str]:
    session, states = plugin.session, plugin.game.states
    world = session.need_world()
    flags, source_mask = _read_flags(plugin, words)
    clipboard = session.need_clipboard()
    point = clipboard.origin if "o" in flags else session.selection.corner(1)
    skips_void = ("v" in flags) != plugin.v_pastes_void
    masks = (
        source_mask,
        session.source_mask,
        EXISTING if "a" in flags else None,
        NOT_VOID if skips_void else None,
    )
    chosen = np.ones(clipboard.cells.shape, np.bool_)
    for mask in filter(None, masks):
        chosen &= mask.test(states, clipboard.cells)
    box = clipboard.box_at(point)
    data = {shifted(offset, box.low): each for offset, each in clipboard.data.items()}
    failing = plugin.failing_pastes > 0
    plugin.failing_pastes -= failing
    count = plugin.submit(_allowed(plugin, Edit(world, box, clipboard.cells, chosen, data)), failing)
    return [f"The clipboard has been pasted at {vector(point)}", *plugin.counted(count, pasted=True)]


def set_blocks(plugin: Plugin, words: list[str]) -> list[str]:
    session, states = plugin.session, plugin.game.states
    world = session.need_world()
    number = states.of(*parse_state(read_block(optional(words), states)))
    edit = None
    if box := session.selection_here().box().overlap(world.bounds):
        if box.cell_count > _MOST_CELLS_SET:
            raise not_modelled("a selection this large")
        cells = np.full(box.shape, number, np.uint16)
        edit = _allowed(plugin, Edit(world, box, cells, np.ones(box.shape, np.bool_), {}))
    return plugin.counted(plugin.submit(edit, failing=False), pasted=False)


def undo(plugin: Plugin, words: list[str]) -> list[str]:
    if words:
        raise not_modelled("undoing several edits at once")
    if not plugin.session.history:
        raise RefusalError("Nothing left to undo.")
    plugin.write(plugin.session.history.pop(), keep_history=False)
    return ["Undid 1 available edits."]


def _allowed(plugin: Plugin, edit: Edit) -> Edit | None:
    """The part inside the world that the global mask lets through. That mask tests what is there now."""
    inside, mask = edit.inside_world(), plugin.session.mask
    if inside is None or mask is None:
        return inside
    return replace(inside, chosen=inside.chosen & mask.test(plugin.game.states, edit.world.cells(inside.box)))


def _read_flags(plugin: Plugin, words: list[str]) -> tuple[set[str], BlockMask | None]:
    flags: set[str] = set()
    mask, rest = None, iter(words)
    for word in rest:
        if word == "-m":
            mask = read_mask(next(rest, ""), plugin.game.states)
        elif word.startswith("-"):
            flags.update(word[1:])
        else:
            raise RefusalError("Too many arguments.")
    if others := flags - set("aov"):
        raise not_modelled(f"//paste -{min(others)}")
    return flags, mask
