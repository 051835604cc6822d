"""The progress plot's geometry: a small panel for the field, and one for each front-runner."""

import math
from collections.abc import Iterable, Sequence

from tourney.domain.arrays import Floats
from tourney.domain.standing import Standing
from tourney.domain.values import frozen
from tourney.views.progress import Curve, ProgressPlot, scale
from tourney.views.sheet import Basis

PLOTTED_PLAYERS = 5
WIDTH, HEIGHT = 280, 150
LEFT, RIGHT, TOP, BOTTOM = 36, 264, 8, 126

Point = tuple[float, float]


@frozen
class PlotPanel:
    player: Standing | None  # None: the panel of the whole field
    lines: list[tuple[Curve, list[Point]]]
    band: list[Point]
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    out_at: float | None = None


def panels(course: ProgressPlot, drawn: Basis) -> list[PlotPanel]:
    if not course.moments:
        return []
    times, everyone = course.times, (0, len(course.progress.player_ids))
    field = [(curve, _path(times, curve.line, everyone)) for curve in course.field()]
    x_ticks = _round_ticks(times[-1])
    found = [PlotPanel(None, field, [], x_ticks, _y_ticks(everyone, everyone[1] // 2))]
    plotted = ((player, course.of(player, drawn)) for player in course.standings[:PLOTTED_PLAYERS])
    curves = [(player, curve) for player, curve in plotted if curve]
    ends = scale(curve for _, curve in curves)
    y_ticks = _y_ticks(ends, sum(ends) / 2)
    for player, curve in curves:
        line = _path(times, curve.line, ends)
        if curve.band and line:
            low, high = (_path(times, bound, ends) for bound in curve.band)
            out = course.out_at(player)
            out_at = out and _x(out, times[-1])
            found.append(PlotPanel(player, [(curve, line)], high + low[::-1], x_ticks, y_ticks, out_at))
    return found


def points(path: Iterable[Point]) -> str:
    return " ".join(f"{x:g},{y:g}" for x, y in path)


def _path(times: Sequence[int], values: Floats, ends: tuple[int, int]) -> list[Point]:
    known = ((time, value) for time, value in zip(times, values.tolist(), strict=True) if not math.isnan(value))
    return [(_x(time, times[-1]), _y(value, ends)) for time, value in known]


def _y_ticks(ends: tuple[int, int], middle: float) -> list[tuple[float, str]]:
    return [(_y(value, ends), f"{value:g}") for value in sorted({*ends, middle})]


def _round_ticks(last: int) -> list[tuple[float, str]]:
    step = next(size * 10**power for power in range(7) for size in (1, 2, 5) if last <= 4 * size * 10**power)
    numbers = [number for number in range(0, last, step) if last - number > last / 6]
    return [(_x(number, last), f"{number:,}") for number in (*numbers, last)]


def _x(number: int, last: int) -> float:
    return round(LEFT + (RIGHT - LEFT) * number / last, 1)


def _y(value: float, ends: tuple[int, int]) -> float:
    share = (value - ends[0]) / (ends[1] - ends[0])
    return round(BOTTOM - (BOTTOM - TOP) * min(max(share, 0), 1), 1)
