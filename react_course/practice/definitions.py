"""Take a function out of a saved notebook without running the rest of the notebook."""

import ast
import dis
import json
import linecache
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from react_course.practice.watchdog import Watchdog

WRAPPING_MAGIC = re.compile(r"\A\s*%%(?:time|capture|prun)\b.*|(?m:^%time +)")  # these run the code as it is


def saved_cells(path: Path) -> list[str]:
    """The text of each code cell. This is quicker than nbformat, which takes a second to import."""
    try:
        cells = json.loads(path.read_bytes())["cells"]
        return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (KeyError, TypeError):
        raise ValueError(f"{path} is not a notebook.") from None


def statements(cells: Sequence[str]) -> Iterator[tuple[ast.stmt, str]]:
    """Each top-level statement, with the name under which its cell's text can be found."""
    from IPython.core.inputtransformer2 import TransformerManager

    for cell in cells:
        with suppress(SyntaxError):  # such a cell defines nothing in Jupyter either
            source = TransformerManager().transform_cell(WRAPPING_MAGIC.sub("", cell))
            filename = f"<cell {hash(source):x}>"
            linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
            yield from ((statement, filename) for statement in ast.parse(source).body)


def checked_name(cells: Sequence[str], id: str) -> str | None:
    """The name that the notebook passes to `check` for this exercise."""
    name = None
    for statement, _ in statements(cells):
        match statement:
            case ast.Expr(
                ast.Call(ast.Name("check"), [ast.Constant(found), ast.Name(given)])
                | ast.Call(ast.Name("check"), [ast.Constant(found)], [ast.keyword("answer", ast.Name(given))])
            ) if found == id:
                name = given
    return name


def up_to_check(cells: Sequence[str], id: str) -> Sequence[str]:
    """The cells that Run All has run when it makes this check for the last time."""
    places = [place for place, cell in enumerate(cells) if id in cell and checked_name([cell], id)]
    return cells[: max(places, default=-1) + 1]


def names_made(node: ast.AST) -> set[str]:
    """The names that a statement defines or changes."""
    match node:
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            return {name}
        case ast.Import(names) | ast.ImportFrom(_, names):
            return {(alias.asname or alias.name).partition(".")[0] for alias in names}
        case ast.Name(name, ast.Store()):
            return {name}
        case ast.Subscript(ast.Name(name), _, ast.Store()) | ast.Attribute(ast.Name(name), _, ast.Store()):
            return {name}
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append" | "extend" | "add" | "update"))):
            return {name}
        case ast.Expr() | ast.comprehension():
            return set()
    return {name for child in ast.iter_child_nodes(node) for name in names_made(child)}


def names_used(statement: ast.stmt, filename: str) -> set[str]:
    """The notebook's names that a statement reads. A function's own variables are not among them."""
    codes, used = (
        [compile(ast.Module([statement], []), filename, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)],
        set(),
    )
    for code in codes:
        codes += [constant for constant in code.co_consts if isinstance(constant, type(code))]
        used |= {op.argval for op in dis.get_instructions(code) if op.opname in ("LOAD_NAME", "LOAD_GLOBAL")}
    return used


def load(cells: Sequence[str], name: str) -> dict[str, Any]:
    """Run only the statements that a name depends on, and return the namespace that they make."""
    found = list(statements(cells))
    needed, chosen = {name, "*"}, set[int]()
    while more := [i for i, (node, _) in enumerate(found) if i not in chosen and names_made(node) & needed]:
        chosen.update(more)
        for i in more:
            with suppress(SyntaxError):
                needed |= names_used(*found[i])
    namespace: dict[str, Any] = {"__name__": "__main__"}
    for statement, filename in (found[i] for i in sorted(chosen)):
        # As in Jupyter, a statement that fails leaves its names undefined and stops no other.
        with suppress(Exception, SystemExit), Watchdog({"__main__"}, ()).watching():
            exec(compile(ast.Module([statement], []), filename, "exec"), namespace)
    return namespace
