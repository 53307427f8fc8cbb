"""Activations and losses, each beside its derivative. The last axis runs over a layer's units."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

LEAK = 0.01
KINKED = ("step", "relu", "leaky-relu")  # each has a corner or a jump at 0
_ZERO, _ONE = np.array(0.0), np.array(1.0)  # NumPy takes these faster than plain numbers


class Activation(NamedTuple):
    apply: Callable[[Array, Array], object]
    """Writes f(z) into its second argument."""
    slope: Callable[[Array, Array, Array], object] | None
    """Given z and a = f(z), writes f′(z) into its third. Softmax has none: its units are coupled."""
    saturates: bool = False


def row_sums(values: Array) -> Array:
    sums: Array = np.add.reduce(values, -1, keepdims=True)
    return sums


def _sigmoid(z: Array, out: Array) -> None:
    # exp may overflow to inf, and 1/inf is the right answer, so both tails are exact.
    np.reciprocal(np.add(np.exp(np.negative(z, out), out), _ONE, out), out)


def _softmax(z: Array, out: Array) -> None:
    np.exp(np.subtract(z, np.maximum.reduce(z, -1, keepdims=True), out), out)
    np.divide(out, row_sums(out), out)


ACTIVATIONS = {
    "sigmoid": Activation(
        _sigmoid, lambda z, a, out: np.multiply(a, np.subtract(_ONE, a, out), out), saturates=True
    ),
    "tanh": Activation(np.tanh, lambda z, a, out: np.subtract(_ONE, np.square(a, out), out), saturates=True),
    "relu": Activation(lambda z, out: np.maximum(z, _ZERO, out=out), lambda z, a, out: np.sign(a, out)),
    "leaky-relu": Activation(
        lambda z, out: np.maximum(z, LEAK * z, out=out),
        lambda z, a, out: np.maximum(z > 0, LEAK, out=out),
    ),
    "linear": Activation(lambda z, out: np.copyto(out, z), lambda z, a, out: out.fill(1)),
    "step": Activation(lambda z, out: np.greater_equal(z, 0, out=out), lambda z, a, out: out.fill(0)),
    "softmax": Activation(_softmax, None, saturates=True),
}

CROSS_ENTROPY = "cross-entropy"
LOSSES = ("half-squared", "squared", "mean-squared", CROSS_ENTROPY)


def squared_factor(loss: str, outputs: int) -> float:
    """The k in L = k·Σ(y − ŷ)², so that ∂L/∂ŷ = 2k(ŷ − y)."""
    return {"half-squared": 0.5, "squared": 1.0, "mean-squared": 1 / outputs}[loss]


def cross_entropy(activation: str, z: Array, y: Array) -> Array:
    """Taken from z, since ŷ rounds to 0 or 1 long before the loss is out of range."""
    if activation == "softmax":
        shifted = z - z.max(axis=-1, keepdims=True)
        below = shifted < 0  # the largest term is exactly 1, and log1p keeps the digits of the rest
        rest = row_sums(np.exp(shifted) * below) + (row_sums(~below * _ONE) - 1)
        terms = y * (np.log1p(rest) - shifted)
    else:
        terms = np.log1p(np.exp(-np.abs(z))) + np.abs(z) * np.where(z > 0, 1 - y, y)
    total: Array = terms.sum(axis=-1)
    return total
