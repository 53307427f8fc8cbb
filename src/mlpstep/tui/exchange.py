"""Step and Train share one network: whichever changed it last hands it to the other."""

from typing import TYPE_CHECKING

from mlpstep.core.network import Problem

if TYPE_CHECKING:
    from mlpstep.tui.app import MlpstepApp


class Exchange:
    def __init__(self, app: "MlpstepApp") -> None:
        self._app = app
        self._in_step: object = None
        self._in_train: object = None

    def _step_holds(self) -> object:
        """Stepping alone is no change: a look at an epoch must not cost the run that it came from."""
        return self._app.step.walk, self._app.step.walk.content

    def _train_holds(self) -> object:
        return self._app.train.desk.look

    def agree(self) -> None:
        self._in_step, self._in_train = self._step_holds(), self._train_holds()

    def entering(self, screen: str) -> None:
        app = self._app
        if self._in_train is None:
            return
        if screen == "train" and self._step_holds() != self._in_step:
            self.to_train(app.step.walk.state.as_problem(), app.step.documents.source)
        elif screen == "step" and self._step_holds() == self._in_step and not app.step.walk.is_unsaved:
            app.train.runner.pause()
            if self._train_holds() is not self._in_train:
                app.step.documents.replace(app.train.desk.source, app.train.desk.walk(), is_a_copy=True)
                self.agree()

    def to_train(self, problem: Problem, source: str) -> None:
        self._app.train.open(problem, source)
        self.agree()

    def to_step(self) -> None:
        desk = self._app.train.desk
        self._app.step.take_over(desk.walk(), self.agree, desk.source)
