"""The folder that a learner's work is kept in."""

import os
from itertools import count
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    return Path(os.environ.get("MLPSTEP_HOME") or user_data_path("mlpstep", appauthor=False)).absolute()


def set_aside(path: Path) -> Path:
    """Give a damaged file a name under which nothing reads or replaces it. Raises OSError."""
    return path.rename(
        next(each for n in count(1) if not (each := path.with_suffix(f".damaged-{n}")).exists())
    )
