"""Follow the names that a function uses, and the names that those use, and find the source of each."""

import ast
import inspect
import linecache
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from react_course.export.data import assignment
from react_course.export.pieces import IMPORT, YOURS, CannotExport, Piece, dotted
from react_course.practice.definitions import names_made, names_used
from react_course.publishing.excerpts import DEFINITIONS, with_comments


def in_course(module: str) -> bool:
    return module.partition(".")[0] in ("react_course", "helpers")


def in_library(module: str) -> bool:
    parts = Path(getattr(sys.modules.get(module), "__file__", None) or "").parts
    installed = module != "__main__" and {"site-packages", "dist-packages"}.intersection(parts)
    return not in_course(module) and bool(installed or module.partition(".")[0] in sys.stdlib_module_names)


@cache
def statements_of(module: str) -> list[ast.stmt]:
    return ast.parse(inspect.getsource(sys.modules[module])).body


def defines(node: ast.stmt, name: str) -> bool:
    return isinstance(node, DEFINITIONS) and name in names_made(node)


def class_source(kind: type) -> str:
    """`inspect` cannot find a class that a notebook defined, so look through the cells, latest first."""
    if kind.__module__ != "__main__":
        return inspect.getsource(kind)
    cells = [entry[2] for entry in linecache.cache.values() if len(entry) == 4 and entry[1] is None]
    for lines in reversed(cells):
        with suppress(SyntaxError):
            for node in reversed(ast.parse("".join(lines)).body):
                if isinstance(node, ast.ClassDef) and node.name == kind.__name__:
                    return with_comments(node, lines)
    return inspect.getsource(kind)


class Gatherer:
    """Makes each piece once, however many others use it."""

    def __init__(self) -> None:
        self.pieces: dict[object, Piece] = {}
        # A notebook's class does not know its namespace, so it borrows that of the latest function.
        self.notebook: dict[str, Any] = {}

    def library(self, statement: str, name: str) -> Piece:
        return self.pieces.setdefault(statement, Piece(name, IMPORT, statement))

    def of_course(self, module: str, name: str) -> Piece:
        """A name in one of the course's modules, followed back to where it is defined."""
        namespace = vars(sys.modules[module])
        for node in reversed(statements_of(module)):
            if isinstance(node, ast.ImportFrom) and name in [alias.name for alias in node.names]:
                if in_course(origin := node.module or ""):
                    return self.of_course(origin, name)
                return self.library(f"from {origin} import {name}", name)
            if not defines(node, name):
                continue
            if (module, name) in self.pieces:
                return self.pieces[module, name]
            source = with_comments(node, linecache.getlines(namespace["__file__"]))
            piece = self.pieces[module, name] = Piece(name, module, source, node.lineno)
            if self.is_stale(node, namespace[name]):
                return self.write_data(piece, namespace[name])
            return self.follow(piece, namespace)
        return self.of_value(name, namespace[name])

    @staticmethod
    def is_stale(node: ast.stmt, value: Any) -> bool:
        """Whether the assignment might not give this value elsewhere, as when the learner has edited it."""
        if not isinstance(node, ast.Assign | ast.AnnAssign) or node.value is None:
            return False
        with suppress(ValueError, TypeError):
            return bool(ast.literal_eval(node.value) != value)
        return isinstance(value, str) and isinstance(node.value, ast.Call)  # it may have come from a file

    def of_value(self, name: str, value: Any) -> Piece:
        """Whatever a name holds in the learner's notebook."""
        if inspect.ismodule(value):
            if not in_library(value.__name__):
                raise CannotExport(f"Import what you need by name: from {value.__name__} import ...")
            parent, _, last = value.__name__.rpartition(".")
            return self.library(f"from {parent} import {last}" if parent else f"import {last}", last)
        own_name, module = getattr(value, "__name__", ""), getattr(value, "__module__", None) or ""
        # The shortest name to import it by. What `random` offers are methods, which name no module.
        for parent in (module.lstrip("_").partition(".")[0], module, "random"):
            if own_name and in_library(parent) and getattr(sys.modules.get(parent), own_name, None) is value:
                return self.library(f"from {parent} import {own_name}", own_name)
        if in_course(module) and getattr(sys.modules[module], own_name, None) is value:
            return self.of_course(module, own_name)
        if inspect.isclass(value) or inspect.isfunction(inspect.unwrap(value)):
            return self.of_definition(name, value)
        for module in sorted(filter(in_course, list(sys.modules))):
            shared = vars(sys.modules[module]).get(name, self) is value and not isinstance(value, int | None)
            if shared and any(defines(node, name) for node in statements_of(module)):
                return self.of_course(module, name)
        key = id(value) if isinstance(value, list | dict | set) else (name, id(value))
        if key not in self.pieces:
            self.pieces[key] = Piece(name, YOURS, "")
            self.write_data(self.pieces[key], value)
        return self.pieces[key]

    def of_definition(self, name: str, value: Any) -> Piece:
        """A function or class of the learner's own."""
        if id(value) in self.pieces:
            return self.pieces[id(value)]
        inner = inspect.unwrap(value)
        qualified = inner.__qualname__ if inspect.isclass(inner) else inner.__code__.co_qualname
        if not qualified.isidentifier():
            raise CannotExport(f"Define {name} with `def` or `class`, at the left margin of a cell.")
        try:
            source = (class_source(inner) if inspect.isclass(inner) else inspect.getsource(inner)).rstrip()
        except (OSError, TypeError):
            raise CannotExport(
                f"The source of {name} was not found. Run the cell that defines it again."
            ) from None
        if source[0].isspace():
            raise CannotExport(f"Define {name} with `def` or `class`, at the left margin of a cell.")
        if getattr(value, "side_effects", False) is True and "@side_effects" not in source:
            source += f"\n\n\n{qualified}.side_effects = True"
        if value.__name__ != qualified:
            source += f"\n\n\n{qualified}.__name__ = {value.__name__!r}"
        piece = self.pieces[id(value)] = Piece(qualified, YOURS, source)
        if not inspect.isclass(inner):
            self.notebook = inner.__globals__
        elif inner.__module__ != "__main__":
            return self.follow(piece, vars(sys.modules[inner.__module__]))
        return self.follow(piece, self.notebook)

    def follow(self, piece: Piece, namespace: dict[str, Any]) -> Piece:
        """Find a piece for each global name that this one reads."""
        statement = ast.parse(piece.source).body[0]
        nodes = list(ast.walk(statement))
        if any(map(in_course, imported(nodes))):
            raise CannotExport(
                f"{piece.name} loads parts of the course as it runs, so it cannot be exported. "
                "Use run_agent or your own loop, with the model that your agent is given."
            )
        hints = [n for node in nodes if isinstance(node, ast.AnnAssign) for n in ast.walk(node.annotation)]
        used = names_used(statement, piece.name) | {n.id for n in hints if isinstance(n, ast.Name)}
        for name in sorted(name for name in used if name in namespace and not name.startswith("__")):
            value = namespace[name]
            attributes = sorted(
                {n.attr for n in nodes if isinstance(n, ast.Attribute) and dotted(n.value) == name}
            )
            if inspect.ismodule(value) and in_course(value.__name__):
                piece.uses |= {f"{name}.{a}": self.of_course(value.__name__, a) for a in attributes}
                continue
            piece.uses[name] = (
                self.of_value(name, value) if piece.home == YOURS else self.of_course(piece.home, name)
            )
            for attribute in attributes if inspect.ismodule(value) else []:
                if (submodule := f"{value.__name__}.{attribute}") in sys.modules:
                    piece.uses[submodule] = self.library(f"import {submodule}", submodule)
        return piece

    def write_data(self, piece: Piece, value: Any) -> Piece:
        def refer(inside: Any) -> str:
            used = self.of_value(f"each function in {piece.name}", inside)
            name = used.name
            while piece.uses.setdefault(name, used) is not used:
                name += "_"
            return name

        piece.source = assignment(piece.name, value, refer)
        return piece


def imported(nodes: list[ast.AST]) -> Iterator[str]:
    """The modules that these nodes import."""
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module or ""
