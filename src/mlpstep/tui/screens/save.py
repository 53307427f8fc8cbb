"""Saving the problem as a network file."""

import os
from pathlib import Path

from textual.widget import Widget

from mlpstep.core.errors import InputError
from mlpstep.files.sources import is_table, user_path
from mlpstep.files.writer import save_problem
from mlpstep.tui.screens.dialog import Question, text_input
from mlpstep.tui.screens.form import Form
from mlpstep.tui.widgets.choice import Choice
from mlpstep.walk.saving import SavePoint


class SaveDialog(Form[tuple[str, SavePoint]]):
    def __init__(self, points: list[SavePoint], name: str) -> None:
        self._name_field, self._points = text_input(name), points
        self._which = Choice([point.weights for point in self._points])
        fields: dict[str, Widget] = {"File": self._name_field}
        super().__init__("Save", "save", fields | ({"Weights": self._which} if len(self._points) > 1 else {}))

    def submit(self, *, overwrite: bool = False) -> None:
        name = self._name_field.value.strip()
        if not name:
            raise InputError("", "The file needs a name", "Type one, like homework.toml.")
        if not Path(name).suffix and not os.path.isdir(user_path(name)):
            name += ".toml"
        if is_table(name):
            raise InputError(name, "that is a name for data", "End it with .toml.")
        point = self._points[self._which.selected]
        try:
            save_problem(point.problem, user_path(name), overwrite=overwrite)
        except FileExistsError:
            weights = f" The new file's weights will be {point.weights}." if len(self._points) > 1 else ""
            answers = {"y": "replace it", "n": "keep it"}
            self.app.push_screen(
                Question("Replace the file?", f"{name} exists already.{weights}", answers), self._answered
            )
            return
        self.close((name, point))

    def _answered(self, key: str | None) -> None:
        try:
            if key == "y":
                self.submit(overwrite=True)
        except InputError as error:
            self.show_error(error)
