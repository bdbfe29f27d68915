"""Put the pieces in an order that runs, give each a name of its own, and write them out."""

import ast
import builtins
import re
import sys
from graphlib import TopologicalSorter
from itertools import groupby

from react_course.export.gather import imported
from react_course.export.pieces import IMPORT, YOURS, CannotExport, Piece, dotted, renamed
from react_course.models.hosted import redact

HEADER = '''"""A ReAct agent in one file. Your own code is at the end.

    python {file} "your question" --url URL --model NAME [--small]

URL is the base address of a server that speaks OpenAI's chat protocol. Put its key, if it needs one, in the
environment variable AGENT_KEY. Add --small for a small model on llama.cpp.

Needs Python 3.11 or later{needs}. The course's parts are under the MIT licence.
"""'''


def reachable(*roots: Piece) -> list[Piece]:
    """Every piece that these use, directly or not, nearest first."""
    found = list(roots)
    for piece in found:
        found += [used for used in dict.fromkeys(piece.uses.values()) if used not in found]
    return found


def choose_names(pieces: list[Piece]) -> dict[Piece, str]:
    """The learner's names, and those they use, go first: a tool must keep the name that the model knows."""
    yours = [piece for piece in pieces if piece.home == YOURS]
    names: dict[Piece, str] = {}
    for piece in dict.fromkeys([*yours, *(used for p in yours for used in p.uses.values()), *pieces]):
        name, number = piece.name, 1
        while name in names.values() or (piece.home != YOURS and hasattr(builtins, name)):
            number += 1
            name = f"{piece.name}_{number}"
        names[piece] = name
    for piece in yours:
        others = (ast.parse(p.source) for p in pieces if piece.name not in p.uses and p is not piece)
        if hasattr(builtins, piece.name) and any(
            piece.name in map(dotted, ast.walk(tree)) for tree in others
        ):
            raise CannotExport(f"Your {piece.name} hides Python's own {piece.name}. Rename it.")
    return names


def needed_first(piece: Piece) -> list[Piece]:
    """What a definition reads as it runs. The body of a function can wait until it is called."""
    tree = ast.parse(piece.source)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            node.body = []
    read = set(map(dotted, ast.walk(tree)))
    return [used for name, used in piece.uses.items() if name in read and used is not piece]


def in_order(pieces: list[Piece]) -> list[Piece]:
    """The course's modules, each after those it imports. Then the learner's, each after what it uses."""
    modules: TopologicalSorter[str] = TopologicalSorter()
    course = [piece for piece in pieces if piece.home not in (YOURS, IMPORT)]
    # Sorted, so that every Python writes the same order.
    for home in sorted({piece.home for piece in course}):
        needs = {used.home for piece in course if piece.home == home for used in piece.uses.values()}
        modules.add(home, *sorted(needs - {home}))
    places = list(modules.static_order())
    ordered = sorted(course, key=lambda piece: (places.index(piece.home), piece.line))

    def place(piece: Piece, waiting: tuple[Piece, ...]) -> None:
        if piece.home != YOURS or piece in ordered or piece in waiting:
            return
        for used in piece.uses.values():
            # Where functions and tables name each other in a ring, the functions go first.
            if used in needed_first(piece) or piece not in reachable(used):
                place(used, (*waiting, piece))
        ordered.append(piece)

    for piece in pieces:
        place(piece, ())
    return ordered


def import_lines(pieces: list[Piece], names: dict[Piece, str]) -> str:
    lines = sorted(renamed(piece, names) for piece in pieces if piece.home == IMPORT)
    froms = [line.partition(" import ") for line in lines if line.startswith("from ")]
    joined = [
        f"{start} import {', '.join(f[2] for f in same)}" for start, same in groupby(froms, lambda f: f[0])
    ]
    return "\n".join([line for line in lines if line.startswith("import ")] + joined)


def heading(home: str) -> str:
    if home == YOURS:
        return f"# {' Your agent ':=^100}"
    summary = (sys.modules[home].__doc__ or "").partition("\n")[0]
    return f"# {' ' + home.rpartition('.')[2] + ' ':=^100}\n# {summary}"


def lay_out(agent: Piece, main: Piece, file: str) -> str:
    pieces = reachable(agent, main)
    names = choose_names(pieces)
    parts = [import_lines(pieces, names)]
    for home, same in groupby(in_order(pieces), lambda piece: piece.home):
        parts += [heading(home), *(renamed(piece, names) for piece in same)]
    body = "\n\n\n".join([*parts, f'if __name__ == "__main__":\n    {names[main]}({names[agent]})\n'])
    if redact(body, "") != body:
        raise CannotExport(
            "Your code holds what looks like a key. Read it from os.environ, inside your function."
        )
    modules = {module.partition(".")[0] for module in imported(list(ast.walk(ast.parse(body))))}
    needs = ", ".join(sorted(modules - sys.stdlib_module_names))
    header = HEADER.format(file=re.sub(r"[^\w. -]", "_", file), needs=f", and: {needs}" if needs else "")
    return f"{header}\n\n{body}"
