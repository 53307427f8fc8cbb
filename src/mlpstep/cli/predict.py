"""`mlpstep predict`: a saved network's answer for each row of a CSV file."""

import sys
from argparse import Namespace

import numpy as np

from mlpstep.core.datasets import are_labels, classes_of
from mlpstep.core.errors import InputError, printable
from mlpstep.core.kernel import in_chunks
from mlpstep.files.own_data import inputs_for
from mlpstep.files.sources import is_table, load_problem


def run(arguments: Namespace) -> int:
    if is_table(arguments.source):
        raise InputError(
            arguments.source, "this is data, not a trained network", "Save one with train --save."
        )
    problem = load_problem(arguments.source)
    x, assumed = inputs_for(problem, arguments.rows)
    for note in assumed:
        print(f"mlpstep: {note}", file=sys.stderr)
    chunks = in_chunks(problem.architecture, problem.parameters, x)
    outputs = np.vstack([kernel.layers[-1].a.copy() for _, kernel in chunks])
    if not np.isfinite(outputs).all():
        raise InputError(arguments.rows, "some numbers are too large for this network", "Check their units.")
    if are_labels(problem.y) and not problem.encoding.targets:
        print(*(printable(problem.class_name(each)) for each in classes_of(outputs).tolist()), sep="\n")
    else:
        rows = problem.encoding.decode_targets(outputs).tolist()
        print(*(" ".join(f"{each:.10g}" for each in row) for row in rows), sep="\n")
    return 0
