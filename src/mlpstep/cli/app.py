"""`mlpstep [SOURCE]`: open the app."""

import os
import sys
from argparse import Namespace

from mlpstep.core.errors import InputError
from mlpstep.files.sources import load_problem


def run(arguments: Namespace) -> int:
    problem = load_problem(arguments.source)
    # Textual reads keys from stdin and draws on stderr.
    if not (sys.stdin.isatty() and sys.stderr.isatty()) or os.environ.get("TERM") == "dumb":
        raise InputError(
            "", "the app needs a terminal", f"`mlpstep trace {arguments.source}` prints the working."
        )

    from mlpstep.tui.app import MlpstepApp

    app = MlpstepApp(problem, arguments.source)
    app.run()
    return 1 if app.return_code is None else app.return_code
