"""`mlpstep [SOURCE]`: open the app."""

import os
import sys
from argparse import Namespace

from mlpstep.core.errors import InputError
from mlpstep.files.sources import load_problem


def run(arguments: Namespace) -> int:
    source = arguments.source or "lines"
    wants_sheet = arguments.seed is not None or arguments.count or arguments.kinds
    screen = arguments.screen or ("practice" if wants_sheet else "step")
    problem, challenge, sheet = load_problem(source), None, None
    if wants_sheet:
        from mlpstep.course import FIRST_SEED
        from mlpstep.course.sheets import Sheet

        sheet = Sheet(
            FIRST_SEED if arguments.seed is None else arguments.seed, arguments.count, arguments.kinds
        )
        sheet.keys()  # an unknown kind is refused before the screen is taken over
    if arguments.source and screen == "build":
        from mlpstep.challenge.ladder import from_problem

        try:
            challenge = from_problem(problem, source)
        except InputError as error:
            raise error.within(source) from None
    # Textual reads keys from stdin and draws on stderr.
    if not (sys.stdin.isatty() and sys.stderr.isatty()) or os.environ.get("TERM") == "dumb":
        raise InputError("", "the app needs a terminal", f"`mlpstep trace {source}` prints the working.")

    from mlpstep.tui.app import MlpstepApp

    app = MlpstepApp(problem, source, screen, challenge, sheet)
    app.run()
    return 1 if app.return_code is None else app.return_code
