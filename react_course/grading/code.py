"""Read the code out of a notebook, statement by statement, without running any of it."""

import ast
import json
import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass

from react_course.grading.uploads import Unreadable
from react_course.practice.definitions import names_made

MAX_CODE = 500_000  # characters in one notebook
WRAPPING_MAGIC = re.compile(r"\A\s*%%(time|capture)\b.*")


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


@dataclass(frozen=True)
class Code:
    cells: Sequence[str]
    statements: list[Statement]
    broken: dict[int, str]  # what is wrong with each cell that is not Python


def code_cells(content: bytes) -> list[str]:
    """Only the cells' text is read, so no fault in the metadata or outputs matters."""
    try:
        cells = ["".join(cell.get("source") or "") for cell in json.loads(content)["cells"] if is_code(cell)]
    except (ValueError, TypeError, KeyError, RecursionError):
        raise Unreadable("is corrupt, or is not a notebook") from None
    if sum(map(len, cells)) > MAX_CODE:
        raise Unreadable(f"has more than the limit of {MAX_CODE:,} characters of code")
    return [re.sub(r"\r\n?", "\n", cell).lstrip("\ufeff") for cell in cells]


def is_code(cell: object) -> bool:
    return isinstance(cell, dict) and cell.get("cell_type") == "code"


def statements_in(cell: str, number: int) -> list[Statement]:
    try:
        tree = ast.parse(cell)
    except SyntaxError:  # it may be IPython's own syntax, which is slower to read
        from IPython.core.inputtransformer2 import TransformerManager

        tree = ast.parse(TransformerManager().transform_cell(WRAPPING_MAGIC.sub("", cell)))
    return [Statement(number, node, ast.unparse(node), frozenset(names_made(node))) for node in tree.body]


def read_code(cells: Sequence[str]) -> Code:
    code = Code(cells, [], {})
    for number, cell in enumerate(cells, 1):
        try:
            with warnings.catch_warnings(action="ignore"):  # a student's "\d" is no news to the teacher
                code.statements.extend(statements_in(cell, number))
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            code.broken[number] = str(error).replace("<unknown>, ", "")
    return code
