"""`mlpstep [SOURCE]`: open the app."""

import os
import sys
from argparse import Namespace

from mlpstep.core.errors import InputError
from mlpstep.files.sources import load_problem


def run(arguments: Namespace) -> int:
    source = arguments.source or "lines"
    problem, challenge = load_problem(source), None
    if arguments.source and arguments.screen == "build":
        from mlpstep.challenge.ladder import from_problem

        try:
            challenge = from_problem(problem, source)
        except InputError as error:
            raise error.within(source) from None
    # Textual reads keys from stdin and draws on stderr.
    if not (sys.stdin.isatty() and sys.stderr.isatty()) or os.environ.get("TERM") == "dumb":
        raise InputError("", "the app needs a terminal", f"`mlpstep trace {source}` prints the working.")

    from mlpstep.tui.app import MlpstepApp

    app = MlpstepApp(problem, source, arguments.screen, challenge)
    app.run()
    return 1 if app.return_code is None else app.return_code
