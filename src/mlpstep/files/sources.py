"""Finding a problem by a preset's name or a file's path."""

import os
import tomllib
from pathlib import Path

from mlpstep.core.errors import InputError, suggest
from mlpstep.core.network import Problem
from mlpstep.files.reader import parse_problem

MAX_FILE_MB = 64  # room for the largest problem that can be saved

PRESETS = (
    *("lines", "lines-perceptron", "lines-deep"),
    *("and-perceptron", "xor-step", "xor-sigmoid", "xor-train", "mazur"),
)
_PRESET_FOLDER = Path(__file__).with_name("presets")


def preset_titles() -> dict[str, str]:
    return {name: tomllib.loads(read_text(_PRESET_FOLDER / f"{name}.toml"))["title"] for name in PRESETS}


def user_path(text: str) -> Path:
    # Path.expanduser raises for an unknown user, where a shell takes the name as it stands.
    return Path(os.path.expanduser(text))


def load_problem(source: str) -> Problem:
    """A preset's name wins over a file of the same name, which `./name` still reaches."""
    try:
        path = _PRESET_FOLDER / f"{source}.toml" if source in PRESETS else user_path(source)
        return parse_problem(read_text(path))
    except InputError as error:
        raise error.within(source) from None


def read_text(path: Path) -> str:
    limit = MAX_FILE_MB * 2**20
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = "" if (size := os.fstat(file.fileno()).st_size) > limit else file.read(limit + 1)
        if max(size, len(text)) > limit:  # a pipe has no size until it is read
            raise InputError("", f"the file is over the limit of {MAX_FILE_MB} MB", "Make it smaller.")
        return text
    except FileNotFoundError:
        raise InputError("", "there is no such file or preset", _missing_remedy(path)) from None
    except OSError as error:
        raise InputError("", f"cannot read it ({error.strerror})", "Give a readable .toml file.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line}", "this is not UTF-8 text", "Save the file as UTF-8.") from None
    except ValueError as error:
        raise InputError("", f"cannot read it ({error})", "Check the name.") from None


def _missing_remedy(path: Path) -> str:
    if path.suffix or len(path.parts) > 1:
        return "Check the name and the folder."
    if os.path.exists(f"{path}.toml"):
        return f'Did you mean "{path}.toml"?'
    return suggest(path.name, PRESETS)
