"""`mlpstep list`."""

from argparse import Namespace

from mlpstep.files.sources import PRESETS, load_problem


def run(_: Namespace) -> int:
    print("Presets (open one with `mlpstep NAME`):")
    for name in PRESETS:
        problem = load_problem(name)
        print(f"  {name:<18}{problem.architecture.shape:<9}{problem.title}")
    return 0
