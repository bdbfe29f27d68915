"""Read functions as people write them: with or without hints, with *numbers, with an Args section."""

import re
from collections.abc import Callable
from functools import wraps
from inspect import Parameter
from typing import Any

SECTION = r"(?m)^\s*(?:(?:Args|Arguments|Parameters|Params|Returns|Yields|Raises):?\s*$|:\w+[ :])"
# An input's name and its note, in the Google, Sphinx and NumPy styles. Deeper lines continue the note.
NOTES = [
    r"(?m)^(?P<indent> *)(?:- )?\**(?P<name>\w+)(?: \(.*?\))?: (?P<note>.+(?:\n(?P=indent) +\S.*)*)",
    r"(?m)^(?P<indent> *):param (?:\S+ )?\**(?P<name>\w+):(?P<note>.+(?:\n(?P=indent) +\S.*)*)",
    r"(?m)^(?P<indent> *)\**(?P<name>\w+) : .*(?P<note>(?:\n(?P=indent) +\S.*)+)",
]


def read_docstring(docstring: str) -> tuple[str, dict[str, str]]:
    """The first paragraph, and what the rest says about each input."""
    summary = re.split(SECTION, docstring)[0].split("\n\n")[0]
    rest = docstring[len(summary) :]
    notes = {
        found["name"]: " ".join(found["note"].split())
        for style in NOTES
        for found in re.finditer(style, rest)
    }
    return " ".join(summary.split()), notes


def hint_for(parameter: Parameter) -> Any:
    """With no hint, an input keeps its JSON type, unless its default is text or a bool."""
    hint = parameter.annotation
    if hint is parameter.empty:
        hint = type(parameter.default) if type(parameter.default) in (str, bool) else Any
    return list[hint] if parameter.kind == parameter.VAR_POSITIONAL else hint  # type: ignore[valid-type]


def by_keyword(function: Callable[..., Any], inputs: list[Parameter]) -> Callable[..., Any]:
    """The function, made to take every input by name, as a model gives them."""
    if all(p.kind not in (p.POSITIONAL_ONLY, p.VAR_POSITIONAL) for p in inputs):
        return function

    @wraps(function)
    def call(**arguments: Any) -> Any:
        values = []
        for p in inputs:
            if p.kind == p.VAR_POSITIONAL:
                values += arguments.pop(p.name)
            elif p.kind != p.KEYWORD_ONLY:
                values.append(arguments.pop(p.name, p.default))
        return function(*values, **arguments)

    return call
