"""The kinds of problem, read from their files. A kind and a number make one exercise."""

import tomllib
import zlib
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from pathlib import Path

import numpy as np

from mlpstep.challenge.ladder import LADDER
from mlpstep.core.errors import InputError
from mlpstep.core.kernel import predict
from mlpstep.core.network import Problem, Rule, check_choice
from mlpstep.course.exercise import Exercise
from mlpstep.course.parts import Part, algebra, choices, numbers, weights
from mlpstep.files.sources import load_problem, read_text
from mlpstep.files.table import Table
from mlpstep.walk.names import Names
from mlpstep.walk.quantities import Quantity
from mlpstep.walk.view import View

FOLDER = Path(__file__).with_name("problems")

_KEYS = ("title", "check", "text", "hints", "moral", "network", "shape", "given", "vary", "part")
_VARY_KEYS = ("weights", "bias", "x", "y", "learning_rate", "units")
_PART_KEYS = ("type", "ask", "shapes", "challenge", "prompt", "option")
_OPTION_KEYS = ("text", "why", "right")
_TYPES = (
    *("numbers", "table", "choice", "function", "direction"),
    *("output-unit", "line", "counts", "collapse", "design"),
)
_MOST_DRAWS = 20_000


class Kind:
    """Variant 0 has the file's own numbers. Any other is drawn from its number alone."""

    def __init__(self, path: Path) -> None:
        self._path, self.key = path, path.stem.partition("-")[2]
        self._table = table = Table("", tomllib.loads(read_text(path)), _KEYS)
        self.title, self.is_check = table.text("title"), table.flag("check")
        self._vary = next(iter(table.tables("vary", _VARY_KEYS)), None)
        self._parts = table.tables("part", _PART_KEYS)
        self._quantities: dict[str, Quantity] = {}
        keys = [part.name("challenge") for part in self._parts if "challenge" in part]
        self.challenge = next((rung for rung in LADDER if rung.key in keys), None)
        """The one that Build marks in place of any answer here."""

    @property
    def has_variants(self) -> bool:
        return self._vary is not None

    @cached_property
    def _problem(self) -> Problem | None:
        source = self._table.text("network")
        return load_problem(str(self._path.parent / source)) if source else None

    def exercise(self, variant: int) -> Exercise:
        return _exercise(self, variant)

    def draw(self, variant: int) -> Exercise:
        random = np.random.RandomState([zlib.crc32(self.key.encode()), *divmod(variant, 2**32)])
        vary = self._vary if variant else None
        for _ in range(_MOST_DRAWS):
            problem = _redrawn(self._problem, vary, random) if self._problem and vary else self._problem
            view = View.at_start(problem) if problem else None
            given = {each: round(view.value(each), 4) for each in self._named(self._table, "given") if view}
            parts = []
            for table in self._parts:
                parts.append(self._part(table, view, given, vary, random))
                if vary and not parts[-1].is_fair:
                    break
            else:
                table, shape = self._table, self._table.numbers("shape") if "shape" in self._table else []
                words = table.text("text"), table.texts("hints"), table.text("moral")
                return Exercise(
                    self.key, variant, self.title, *words, view, tuple(map(int, shape)), given, parts
                )
        raise InputError(f"{self._path}: vary", "these numbers make no good exercise", "Offer others.")

    def _named(self, table: Table, key: str) -> list[Quantity]:
        for name in table.texts(key):
            if self._problem and name not in self._quantities:
                self._quantities[name] = Names(self._problem).find(name)
        return [self._quantities[name] for name in table.texts(key)]

    def _part(
        self,
        table: Table,
        view: View | None,
        given: dict[Quantity, float],
        vary: Table | None,
        random: "np.random.RandomState",
    ) -> Part:
        check_choice(table.place("type"), kind := table.name("type"), _TYPES)
        if kind == "choice":
            options = [
                choices.Option(each.text("text"), each.text("why"), each.flag("right"))
                for each in table.tables("option", _OPTION_KEYS)
            ]
            return choices.Choice("choice", table.text("prompt"), options, random)
        if kind == "counts":
            shapes = [tuple(map(int, shape.split("-"))) for shape in table.texts("shapes")]
            if vary:
                sizes = zip(shapes, vary.raw("units"), strict=True)
                shapes = [tuple(random.choice(each, len(shape)).tolist()) for shape, each in sizes]
            return algebra.Counts(shapes)
        if kind == "design" and self.challenge:
            return weights.Design(self.challenge)
        if view is None:
            raise table.error("type", f"a part of type {kind} needs a network", "Name one.")
        match kind:
            case "numbers":
                return numbers.Numbers(view, self._named(table, "ask"), given)
            case "table":
                return numbers.TruthTable(view, self._named(table, "ask"))
            case "function":
                return choices.function_name(view, random)
            case "direction":
                return choices.direction(view, random)
            case "output-unit":
                return weights.OutputUnit(view.problem)
            case "line":
                return weights.SeparatingLine(view.problem)
        return algebra.Collapse(view.problem)


_exercise = lru_cache(maxsize=64)(Kind.draw)


def _redrawn(problem: Problem, vary: Table, random: "np.random.RandomState") -> Problem:
    def drawn(key: str, values: np.ndarray) -> np.ndarray:
        return random.choice(vary.numbers(key), values.shape) if key in vary else values

    network, parameters = problem.architecture, problem.parameters.copy()
    for matrix, bias in network.split(parameters):
        matrix[:] = drawn("weights", matrix)
        if bias is not None:
            bias[:] = drawn("bias", bias)
    x = drawn("x", problem.x)
    # A network of steps is asked about as it stands, so its target is what it does.
    y = predict(network, parameters, x).copy() if network.rule is Rule.NONE else drawn("y", problem.y)
    rate = drawn("learning_rate", np.array([problem.learning_rate])).item()
    return replace(problem, parameters=parameters, x=x, y=y, learning_rate=rate)


@cache
def kinds() -> dict[str, Kind]:
    """In the order of their files' names."""
    return {kind.key: kind for kind in map(Kind, sorted(FOLDER.glob("*.toml")))}


@cache
def labels() -> dict[str, str]:
    """Problems are numbered, and checks lettered."""
    problems = [key for key, kind in kinds().items() if not kind.is_check]
    checks = [key for key, kind in kinds().items() if kind.is_check]
    return {key: str(n) for n, key in enumerate(problems, 1)} | {
        key: chr(ord("A") + n) for n, key in enumerate(checks)
    }
