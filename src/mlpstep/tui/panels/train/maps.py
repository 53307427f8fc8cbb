"""Planes, shaded by what a network or a unit says there. A line marks the boundary, apart from colour."""

from collections.abc import Callable
from functools import lru_cache
from itertools import combinations, groupby
from typing import NamedTuple

import numpy as np

from mlpstep.core.datasets import classes_of
from mlpstep.core.errors import printable
from mlpstep.core.functions import Array
from mlpstep.core.kernel import predict
from mlpstep.core.network import Architecture, Problem
from mlpstep.tui.panels.canvas import ACROSS, DOWN
from mlpstep.tui.panels.frame import indented, shortened
from mlpstep.tui.panels.train.scene import SIGNED_ROLES, Scene, levels, more_note
from mlpstep.walk import glyphs as g
from mlpstep.walk.chart import rounded_out
from mlpstep.walk.numbers import compact_number
from mlpstep.walk.text import Line, Role, dim, plain, side_by_side

Page = tuple[list[Line], str]
"""Its lines, and a note for its title."""

_ROLES = (*SIGNED_ROLES, Role.MAP_5, Role.MAP_6, Role.MAP_7, Role.PLAIN, Role.FOCUS)
_CLASS_SHADES = np.array([0, 4, 5, 6, 7, 2])
_BARE, _IN_FOCUS = len(_ROLES) - 2, len(_ROLES) - 1
_MOST_POINTS = 400
_WORK = 4_000_000  # weights times dots
_BITS = np.array(g.DOT_BITS).T[None, :, None, :]
_DOTS = np.array([" ", *map(g.dots, range(1, 256))])
_RANGES = {"sigmoid": (0, 1), "step": (0, 1), "tanh": (-1, 1)}


class _Bounds(NamedTuple):
    low: Array
    high: Array

    @classmethod
    def around(cls, points: Array, margin: float) -> "_Bounds":
        low, high = points.min(axis=0), points.max(axis=0)
        pad = np.where(high > low, (high - low) * margin, 0.5)
        return cls(*np.array(list(map(rounded_out, low - pad, high + pad))).T)


@lru_cache(maxsize=2)
def measured(problem: Problem) -> tuple[Array, _Bounds]:
    """Some of the inputs as they were measured, and a box around them."""
    parts = [problem.x[:5000], *([problem.test[0][:5000]] if problem.test else [])]
    points = problem.encoding.decode(np.vstack(parts))
    return points, _Bounds.around(points, 0.3 if len(points) <= 8 else 0.06)


class _Map:
    def __init__(self, bounds: _Bounds, width: int, height: int, cost: int) -> None:
        self.bounds, self.width, self.height = bounds, width, height
        is_fine = cost * width * height * ACROSS * DOWN <= _WORK
        self._across, self._down = (ACROSS, DOWN) if is_fine else (1, 1)
        self.glyphs, self.shades = np.full((height, width), " "), np.full((height, width), _BARE)

    @property
    def grid(self) -> Array:
        """The points to be judged, row by row from the top."""
        across, down = (
            (np.arange(n) + 0.5) / n for n in (self.width * self._across, self.height * self._down)
        )
        shares = np.column_stack([np.tile(across, len(down)), np.repeat(1 - down, len(across))])
        points: Array = self.bounds.low + shares * (self.bounds.high - self.bounds.low)
        return points

    def paint(self, shades: np.ndarray, sides: np.ndarray) -> None:
        shape = self.height * self._down, self.width * self._across
        self.shades = shades.reshape(shape)[
            self._down // 2 :: self._down, self._across // 2 :: self._across
        ].copy()
        sides = sides.reshape(shape).repeat(DOWN // self._down, 0).repeat(ACROSS // self._across, 1)
        edge = np.zeros(sides.shape, bool)
        edge[1:] |= sides[1:] != sides[:-1]
        edge[:, 1:] |= sides[:, 1:] != sides[:, :-1]
        self.glyphs = _DOTS[(edge.reshape(self.height, DOWN, self.width, ACROSS) * _BITS).sum(axis=(1, 3))]

    def paint_answers(self, scene: Scene, outputs: Array) -> None:
        y = scene.look.problem.y
        if outputs.shape[1] > 1:
            self.paint(_CLASS_SHADES[classes_of(outputs) % len(_CLASS_SHADES)], classes_of(outputs))
        else:
            low, high = (0, 1) if scene.look.has_classes else (y.min(), y.max())
            shares = (outputs[:, 0] - low) / ((high - low) or 1)
            self.paint(levels(shares), shares >= 0.5)

    def mark_samples(self, scene: Scene, place: Callable[[Array], Array]) -> None:
        """`place` gives each row of inputs its point. Wrong ones are drawn last, to stay in sight."""
        look, number = scene.look, scene.sample.number
        x, y = look.rows(scene.sample.is_test)
        rows = [*range(min(len(x), _MOST_POINTS, self.width * self.height // 2)), number]
        x, y = x[rows], y[rows]
        shares = np.nan_to_num((place(x) - self.bounds.low) / (self.bounds.high - self.bounds.low))
        columns = (shares[:, 0] * self.width).clip(0, self.width - 1).astype(int)
        lines = ((1 - shares[:, 1]) * self.height).clip(0, self.height - 1).astype(int)
        wrong = np.zeros(len(x), bool)
        if not look.has_classes:
            signs = np.where(y[:, 0] >= (look.problem.y.min() + look.problem.y.max()) / 2, "+", g.MINUS)
        else:
            wrong = classes_of(look.forward(x)[-1].a) != classes_of(y)
            signs = np.array([class_sign(look.problem, each) for each in classes_of(y).tolist()])
        for chosen in (~wrong, wrong):
            # Before training, half are wrong, and crosses would hide the data.
            shown = g.WRONG_ANSWER if chosen is wrong and look.snapshot.epoch else signs[chosen]
            self.glyphs[lines[chosen], columns[chosen]] = shown
        self.glyphs[lines[-1], columns[-1]], self.shades[lines[-1], columns[-1]] = signs[-1], _IN_FOCUS

    def lines(self) -> list[Line]:
        return [
            [
                ("".join(glyph for glyph, _ in run), _ROLES[shade])
                for shade, run in groupby(zip(*row, strict=True), lambda cell: cell[1])
            ]
            for row in zip(self.glyphs.tolist(), self.shades.tolist(), strict=True)
        ]

    def with_axes(self, across: str, up: str) -> list[Line]:
        (x0, y0), (x1, y1) = ([compact_number(float(each), 5) for each in corner] for corner in self.bounds)
        labels = {0: y1, self.height // 2: up[:4], self.height - 1: y0}
        rows = [[dim(labels.get(n, "").rjust(5) + " "), *line] for n, line in enumerate(self.lines())]
        room = self.width - len(x0 + x1)
        return [*rows, [dim(" " * 6 + x0 + across[: room - 2].center(room) + x1)]]


def class_sign(problem: Problem, number: int) -> str:
    return (
        g.POINTS[number]
        if problem.architecture.output.units == 1
        else "123456789abcdefghijklmnopqrstuvwxyz"[number % 35]
    )


def _framed(bounds: _Bounds, width: int, height: int, cost: int) -> _Map:
    return _Map(bounds, min(width - 7, int(2.4 * (height - 2))), height - 2, cost)


def _key(scene: Scene, width: int) -> Line:
    look = scene.look
    if not look.has_classes:
        return [dim(f"      {scene.part} points: + high, {g.MINUS} low"[:width])]
    count = max(2, look.network.output.units)
    for room in (10, 7, 4):
        names = [
            f"{class_sign(look.problem, n)} {shortened(printable(look.problem.class_name(n)), room)}"
            for n in range(count)
        ]
        text = "  ".join(names + [f"{g.WRONG_ANSWER} wrong"] * bool(look.snapshot.epoch))
        if len(text) + 2 < width:
            return [dim(" " * (6 if len(text) + 6 < width else 1) + text)]
    return [dim(f"      classes in order, from 1; {g.WRONG_ANSWER} wrong")]


def regions(scene: Scene, width: int, height: int) -> Page:
    look, encoding = scene.look, scene.look.problem.encoding
    plane = _framed(measured(look.problem)[1], width, height, look.network.parameter_count)
    plane.paint_answers(scene, look.forward(encoding.encode(plane.grid))[-1].a)
    plane.mark_samples(scene, encoding.decode)
    return [*plane.with_axes(scene.unit(0, 0), scene.unit(0, 1)), _key(scene, width)], scene.part


def unit_maps(scene: Scene, width: int, height: int) -> Page:
    """Where in the input plane each hidden unit is high, with the line on which its z is 0."""
    look, sizes = scene.look, scene.look.network.sizes
    units = [(layer, unit) for layer in range(1, look.network.depth) for unit in range(sizes[layer])]

    def room(tall: int) -> tuple[int, int]:
        return max(1, (width - 1) // (2 * tall + 2)), max(1, height // (tall + 1))

    tall = next((n for n in range(12, 3, -1) if room(n)[0] * room(n)[1] >= len(units)), 4)
    across, down = room(tall)
    shown = scene.page_of(len(units), across * down)
    plane = _Map(measured(look.problem)[1], 2 * tall + 1, tall, look.network.parameter_count)
    layers, blocks = look.forward(look.problem.encoding.encode(plane.grid)), []
    for layer, unit in (units[n] for n in shown):
        values = layers[layer - 1].a[:, unit]
        size = float(np.abs(values).max()) or 1
        low, high = _RANGES.get(look.network.layer(layer).activation, (-size, size))
        plane.paint(levels((values - low) / (high - low)), layers[layer - 1].z[:, unit] >= 0)
        deep = f" layer {layer}" * (look.network.depth > 2 and tall > 4)
        blocks.append([[plain(scene.unit(layer, unit)), dim(deep)], *plane.lines()])
    rows = (side_by_side(blocks[start : start + across], gap=1) for start in range(0, len(blocks), across))
    return indented([line for row in rows for line in row]), more_note(shown, len(units)) or "blue is high"


def hidden_plane(scene: Scene, width: int, height: int) -> Page:
    """Two units of the last hidden layer. If they are all of it, the output's boundary is a line here."""
    look, network = scene.look, scene.look.network
    layer = network.depth - 1
    pairs = list(combinations(range(min(network.sizes[layer], 12)), 2))
    pair = list(pairs[scene.turns % len(pairs)])
    ends = _RANGES.get(network.layer(layer).activation)
    seen = (
        np.array([[ends[0]] * 2, [ends[1]] * 2], float)
        if ends
        else np.nan_to_num(look.layers[layer - 1].a[:, pair])
    )
    plane = _framed(_Bounds.around(seen, 0.08), width, height, 1)
    if len(pairs) == 1:
        last = Architecture(2, (network.output,), network.loss)
        plane.paint_answers(
            scene, predict(last, look.snapshot.parameters[-last.parameter_count :], plane.grid)
        )
    plane.mark_samples(scene, lambda x: look.forward(x)[layer - 1].a[:, pair])
    lines = plane.with_axes(*(scene.unit(layer, unit) for unit in pair))
    return [*lines, _key(scene, width)], scene.part if len(pairs) == 1 else "u other units"
