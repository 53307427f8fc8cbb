"""Forward and backward, written once.

Values have the axes (networks..., samples, units). The leading axes are those of the parameter
vector, so one call can run many networks. Call it under `np.errstate(all="ignore")`, and look at
the results for overflow.
"""

import numpy as np

from mlpstep.core.functions import ACTIVATIONS, CROSS_ENTROPY, Array, cross_entropy, squared_factor
from mlpstep.core.network import Architecture, Layer, Rule

ROUNDING_NOISE = 1e-14


def _settle(total: Array, noise: Array) -> None:
    """Make a sum that cancels on paper exactly 0, as 0.1 + 0.2 − 0.3 does not in binary."""
    total[np.abs(total) < noise] = 0


def _product(left: Array, right: Array, out: Array, addend: Array | None = None) -> None:
    np.matmul(left, right, out=out)
    if addend is not None:
        out += addend
    elif left.shape[-1] == 1:
        return  # one term cannot cancel
    _settle(out, (np.abs(left) * ROUNDING_NOISE) @ np.abs(right))


class LayerBuffers:
    """One layer's parameters, and room for all that a pass computes there."""

    def __init__(
        self,
        layer: Layer,
        parameters: tuple[Array, Array | None],
        gradient: tuple[Array, Array | None],
        samples: int,
    ) -> None:
        self.activation = ACTIVATIONS[layer.activation]
        self.weights, self.bias = parameters
        self.grad_weights, self.grad_bias = gradient
        self.values = np.zeros((5, *self.weights.shape[:-2], samples, layer.units))
        # blame is ∂L/∂a, slope is f′(z), delta is ∂L/∂z: each for one sample's own loss.
        self.z, self.a, self.blame, self.slope, self.delta = self.values


class Kernel:
    """Buffers for passes over a fixed number of samples. It reads `parameters` in place."""

    def __init__(self, architecture: Architecture, parameters: Array, samples: int) -> None:
        self.architecture = architecture
        self.parameters = parameters
        self.gradient = np.zeros(parameters.shape)
        self.layers = [
            LayerBuffers(*parts, samples)
            for parts in zip(
                architecture.layers,
                architecture.split(parameters),
                architecture.split(self.gradient),
                strict=True,
            )
        ]

    def forward(self, x: Array) -> Array:
        for layer in self.layers:
            bias = None if layer.bias is None else layer.bias[..., None, :]
            _product(x, layer.weights.mT, layer.z, bias)
            layer.activation.apply(layer.z, layer.a)
            x = layer.a
        return x

    def losses(self, y: Array) -> Array:
        """Each sample's loss, after `forward`."""
        network = self.architecture
        if network.loss == CROSS_ENTROPY:
            return cross_entropy(network.output.activation, self.layers[-1].z, y)
        total: Array = np.square(self._error(y)).sum(axis=-1)
        return squared_factor(network.loss, network.output.units) * total

    def backward(self, x: Array, y: Array) -> None:
        """Every δ, and the gradient of the mean loss, after `forward`."""
        self._output_delta(y)
        for below, layer in zip(self.layers[-2::-1], self.layers[:0:-1], strict=True):
            _product(layer.delta, layer.weights, below.blame)
            self._through_activation(below)
        samples = x.shape[-2]
        for layer in self.layers:
            _product(layer.delta.mT, x, layer.grad_weights)
            if layer.grad_bias is not None:
                _product(np.ones((1, samples)), layer.delta, layer.grad_bias[..., None, :])
            x = layer.a
        if samples > 1:
            self.gradient /= samples

    def descend(self, learning_rate: float, out: Array) -> None:
        """Write the parameters after one step downhill, after `backward`."""
        step = learning_rate * self.gradient
        if self.architecture.freeze_biases:
            for _, bias in self.architecture.split(step):
                if bias is not None:
                    bias.fill(0)
        np.subtract(self.parameters, step, out=out)
        _settle(out, np.abs(step) * ROUNDING_NOISE)

    def _error(self, y: Array) -> Array:
        output = self.layers[-1]
        error: Array = output.a - y
        if not output.activation.saturates:  # there, a tiny error is real
            _settle(error, np.abs(y) * ROUNDING_NOISE)
        return error

    def _output_delta(self, y: Array) -> None:
        network, output = self.architecture, self.layers[-1]
        if network.loss == CROSS_ENTROPY and network.output.activation == "softmax":
            np.subtract(output.a * y.sum(axis=-1, keepdims=True), y, out=output.delta)
        elif network.loss == CROSS_ENTROPY or network.rule is Rule.PERCEPTRON:
            # The perceptron rule has no derivative, but its error takes the same place in the update.
            np.copyto(output.delta, self._error(y))
        else:
            factor = 2 * squared_factor(network.loss, network.output.units)
            np.multiply(factor, self._error(y), out=output.blame)
            self._through_activation(output)

    @staticmethod
    def _through_activation(layer: LayerBuffers) -> None:
        if layer.activation.slope is None:
            shared = (layer.blame * layer.a).sum(axis=-1, keepdims=True)
            np.multiply(layer.a, layer.blame - shared, out=layer.delta)
        else:
            layer.activation.slope(layer.z, layer.a, layer.slope)
            np.multiply(layer.blame, layer.slope, out=layer.delta)


def run_forward(architecture: Architecture, parameters: Array, x: Array) -> list[LayerBuffers]:
    kernel = Kernel(architecture, parameters, x.shape[-2])
    with np.errstate(all="ignore"):
        kernel.forward(x)
    return kernel.layers


def predict(architecture: Architecture, parameters: Array, x: Array) -> Array:
    outputs: Array = run_forward(architecture, parameters, x)[-1].a
    return outputs
