"""Built-in data, and what a row of outputs says about class."""

import numpy as np

from mlpstep.core.functions import Array
from mlpstep.core.network import GRID

LINE_CLASSES = ("horizontal", "vertical")


def add_noise(image: Array, noise: float, random: "np.random.RandomState") -> Array:
    return np.clip(image + random.standard_normal(image.shape) * noise, 0, 1)


def lines(count: int, noise: float, seed: int) -> tuple[Array, Array]:
    """Images of one vertical (1) or horizontal (0) line. The order of the draws is the course's."""
    random = np.random.RandomState(seed)
    images = np.zeros((count, *GRID))
    labels = (np.arange(count) < count // 2).astype(float)
    for image, vertical in zip(images, labels, strict=True):
        (image.T if vertical else image)[random.randint(0, GRID[0])] = 1
        if noise > 0:
            image[:] = add_noise(image, noise, random)
    order = random.permutation(count)
    return images.reshape(count, -1)[order], labels[order, None]


def are_labels(y: Array) -> bool:
    """Whether every row of targets names one class: 0 or 1, or a single 1 among several outputs."""
    return bool(((y == 0) | (y == 1)).all() and (y.shape[-1] == 1 or (y.sum(axis=-1) == 1).all()))


def class_of(row: Array) -> int:
    return int(row[0] >= 0.5) if len(row) == 1 else int(row.argmax())
