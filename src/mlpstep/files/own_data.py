"""From a CSV file to a problem that is ready to train, with what was assumed on the way."""

from pathlib import PurePath

import numpy as np

from mlpstep.core import datasets
from mlpstep.core.encoding import Encoding, Scale
from mlpstep.core.errors import InputError, count, printable, quoted
from mlpstep.core.functions import CROSS_ENTROPY, Array
from mlpstep.core.network import Architecture, Layer, Method, Problem, initial_parameters
from mlpstep.files.cells import Cells, read_cells
from mlpstep.files.columns import Columns
from mlpstep.files.sources import Opened

TASKS = ("", "classify", "regress")
TEST_SHARE = 0.2
MAX_CLASSES = 100

_FEW_WHOLE_NUMBERS = 20  # up to so many different ones are taken as classes
_ROW_NUMBERS = ("id", "index", "row", "no", "no.", "nr", "#", "unnamed: 0")


def load_data(
    source: str, target: str = "", task: str = TASKS[0], test_share: float = TEST_SHARE, seed: int = 0
) -> Opened:
    try:
        cells = read_cells(source)
        return from_cells(cells, source, cells.find(target) if target else -1, task, test_share, seed)
    except InputError as error:
        raise error.within(source) from None


def from_cells(
    cells: Cells, source: str, target: int, task: str, test_share: float = TEST_SHARE, seed: int = 0
) -> Opened:
    columns, target = Columns(cells), target % len(cells.names)
    notes = [*cells.notes, *["There is no header row."] * (not cells.has_header)]
    inputs = [n for n in range(len(cells.names)) if n != target]
    if len(inputs) > 1 and inputs[0] == 0 and numbers_the_rows(cells):
        notes.append(
            f"{cells.place(None, inputs.pop(0)).capitalize()} only numbers the rows, and is left out."
        )
    if not inputs or len(cells.rows) < 2:
        cause = "there is only one column" if not inputs else "there is only one row"
        raise InputError("", cause, "Give a row for each sample, with its inputs and then its label.")
    x = np.column_stack([columns.numbers(n) for n in inputs])
    y, classes = _targets(columns, target, task)
    names = [printable(cells.names[n]) for n in (*inputs, target)]
    kind = (
        f"{len(classes)} classes ({', '.join(classes[:6])}{', ...' * (len(classes) > 6)})"
        if classes
        else "a quantity to regress"
    )
    label = quoted(names[-1]) if cells.has_header else names[-1].capitalize()
    notes.append(f"{label} is taken as the label: {kind}.")

    if classes and (alone := np.flatnonzero(np.bincount(datasets.classes_of(y)) == 1)).size and len(y) > 20:
        notes.append(f"Only one row is {quoted(classes[alone[0]])}: is that a typing error?")

    train, test = datasets.split(x, y, test_share, seed)
    with np.errstate(all="ignore"):
        if not all(np.isfinite(each.std(axis=0)).all() for each in (x, y)):
            raise InputError("", "some numbers are too large to scale", "Use larger units.")
    encoding = Encoding(Scale.of(train[0]), None if classes else Scale.of(train[1]), columns=tuple(names))
    output = "linear" if not classes else "sigmoid" if len(classes) == 2 else "softmax"
    hidden = Layer(16 if len(inputs) + y.shape[1] < 20 else 64, "relu")
    network = Architecture(
        len(inputs), (hidden, Layer(y.shape[1], output)), CROSS_ENTROPY if classes else "half-squared"
    )
    problem = Problem(
        network,
        initial_parameters(network, "he", seed),
        *encoding.encode_both(train),
        learning_rate=0.01 if len(x) < 1000 else 0.003,
        batch_size=16 if len(x) < 1000 else 32 if len(x) < 10_000 else 128,
        title=PurePath(source).name,
        classes=classes,
        method=Method("adam", l2=0.001),
        test=test and encoding.encode_both(test),
        encoding=encoding,
    )
    return Opened(problem, source, notes)


def numbers_the_rows(cells: Cells) -> bool:
    """In a file sorted by class, such a first column would give the label away."""
    first, name = cells.columns[0], cells.names[0].casefold()
    is_named_so = cells.has_header and name in ("column 1", *_ROW_NUMBERS)
    return (
        is_named_so
        and len(set(first)) == len(first)
        and not any("." in each or "," in each for each in first)
    )


def _targets(columns: Columns, column: int, task: str) -> tuple[Array, tuple[str, ...]]:
    place = columns.cells.place(None, column)
    if task != "regress" and columns.is_text(column):
        names = columns.names(column)
        classes = sorted(set(names), key=str.casefold)
        index = {name: n for n, name in enumerate(classes)}
        labels = np.array([index[name] for name in names])
    else:
        values = columns.numbers(column)
        distinct, labels = np.unique(values, return_inverse=True)
        few = (
            len(distinct) <= min(_FEW_WHOLE_NUMBERS, len(values) // 2)
            and (distinct == distinct.round()).all()
        )
        if len(distinct) > 1 and (task == "regress" or not (task == "classify" or few or len(distinct) == 2)):
            return values[:, None], ()
        classes = [f"{each + 0:.12g}" for each in distinct[: MAX_CLASSES + 1].tolist()]
    if len(classes) < 2:
        raise InputError(place, "every row has the same label", "Make another column the target.")
    if len(classes) > min(MAX_CLASSES, max(10, len(labels) // 2)):
        cause = f"it has too many different labels to be classes, such as {quoted(classes[0])}"
        raise InputError(place, cause, "Make another column the target, or write a quantity as bare numbers.")
    y = labels[:, None].astype(float) if len(classes) == 2 else np.eye(len(classes))[labels]
    return y, tuple(map(printable, classes))


def inputs_for(problem: Problem, source: str) -> Array:
    """A file's rows as inputs to a trained network: by the columns' names where it has them."""
    try:
        cells, names = read_cells(source), problem.encoding.columns[:-1]
        width = problem.encoding.measured(problem.architecture.inputs)
        if cells.has_header and names and not names[0].startswith("column "):
            wanted = [cells.find(name) for name in names]
        else:
            wanted = list(range(numbers_the_rows(cells), len(cells.names)))
            if len(wanted) - width not in (0, 1):
                cause = (
                    f"it has {count(len(wanted), 'column')}, but the network takes {count(width, 'input')}"
                )
                raise InputError("", cause, "Give the inputs in order; a label may follow.")
        columns = Columns(cells)
        return problem.encoding.encode(np.column_stack([columns.numbers(n) for n in wanted[:width]]))
    except InputError as error:
        raise InputError(error.place.replace("target", ""), error.cause, error.remedy).within(
            source
        ) from None
