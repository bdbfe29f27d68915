"""Copy definitions out of the package, for the cells that start with `# From FILE: name, name`."""

import ast
import re
from pathlib import Path

from react_course.practice.definitions import names_made

HEADER = re.compile(r"# From (\S+\.py): (.+)")
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Assign, ast.AnnAssign)


def with_comments(node: ast.stmt, lines: list[str]) -> str:
    """A statement's source, with its decorators and the comments just above it. `lines` keep their ends."""
    start = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])]) - 1
    while start and lines[start - 1].startswith("#"):
        start -= 1
    return "".join(lines[start : node.end_lineno]).rstrip()


def excerpt(cell: str, root: Path) -> str | None:
    """What a cell should hold, or None if it has no such first line."""
    if not (header := HEADER.fullmatch(cell.split("\n")[0].rstrip())):
        return None
    source = (root / header[1]).read_text(encoding="utf-8")
    lines = source.splitlines(keepends=True)
    definitions = [node for node in ast.parse(source).body if isinstance(node, DEFINITIONS)]
    nodes = {name: node for node in reversed(definitions) for name in names_made(node)}
    text, gap = header[0], ""
    for name in map(str.strip, header[2].split(",")):
        if name not in nodes:
            raise ValueError(f"{header[1]} does not define {name}")
        node = nodes[name]
        is_block = not isinstance(node, ast.Assign | ast.AnnAssign)
        text += ("\n\n\n" if gap and is_block else gap or "\n") + with_comments(node, lines)
        gap = "\n\n\n" if is_block else "\n"
    return text
