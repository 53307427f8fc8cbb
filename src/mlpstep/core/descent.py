"""From a gradient to new parameters: penalties, then an optimiser with PyTorch's defaults."""

from typing import NamedTuple

import numpy as np

from mlpstep.core.functions import Array
from mlpstep.core.kernel import settle
from mlpstep.core.network import Architecture, Method

MOMENTUM = 0.9
SQUARE_DECAY = {"rmsprop": 0.99, "adam": 0.999}
EPSILON = 1e-8


class Memory(NamedTuple):
    """What an optimiser carries from one update to the next."""

    updates: int
    moment: Array
    square: Array


class Descent:
    """`pull` is the gradient with its penalties, and `direction` is what η multiplies."""

    def __init__(
        self,
        architecture: Architecture,
        method: Method,
        rate: float | Array,
        shape: tuple[int, ...],
        memory: Memory | None = None,
        *,
        on_paper: bool = True,
    ) -> None:
        self._method, self._rate, self._on_paper = method, np.asarray(rate, float), on_paper
        self._step = self.pull = self.direction = np.zeros(shape)
        self._is_weight = np.zeros(architecture.parameter_count)
        if method.is_penalised or architecture.freeze_biases:
            for weights, _ in architecture.split(self._is_weight):
                weights.fill(1)
        self._freezes = architecture.freeze_biases
        self._remembers = method.optimizer != "sgd"
        kept = shape if self._remembers else 0
        self.updates, moment, square = memory or (0, np.zeros(kept), np.zeros(kept))
        self.moment, self.square, self._room = moment.copy(), square.copy(), np.empty(kept)

    @property
    def memory(self) -> Memory | None:
        return Memory(self.updates, self.moment.copy(), self.square.copy()) if self._remembers else None

    @property
    def is_finite(self) -> bool:
        return bool(np.isfinite(self.square).all())

    def step(self, parameters: Array, gradient: Array, out: Array) -> None:
        method = self._method
        if method.l2:
            gradient = gradient + method.l2 * self._is_weight * parameters
        if method.l1:
            gradient = gradient + method.l1 * self._is_weight * np.sign(parameters)
        if self._freezes:
            gradient = gradient * self._is_weight
        self.pull = gradient
        self.direction = self._optimised(gradient) if self._remembers else gradient
        np.multiply(self.direction, self._rate, self._step)
        np.subtract(parameters, self._step, out)
        if self._on_paper:
            settle(out, self._step)

    def _optimised(self, pull: Array) -> Array:
        name, moment, square, room = self._method.optimizer, self.moment, self.square, self._room
        self.updates += 1
        if name != "rmsprop":
            moment *= MOMENTUM
            moment += pull if name == "momentum" else np.multiply(pull, 1 - MOMENTUM, room)
        if name == "momentum":
            return moment
        decay = SQUARE_DECAY[name]
        square *= decay
        square += np.multiply(np.square(pull, room), 1 - decay, room)
        # Adam's averages start at 0, so it scales them up while they are young.
        np.sqrt(square if name == "rmsprop" else np.divide(square, 1 - decay**self.updates, room), room)
        room += EPSILON
        np.divide(pull if name == "rmsprop" else moment, room, room)
        if name == "adam":
            room /= 1 - MOMENTUM**self.updates
        return room
