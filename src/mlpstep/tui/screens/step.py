"""The Step screen: it turns keys into commands, and hands each panel the view to paint."""

from collections.abc import Callable
from importlib import import_module

from textual import events
from textual.app import ComposeResult
from textual.screen import Screen

from mlpstep.core.errors import InputError
from mlpstep.core.network import Problem
from mlpstep.tui.brush import Brush
from mlpstep.tui.commands import Command, Mode, available
from mlpstep.tui.documents import Documents
from mlpstep.tui.editor import Editor
from mlpstep.tui.panels import bars
from mlpstep.tui.panels.diagram import diagram_panel
from mlpstep.tui.panels.diagram_focus import focus_of, focus_on
from mlpstep.tui.panels.loss_curve import loss_panel
from mlpstep.tui.panels.samples import Pixel, SampleRow, sample_panel
from mlpstep.tui.panels.sheet import sheet_panel
from mlpstep.tui.panels.working import working_panel
from mlpstep.tui.player import Player
from mlpstep.tui.screens.step_layout import SMALLEST, arrange
from mlpstep.tui.widgets.panel import Panel, Picture
from mlpstep.walk import glyphs as g
from mlpstep.walk.cursor import Walk
from mlpstep.walk.edits import Edit, steps_to_sigmoids
from mlpstep.walk.order import Phase, Zoom
from mlpstep.walk.quantities import Quantity
from mlpstep.walk.text import Line, Role, dim

_DIGITS = (4, 6, 9)


class StepScreen(Screen[None], inherit_bindings=False):
    DEFAULT_CSS = """
    StepScreen {
        overflow: hidden hidden;
        & > Panel { position: absolute; }
    }
    """

    def __init__(self, problem: Problem, source: str) -> None:
        super().__init__()
        self.walk: Walk = Walk(problem)
        self.mode: Mode = Mode.STEP
        self.player: Player = Player(self)
        self.brush: Brush = Brush(self)
        self.editor: Editor = Editor(self)
        self.documents: Documents = Documents(self, source)
        self._view = self.walk.view
        self._notice = ""
        self._scroll = 0
        painters = {
            "header": self._paint_header,
            "sample": self._paint_sample,
            "diagram": self._paint_diagram,
            "curve": lambda width, height: loss_panel(self._view.curve(), width, height),
            "working": self._paint_working,
            "footer": self._paint_footer,
        }
        self._panels = {name: Panel(painter, name) for name, painter in painters.items()}

    def compose(self) -> ComposeResult:
        self._arrange()
        yield from self._panels.values()

    def on_mount(self) -> None:
        # Between the first frame and the first key there is time for this.
        self.set_timer(0.1, lambda: import_module("plotext"))

    def on_resize(self) -> None:
        self._arrange()

    def _arrange(self) -> None:
        size = self.app.size
        width, height = max(size.width, SMALLEST[0]), max(size.height, SMALLEST[1])
        for name, region in arrange(self._view.network.sizes, width, height).items():
            styles = self._panels[name].styles
            styles.offset = region.offset
            styles.width, styles.height = region.size

    def redraw(self) -> None:
        previous = self._view.step, self._view.state.updates
        self._view = self.walk.prediction_view if self.mode in Mode.PAINT | Mode.PICK else self.walk.view
        if previous != (self._view.step, self._view.state.updates):
            self._scroll = 0
        for panel in self._panels.values():
            panel.repaint()

    def _paint_header(self, width: int, _: int) -> Picture:
        name = self.documents.source or "New problem"
        return bars.header(self._view, name, unsaved=self.walk.is_unsaved, width=width)

    def _paint_sample(self, width: int, height: int) -> Picture:
        active = self.mode in Mode.PAINT | Mode.PICK
        return sample_panel(self._view, width, height, active=active, pixel=self.brush.pixel)

    def _paint_diagram(self, width: int, height: int) -> Picture:
        focus = focus_on(self.editor.sheet.selected) if self.mode is Mode.EDIT else focus_of(self._view)
        return diagram_panel(self._view, focus, width, height)

    def _paint_working(self, width: int, height: int) -> Picture:
        if self.mode is Mode.EDIT:
            return sheet_panel(self._view, self.editor.sheet, self.editor.error, width, height)
        note = self.player.status or f"zoom: {self.walk.zoom.name.lower()}" if self.mode is Mode.STEP else ""
        picture, self._scroll = working_panel(
            self._view, width, height, note=note, advice=self._advice(), scroll=self._scroll
        )
        return picture

    def _advice(self) -> Line:
        """Which key to press, where a newcomer could not know."""
        view, step = self._view, self._view.step
        if view.update.diverged:
            key, text = (
                "e",
                f"to change {g.ETA} or the weights, or {g.LEFT} to go back and see how they grew.",
            )
        elif view.network.has_steps and not view.notation.perceptron and step.phase is Phase.BACKWARD:
            key, text = "x", "to switch the steps to sigmoids, which have a slope."
        elif step.last == 0 and view.state.updates == 0:
            key, text = g.RIGHT, "to work out the first unit, or ? for all the keys."
        else:
            return []
        return [dim("Press "), (key, Role.KEY), dim(f" {text}")]

    def _paint_footer(self, width: int, _: int) -> Picture:
        return bars.notice(self._notice, width) if self._notice else bars.footer(self._commands(), width)

    def _commands(self) -> list[Command]:
        return [command for group in available(self).values() for command in group]

    def press(self, event: events.Key) -> None:
        character = event.character if event.is_printable and event.key != "space" else None
        if character and self.mode is Mode.EDIT and self.editor.takes(character):
            self._notice = ""
            self.editor.type(character)
            self.redraw()
        else:
            key = character or event.key
            self.execute(next((command for command in self._commands() if key in command.keys.split()), None))

    def on_paste(self, event: events.Paste) -> None:
        if self.mode is Mode.EDIT:
            self.editor.type(event.text.strip())
            self.redraw()

    def on_mouse_scroll_down(self) -> None:
        self.scroll_working(1)
        self.redraw()

    def on_mouse_scroll_up(self) -> None:
        self.scroll_working(-1)
        self.redraw()

    def on_panel_clicked(self, event: Panel.Clicked) -> None:
        if isinstance(target := event.target, Command):
            self.execute(target)
            return
        self.player.stop()
        if isinstance(target, Quantity):
            self.editor.select(target)
        elif self.mode is not Mode.EDIT or self.editor.commit():
            if isinstance(target, Pixel):
                self.set_mode(Mode.PAINT)
                self.brush.pixel = target.number
                self.brush.toggle()
            elif isinstance(target, SampleRow):
                self.walk.pick(target.number)
            elif isinstance(target, Phase):
                self.set_mode(Mode.STEP)
                self.walk.to_phase(target)
        self.redraw()

    def execute(self, command: Command | None) -> None:
        self._notice = ""
        if command is None or not command.while_playing:
            self.player.stop()
        if command and (self.mode is not Mode.EDIT or command.while_typing or self.editor.commit()):
            command.run(self)
        self.redraw()

    def tell(self, text: str) -> None:
        """Shown in place of the footer until the next key."""
        self._notice = text

    def show(self, walk: Walk) -> None:
        """Take up another problem, in the manner of viewing that the learner has chosen."""
        walk.zoom, walk.digits = self.walk.zoom, self.walk.digits
        self.walk, self.mode = walk, Mode.STEP
        self.redraw()
        self._arrange()

    def set_mode(self, mode: Mode) -> None:
        self.mode = mode

    def move(self, move: Callable[[], bool]) -> None:
        if not move():
            at_start = self.walk.state.updates == 0 and not self._view.update.diverged
            self.tell("This is the first step." if at_start else "There is no way on: the numbers overflow.")

    def change_zoom(self, by: int) -> None:
        self.walk.zoom = zoom = Zoom((self.walk.zoom + by) % len(Zoom))
        self.tell(f"Each step is now one {zoom.name.lower()}.")

    def change_digits(self) -> None:
        self.walk.digits = _DIGITS[(_DIGITS.index(self.walk.digits) + 1) % len(_DIGITS)]
        self.tell(f"The working now shows {self.walk.digits} decimals.")

    def scroll_working(self, by: int) -> None:
        self._scroll += by

    def edit(self, edit: Edit) -> None:
        try:
            self.walk.edit(edit)
        except InputError as error:
            self.tell(str(error))

    def switch_to_sigmoids(self) -> None:
        self.edit(steps_to_sigmoids)
        self.tell("The steps are now sigmoids, with the same weights. Press u to undo.")

    def undo(self) -> None:
        self.tell("Undone. Press U to redo." if self.walk.undo() else "There is no edit to undo.")

    def redo(self) -> None:
        self.tell("Redone." if self.walk.redo() else "There is no edit to redo.")

    def reset(self) -> None:
        self.walk.reset()
        self.tell("Reset to the problem as it was opened. Press u to undo.")

    def show_help(self) -> None:
        from mlpstep.tui.screens.help import HelpScreen

        self.app.push_screen(HelpScreen(available(self)))

    def show_palette(self) -> None:
        from mlpstep.tui.screens.palette import Palette

        self.app.push_screen(Palette(self._commands()), self.execute)
