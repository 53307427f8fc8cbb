"""A problem as a network file that reads back to the same bits."""

from pathlib import Path

import tomli_w

from mlpstep.core.errors import InputError
from mlpstep.core.functions import Array
from mlpstep.core.network import Problem
from mlpstep.files.atomic import write_atomically
from mlpstep.files.reader import FORMAT


def _row(values: Array) -> str:
    # tomli_w would give each number a line of its own, and a matrix should look like one.
    numbers = (text if text == "-0.0" else text.removesuffix(".0") for text in map(repr, values.tolist()))
    return f"[{', '.join(numbers)}]"


def format_problem(problem: Problem) -> str:
    network = problem.architecture
    settings = {
        "format": FORMAT,
        "title": problem.title,
        "loss": network.loss,
        "learning_rate": problem.learning_rate,
        "batch_size": problem.batch_size,
        "freeze_biases": network.freeze_biases,
        "delta_sign": problem.delta_sign,
        "grid": problem.grid,
        "classes": problem.classes,
    }
    parts = [tomli_w.dumps({key: value for key, value in settings.items() if value not in ("", None, ())})]
    for layer, (weights, bias) in zip(network.layers, network.split(problem.parameters), strict=True):
        rows = "".join(f"    {_row(row)},\n" for row in weights)
        biases = "" if bias is None else f"bias = {_row(bias)}\n"
        parts.append(f'[[layer]]\nactivation = "{layer.activation}"\nweights = [\n{rows}]\n{biases}')
    parts += [
        f"[[sample]]\nx = {_row(x)}\ny = {_row(y)}\n" for x, y in zip(problem.x, problem.y, strict=True)
    ]
    return "\n".join(parts)


def save_problem(problem: Problem, path: Path, *, overwrite: bool = False) -> None:
    """Raises FileExistsError for the caller to ask about, and InputError for any other failure."""
    try:
        if path.exists() and not path.is_file():
            raise InputError(str(path), "this is not an ordinary file", "Give the name of a file.")
        write_atomically(path, format_problem(problem), overwrite=overwrite)
    except FileExistsError:
        raise
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise InputError(str(path), f"cannot save ({reason})", "Try another name or folder.") from None
