"""The one table of commands. Keys, footer, help and palette are all read from it."""

from collections.abc import Callable
from enum import Flag, auto
from typing import TYPE_CHECKING, NamedTuple

from mlpstep.walk import glyphs as g
from mlpstep.walk.order import Zoom

if TYPE_CHECKING:
    from mlpstep.tui.screens.step import StepScreen


class Mode(Flag):
    STEP = auto()
    PAINT = auto()
    PICK = auto()
    EDIT = auto()


_SAMPLE = Mode.PAINT | Mode.PICK
_ANY = Mode.STEP | _SAMPLE | Mode.EDIT
_KEY_NAMES = {"right": g.RIGHT, "left": g.LEFT, "up": g.UP, "down": g.DOWN, "escape": "esc"}


class Command(NamedTuple):
    keys: str
    """Separated by spaces: a character, or Textual's name for the key. The first is the one shown."""
    title: str
    run: Callable[["StepScreen"], object]
    modes: Mode = Mode.STEP
    hint: str = ""
    """Its word in the footer, if it has one."""
    rank: int = 0
    """A narrow footer drops the highest ranks first."""
    hint_for: str = ""
    """The keys that the footer names, where the hint covers several commands."""
    when: Callable[["StepScreen"], bool] = lambda _: True
    while_playing: bool = False
    """Any other command stops autoplay."""
    while_typing: bool = False
    """Any other command first sets the number that is being typed."""

    @property
    def key(self) -> str:
        first = self.keys.split()[0]
        return _KEY_NAMES.get(first, first)

    @property
    def hint_keys(self) -> str:
        return self.hint_for or self.key


def _has_image(screen: "StepScreen") -> bool:
    return screen.walk.state.problem.grid is not None


def _has_table(screen: "StepScreen") -> bool:
    return not _has_image(screen) and screen.walk.state.problem.sample_count > 1


def _has_steps(screen: "StepScreen") -> bool:
    return screen.walk.state.problem.architecture.has_steps


_ARROWS = g.LEFT + g.UP + g.DOWN + g.RIGHT

GROUPS: dict[str, tuple[Command, ...]] = {
    "Step": (
        Command("right space", "Next step", lambda s: s.move(s.walk.next), hint="next"),
        Command("left backspace", "Step back", lambda s: s.move(s.walk.back), hint="back"),
        Command("n", "Next phase", lambda s: s.move(lambda: s.walk.next(Zoom.PHASE)), hint="phase", rank=5),
        Command("N", "Back a phase", lambda s: s.move(lambda: s.walk.back(Zoom.PHASE))),
        Command("s", "Next sample", lambda s: s.move(s.walk.next_sample), hint="sample", rank=6),
        Command("S", "Back a sample", lambda s: s.move(s.walk.previous_sample)),
        Command(
            "t pagedown",
            "Train to the next epoch",
            lambda s: s.player.run_epoch(),
            hint="epoch",
            rank=3,
            while_playing=True,
        ),
        Command("T pageup", "Back an epoch", lambda s: s.move(s.walk.previous_epoch)),
        Command("home", "Back to the start", lambda s: s.move(s.walk.to_start)),
        Command(
            "a", "Autoplay, or pause", lambda s: s.player.toggle(), hint="play", rank=4, while_playing=True
        ),
        Command("+ =", "Play faster", lambda s: s.player.change_speed(1), while_playing=True),
        Command("-", "Play slower", lambda s: s.player.change_speed(-1), while_playing=True),
    ),
    "View": (
        Command(
            "z", "Zoom out: larger steps", lambda s: s.change_zoom(1), hint="zoom", rank=2, while_playing=True
        ),
        Command("Z", "Zoom in: smaller steps", lambda s: s.change_zoom(-1), while_playing=True),
        Command("d", "Show 4, 6 or 9 decimals", lambda s: s.change_digits(), while_playing=True),
        Command("down", "Scroll the working down", lambda s: s.scroll_working(1)),
        Command("up", "Scroll the working up", lambda s: s.scroll_working(-1)),
    ),
    "Image": (
        Command("left", "Pixel to the left", lambda s: s.brush.move(0, -1), Mode.PAINT, "move", 3, _ARROWS),
        Command("right", "Pixel to the right", lambda s: s.brush.move(0, 1), Mode.PAINT),
        Command("up", "Pixel above", lambda s: s.brush.move(-1, 0), Mode.PAINT),
        Command("down", "Pixel below", lambda s: s.brush.move(1, 0), Mode.PAINT),
        Command("space", "Turn the pixel on or off", lambda s: s.brush.toggle(), Mode.PAINT, "paint"),
        Command("+ =", "Make the pixel brighter", lambda s: s.brush.shade(1), Mode.PAINT, "shade", 5, "+-"),
        Command("-", "Make the pixel darker", lambda s: s.brush.shade(-1), Mode.PAINT),
        Command("c", "Clear the image", lambda s: s.brush.clear(), Mode.PAINT, "clear", 4),
        Command("n", "Add noise", lambda s: s.brush.add_noise(), Mode.PAINT, "noise", 1),
        Command("l", "Change the label", lambda s: s.brush.relabel(), Mode.PAINT, "label", 1),
    ),
    "Sample": (
        Command("s ]", "Pick the next sample", lambda s: s.brush.leaf(1), Mode.PAINT, "sample", 2),
        Command("S [", "Pick the sample before", lambda s: s.brush.leaf(-1), Mode.PAINT),
        Command(
            "down right s",
            "Pick the next sample",
            lambda s: s.brush.leaf(1),
            Mode.PICK,
            "pick",
            0,
            g.UP + g.DOWN,
        ),
        Command("up left S", "Pick the sample before", lambda s: s.brush.leaf(-1), Mode.PICK),
        Command("enter i escape", "Done: back to stepping", lambda s: s.set_mode(Mode.STEP), _SAMPLE, "done"),
    ),
    "Numbers": (
        Command("left", "Cell to the left", lambda s: s.editor.move(cells=-1), Mode.EDIT, "move", 1, _ARROWS),
        Command("right space", "Cell to the right", lambda s: s.editor.move(cells=1), Mode.EDIT),
        Command("up", "Row above", lambda s: s.editor.move(rows=-1), Mode.EDIT),
        Command("down", "Row below", lambda s: s.editor.move(rows=1), Mode.EDIT),
        Command("enter", "Set it, and go to the next", lambda s: s.editor.enter(), Mode.EDIT, "set"),
        Command("tab", "Next table", lambda s: s.editor.move(tables=1), Mode.EDIT, "next table", 2),
        Command("shift+tab", "Table before", lambda s: s.editor.move(tables=-1), Mode.EDIT),
        Command(
            "backspace", "Rub out what was typed", lambda s: s.editor.rub_out(), Mode.EDIT, while_typing=True
        ),
        Command("d e", "Done: back to stepping", lambda s: s.editor.finish(), Mode.EDIT, "done"),
        Command(
            "escape",
            "Drop what was typed, or leave",
            lambda s: s.editor.cancel(),
            Mode.EDIT,
            while_typing=True,
        ),
    ),
    "Change": (
        Command(
            "x",
            "Switch steps to sigmoids",
            lambda s: s.switch_to_sigmoids(),
            hint="sigmoids",
            rank=1,
            when=_has_steps,
        ),
        Command(
            "i",
            "Paint or pick the image",
            lambda s: s.set_mode(Mode.PAINT),
            hint="paint",
            rank=2,
            when=_has_image,
        ),
        Command(
            "i",
            "Pick a sample",
            lambda s: s.set_mode(Mode.PICK),
            hint="pick",
            rank=5,
            when=_has_table,
        ),
        Command(
            "e",
            f"Edit weights, samples and {g.ETA}",
            lambda s: s.editor.open(),
            Mode.STEP | Mode.PICK,
            "edit",
            2,
        ),
        Command("m", "Modify loss and activations", lambda s: s.documents.modify()),
        Command("u", "Undo an edit", lambda s: s.undo(), _ANY, "undo", 7),
        Command("U", "Redo an edit", lambda s: s.redo(), _ANY),
        Command("r", "Reset edits and training", lambda s: s.reset()),
    ),
    "App": (
        Command("o", "Open a preset or a file", lambda s: s.documents.open(), hint="open", rank=3),
        Command("c", "Create a new problem", lambda s: s.documents.create(), hint="new", rank=8),
        Command("w ctrl+s", "Save: write a network file", lambda s: s.documents.save(), _ANY, "save", 9),
        Command(": ctrl+p", "Find a command by name", lambda s: s.show_palette(), _ANY),
        Command("?", "Help", lambda s: s.show_help(), _ANY, "help"),
        Command("q ctrl+c ctrl+q", "Quit", lambda s: s.documents.quit(), _ANY, "quit", 1, while_typing=True),
    ),
}


def available(screen: "StepScreen") -> dict[str, list[Command]]:
    """The commands that apply just now, by group."""
    groups = {
        name: [command for command in commands if screen.mode in command.modes and command.when(screen)]
        for name, commands in GROUPS.items()
    }
    return {name: commands for name, commands in groups.items() if commands}
