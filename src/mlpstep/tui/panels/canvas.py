"""A grid of cells that takes text, and straight lines at eight dots a cell."""

from functools import lru_cache

from mlpstep.walk import glyphs as g
from mlpstep.walk.text import Line, Role

_ACROSS, _DOWN = len(g.DOT_BITS), len(g.DOT_BITS[0])
_DASH, _DASH_PERIOD = 3, 5

Cell = tuple[int, int]


@lru_cache(maxsize=2048)
def _stroke(start: Cell, end: Cell, thick: bool, dashed: bool) -> tuple[tuple[Cell, int], ...]:
    """The dots from the left side of one cell to the right side of another."""
    x0, x1 = start[0] * _ACROSS, end[0] * _ACROSS + _ACROSS - 1
    y0, y1 = start[1] * _DOWN + 1, end[1] * _DOWN + 1
    length = max(x1 - x0, abs(y1 - y0), 1)
    steep = abs(y1 - y0) > x1 - x0
    cells: dict[Cell, int] = {}
    for step in range(length + 1):
        if dashed and step % _DASH_PERIOD >= _DASH:
            continue
        x, y = x0 + round((x1 - x0) * step / length), y0 + round((y1 - y0) * step / length)
        for dot_x, dot_y in ((x, y), (min(x + 1, x1), y) if steep else (x, y + 1))[: 1 + thick]:
            cell = dot_x // _ACROSS, dot_y // _DOWN
            cells[cell] = cells.get(cell, 0) | g.DOT_BITS[dot_x % _ACROSS][dot_y % _DOWN]
    return tuple(cells.items())


class Canvas:
    """Text always covers lines. A cell has one colour, so where lines meet the last one decides it."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self._dots: dict[Cell, tuple[int, Role, bool]] = {}
        self._text: dict[Cell, tuple[str, Role]] = {}

    def line(self, start: Cell, end: Cell, role: Role, *, thick: bool, dashed: bool, front: bool) -> None:
        """A `front` line wipes others from its cells, so that they do not take on its colour."""
        for cell, bits in _stroke(start, end, thick, dashed):
            under = self._dots.get(cell)
            self._dots[cell] = bits | (under[0] if under and under[2] == front else 0), role, front

    def text(self, x: int, y: int, text: str, role: Role) -> None:
        for offset, character in enumerate(text):
            self._text[x + offset, y] = character, role

    def lines(self) -> list[Line]:
        blank = " ", Role.PLAIN
        rows = [[blank] * self.width for _ in range(self.height)]
        cells = {cell: (g.dots(bits), role) for cell, (bits, role, _) in self._dots.items()} | self._text
        for (x, y), span in cells.items():
            if 0 <= x < self.width and 0 <= y < self.height:
                rows[y][x] = span
        return rows
