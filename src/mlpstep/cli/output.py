"""What the commands that print working share."""

import io
import shutil
import sys


def use_utf8() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a pipe on Windows would have no δ


def page_width() -> int:
    return max(60, shutil.get_terminal_size().columns)
