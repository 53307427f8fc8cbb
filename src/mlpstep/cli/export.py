"""`mlpstep export`: a script for another library."""

from argparse import Namespace

from mlpstep.core.errors import InputError
from mlpstep.export.scripts import script
from mlpstep.files.sources import load_problem


def run(arguments: Namespace) -> int:
    problem = load_problem(arguments.source)
    try:
        print(script(problem, arguments.to), end="")
    except InputError as error:
        raise error.within(arguments.source) from None
    return 0
