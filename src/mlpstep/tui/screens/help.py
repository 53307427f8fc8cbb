"""The keys that apply just now, and how to read the screen."""

from typing import Any

from mlpstep.tui.commands import Command
from mlpstep.tui.screens.note import Note
from mlpstep.walk.text import Line, Role, plain, side_by_side


def _group(name: str, commands: list[Command[Any]]) -> list[Line]:
    width = max(len(command.key) for command in commands)
    return [
        [(name, Role.STRONG)],
        *([(f" {command.key:>{width}}", Role.KEY), plain(f"  {command.title}")] for command in commands),
    ]


class HelpScreen(Note):
    def __init__(self, groups: dict[str, list[Command[Any]]], legend: list[Line]) -> None:
        blocks = [_group(name, commands) for name, commands in groups.items()]

        def halves(cut: int) -> list[list[Line]]:
            return [[line for block in half for line in block] for half in (blocks[:cut], blocks[cut:])]

        columns = min(map(halves, range(1, len(blocks))), key=lambda pair: max(map(len, pair)))
        super().__init__("Keys", [*side_by_side(columns, gap=3), [], *legend])
