"""One sentence on what a step's numbers mean, chosen from their actual values."""

import math

import numpy as np

from mlpstep.core.datasets import are_labels, class_of
from mlpstep.core.errors import count
from mlpstep.core.functions import CROSS_ENTROPY, LEAK, Array
from mlpstep.core.network import Rule
from mlpstep.walk import glyphs as g
from mlpstep.walk.numbers import format_number
from mlpstep.walk.order import Phase, Zoom
from mlpstep.walk.overview import largest_change
from mlpstep.walk.quantities import Kind, Quantity, layer_values
from mlpstep.walk.view import View

_STEEPEST = {"sigmoid": 0.25, "tanh": 1.0}
_SATURATED = 0.2  # of the steepest slope


def meaning(view: View) -> str:
    return _Meaning(view).sentence()


def _rough(value: float) -> str:
    return format_number(value, 3)


class _Meaning:
    def __init__(self, view: View) -> None:
        self.view, self.step, self.network = view, view.step, view.network
        self.value, self.symbol = view.value, view.notation.symbol
        self.who = "the batch" if view.batched else "this sample"

    def sentence(self) -> str:
        phase, quantity = self.step.phase, self.view.quantity
        if self.view.update.diverged:
            return "Training has diverged: a number in this update is too large to hold."
        if phase is Phase.INPUT:
            return self._sample()
        if phase is Phase.CHECK:
            return self._verdict() if quantity == self.view.loss(after=True) else self._recheck(quantity)
        if phase is Phase.BACKWARD and self.network.rule is Rule.NONE and quantity.kind is Kind.DELTA:
            return (
                f"A step is flat, so {g.DELTA} is 0 whatever the error. Every {g.DELTA} behind it is a multiple "
                "of this one: no gradient flows, and no weight can learn."
            )
        if phase is not Phase.LOSS and self.step.zoom >= Zoom.LAYER and quantity.kind is not Kind.BATCH_LOSS:
            return self._overall(phase)
        if phase is Phase.UPDATE and self.step.zoom is Zoom.UNIT and self.step.unit is not None:
            return self._unit_update(self.step.layer, self.step.unit)
        return {
            Kind.Z: self._z,
            Kind.VALUE: self._activation,
            Kind.LOSS: self._loss,
            Kind.BATCH_LOSS: self._batch_loss,
            Kind.BLAME: self._blame,
            Kind.SLOPE: self._slope,
            Kind.DELTA: self._delta,
            Kind.GRADIENT: self._parameter,
            Kind.PARAMETER: self._parameter,
        }[quantity.kind](quantity)

    def _row(self, kind: Kind, layer: int) -> Array:
        return layer_values(self.view.update, kind, layer, self.step.sample)

    def _uphill(self, quantity: Quantity) -> float:
        """A derivative of the loss, whichever sign is shown."""
        return -self.value(quantity) if self.view.notation.downhill else self.value(quantity)

    def _unit(self, quantity: Quantity) -> str:
        return self.view.notation.unit(quantity.layer, quantity.unit)

    def _is_saturated(self, quantity: Quantity) -> bool:
        activation = self.network.layer(quantity.layer).activation
        a = self.value(quantity.as_kind(Kind.VALUE))
        return activation in _STEEPEST and 1 - (2 * a - 1 if activation == "sigmoid" else a) ** 2 < _SATURATED

    def _sample(self) -> str:
        if self.view.batched:
            return (
                f"Sample {self.step.sample + 1} of a batch of {len(self.view.update.samples)}. "
                "The weights stay as they are until the whole batch has been through."
            )
        inputs = "The nine pixels, row by row, are the inputs x" if self.view.problem.grid else "x goes in"
        return f"{inputs}. The network will answer {g.Y_HAT}, and y is the answer that it should give."

    def _strongest(self, z: Quantity) -> str:
        terms = self.view.update.before.layers[z.layer - 1].weights[z.unit] * self._row(
            Kind.VALUE, z.layer - 1
        )
        if not terms.any():
            return "Every product is 0, so " + (
                "z is the bias alone." if self.network.layer(z.layer).has_bias else "z is 0."
            )
        source = int(np.abs(terms).argmax())
        name, way = self.view.notation.unit(z.layer - 1, source), "up" if terms[source] > 0 else "down"
        if np.count_nonzero(terms) == 1:
            return f"Only {name} counts here; it pulls z {way}."
        tied = np.count_nonzero(np.abs(terms) == abs(terms[source])) > 1
        return (
            f"No input pulls harder than {name}, which pulls z {way}."
            if tied
            else f"{name} pulls hardest, and pulls z {way}."
        )

    def _z(self, z: Quantity) -> str:
        return f"z adds up each input times its weight. {self._strongest(z)}"

    def _activation(self, value: Quantity) -> str:
        activation, name = self.network.layer(value.layer).activation, self._unit(value)
        a, z = self.value(value), self.value(value.as_kind(Kind.Z))
        if activation == "softmax":
            effect = f"Softmax shares 1 out among the outputs; {name} gets {_rough(a)} of it."
        elif activation == "step":
            side = "exactly 0, which counts as on" if z == 0 else "above 0" if z > 0 else "below 0"
            effect = f"z is {side}, so {name} {'fires' if a else 'stays off'}."
        elif activation in _STEEPEST:
            low, middle = (0, 0.5) if activation == "sigmoid" else (-1, 0)
            side = (
                "is 0, so {} is exactly"
                if z == 0
                else "is positive, so {} is above"
                if z > 0
                else "is negative, so {} is below"
            )
            effect = f"z {side.format(name)} {middle}."
            if self._is_saturated(value):
                effect = f"{name} is saturated near {1 if z > 0 else low}, where the curve is almost flat."
        elif activation == "linear" or z > 0:
            effect = f"{name} is z unchanged" + ("." if activation == "linear" else ", since z is positive.")
        else:
            effect = f"z is not positive, so {name} " + (
                "is off." if activation == "relu" else f"leaks {LEAK} of it."
            )
        if self.view.notation.is_output(value.layer):
            y = self.value(value.as_kind(Kind.TARGET))
            gap = (
                "hits"
                if math.isclose(a, y, rel_tol=1e-14)
                else "is too low for"
                if a < y
                else "is too high for"
            )
            return f"{effect} It {gap} the target, {_rough(y)}."
        return f"{self._strongest(value)} {effect}" if self.step.zoom is Zoom.UNIT else effect

    def _loss(self, loss: Quantity) -> str:
        a, y = self._row(Kind.VALUE, self.network.depth), self._row(Kind.TARGET, 0)
        if self.value(loss) == 0:
            return "The loss is 0: there is nothing to correct on this sample."
        if self.network.loss == CROSS_ENTROPY:
            if are_labels(y) and (len(y) == 1 or self.network.output.activation == "softmax"):
                chance = float(a @ y) if y.any() else math.exp(-self.value(loss))
                given = f"a probability of {_rough(chance)}" if chance else "almost no chance"
                return f"The network gives the right class {given}. The nearer that is to 1, the nearer the loss is to 0."
            return f"Cross-entropy is least when each {g.Y_HAT} matches its target, and steep when one is confidently wrong."
        worst = int(np.abs(a - y).argmax())
        name, gap = (
            self.view.notation.unit(self.network.depth, worst),
            _rough(abs(float(a[worst] - y[worst]))),
        )
        miss = f"{name} misses its target by {gap}" + (", and no output misses by more" if len(y) > 1 else "")
        return f"{miss}. Squaring makes a miss either way count, and a large one count most."

    def _batch_loss(self, _: Quantity) -> str:
        return f"One update serves all {len(self.view.update.samples)} samples: it follows the mean of their gradients."

    def _blame(self, blame: Quantity) -> str:
        name, slope = self._unit(blame), self._uphill(blame)
        effect = f"A little more {name} would {'raise' if slope > 0 else 'lower' if slope else 'not change'} the loss."
        if self.view.notation.is_output(blame.layer):
            return f"This is how the loss responds to {name}. {effect}"
        edges = count(self.network.sizes[blame.layer + 1], "outgoing weight")
        return f"{name} has no target, so its blame comes back along its {edges}. {effect}"

    def _flat(self, quantity: Quantity) -> str:
        """Why a unit's slope is 0."""
        activation, name = self.network.layer(quantity.layer).activation, self._unit(quantity)
        if activation == "step":
            return "A step is flat on both sides of its jump, so its slope counts as 0"
        if activation == "relu":
            at_zero = self.value(quantity.as_kind(Kind.Z)) == 0
            return (
                "z is exactly 0, where ReLU's slope counts as 0"
                if at_zero
                else f"{name} is off, where ReLU is flat"
            )
        return f"{name} is so saturated that the computer rounds its slope to 0"

    def _slope(self, slope: Quantity) -> str:
        activation, value = self.network.layer(slope.layer).activation, self.value(slope)
        if value == 0:
            return f"{self._flat(slope)}: no blame gets through."
        if self._is_saturated(slope):
            return f"{self._unit(slope)} is saturated: its slope is far below the {_STEEPEST[activation]:g} it has at z = 0, so it learns slowly."
        passed = "whole" if value == 1 else f"scaled by {_rough(value)}"
        return (
            f"The slope is how much {self._unit(slope)} moves when z does. Blame passes through it {passed}."
        )

    def _delta(self, delta: Quantity) -> str:
        notation, name, slope = self.view.notation, self._unit(delta), self._uphill(delta)
        wish = f"the loss falls if z {'falls' if slope > 0 else 'rises'}"
        if notation.perceptron:
            if slope == 0:
                return "The answer is right, so this sample asks for no change."
            return f"The answer is too {'high' if slope > 0 else 'low'}. A step has no slope to follow, so the perceptron rule uses the error itself."
        if self.view.order.index(delta.as_kind(Kind.SLOPE)) is None:
            if slope == 0:
                return f"{g.DELTA} is 0 to the computer's precision, so this sample asks nothing of {name}."
            if self.network.loss == CROSS_ENTROPY:
                return (
                    f"Cross-entropy cancels the output's slope, so {g.DELTA} is the plain error. Here {wish}."
                )
            return f"Softmax ties the outputs together, so every error enters this {g.DELTA}. Here {wish}."
        if self.value(delta.as_kind(Kind.SLOPE)) == 0:
            return (
                f"{self._flat(delta)}. No blame gets through, so its weights learn nothing from this sample."
            )
        if slope == 0:
            return f"No blame reaches {name}, so its weights learn nothing from this sample."
        if self._is_saturated(delta):
            return f"{name} is saturated: its flat slope lets little blame through, so it learns slowly. Here {wish}."
        origin = "The error" if notation.is_output(delta.layer) else "Blame from the layer ahead"
        return (
            f"{origin}, times the slope of {name}, gives {g.DELTA}: how the loss responds to z. Here {wish}."
        )

    def _parameter(self, quantity: Quantity) -> str:
        old = quantity._replace(kind=Kind.PARAMETER, after=False)
        name, slope = self.symbol(old), self._uphill(old.as_kind(Kind.GRADIENT))
        if slope == 0:
            return f"{self._no_gradient(old)}, so {name} stays as it is."
        if quantity.kind is Kind.GRADIENT:
            basis = (
                "A bias acts on an input of 1"
                if old.source is None
                else "A weight's blame grows with its input"
            )
            return f"{basis}. A little more {name} would {'raise' if slope > 0 else 'lower'} the loss on {self.who}."
        if self.value(quantity) == self.value(old):
            return f"{self._no_step()}, so {name} stays as it is."
        way = "down" if slope > 0 else "up"
        if self.view.notation.perceptron:
            return f"{name} goes {way}, which moves z towards the right answer for {self.who}."
        return f"{name} goes {way}: a step against its gradient, of a size that {g.ETA} sets."

    def _no_step(self) -> str:
        return (
            "The step is too small for the computer to add"
            if self.view.problem.learning_rate
            else f"{g.ETA} is 0"
        )

    def _no_gradient(self, old: Quantity) -> str:
        if self.view.batched:
            return "The samples' pulls add up to 0"
        if old.source is not None and self._row(Kind.VALUE, old.layer - 1)[old.source] == 0:
            return f"Its input {self.view.notation.unit(old.layer - 1, old.source)} is 0 and played no part"
        delta = self.view.at(Kind.DELTA, old.layer, old.unit)
        return self._no_step() if self.value(delta) else f"{self.symbol(delta)} is 0"

    def _unit_update(self, layer: int, unit: int) -> str:
        largest, buffers = largest_change(self.view, layer, unit), self.view.update.before.layers[layer - 1]
        change = self.value(largest) - self.value(largest._replace(after=False))
        if change == 0:
            if buffers.grad_weights[unit].any():
                cause = self._no_step()
            elif self.view.batched or not self._row(Kind.DELTA, layer)[unit]:
                cause = self._no_gradient(Quantity(Kind.PARAMETER, layer, unit))
            else:
                cause = "Every input is 0"
            bias = Quantity(Kind.PARAMETER, layer, unit)
            if self.value(bias) != self.value(bias._replace(after=True)):
                return f"{cause}, so the weights stay as they are, and only the bias moves."
            return f"{cause}, so the weights into {self._unit(largest)} stay as they are."
        moved = f"{self.symbol(largest)} goes {'up' if change > 0 else 'down'} by {_rough(abs(change))}."
        idle = np.flatnonzero(self._row(Kind.VALUE, layer - 1) == 0)
        if self.view.batched:
            return f"Each weight follows its mean gradient over the batch: {moved}"
        if len(idle) == 1:
            return f"{moved} {self.view.notation.unit(layer - 1, int(idle[0]))} is 0, which leaves its weight unchanged."
        if len(idle):
            return f"{moved} {len(idle)} inputs are 0, which leaves their weights unchanged."
        frozen = " Biases are frozen here." if self.network.freeze_biases else ""
        return f"The larger its input, the further a weight moves: {moved}{frozen}"

    def _overall(self, phase: Phase) -> str:
        layer, notation = self.step.layer, self.view.notation
        layers = [layer] if layer else list(range(1, self.network.depth + 1))
        if phase is Phase.FORWARD:
            if notation.is_output(layers[-1]):
                return self._answer()
            name = notation.unit(layer, int(self._row(Kind.VALUE, layer).argmax()))
            return f"Each row of the matrix is one unit's weights. No unit is higher than {name}."
        if phase is Phase.BACKWARD:
            size, layer, unit = max(
                (np.abs(row := self._row(Kind.DELTA, n)).max(), n, int(np.abs(row).argmax())) for n in layers
            )
            if notation.perceptron or (size and len(layers) == 1 and self.network.sizes[layer] == 1):
                return self._delta(self.view.at(Kind.DELTA, layer, unit))
            if size == 0:
                return f"Every {g.DELTA} here is 0, so this sample teaches these units nothing."
            route = (
                "starts at the output"
                if notation.is_output(layers[-1])
                else "returns through the same weights, transposed"
            )
            return f"Blame {route}. The loss responds most to the z of {notation.unit(layer, unit)}."
        changes = [largest_change(self.view, n) for n in layers]
        largest = max(changes, key=lambda new: abs(self.value(new) - self.value(new._replace(after=False))))
        return self._unit_update(largest.layer, largest.unit)

    def _answer(self) -> str:
        depth = self.network.depth
        a, y = self._row(Kind.VALUE, depth), self._row(Kind.TARGET, depth)
        if len(y) > 1 and are_labels(y):
            chosen = self.view.notation.unit(depth, class_of(a))
            return f"The highest output is {chosen}, which is the {'right' if class_of(a) == class_of(y) else 'wrong'} class."
        return self._activation(self.view.at(Kind.VALUE, depth, int(np.abs(a - y).argmax())))

    def _recheck(self, new: Quantity) -> str:
        change = self.value(new) - self.value(new._replace(after=False))
        moved = (
            f"has gone {'up' if change > 0 else 'down'} by {_rough(abs(change))}"
            if change
            else "is as it was"
        )
        return f"The same sample again, with the new weights: {self.symbol(new)} {moved}."

    def _verdict(self) -> str:
        update = self.view.update
        before, after = update.before.loss, update.after.loss
        if np.array_equal(update.before.parameters, update.after.parameters):
            return "Nothing changed: " + (
                "the answer was right already."
                if before == 0
                else "no weight moved, so the loss is the same."
            )
        if self.view.notation.perceptron and after >= before:
            if self.view.batched:
                return "Not yet: the weights moved, but the loss on the batch is no lower."
            return "Not yet: z moved the right way, but the answer is the same. The rule tries again when this sample returns."
        if math.isclose(before, after, rel_tol=1e-13):
            return f"No difference: the weights moved, but the loss on {self.who} is the same."
        if after > before:
            return f"No: the loss rose. The step went downhill but too far; a smaller {g.ETA} would help."
        share = 100 * (1 - after / before)
        fall = (
            "to 0"
            if after == 0
            else "by over 99%"
            if share > 99
            else "by under 0.1%"
            if share < 0.1
            else f"by {share:.2g}%"
        )
        others = (
            " Other samples may have got better or worse."
            if len(update.samples) < self.view.problem.sample_count
            else ""
        )
        return f"Yes: the loss on {self.who} fell {fall}.{others}"
