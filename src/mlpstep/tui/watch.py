"""The few numbers that are pinned in Step, to be watched as it goes."""

from mlpstep.walk.quantities import Kind, Quantity
from mlpstep.walk.text import Line, Role, dim, plain
from mlpstep.walk.view import View

_MOST = 4


class Watch:
    def __init__(self) -> None:
        self.pins: list[Quantity] = []

    def toggle(self, quantity: Quantity) -> bool:
        """Whether it is pinned now. One too many pushes out the oldest."""
        pin = quantity._replace(sample=0)
        self.pins = (
            [each for each in self.pins if each != pin] if pin in self.pins else [*self.pins, pin][-_MOST:]
        )
        return pin in self.pins

    def line(self, view: View) -> list[Line]:
        """A sample's number follows the sample in view, and is blank until the walk reaches it."""
        line: Line = [("Pinned", Role.KEY)]
        for pin in self.pins:
            quantity = pin._replace(sample=view.step.sample * pin.is_of_a_sample)
            if pin.kind is Kind.PARAMETER and view.checking:
                quantity = quantity._replace(after=True)
            is_there = quantity.is_given or view.order.index(quantity) is not None
            text = view.text(quantity, view.digits) if is_there and view.shown(quantity) is not None else "-"
            line += [dim(f"  {view.notation.label(pin)} "), plain(text)]
        return [line] * bool(self.pins)
