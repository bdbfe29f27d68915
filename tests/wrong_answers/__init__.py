"""Changes to each exercise's solution, one TOML file to a lesson. They quote it, so students get none."""

import re
import tomllib
from pathlib import Path
from typing import Any


def entry(id: str) -> dict[str, Any]:
    path = Path(__file__).with_name(f"{id[:2]}.toml")
    return tomllib.loads(path.read_text(encoding="utf-8")).get(id, {})


def wrong_answers(id: str) -> dict[str, list[Any]]:
    """Typical mistakes by name, each as `[old, new]` or a list of such pairs."""
    return entry(id).get("wrong", {})


def equivalent_mutants(id: str) -> dict[str, str]:
    """The automatic changes that leave a right answer, each with the reason."""
    return entry(id).get("equivalent", {})


def edited(cell: str, edits: list[Any]) -> str:
    """A solution's cell with the edits made, and without the build's markers."""
    cell = re.sub(r"(?m)^ *# (stub:.*|(BEGIN|END) SOLUTION)\n?", "", cell)
    for old, new in [edits] if isinstance(edits[0], str) else edits:
        if old not in cell:
            raise ValueError(f"{old!r} is not in the solution")
        cell = cell.replace(old, new)
    return cell
