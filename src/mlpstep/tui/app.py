"""The application object, which keeps keys in order across dialogs."""

import asyncio
from collections import deque
from contextlib import suppress

from textual import events
from textual.app import App

from mlpstep.core.network import Problem
from mlpstep.tui.screens.step import StepScreen
from mlpstep.tui.theme import THEME

_HOPS = 3  # a key's effects: the key itself, the message that it causes, and the dialog that this opens
_PATIENCE = 0.25  # seconds, for a widget that closes before it answers


class MlpstepApp(App[None], inherit_bindings=False):
    TITLE = "mlpstep"
    ENABLE_COMMAND_PALETTE = False  # ours reads the table of commands, and looks like the other dialogs
    ALLOW_SELECT = False

    def __init__(self, problem: Problem, source: str) -> None:
        super().__init__()
        self.theme = THEME
        self.step = StepScreen(problem, source)
        self.waiting_keys: deque[events.Key] = deque()

    def get_default_screen(self) -> StepScreen:
        return self.step

    async def on_event(self, event: events.Event) -> None:
        """A slow link delivers typing in bursts, and Textual would send a whole burst to the widget that
        had the focus at its start: a file's name would run as commands. So each key waits for the last."""
        if not isinstance(event, events.Key) or event.is_forwarded:
            await super().on_event(event)
        elif self.screen is self.step and not self.waiting_keys:
            self.step.press(event)
        else:
            self.waiting_keys.append(event)
            if len(self.waiting_keys) == 1:
                self.run_worker(self._deliver_keys())

    async def _deliver_keys(self) -> None:
        await self._settle()
        while self.waiting_keys:
            if self.screen is self.step:
                self.step.press(self.waiting_keys[0])
            else:
                await super().on_event(self.waiting_keys[0])
            await self._settle()
            self.waiting_keys.popleft()

    async def _settle(self) -> None:
        """Wait until the widgets that a key passes through have nothing left to do."""
        for _ in range(_HOPS):
            for node in (self.focused or self.screen).ancestors_with_self:
                done = asyncio.Event()
                if node.call_later(done.set):
                    with suppress(TimeoutError):
                        await asyncio.wait_for(done.wait(), _PATIENCE)
