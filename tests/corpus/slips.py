"""Makes answers mechanically: each is a solution with one slip. No check is taught these."""

import ast
import copy
import re
from dataclasses import dataclass

OPERATORS = {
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


@dataclass(frozen=True)
class Slip:
    before: str
    after: str
    source: str

    def __str__(self):
        return f"{self.before} -> {self.after}"


def slips(source):
    """Only the lines that a student writes are changed."""
    lines = source.splitlines()
    marks = [
        number for number, line in enumerate(lines, 1) if re.search(r"(BEGIN|END) SOLUTION", line)
    ]
    own = {n for start, end in zip(marks[::2], marks[1::2], strict=True) for n in range(start, end)}
    tree, seen = ast.parse(source), set()
    seen.add(ast.unparse(tree))
    for index, node in enumerate(ast.walk(tree)):
        for new in replacements(node) if getattr(node, "lineno", 0) in own else ():
            changed = copy.deepcopy(tree)
            target = list(ast.walk(changed))[index]

            class Replace(ast.NodeTransformer):
                def visit(self, visited, target=target, new=new):
                    return new if visited is target else self.generic_visit(visited)

            text = ast.unparse(ast.fix_missing_locations(Replace().visit(changed)))
            if text not in seen:
                seen.add(text)
                pairs = zip(ast.unparse(tree).splitlines(), text.splitlines(), strict=False)
                before, after = next((a.strip(), b.strip()) for a, b in pairs if a != b)
                yield Slip(before, after, text)


def replacements(node):
    def changed(**fields):
        return type(node)(**dict(ast.iter_fields(node)) | fields)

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
        case ast.Call(function, [first, *rest]):
            if getattr(function, "attr", getattr(function, "id", "")) in WRAPPERS:
                yield first
            if len(rest) >= 1:
                yield changed(args=[*node.args[:-2], *node.args[:-3:-1]])
        case ast.AugAssign(target, op, value):
            yield ast.Assign([target], value, lineno=node.lineno)
            yield from (changed(op=other()) for other in OPERATORS.get(type(op), ())[:1])
        case ast.Assign([ast.Subscript()]) | ast.Expr(ast.Call()):
            yield ast.Pass()
