"""What stands out in the diagram."""

from typing import NamedTuple

from mlpstep.walk.order import Phase, Zoom
from mlpstep.walk.quantities import Kind, Quantity
from mlpstep.walk.view import View


class Focus(NamedTuple):
    """With no unit, a whole layer; with no layer, the whole network."""

    phase: Phase
    layer: int = 0
    unit: int | None = None
    parameter: Quantity | None = None
    """Narrows a unit to one of its weights, or its bias."""

    @property
    def backward(self) -> bool:
        return self.phase is Phase.BACKWARD

    @property
    def gap(self) -> int:
        """The layer that the edges in focus lead into. Blame returns over those that leave a unit."""
        return self.layer + self.backward

    def has_edge(self, layer: int, source: int, target: int) -> bool:
        if not self.layer:
            return self.phase in (Phase.FORWARD, Phase.BACKWARD, Phase.UPDATE)
        if layer != self.gap or (self.parameter and self.parameter.source != source):
            return False
        return self.unit in (None, source if self.backward else target)


def focus_of(view: View) -> Focus:
    step = view.step
    if step.phase is Phase.UPDATE and step.zoom is Zoom.NUMBER and step.layer:
        return Focus(step.phase, step.layer, step.unit, view.quantity)
    if step.phase is Phase.CHECK and step.layer:
        return Focus(Phase.FORWARD, step.layer, step.unit)
    if view.quantity.kind is Kind.BATCH_LOSS:
        return Focus(Phase.LOSS)
    return Focus(step.phase, step.layer, step.unit)


def focus_on(given: Quantity) -> Focus:
    """For a number that is being edited."""
    if given.kind is Kind.PARAMETER:
        return Focus(Phase.INPUT, given.layer, given.unit, given)
    return Focus(Phase.INPUT)
