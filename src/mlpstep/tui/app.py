"""The application object."""

from typing import ClassVar

from textual.app import App
from textual.binding import Binding, BindingType

from mlpstep.core.network import Problem
from mlpstep.tui.screens.step import StepScreen
from mlpstep.tui.theme import THEME


class MlpstepApp(App[None], inherit_bindings=False):
    TITLE = "mlpstep"
    ENABLE_COMMAND_PALETTE = False  # ours reads the table of commands, and is drawn like the other dialogs
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+z", "suspend_process", show=False)]

    def __init__(self, problem: Problem, source: str) -> None:
        super().__init__()
        self.theme = THEME
        self.step = StepScreen(problem, source)

    def get_default_screen(self) -> StepScreen:
        return self.step
