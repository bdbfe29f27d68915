"""Small automatic changes to a solution. One that still passes shows a gap in the check."""

import ast
import copy
import re
from collections.abc import Iterator

OPERATORS: dict[type, list[type]] = {
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.Eq],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.Eq],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add],
    ast.Div: [ast.FloorDiv, ast.Mult],
    ast.FloorDiv: [ast.Mult],
}
NAMES = {"any": "all", "all": "any", "min": "max", "max": "min", "round": "int", "sorted": "list"}
METHODS = {"search": "match", "startswith": "__contains__", "endswith": "__contains__"}
PATTERN_EDITS = [("^", ""), ("?", ""), ("*", "+"), ("+", "*"), (".*", ".*?"), (r"\b", ""), (r"\s*", "")]


def expression_changes(node: ast.expr) -> Iterator[ast.expr]:
    match node:
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Constant(float(value)):
            yield from (ast.Constant(value * 2), ast.Constant(value / 2))
        case ast.Constant(str(text)) if re.search(r"\\[dswb]|\(\.\*|^\^", text):  # a regular expression
            for old, new in PATTERN_EDITS:
                for found in re.finditer(re.escape(old), text):
                    yield ast.Constant(text[: found.start()] + new + text[found.end() :])
        case ast.Constant(str(text)) if text.endswith(":"):  # a label
            yield ast.Constant(text[:-1])
        case ast.Compare(left, [operator], rest):
            yield from (ast.Compare(left, [other()], rest) for other in OPERATORS.get(type(operator), []))
        case ast.BinOp(left, operator, right):
            yield from (ast.BinOp(left, other(), right) for other in OPERATORS.get(type(operator), []))
            yield from (left, right)
        case ast.BoolOp(operator, parts):
            yield ast.BoolOp(ast.And() if isinstance(operator, ast.Or) else ast.Or(), parts)
            yield from (either(operator, rest) for rest in without_one(parts))
        case ast.UnaryOp(_, operand):
            yield operand
        case ast.IfExp(_, yes, no):
            yield from (yes, no)
        case ast.Tuple(parts, ast.Load()) if len(parts) > 1:
            yield from (ast.Tuple(rest, ast.Load()) for rest in without_one(parts))
        case ast.Call():
            yield from call_changes(node)


def call_changes(call: ast.Call) -> Iterator[ast.expr]:
    if not any(map(is_strict, call.keywords)):
        yield from (ast.Call(call.func, call.args, rest) for rest in without_one(call.keywords))
    match call.func:
        case ast.Name(name):
            yield from call.args if len(call.args) == 1 else []
            if name in NAMES:
                yield ast.Call(ast.Name(NAMES[name], ast.Load()), call.args, call.keywords)
        case ast.Attribute(owner, name):
            yield owner
            if name in METHODS:
                yield ast.Call(ast.Attribute(owner, METHODS[name], ast.Load()), call.args, call.keywords)


def is_strict(node: ast.AST) -> bool:
    """`zip(..., strict=True)` guards against inputs that no task includes."""
    return isinstance(node, ast.keyword) and node.arg == "strict"


def without_one(parts: list) -> Iterator[list]:
    return (parts[:place] + parts[place + 1 :] for place in range(len(parts)))


def either(operator: ast.boolop, parts: list[ast.expr]) -> ast.expr:
    return ast.BoolOp(operator, parts) if len(parts) > 1 else parts[0]


def changes(node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Each part of a tree, with something to put in its place. Messages are left alone."""
    match node:
        case ast.Raise() | ast.Break() | ast.Continue() | ast.AugAssign() | ast.Expr(ast.Call()):
            yield node, ast.Pass()
        case ast.Assign([ast.Subscript()]):
            yield node, ast.Pass()
        case ast.If(test) | ast.comprehension(ifs=[test]):
            yield from ((test, ast.Constant(True)), (test, ast.Constant(False)))
        case ast.expr():
            yield from ((node, other) for other in expression_changes(node))
    if not isinstance(node, ast.Raise | ast.arguments) and not is_strict(node):
        for child in ast.iter_child_nodes(node):
            yield from changes(child)


def mutants(cell: str) -> dict[str, str]:
    """Each changed cell, by a description such as "a < b -> a <= b"."""
    tree, made = ast.parse(cell), {}
    for old, new in changes(tree):
        name = f"{ast.unparse(old)} -> {ast.unparse(new)}"
        if isinstance(old, ast.Constant):  # "0 -> 1" alone would not say where
            parent = next(node for node in ast.walk(tree) if old in ast.iter_child_nodes(node))
            name += f" in {ast.unparse(parent)}" if not isinstance(old.value, str) else ""
        while name in made:
            name += ", again"
        made[name] = ast.unparse(copy.deepcopy(tree, {id(old): new}))  # the memo makes the swap
    return made
