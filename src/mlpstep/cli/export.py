"""`mlpstep export`: a script for another library."""

from argparse import Namespace

from mlpstep.core.errors import within
from mlpstep.export.scripts import script
from mlpstep.files.sources import load_problem


def run(arguments: Namespace) -> int:
    problem = load_problem(arguments.source)
    with within(arguments.source):
        print(script(problem, arguments.to), end="")
    return 0
