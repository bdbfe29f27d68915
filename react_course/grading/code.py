"""Read the code out of a notebook, statement by statement, without running any of it."""

import ast
import json
import re
import threading
import warnings
from collections.abc import Sequence
from dataclasses import dataclass

from react_course.grading.uploads import Unreadable
from react_course.practice.definitions import WRAPPING_MAGIC, names_made

MAX_CODE = 500_000  # characters in one notebook
ONE_AT_A_TIME = threading.Lock()  # Python 3.11 cannot build syntax trees on two threads at once
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(frozen=True)
class Statement:
    cell: int  # counting code cells from 1
    node: ast.stmt
    source: str
    names: frozenset[str]  # those that it defines or changes

    def asks(self, function: str) -> tuple[str, str] | None:
        """For a call such as `check("02.parser", my_parse)`, the id and the answer's name."""
        match self.node:
            case ast.Expr(ast.Call(ast.Name(name), [ast.Constant(str(id)), *rest])) if name == function:
                return id, getattr(rest[0], "id", "") if rest else ""
        return None

    def defines(self, name: str) -> bool:
        return isinstance(self.node, DEFINITIONS) and self.node.name == name


@dataclass(frozen=True)
class Code:
    cells: Sequence[str]
    statements: list[Statement]
    broken: dict[int, str]  # what is wrong with each cell that is not Python
    prose: str  # the text of the cells that do not hold code


def read_notebook(content: bytes) -> Code:
    """Only the cells' text is read, so no fault in the metadata or outputs matters."""
    try:
        found = [(c.get("cell_type"), "".join(c.get("source") or "")) for c in json.loads(content)["cells"]]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise Unreadable("is corrupt, or is not a notebook") from None
    cells = [re.sub(r"\r\n?", "\n", text).lstrip("\ufeff") for kind, text in found if kind == "code"]
    if sum(map(len, cells)) > MAX_CODE:
        raise Unreadable(f"has more than the limit of {MAX_CODE:,} characters of code")
    return read_code(cells, "\n".join(text for kind, text in found if kind != "code"))


def parse(source: str) -> ast.Module:
    with ONE_AT_A_TIME, warnings.catch_warnings(action="ignore"):  # a student's "\d" is no news to anyone
        return ast.parse(source)


def statements_in(cell: str, number: int) -> list[Statement]:
    try:
        tree = parse(cell)
    except SyntaxError:  # it may be IPython's own syntax, which is slower to read
        from IPython.core.inputtransformer2 import TransformerManager

        tree = parse(TransformerManager().transform_cell(WRAPPING_MAGIC.sub("", cell)))
    return [Statement(number, node, ast.unparse(node), frozenset(names_made(node))) for node in tree.body]


def read_code(cells: Sequence[str], prose: str = "") -> Code:
    code = Code(cells, [], {}, prose)
    for number, cell in enumerate(cells, 1):
        try:
            code.statements.extend(statements_in(cell, number))
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            code.broken[number] = str(error).replace("<unknown>, ", "")
    return code
