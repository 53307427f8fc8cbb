"""The working of a whole layer, as matrices with their shapes."""

from collections.abc import Callable
from typing import NamedTuple

from mlpstep.walk import glyphs as g
from mlpstep.walk.layer_rules import backward_rule, forward_rule, gradient_rule, update_rule
from mlpstep.walk.notation import function_name
from mlpstep.walk.order import Phase
from mlpstep.walk.precision import Precision
from mlpstep.walk.quantities import RATE, Kind, Quantity, target_total
from mlpstep.walk.text import Line, Role, Span, columns, dim, elide, flow, plain, side_by_side, width_of
from mlpstep.walk.view import View

_NARROWEST_COLUMN = 4
_MOST_CHECKED = 32  # a longer product is always cut short, so no calculator could follow it


class _Matrix(NamedTuple):
    name: str
    rows: int
    columns: int
    at: Callable[[int, int], Quantity]


_Equation = list[_Matrix | str]


def layer_working(view: View, width: int, height: int | None) -> list[Line]:
    build = {Phase.FORWARD: _forward, Phase.BACKWARD: _backward, Phase.UPDATE: _update}[view.step.phase]
    rules, equations = build(view, view.step.layer)
    heading = flow([[plain(f"   {rule}" if n else rule)] for n, rule in enumerate(rules)], width, 0)
    blocks = [_fit(view, equation, width, height and height - 1) for equation in equations]
    body = _pack(blocks, width)
    if height is None or len(heading) + len(body) <= height:
        return heading + body
    # The captions repeat the rule, so it is the first thing to go.
    return body if len(body) <= height else heading + body


def _vector(view: View, kind: Kind, layer: int) -> _Matrix:
    return _Matrix(
        view.notation.whole(kind, layer),
        view.network.sizes[layer],
        1,
        lambda row, _: view.at(kind, layer, row),
    )


def _parameters(
    view: View, layer: int, kind: Kind = Kind.PARAMETER, *, bias: bool = False, new: bool = False
) -> _Matrix:
    name = view.notation.whole(kind, layer, bias=bias)
    if kind is Kind.GRADIENT and view.notation.perceptron:
        name = gradient_rule(view.notation, layer, batched=view.batched, bias=bias)
    return _Matrix(
        f"new {name}" if new else name,
        view.network.sizes[layer],
        1 if bias else view.network.sizes[layer - 1],
        lambda row, column: Quantity(kind, layer, row, None if bias else column, after=new),
    )


def _transposed(matrix: _Matrix) -> _Matrix:
    return _Matrix(
        matrix.name + g.TRANSPOSED, matrix.columns, matrix.rows, lambda row, column: matrix.at(column, row)
    )


def _forward(view: View, layer: int) -> tuple[list[str], list[_Equation]]:
    spec, values = view.network.layer(layer), _vector(view, Kind.VALUE, layer)
    equation: _Equation = [_parameters(view, layer), g.DOT, _vector(view, Kind.VALUE, layer - 1)]
    equation += ["+", _parameters(view, layer, bias=True)] if spec.has_bias else []
    equation += ["=", _vector(view, Kind.Z, layer), function_name(spec.activation) + g.RIGHT, values]
    return [f"{values.name} = {forward_rule(view.notation, layer)}"], [equation]


def _backward(view: View, layer: int) -> tuple[list[str], list[_Equation]]:
    blame, slope, delta = (_vector(view, kind, layer) for kind in (Kind.BLAME, Kind.SLOPE, Kind.DELTA))
    rule = (
        f"{delta.name} = {backward_rule(view.notation, layer, target_total(view.update, view.step.sample))}"
    )
    if not view.notation.is_output(layer):
        above: _Equation = [
            _transposed(_parameters(view, layer + 1)),
            g.DOT,
            _vector(view, Kind.DELTA, layer + 1),
        ]
        return [rule], [[*above, "=", blame, f"then {g.ELEMENTWISE}", slope, "=", delta]]
    given: _Equation = [_vector(view, Kind.VALUE, layer), _vector(view, Kind.TARGET, layer), "give"]
    if view.order.index(blame.at(0, 0)) is None:
        return [rule], [[*given, delta]]
    return [rule], [[*given, blame, f"then {g.ELEMENTWISE}", slope, "=", delta]]


def _update(view: View, layer: int) -> tuple[list[str], list[_Equation]]:
    notation = view.notation
    rules = []
    equations: list[_Equation] = []
    if not view.batched:
        inputs = _transposed(_vector(view, Kind.VALUE, layer - 1))
        equations.append(
            [_vector(view, Kind.DELTA, layer), g.DOT, inputs, "=", _parameters(view, layer, Kind.GRADIENT)]
        )
    for bias in (False, True)[: 1 + view.network.learns_bias(layer)]:
        rules.append(update_rule(notation, layer, batched=view.batched, bias=bias))
        old, new = _parameters(view, layer, bias=bias), _parameters(view, layer, bias=bias, new=True)
        gradient = _parameters(view, layer, Kind.GRADIENT, bias=bias)
        equations.append([old, f"{notation.update_sign} {g.ETA}", gradient, "=", new])
    return [*rules, f"{g.ETA} = {Precision(view, {}).text(RATE)}"], equations


def _fit(view: View, equation: _Equation, width: int, most_rows: int | None) -> list[Line]:
    """Leave out middle columns until the equation fits, and as many rows of what they multiply."""
    matrices = [item for item in equation if isinstance(item, _Matrix)]
    wide = [matrix for matrix in matrices if matrix.columns > 1] or matrices
    room = min(max(matrix.columns for matrix in wide), width // (_NARROWEST_COLUMN * len(wide)))
    most_rows = most_rows and max(3, most_rows)
    precision = _precision(view, matrices)
    while True:
        parts = [
            _draw(item, precision, most_rows or item.rows, room, is_result=item is equation[-1])
            if isinstance(item, _Matrix)
            else [[], [plain(item)]]
            for item in equation
        ]
        lines = side_by_side(parts, gap=1)
        excess = max(map(width_of, lines)) - width
        if excess <= 0 or room <= 2:
            return lines
        room = max(2, room - max(1, excess // (10 * len(wide))))


def _precision(view: View, matrices: list[_Matrix]) -> Precision:
    if any(max(matrix.rows, matrix.columns) > _MOST_CHECKED for matrix in matrices):
        return Precision(view, {})
    entries = [
        each.at(row, column)
        for each in matrices
        for row in range(each.rows)
        for column in range(each.columns)
    ]
    step = range(view.step.first, view.step.last + 1)
    results = [entry for entry in entries if not entry.is_given and (view.order.index(entry) or 0) in step]
    return Precision(view, {result: view.formulas.of(result) for result in results})


def _draw(
    matrix: _Matrix, precision: Precision, most_rows: int, most_columns: int, *, is_result: bool
) -> list[Line]:
    def cell(row: int | None, column: int | None) -> Span:
        if row is None or column is None:
            return dim(g.ELLIPSIS)
        text, role = precision.span(matrix.at(row, column))
        return text, Role.STRONG if is_result else role

    rows, shown = elide(range(matrix.rows), most_rows), elide(range(matrix.columns), most_columns)
    body = columns([[cell(row, column) for column in shown] for row in rows])
    edges = [0] if len(body) == 1 else [1, *[2] * (len(body) - 2), 3]
    caption = [plain(matrix.name), dim(f" {matrix.rows}{g.TIMES}{matrix.columns}")]
    return [
        caption,
        *(
            [plain(g.LEFT_BRACKET[edge]), *line, plain(g.RIGHT_BRACKET[edge])]
            for edge, line in zip(edges, body, strict=True)
        ),
    ]


def _pack(blocks: list[list[Line]], width: int) -> list[Line]:
    """One under another, or side by side where two fit."""
    packed = blocks[:1]
    for block in blocks[1:]:
        pair = side_by_side([packed[-1], block], gap=5)
        packed[-1:] = [pair] if max(map(width_of, pair)) <= width else [packed[-1], block]
    return [line for block in packed for line in block]
