"""Makes wrong answers mechanically: each is a solution with one small change, a slip."""

import ast
import copy
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

OPERATORS: dict[type, list[Any]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
}
NAMES = [
    ("max", "min"),
    ("argmax", "argmin"),
    ("maximum", "minimum"),
    ("sum", "mean"),
    ("var", "std"),
    ("log", "log10"),
    ("cumsum", "cumprod"),
    ("counts", "totals"),
    ("estimates", "totals"),
    ("wins", "losses"),
    ("alpha", "beta"),
    ("before", "after"),
    ("low", "high"),
]
WRAPPERS = ("sqrt", "log", "exp", "abs", "cumsum", "sort", "int")
# Guards, by where people put them. {} stands for the guarded value.
ON_DIVISORS = ("np.maximum({}, 1e-8)", "({}) + 1e-8")  # Also inside a logarithm or a root.
ON_EXPONENTS = ("np.clip({}, -30, 30)",)
ON_ARGUMENTS = ("np.maximum({}, 1e-6)", "np.minimum({}, 1000)", "np.round({}, 4)")
ON_RESULTS = ("np.maximum({}, 0)", "np.minimum({}, 1)", "np.minimum({}, 1000)", "np.round({}, 4)")
ON_SCORES = ("np.maximum({}, 0)", "np.minimum({}, 1)", "np.round({}, 1)")
EARLY_EXITS = ("np.all(np.abs({}) < 1e-6)", "np.size({0}) > 1 and np.ptp({0}) < 1e-3")
_GUARDS_INSIDE: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("log", "sqrt"), ON_DIVISORS),
    **dict.fromkeys(("exp", "softmax"), ON_EXPONENTS),
    **dict.fromkeys(("argmax", "random_argmax", "evenly_among_best"), ON_SCORES),
}


@dataclass(frozen=True)
class Slip:
    before: str
    after: str
    source: str

    def __str__(self) -> str:
        return f"{self.before} -> {self.after}"


def slips(source: str) -> Iterator[Slip]:
    """Only the lines that a student writes are changed."""
    return _slips(source, _replacements)


def guards(source: str) -> Iterator[Slip]:
    """The solution with one precaution added: a clip, an epsilon, rounding or an early exit.

    Unlike other slips, many of these are right answers, since no legal input sets them off.
    """
    functions = [x for x in ast.walk(ast.parse(source)) if isinstance(x, ast.FunctionDef)]
    not_numbers = {"rng", *map(name_called, ast.walk(ast.parse(source)))}
    arguments = [x.arg for f in functions[:1] for x in f.args.args if x.arg not in not_numbers]
    guarded = partial(
        _guarded,
        arguments=[] if "self" in arguments else arguments,
        returns_arms=any(f.name == "select" for f in functions),
    )
    return _slips(source, guarded)


def _slips(source: str, replacements: Callable[[ast.AST], Iterator[ast.AST]]) -> Iterator[Slip]:
    original = ast.unparse(ast.parse(source)).splitlines()
    for text in _changed(source, replacements):
        pairs = zip(original, text.splitlines(), strict=False)
        before, after = next((a.strip(), b.strip()) for a, b in pairs if a != b)
        yield Slip(before, after, text)


def near_misses(source: str) -> Iterator[str]:
    """The solution with one root, logarithm or quotient a little off, or with a limit lost."""

    def scaled(node: ast.AST) -> Iterator[ast.AST]:
        is_quotient = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div)
        name = name_called(node)
        if isinstance(node, ast.expr) and (is_quotient or name in ("sqrt", "log", "exp")):
            yield from (ast.BinOp(node, ast.Mult(), ast.Constant(k)) for k in (0.96, 1.04))
        if isinstance(node, ast.Call) and name in ("max", "min", "maximum", "minimum"):
            yield from node.args
            yield from (ast.Call(ast.Name("abs", ast.Load()), [x], []) for x in node.args)

    return _changed(source, scaled)


def _changed(source: str, replacements: Callable[[ast.AST], Iterator[ast.AST]]) -> Iterator[str]:
    lines = source.splitlines()
    marks = [n for n, line in enumerate(lines, 1) if re.search(r"(BEGIN|END) SOLUTION", line)]
    regions = list(zip(marks[::2], marks[1::2], strict=True)) or [(1, len(lines) + 1)]
    own = {n for start, end in regions for n in range(start, end)}
    tree = ast.parse(source)
    seen = {ast.unparse(tree)}
    for node in ast.walk(tree):
        for new in replacements(node) if getattr(node, "lineno", 0) in own else ():
            # A deep copy takes whatever its memo has for a node, in place of a copy of it.
            text = ast.unparse(ast.fix_missing_locations(copy.deepcopy(tree, {id(node): new})))
            if text not in seen:
                seen.add(text)
                yield text


def name_called(node: ast.AST) -> str:
    """For example "sqrt" for `np.sqrt(x)`. It is empty if the node is not a call."""
    function = getattr(node, "func", None)
    return getattr(function, "attr", getattr(function, "id", ""))


def _with_fields(node: ast.AST, **fields: Any) -> ast.AST:
    return type(node)(**dict(ast.iter_fields(node)) | fields)


def _replacements(node: ast.AST) -> Iterator[ast.AST]:
    changed = partial(_with_fields, node)
    others = {a: b for pair in NAMES for a, b in (pair, pair[::-1])}
    match node:
        case ast.BinOp(left, op, right):
            yield from (changed(op=other()) for other in OPERATORS.get(type(op), ()))
            yield from (left, right)
            if isinstance(op, ast.Sub | ast.Div):
                yield changed(left=right, right=left)
        case ast.Compare(ops=[op]):
            yield from (changed(ops=[other()]) for other in OPERATORS.get(type(op), ()))
        case ast.UnaryOp(ast.USub(), operand):
            yield operand
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value) | float(value)):
            yield from map(
                ast.Constant, [value + 1, *([0] if value == 1 else [value / 2] * bool(value))]
            )
        case ast.Attribute(attr=name) if name in others:
            yield changed(attr=others[name])
        case ast.Name(name, ast.Load()) if name in others:
            yield changed(id=others[name])
        case ast.Call(_, [first, *rest]):
            if name_called(node) in WRAPPERS:
                yield first
            if len(rest) >= 1:
                yield changed(args=[*node.args[:-2], *node.args[:-3:-1]])
        case ast.AugAssign(target, op, value):
            yield ast.Assign([target], value, lineno=node.lineno)
            yield from (changed(op=other()) for other in OPERATORS.get(type(op), ())[:1])
        case ast.Assign([ast.Subscript()]) | ast.Expr(ast.Call()):
            yield ast.Pass()


def _guarded(node: ast.AST, arguments: list[str], returns_arms: bool) -> Iterator[ast.AST]:
    changed = partial(_with_fields, node)

    def each(forms: tuple[str, ...], value: ast.expr) -> list[ast.expr]:
        if isinstance(value, ast.Constant):
            return []
        return [ast.parse(x.format(ast.unparse(value)), mode="eval").body for x in forms]

    match node:
        case ast.BinOp(_, ast.Div(), divisor):
            yield from (changed(right=x) for x in each(ON_DIVISORS, divisor))
        case ast.Call(ast.Attribute(scores, "argmax") as method, []):
            for x in each(ON_SCORES, scores):
                yield changed(func=ast.Attribute(x, method.attr, ast.Load()))
        case ast.Call(_, [first, *rest]):
            forms = _GUARDS_INSIDE.get(name_called(node), ())
            yield from (changed(args=[x, *rest]) for x in each(forms, first))
        case ast.Name(name, ast.Load()) if name in arguments:
            yield from each(ON_ARGUMENTS, node)
        case ast.Return(ast.expr() as value) if not returns_arms:
            parts = value.elts if isinstance(value, ast.Tuple) else [value]
            for i, part in enumerate(parts):
                for x in each(ON_RESULTS, part):
                    others = ast.Tuple([*parts[:i], x, *parts[i + 1 :]], ast.Load())
                    yield ast.Return(others if len(parts) > 1 else x)
            zeros = ", ".join(f"np.zeros_like({ast.unparse(part)})" for part in parts)
            for test in (form.format(name) for name in arguments for form in EARLY_EXITS):
                early = ast.parse(f"if {test}: return {zeros}").body[0]
                yield ast.If(early.test, early.body, [node])  # type: ignore[attr-defined]
