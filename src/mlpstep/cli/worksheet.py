"""`mlpstep worksheet`: a sheet of problems, or its key, in Markdown."""

from argparse import Namespace

from mlpstep.cli.output import use_utf8
from mlpstep.course.sheets import Sheet, markdown


def run(arguments: Namespace) -> int:
    sheet = Sheet(arguments.seed, arguments.count, arguments.kinds)
    paragraphs = list(markdown(sheet, answers=arguments.answers))
    use_utf8()
    print(*paragraphs, sep="\n\n")
    return 0
