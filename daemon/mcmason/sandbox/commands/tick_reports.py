"""`tick query` and Paper's `mspt`. Both time the ticks alone, so neither shows what RCON commands cost."""

from mcmason.sandbox.commands.source import Action, Source
from mcmason.sandbox.game import Game
from mcmason.sandbox.reader import Reader, not_modelled
from mcmason.sandbox.tick_loop import TICK_SECONDS, TICKS_PER_SECOND

_SAMPLE = 100
_PAPER_SPANS_SECONDS = (5, 10, 60)


def parse_tick(reader: Reader, game: Game) -> Action:
    verb = reader.next().literal("query", "rate", "step", "sprint", "freeze", "unfreeze")
    if verb != "query":
        raise not_modelled(f"'{verb}'", reader.at - len(verb))
    return _query


def mspt(source: Source) -> None:
    spans = (_milliseconds(source, seconds * TICKS_PER_SECOND) for seconds in _PAPER_SPANS_SECONDS)
    figures = ("§7/".join(map(_coloured, (sum(each) / len(each), min(each), max(each)))) for each in spans)
    source.tell("§6Server tick times §e(§7avg§e/§7min§e/§7max§e)§6 from last 5s§7,§6 10s§7,§6 1m§e:\n")
    source.tell(f"§6◴ {'§e, '.join(figures)}\n")


def _query(source: Source) -> None:
    times = _milliseconds(source, _SAMPLE)
    average = sum(times) / len(times)
    ranked = sorted([0.0] * (_SAMPLE - len(times)) + times)  # the game's record starts full of zeros
    lagging = average > TICK_SECONDS * 1000
    source.messages += (
        "The game is running" + (", but can't keep up with the target tick rate" if lagging else " normally"),
        f"Target tick rate: 20.0 per second.\nAverage time per tick: {average:.1f}ms (Target: 50.0ms)",
        f"Percentiles: P50: {ranked[50]:.1f}ms P95: {ranked[95]:.1f}ms P99: {ranked[99]:.1f}ms",
        f"{source.worded(', sample', '. Sample')}: {_SAMPLE}",
    )


def _milliseconds(source: Source, ticks: int) -> list[float]:
    return [each * 1000 for each in list(source.game.loop.own_times)[-ticks:]] or [0.0]


def _coloured(milliseconds: float) -> str:
    return f"§{'c' if milliseconds >= 50 else 'e' if milliseconds >= 40 else 'a'}{milliseconds:.1f}"
