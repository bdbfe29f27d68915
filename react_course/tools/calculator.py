"""A calculator without `eval`: Python reads the sum into a tree, and we work out only the parts we allow.

Numbers are fractions for as long as they can be, so 0.1 + 0.2 is exactly 0.3.
"""

import ast
import math
import operator
import re
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from math import fabs
from typing import Any

from react_course.agent.errors import ToolError
from react_course.tools.notation import as_python

MAX_LENGTH = 500  # characters
MAX_DEPTH = 100  # operations inside one another
LARGEST = 1e300
Number = Fraction | float


def power(base: Number, exponent: Number) -> Number:
    """Exact when that is quick. Otherwise in floats, where 9**9**9 overflows at once."""
    size = sum(part.bit_length() for part in base.as_integer_ratio()) * fabs(exponent)
    return base ** int(exponent) if exponent == int(exponent) and size < 4000 else math.pow(base, exponent)


def add(left: Number, right: Number) -> Number:
    """When floats all but cancel, as in sqrt(2)**2 - 2, what is left is rounding error."""
    total = left + right
    return 0.0 if isinstance(total, float) and fabs(total) < fabs(left) * 1e-14 else total


def settled(number: Number) -> Number:
    """A float without its last, unreliable digits. log(1000, 10) is 2.9999999999999996, whose floor is 2."""
    return Fraction(f"{number:.14g}") if isinstance(number, float) and fabs(number) < 1e12 else number


def floor(number: Number) -> int:
    return math.floor(settled(number))


def on_circle(value: float, angle: Number) -> float:
    """A sine or cosine. One that is smaller than the angle's own rounding error, as sin(pi) is, is 0."""
    return 0.0 if fabs(value) < min(fabs(angle) * 1e-15, 1e-12) else value


def round_half_up(number: Number, places: Number = 0) -> Number:
    """Round as at school. Python's own round(2.5) is 2."""
    if places != int(places) or fabs(places) > 300:
        raise ValueError
    unit = Fraction(10) ** -int(places)
    return (
        math.floor(abs(Fraction(settled(number))) / unit + Fraction(1, 2)) * unit * (1 if number > 0 else -1)
    )


OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: add,
    ast.Sub: lambda left, right: add(left, -right),
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: lambda left, right: floor(left / right),
    ast.Mod: lambda left, right: add(left, -right * floor(left / right)),
    ast.Pow: power,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "sqrt": math.sqrt,
    "log": math.log,
    "ln": math.log,
    "log10": math.log10,
    "exp": math.exp,
    "sin": lambda angle: on_circle(math.sin(angle), angle),
    "cos": lambda angle: on_circle(math.cos(angle), angle),
    "min": min,
    "max": max,
    "abs": abs,
    "round": round_half_up,
    "floor": floor,
    "ceil": lambda number: -floor(-number),
    "pow": power,
}
CONSTANTS = {"pi": math.pi, "e": math.e}
ALLOWED = f"Use only numbers, + - * / ^, brackets, pi and {', '.join(FUNCTIONS)}."


def calculate(expression: str) -> str:
    """Work out an arithmetic expression, such as (2 + 3) * 4 or sqrt(81).

    Angles are in radians, and log is the natural logarithm unless it is given a base: log(8, 2).
    Whole numbers are exact. Others are given to 12 significant digits.
    """
    if len(text := str(expression)) > MAX_LENGTH:
        raise ToolError(f"The expression is longer than {MAX_LENGTH} characters. Work it out in parts.")
    try:
        if re.search(r"""[#'"\\]|\d\.?(?!e[-+]?\d)[a-z]""", source := as_python(text)):
            raise SyntaxError  # Python would skip a comment in silence, and print a warning about the rest
        tree = ast.parse(source, mode="eval")
    except ToolError:
        raise
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise ToolError(f"{text[:60]!r} is not arithmetic that I can read. {ALLOWED}") from None
    try:
        return tidy(evaluate(tree.body))
    except ToolError:
        raise
    except ZeroDivisionError:
        raise ToolError("The expression divides by zero.") from None
    except OverflowError:
        raise ToolError("The result is too large: the limit is 10^300.") from None
    except ValueError:
        raise ToolError("A function or a power was given a number for which it has no real result.") from None
    except TypeError:
        raise ToolError("A function was given too many or too few numbers.") from None


def evaluate(node: ast.expr, depth: int = 0) -> Number:
    """The value of one node of the tree. Any kind of node that is not named here is refused."""
    if depth > MAX_DEPTH:
        raise ToolError(f"The expression is more than {MAX_DEPTH} operations deep. Work it out in parts.")
    match node:
        case ast.Constant(value=int() | float() as number):
            value = Fraction(str(number)) if math.isfinite(number) else number
        case ast.Name(id=name) if name in CONSTANTS:
            value = CONSTANTS[name]
        case ast.UnaryOp(op=op, operand=operand) if type(op) in OPERATORS:
            value = OPERATORS[type(op)](evaluate(operand, depth + 1))
        case ast.BinOp(left=left, op=op, right=right) if type(op) in OPERATORS:
            value = OPERATORS[type(op)](evaluate(left, depth + 1), evaluate(right, depth + 1))
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]) if name in FUNCTIONS:
            value = FUNCTIONS[name](*(evaluate(argument, depth + 1) for argument in arguments))
        case ast.Call(func=ast.Constant() | ast.BinOp()):
            raise ToolError("Write * to multiply, as in 2 * (3 + 4).")
        case ast.Tuple():
            raise ToolError("Give one expression, with a point and not a comma for decimals.")
        case _:
            raise ToolError(f"{ast.unparse(node)[:60]} is not allowed. {ALLOWED}")
    if fabs(value) > LARGEST:
        raise OverflowError
    return Fraction(value) if isinstance(value, int) else value


def tidy(number: Number) -> str:
    """1024 and not 1024.0; 0.3 and not 0.30000000000000004."""
    if number == 0 or (isinstance(number, Fraction) and number.denominator == 1):
        return str(int(number))
    digits = 12 if fabs(number) < 1e10 else 15  # a large sum of money keeps its small change
    text = f"{float(number):.{digits}g}"
    return f"{Decimal(text):f}" if 1e-9 <= fabs(number) < 1 else text
