"""What the main screens share: panels placed by hand, a table of commands, a walk to edit, and undo."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.geometry import Region
from textual.screen import Screen

from mlpstep.core.errors import InputError
from mlpstep.tui.commands import Command, Mode
from mlpstep.tui.editor import Editor
from mlpstep.tui.panels import bars
from mlpstep.tui.widgets.panel import Painter, Panel, Picture
from mlpstep.walk.cursor import Walk
from mlpstep.walk.edits import Edit, set_number
from mlpstep.walk.quantities import Quantity
from mlpstep.walk.text import Line
from mlpstep.walk.view import View

if TYPE_CHECKING:
    from mlpstep.tui.app import MlpstepApp

_SMALLEST = (60, 20)  # a smaller terminal shows the top left of this


class Workspace(Screen[None], inherit_bindings=False):
    DEFAULT_CSS = """
    Workspace {
        overflow: hidden hidden;
        & > Panel { position: absolute; }
    }
    """
    NAME: ClassVar[str]
    TABLE: ClassVar[Mapping[str, Sequence[Command[Any]]]]
    LEGEND: ClassVar[list[Line]]

    if TYPE_CHECKING:

        @property
        def app(self) -> MlpstepApp: ...  # type: ignore[override]

    def __init__(self, walk: Walk, painters: dict[str, Painter]) -> None:
        super().__init__()
        self.walk: Walk = walk
        self.view: View = walk.view
        self.mode: Mode = Mode.MAIN
        self.editor: Editor = Editor(self)
        self._notice = ""
        self._panels = {
            name: Panel(paint, name) for name, paint in (painters | {"footer": self._paint_footer}).items()
        }
        self._regions: dict[str, Region] = {}

    def look(self) -> None:
        """Bring `view`, and whatever else the panels paint, up to date."""
        raise NotImplementedError

    def regions(self, width: int, height: int) -> dict[str, Region]:
        """Each panel's place, in the room above the footer."""
        raise NotImplementedError

    def clicked(self, target: object) -> None:
        raise NotImplementedError

    def save(self) -> None:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        self.redraw()
        yield from self._panels.values()

    def on_resize(self) -> None:
        self._arrange()

    def _arrange(self) -> None:
        width, height = map(max, self.app.size, _SMALLEST)
        regions = self.regions(width, height - 1) | {"footer": Region(0, height - 1, width, 1)}
        for name, region in regions.items():
            if region != self._regions.get(name):
                styles = self._panels[name].styles
                styles.offset = region.offset
                styles.width, styles.height = region.size
        self._regions = regions

    def redraw(self) -> None:
        self.look()
        self._arrange()
        for panel in self._panels.values():
            panel.repaint()

    def _paint_footer(self, width: int, _: int) -> Picture:
        return bars.notice(self._notice, width) if self._notice else bars.footer(self.commands(), width)

    def groups(self) -> dict[str, list[Command[Any]]]:
        """The commands that apply just now, by group."""
        groups = {
            name: [command for command in commands if self.mode in command.modes and command.when(self)]
            for name, commands in self.TABLE.items()
        }
        return {name: commands for name, commands in groups.items() if commands}

    def commands(self) -> tuple[Command[Any], ...]:
        return tuple(command for group in self.groups().values() for command in group)

    def press(self, event: events.Key) -> None:
        character = event.character if event.is_printable and event.key != "space" else None
        if character and self.mode is Mode.EDIT and self.editor.takes(character):
            self._notice = ""
            self.editor.type(character)
            self.redraw()
        else:
            key = character or event.key
            self.execute(next((command for command in self.commands() if key in command.keys.split()), None))

    def execute(self, command: Command[Any] | None) -> None:
        self._notice = ""
        if command and (command.while_typing or self.editor.commit()):
            command.run(self)
        self.redraw()

    def on_paste(self, event: events.Paste) -> None:
        if self.mode is Mode.EDIT:
            self.editor.type(event.text.strip())
            self.redraw()

    def on_panel_clicked(self, event: Panel.Clicked) -> None:
        if isinstance(target := event.target, Command):
            self.execute(target)
            return
        self.execute(None)
        if self.editor.commit():
            if isinstance(target, Quantity):
                self.editor.sheet.select(target)
            elif isinstance(target, bars.Tab):
                self.app.go_to(target.screen)
            else:
                self.clicked(target)
        self.redraw()

    def tell(self, text: str) -> None:
        """Shown in place of the footer until the next key."""
        self._notice = text

    def set_mode(self, mode: Mode) -> None:
        self.mode = mode

    def set_number(self, given: Quantity, value: float) -> None:
        """Raises InputError for a value that will not do."""
        self.walk.edit(set_number(given, value))

    def edit(self, edit: Edit) -> bool:
        try:
            self.walk.edit(edit)
        except InputError as error:
            self.tell(str(error))
            return False
        return True

    def undo(self) -> None:
        self.tell("Undone. Press U to redo." if self.walk.undo() else "There is no edit to undo.")

    def redo(self) -> None:
        self.tell("Redone." if self.walk.redo() else "There is no edit to redo.")

    def ask_to_save(self, name: str, then: Callable[[str], object] = lambda _: None) -> None:
        from mlpstep.tui.screens.save import SaveDialog

        def closed(path: str | None) -> None:
            if path:
                self.tell(f"Saved as {path}")
                then(path)
                self.redraw()

        self.app.push_screen(SaveDialog(self.walk, name), closed)

    def quit(self) -> None:
        # A number being typed is an edit too, but a bad one must not block the way out.
        self.editor.commit()
        self.app.step.documents.after_saving("quitting", self.app.exit)

    def show_help(self) -> None:
        from mlpstep.tui.screens.help import HelpScreen

        self.app.push_screen(HelpScreen(self.groups(), self.LEGEND))

    def show_palette(self) -> None:
        from mlpstep.tui.screens.palette import Palette

        self.app.push_screen(Palette(self.commands()), self.execute)
