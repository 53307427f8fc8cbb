"""Saving the problem as a network file."""

from textual.widget import Widget

from mlpstep.core.errors import InputError, count
from mlpstep.files.sources import PRESETS, user_path
from mlpstep.files.writer import save_problem
from mlpstep.tui.screens.dialog import Question, text_input
from mlpstep.tui.screens.form import Form
from mlpstep.tui.widgets.choice import Choice
from mlpstep.walk.cursor import Walk


class SaveDialog(Form[str]):
    def __init__(self, walk: Walk, source: str) -> None:
        self._walk = walk
        self._name_field = text_input(
            f"{source or 'network'}.toml" if not source or source in PRESETS else source
        )
        # Training moves typed weights, so the learner chooses between those and the present ones.
        now, edited = walk.updates_shown, walk.last_edited
        moments = {
            now: "as they are now",
            edited: "as last edited" if walk.is_unsaved or edited else "as they began",
        }
        self._moments = [edited, now] if walk.is_unsaved else [now, edited]
        self._when = Choice([f"{moments[n]}, after {count(n, 'update')}" for n in self._moments])
        fields: dict[str, Widget] = {"File": self._name_field}
        super().__init__("Save", "save", fields | ({"Weights": self._when} if now != edited else {}))

    def submit(self, *, overwrite: bool = False) -> None:
        name = self._name_field.value.strip()
        if not name:
            raise InputError("", "The file needs a name", "Type one, like homework.toml.")
        path = user_path(name)
        if not path.suffix and not path.is_dir():
            name, path = f"{name}.toml", user_path(f"{name}.toml")
        state = self._walk.history.state(self._moments[self._when.selected])
        try:
            save_problem(state.as_problem(), path, overwrite=overwrite)
        except FileExistsError:
            question = Question(
                "Replace the file?", f"{name} exists already.", {"y": "replace it", "n": "keep it"}
            )
            self.app.push_screen(question, self._answered)
            return
        self._walk.mark_saved(state.updates)
        self.close(name)

    def _answered(self, key: str | None) -> None:
        try:
            if key == "y":
                self.submit(overwrite=True)
        except InputError as error:
            self.show_error(error)
