"""The working of the step in view, scrolled if it is too long, above its sentence of meaning."""

from mlpstep.tui.panels.frame import indented, titled
from mlpstep.tui.widgets.panel import Picture
from mlpstep.walk import glyphs as g
from mlpstep.walk.text import Line, Role, dim, plain
from mlpstep.walk.view import View
from mlpstep.walk.working import working

_WIDEST_LINE = 140


def working_panel(
    view: View, width: int, height: int, *, note: str, advice: Line, scroll: int
) -> tuple[Picture, int]:
    """The picture, and how far it could really be scrolled."""
    room = height - 1 - bool(advice)
    title, lines, meaning = working(view, min(width - 2, _WIDEST_LINE), room)
    room -= len(meaning)
    if len(lines) > room:
        shown = max(1, room - 1)
        scroll = max(0, min(scroll, len(lines) - shown))
        counts = ((g.UP, scroll), (g.DOWN, len(lines) - shown - scroll))
        more = [span for arrow, n in counts if n for span in ((arrow, Role.KEY), dim(f" {n} more   "))]
        lines = [*lines[scroll : scroll + shown], more]
    else:
        scroll = 0
        lines = [[]] * (room - len(lines) > 3) + lines + [[]] * (len(lines) < room)
    body = [*lines, *([plain(line)] for line in meaning), advice]
    return titled(title, Picture(indented(body)), width, note, Role.STRONG), scroll
