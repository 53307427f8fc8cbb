"""The keys that apply just now, and how to read the diagram."""

from collections.abc import Iterable

from textual import events
from textual.widget import Widget

from mlpstep.tui.commands import Command
from mlpstep.tui.screens.dialog import Dialog
from mlpstep.tui.widgets.panel import Panel, Picture
from mlpstep.walk import glyphs as g
from mlpstep.walk.text import Line, Role, dim, plain, side_by_side

_LEGEND: list[Line] = [
    [
        dim("Edges: "),
        ("solid is positive", Role.POSITIVE),
        dim(", "),
        ("dashed is negative", Role.NEGATIVE),
        dim(", thick is large."),
    ],
    [
        dim("Units: "),
        ("[in focus]", Role.FOCUS),
        dim(", (    ) not yet worked out, "),
        (f"{g.DELTA} on the way back", Role.DELTA),
        dim("."),
    ],
]


def _group(name: str, commands: list[Command]) -> list[Line]:
    width = max(len(command.key) for command in commands)
    return [
        [(name, Role.STRONG)],
        *([(f" {command.key:>{width}}", Role.KEY), plain(f"  {command.title}")] for command in commands),
    ]


class HelpScreen(Dialog[None]):
    def __init__(self, groups: dict[str, list[Command]]) -> None:
        super().__init__("Keys", "any key closes this")
        blocks = [_group(name, commands) for name, commands in groups.items()]

        def halves(cut: int) -> list[list[Line]]:
            return [[line for block in half for line in block] for half in (blocks[:cut], blocks[cut:])]

        columns = min(map(halves, range(1, len(blocks))), key=lambda pair: max(map(len, pair)))
        self._lines = [*side_by_side(columns, gap=3), [], *_LEGEND]

    def body(self) -> Iterable[Widget]:
        panel = Panel(lambda width, height: Picture(self._lines))
        panel.styles.height = len(self._lines)
        return [panel]

    def on_key(self, event: events.Key) -> None:
        event.stop()
        self.close(None)

    def on_click(self) -> None:
        self.close(None)
