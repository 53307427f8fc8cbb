"""`mlpstep trace`: the working of the first updates, as text or JSON."""

import json
import sys
from argparse import Namespace

import numpy as np

from mlpstep.cli.output import page_width, use_utf8
from mlpstep.core.errors import printable
from mlpstep.core.functions import Array
from mlpstep.core.network import Problem, Rule
from mlpstep.core.update import Update
from mlpstep.files.sources import load_problem
from mlpstep.walk import glyphs as g
from mlpstep.walk.notation import function_definition
from mlpstep.walk.order import Phase, Zoom
from mlpstep.walk.state import State
from mlpstep.walk.text import text_of
from mlpstep.walk.view import View
from mlpstep.walk.working import working

_INDENT = "  "


def run(arguments: Namespace) -> int:
    problem = load_problem(arguments.source)
    use_utf8()
    print('{"updates": [' if arguments.json else _heading(problem, arguments.source))
    state, diverged = State(problem, problem.parameters), False
    while state.updates < arguments.updates and not (diverged := (update := state.compute()).diverged):
        if arguments.json:
            print("," * bool(state.updates) + json.dumps(_as_json(update), allow_nan=False))
        else:
            _print_update(state, update, Zoom[arguments.zoom.upper()], arguments.digits)
        state = state.after(update)
    if arguments.json:
        print(f'], "rule": "{problem.architecture.rule}", "diverged": {json.dumps(diverged)}}}')
    if diverged:
        sys.stdout.flush()
        print(
            f"mlpstep: {printable(arguments.source)}: training diverged at update {state.updates + 1:,}: "
            "a number overflowed. Lower learning_rate, or use smaller weights and inputs.",
            file=sys.stderr,
        )
    return int(diverged)


def _heading(problem: Problem, source: str) -> str:
    network = problem.architecture
    activations = ", ".join(layer.activation for layer in network.layers)
    definitions = dict.fromkeys(function_definition(layer.activation) for layer in network.layers)
    heading = f"{printable(problem.title or source)}: {network.shape} ({activations})"
    return "\n".join([heading, *(_INDENT + definition for definition in definitions if definition)])


def _print_update(state: State, update: Update, zoom: Zoom, digits: int) -> None:
    width = page_width() - len(_INDENT)
    view = View(state, update, 0, zoom, digits)
    while True:
        if view.step.phase is Phase.INPUT:
            place = f"Update {state.updates + 1}, epoch {state.epoch + 1}, sample {view.sample + 1}"
            print(f"\n{g.RULE * 2} {place} {g.RULE * 2}")
        title, lines, meaning = working(view, width)
        print(f"\n{title}", *(_INDENT + line.rstrip() for line in [*map(text_of, lines), *meaning]), sep="\n")
        if view.step.last + 1 == view.order.length:
            return
        view = View(state, update, view.step.last + 1, zoom, digits)


def _as_json(update: Update) -> dict[str, object]:
    perceptron = update.problem.architecture.rule is Rule.PERCEPTRON

    def derivative(values: Array | None) -> object:
        # Under the perceptron rule these buffers hold the error; the loss's true derivative is 0.
        return None if values is None else (np.zeros_like(values) if perceptron else values).tolist()

    samples = [
        {
            "x": update.x[sample].tolist(),
            "y": update.y[sample].tolist(),
            "loss": update.before.losses.item(sample),
            "layers": [
                {
                    "z": layer.z[sample].tolist(),
                    "a": layer.a[sample].tolist(),
                    "delta": derivative(layer.delta[sample]),
                }
                for layer in update.before.layers
            ],
        }
        for sample in range(len(update.samples))
    ]
    layers = [
        {
            "grad_weights": derivative(old.grad_weights),
            "grad_bias": derivative(old.grad_bias),
            "weights": new.weights.tolist(),
            "bias": None if new.bias is None else new.bias.tolist(),
        }
        for old, new in zip(update.before.layers, update.after.layers, strict=True)
    ]
    return {"samples": samples, "loss": update.before.loss, "layers": layers, "loss_after": update.after.loss}
