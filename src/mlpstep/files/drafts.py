"""Copies of unsaved work, which outlive a dropped connection. A run that ends in order removes its own."""

import os
import time
from contextlib import suppress
from pathlib import Path

from mlpstep.core.errors import InputError
from mlpstep.core.network import Problem
from mlpstep.files.home import home


def folder() -> Path:
    return home() / "unsaved"


def fresh_path(screen: str) -> Path:
    return folder() / f"{time.strftime('%Y%m%d-%H%M')}-{screen}-{os.urandom(3).hex()}.toml"


def found() -> list[Path]:
    """The latest first."""
    with suppress(OSError):
        return sorted(folder().glob("*.toml"), reverse=True)
    return []


def described(path: Path) -> tuple[str, str]:
    """A name for it, and when it was last written."""
    name = "unsaved training" if "-train-" in path.name else "unsaved edits"
    with suppress(OSError):
        return name, time.strftime("kept from %d %b %Y, %H:%M", time.localtime(path.stat().st_mtime))
    return name, ""


def write(path: Path, problem: Problem | None) -> None:
    """None removes it. A copy that cannot be written is no reason to stop the work."""
    from mlpstep.files.writer import save_problem

    with suppress(OSError, InputError):
        if problem is None:
            path.unlink(missing_ok=True)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            save_problem(problem, path, overwrite=True)
