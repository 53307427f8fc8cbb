"""`mlpstep solve`: a network file for a truth table."""

from argparse import Namespace

from mlpstep.challenge.designs import solution
from mlpstep.core.logic import parse_table
from mlpstep.files.writer import format_problem


def run(arguments: Namespace) -> int:
    print(format_problem(solution(parse_table(arguments.bits), f"Truth table {arguments.bits}")), end="")
    return 0
