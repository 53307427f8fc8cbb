"""Long work on the event loop, in slices short enough for keys to get through.

A thread would fight the app for the interpreter's lock at every small NumPy call.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from mlpstep.core.training import Work

T = TypeVar("T")

_SLICE = 0.004
_BREATH = 0.0005  # a real timer, since sleep(0) would let only one message through for each slice
_AFTER_A_KEY = 0.02  # for its frame to go out
_SHORTEST_FRAME = 0.1
_BYTES_A_SECOND = 32_000


class Pacer:
    def __init__(self, frame: Callable[[], Awaitable[int]]) -> None:
        """`frame` shows how things stand, and gives about the bytes that this took."""
        self._frame = frame
        self._slice_ends = self._frame_due = self._held_until = 0.0

    def make_way(self) -> None:
        self._held_until = time.monotonic() + _AFTER_A_KEY

    @property
    def frame_is_near(self) -> bool:
        return time.monotonic() > self._frame_due - 2 * _SLICE

    async def breathe(self) -> None:
        await asyncio.sleep(_BREATH)
        if (left := self._held_until - time.monotonic()) > 0:
            await asyncio.sleep(left)
        self._slice_ends = time.monotonic() + _SLICE

    async def show_if_due(self) -> None:
        if (now := time.monotonic()) >= self._frame_due:
            self._frame_due = now + max(_SHORTEST_FRAME, await self._frame() / _BYTES_A_SECOND)

    async def do(self, work: Work[T]) -> T:
        while True:
            if time.monotonic() > self._slice_ends:
                await self.show_if_due()
                await self.breathe()
            try:
                next(work)
            except StopIteration as stop:
                result: T = stop.value
                return result
