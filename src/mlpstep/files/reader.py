"""A network file's text, read into a problem. docs/network-files.md describes the format."""

import re
import tomllib

import numpy as np

from mlpstep.core import datasets
from mlpstep.core.errors import InputError, count
from mlpstep.core.functions import LOSSES, Array
from mlpstep.core.network import (
    DELTA_SIGNS,
    GRID,
    Architecture,
    Layer,
    Problem,
    check_choice,
    random_weights,
)
from mlpstep.files.table import Table

FORMAT = 1

_TOP_KEYS = (
    *("format", "title", "loss", "learning_rate", "batch_size", "freeze_biases", "delta_sign"),
    *("optimizer", "l1", "l2", "seed", "grid", "classes", "layer", "sample", "data"),
)
_LAYER_KEYS = ("activation", "weights", "bias", "units", "spread")
_SAMPLE_KEYS = ("x", "y")
_DATA_KEYS = ("set", "count", "noise", "seed")


def parse_problem(text: str) -> Problem:
    top = _top_table(text)
    layers = top.tables("layer", _LAYER_KEYS)
    samples, data = top.tables("sample", _SAMPLE_KEYS), top.tables("data", _DATA_KEYS)
    if not layers:
        raise InputError("", "there is no [[layer]]", "Add one with an activation and weights.")
    if len(data) + bool(samples) != 1:
        cause = "there is more than one source of samples" if data else "there is no [[sample]]"
        raise InputError("", cause, "Give [[sample]] tables with x and y, or one [data] table.")
    for sample in samples:
        sample.require("x", "[1, 0]")
        sample.require("y", "[1]")
    top.require("loss", f'"{LOSSES[0]}" (or {", ".join(LOSSES[1:])})')

    given = [layer.matrix("weights") if "weights" in layer else None for layer in layers]
    if given[0] is not None:
        inputs = given[0].shape[1]
    else:
        inputs = len(samples[0].numbers("x")) if samples else GRID[0] * GRID[1]
    architecture = Architecture(
        inputs, tuple(map(_layer, layers, given)), top.name("loss"), top.flag("freeze_biases")
    )
    parameters = _parameters(architecture, layers, given, top.whole("seed"))
    x, y = _samples(architecture, samples) if samples else _data(architecture, data[0])
    _refuse_optimisers(top)
    top.require("learning_rate", "0.5")
    grid = tuple(map(int, top.numbers("grid"))) if "grid" in top else GRID if data else None
    return Problem(
        architecture,
        parameters,
        x,
        y,
        learning_rate=top.number("learning_rate"),
        batch_size=top.whole("batch_size", default=1, least=1),
        delta_sign=top.name("delta_sign", DELTA_SIGNS[0]),
        title=top.text("title"),
        grid=grid,
        classes=top.texts("classes") or (datasets.LINE_CLASSES if data else ()),
    )


def _top_table(text: str) -> Table:
    try:
        values = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise _syntax_error(str(error), text) from None
    version = values.get("format")
    if isinstance(version, int) and version > FORMAT:  # before the keys, which may be new too
        raise InputError("format", "this file is from a newer mlpstep", "Upgrade mlpstep to open it.")
    top = Table("", values, _TOP_KEYS)
    top.whole("format", default=FORMAT, least=1, most=FORMAT)
    return top


def _syntax_error(message: str, text: str) -> InputError:
    found = re.fullmatch(r"(.*) \(at (line (\d+), column \d+|end of document)\)", message, re.DOTALL)
    cause, place = (found[1], found[2]) if found else (message, "")
    line = text.split("\n")[int(found[3]) - 1].partition("#")[0] if found and found[3] else ""
    if not line.isascii():
        remedy = "Retype the line with plain quotes, spaces and minus signs."
    elif re.fullmatch(r"\s*\[+(layer|sample)\]+\s*", line):
        remedy = "Start every layer with [[layer]] and every sample with [[sample]], in double brackets."
    elif re.search(r"\d\s*/\s*\d", line):
        remedy = "Write a fraction as a decimal, like 0.25."
    elif re.search(r"(?<!\d)\.\d|\d\.(?!\d)|=\s*-?\d+,\d", line):
        remedy = "Write numbers like 0.5, with a digit on each side of the point."
    else:
        remedy = "Write key = value, with names in quotes and lists like [1, 0]."
    return InputError(place, f"this is not valid TOML ({cause[:80]})", remedy)


def _refuse_optimisers(top: Table) -> None:
    """Ignoring one of these would show wrong numbers."""
    changed = {
        "optimizer": top.name("optimizer", "sgd") != "sgd",
        "l1": top.number("l1"),
        "l2": top.number("l2"),
    }
    for key, is_set in changed.items():
        if is_set:
            raise top.error(key, "this version has plain gradient descent only", "Remove this line.")


def _layer(table: Table, weights: Array | None) -> Layer:
    table.require("activation", '"sigmoid"')
    if weights is None:
        if "units" not in table:
            table.require("weights", "[[0.1, 0.2], [0.3, 0.4]], or units = 2 for random ones")
        return Layer(table.whole("units", least=1), table.name("activation"), table.raw("bias") is not False)
    if table.whole("units", default=len(weights)) != len(weights):
        raise table.error("units", f"weights has {count(len(weights), 'row')}", "Give one row a unit.")
    if "spread" in table:
        raise table.error("spread", "this is for random weights only", "Remove it, or remove weights.")
    return Layer(len(weights), table.name("activation"), "bias" in table and table.raw("bias") is not False)


def _parameters(
    architecture: Architecture, tables: list[Table], given: list[Array | None], seed: int
) -> Array:
    parameters = np.zeros(architecture.parameter_count)
    random = None
    for table, values, (weights, bias) in zip(tables, given, architecture.split(parameters), strict=True):
        units, inputs = weights.shape
        if values is None:
            random = random or np.random.RandomState(seed)
            spread = _deviation(table, "spread") if "spread" in table else None
            values = random_weights(random, weights.shape, spread)
        elif values.shape[1] != inputs:
            raise table.error(
                "weights",
                f"each row has {count(values.shape[1], 'number')}, "
                f"but the layer before has {count(inputs, 'unit')}",
                f"Give one row for each unit of this layer, with {count(inputs, 'weight')} in it.",
            )
        weights[:] = values
        if bias is not None and isinstance(table.raw("bias"), list):
            bias[:] = table.vector("bias", units, f"the layer has {count(units, 'unit')}")
        elif bias is not None:
            bias[:] = table.number("bias")
    return parameters


def _deviation(table: Table, key: str) -> float:
    size = table.number(key)
    if not 0 <= size <= 1000:
        raise table.error(key, f"{size:g} will not do as a standard deviation", "Use 0 to 1,000.")
    return size


def _samples(architecture: Architecture, tables: list[Table]) -> tuple[Array, Array]:
    architecture.check_samples(len(tables))
    inputs, outputs = architecture.inputs, architecture.output.units
    takes, gives = (
        f"the network takes {count(inputs, 'input')}",
        f"the network has {count(outputs, 'output')}",
    )
    x = [table.vector("x", inputs, takes) for table in tables]
    y = [table.vector("y", outputs, gives) for table in tables]
    return np.array(x), np.array(y)


def _data(architecture: Architecture, table: Table) -> tuple[Array, Array]:
    table.require("set", '"lines"')
    check_choice(table.place("set"), table.name("set"), ("lines",))
    if (architecture.inputs, architecture.output.units) != (GRID[0] * GRID[1], 1):
        raise table.error(
            "set", f"the lines do not fit a {architecture.shape} network", "Use 9 inputs and 1 output."
        )
    images = table.whole("count", default=100, least=1)
    architecture.check_samples(images)
    return datasets.lines(images, _deviation(table, "noise"), table.whole("seed"))
