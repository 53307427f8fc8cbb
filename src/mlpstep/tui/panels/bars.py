"""The lines at the top and bottom of the Step screen."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.cells import cell_len
from textual.geometry import Region

from mlpstep.core.errors import printable
from mlpstep.tui.panels.frame import shortened, spread
from mlpstep.tui.widgets.panel import Picture, Spot
from mlpstep.walk import glyphs as g
from mlpstep.walk.numbers import format_number
from mlpstep.walk.text import Line, Role, dim, plain, width_of
from mlpstep.walk.view import View
from mlpstep.walk.working import phase_name

if TYPE_CHECKING:
    from mlpstep.tui.commands import Command

_APART = f" {g.DOT} "


def header(view: View, name: str, *, unsaved: bool, width: int) -> Picture:
    problem, network = view.problem, view.network
    shape = network.shape if len(network.shape) <= 20 else f"{network.depth} layers"
    facts = [shape, network.loss, f"{g.ETA} {format_number(problem.learning_rate)}"]
    if problem.batch_size > 1:
        facts.append(f"batch {min(problem.batch_size, problem.sample_count)}")
    right = [dim(_APART.join(facts) + " ")]
    mark = " (unsaved)" if unsaved else ""
    title = shortened(printable(problem.title or name), width - width_of(right) - len(mark) - 12)
    top = spread([(" mlpstep  ", Role.KEY), (title, Role.STRONG), dim(mark)], right, width)

    crumbs: Line = []
    spots = []
    for phase in view.order.phases:
        crumbs.append((f" {g.CRUMB} " if crumbs else " ", Role.FAINT))
        label, start = phase_name(view, phase), width_of(crumbs)
        if phase is view.step.phase:
            progress = f" {view.step.position}/{view.step.total}" if view.step.total > 1 else ""
            crumbs.append((f"[{label}{progress}]", Role.KEY))
        else:
            crumbs.append(dim(label))
        spots.append(Spot(Region(start, 1, width_of(crumbs) - start, 1), phase))
    epoch, update = f"epoch {view.state.epoch + 1:,}", f"update {view.state.updates + 1:,}"
    places = (f"{epoch}{_APART}{update} ", f"{epoch} ", "")
    place = next((text for text in places if width_of(crumbs) + len(text) + 1 < width), "")
    return Picture([top, spread(crumbs, [dim(place)], width)], tuple(spots))


def footer(commands: Sequence["Command"], width: int) -> Picture:
    """As many of the commands' hints as fit, the least wanted going first."""
    shown = [command for command in commands if command.hint]
    while shown and sum(cell_len(f"{each.hint_keys} {each.hint}  ") for each in shown) > width + 1:
        shown.remove(max(reversed(shown), key=lambda each: each.rank))
    line: Line = [plain(" ")]
    spots = []
    for command in shown:
        start = width_of(line)
        line += [(command.hint_keys, Role.KEY), dim(f" {command.hint}  ")]
        spots.append(Spot(Region(start, 0, width_of(line) - start - 2, 1), command))
    return Picture([line], tuple(spots))


def notice(text: str, width: int) -> Picture:
    return Picture([[plain(" "), (shortened(printable(text), width - 2), Role.KEY)]])
