"""Opening, creating, saving and leaving a problem, with nothing lost unasked.

The dialogs are imported where they are used, to keep their widgets out of start-up.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

from mlpstep.core.network import Problem
from mlpstep.files.sources import Opened, suggested_name
from mlpstep.walk.cursor import Walk

if TYPE_CHECKING:
    from mlpstep.tui.screens.step import StepScreen


class Documents:
    def __init__(self, screen: "StepScreen", source: str) -> None:
        self._screen = screen
        self.source = source
        """The preset or file that the problem came from or last went to."""
        self._is_a_copy = False

    def open(self) -> None:
        from mlpstep.tui.screens.open import OpenDialog

        def opened(result: Opened | None) -> None:
            if result:
                self.after_saving(
                    "opening another", lambda: self.replace(result.source, Walk(result.problem))
                )

        self._screen.app.push_screen(OpenDialog(), opened)

    def create(self) -> None:
        from mlpstep.tui.screens.problem_forms import NewProblemDialog

        def start(problem: Problem) -> None:
            self.replace("", Walk(problem, is_saved=False))
            self._screen.open_editor()
            self._screen.redraw()

        def created(problem: Problem | None) -> None:
            if problem:
                self.after_saving("starting another", lambda: start(problem))

        self._screen.app.push_screen(NewProblemDialog(), created)

    def modify(self) -> None:
        from mlpstep.tui.screens.problem_forms import SettingsDialog

        self._screen.app.push_screen(SettingsDialog(self._screen.walk), lambda _: self._screen.redraw())

    def save(self, then: Callable[[], object] | None = None) -> None:
        def saved(path: str) -> None:
            self.source, self._is_a_copy = path, False
            if then:
                self.after_saving("leaving it", then)  # asks again if weights from before an edit were chosen

        self._screen.ask_to_save(suggested_name(self.source, "-trained" * self._is_a_copy), saved)

    def replace(self, source: str, walk: Walk, *, is_a_copy: bool = False) -> None:
        """A copy from Train bears its source's name, but is not offered to be saved over it."""
        self.source, self._is_a_copy = source, is_a_copy
        self._screen.show(walk)

    def after_saving(self, doing: str, then: Callable[[], object]) -> None:
        if not self._screen.walk.is_unsaved:
            then()
            return

        from mlpstep.tui.screens.dialog import Question

        def answered(key: str | None) -> None:
            if key == "s":
                self.save(then)
            elif key == "d":
                then()

        text = f"The problem in Step has edits that are not in a file. Save it before {doing}?"
        question = Question("Unsaved edits", text, {"s": "save", "d": "discard them", "c": "cancel"})
        self._screen.app.push_screen(question, answered)
