"""How a value gets to the other process.

Data is copied, and the two copies are kept alike, so that a check sees what an answer did to its list.
Anything else gets a stand-in. Unlike pickle, nothing that arrives can name a function or import a module.
"""

import ast
import dataclasses
import datetime
import decimal
import functools
import inspect
import itertools
import numbers
import operator
import pathlib
import sys
import types
import typing
from collections.abc import Callable, Set
from typing import Any

from react_course.grading.exam import stand_ins

CONTAINERS = {"list": list, "dict": dict, "set": set}
AS_TEXT: dict[str, tuple[type, Callable[[Any], str], Callable[[str], Any]]] = {
    "int": (numbers.Integral, hex, functools.partial(int, base=16)),
    "float": (numbers.Real, lambda number: float(number).hex(), float.fromhex),
    "bytes": (bytes, bytes.hex, bytes.fromhex),
    "decimal": (decimal.Decimal, str, decimal.Decimal),
    "path": (pathlib.PurePath, str, pathlib.Path),
    "time": (datetime.datetime, str, datetime.datetime.fromisoformat),
    "date": (datetime.date, str, datetime.date.fromisoformat),
}
HINTS: list[Any] = [*stand_ins.SCALARS, list, dict, set, tuple, bytes, object, Any, inspect.Parameter.empty]
HINTS += [typing.Literal, typing.Annotated, typing.Union, types.UnionType]
# Through any of these, the whole of a process could be reached.
NEVER = (types.FrameType, types.TracebackType, types.CodeType, types.ModuleType)


def is_record(kind: type) -> bool:
    """Whether both processes have this class, and its objects are no more than their attributes."""
    if issubclass(kind, BaseException | ast.AST) or kind is types.SimpleNamespace:
        return True
    is_data = dataclasses.is_dataclass(kind) or issubclass(kind, str | tuple)
    is_passive = not any("__call__" in vars(base) for base in kind.__mro__)
    return is_data and is_passive and kind.__module__.startswith("react_course.")


def lineage(kind: type) -> list[list[str]]:
    return [[base.__module__, base.__name__] for base in kind.__mro__]


def nearest(names: list[list[str]]) -> type:
    """The first of these classes that this process has loaded."""
    found = (vars(sys.modules[module]).get(name) for module, name in names if module in sys.modules)
    return next(kind for kind in found if isinstance(kind, type))


@functools.cache
def renamed(kind: type, name: str) -> type:
    """A class for errors of a kind that only the other process has."""
    return kind if kind.__name__ == name else type(name, (kind,), {})


def members(value: Any) -> list[Any]:
    if isinstance(value, list | set):
        return list(value)
    pairs = value if isinstance(value, dict) else getattr(value, "__dict__", {})
    return [part for pair in list(pairs.items()) for part in pair]


def fill(value: Any, parts: list[Any]) -> None:
    if isinstance(value, list):
        value[:] = parts
    elif isinstance(value, set):
        value.clear()
        value.update(parts)
    else:
        pairs = value if isinstance(value, dict) else getattr(value, "__dict__", {})
        pairs.clear()
        pairs.update(dict(zip(parts[::2], parts[1::2], strict=True)))


class Shared:
    """Every object that has crossed, by a key that both processes know it by."""

    def __init__(self, side: str, ask: Callable[..., Any]) -> None:
        self.ask, self.new_keys = ask, (f"{side}{number}" for number in itertools.count())
        self.objects: dict[str, Any] = {}
        self.keys: dict[int, str] = {}
        self.lent: set[int] = set()  # ours, for which the other process has a stand-in
        self.last_seen: dict[str, list[Any]] = {}  # the members of each piece of data

    def keep(self, value: Any, key: str) -> str:
        if self.objects.setdefault(key, value) is not value:
            raise ValueError("a key was used twice")
        self.keys[id(value)] = key
        return key

    def carry_out(self, target: Any, *request: Any) -> Any:
        if id(target) not in self.lent:
            raise TypeError("that object was never lent")
        return stand_ins.carry_out(target, *request)

    def contents(self, key: str) -> list[Any]:
        self.last_seen[key] = members(self.objects[key])
        return [self.pack(part) for part in self.last_seen[key]]

    def changes(self) -> dict[str, list[Any]]:
        def has_changed(key: str, before: list[Any]) -> bool:
            now = members(self.objects[key])
            return len(now) != len(before) or any(map(operator.is_not, now, before))

        return {key: self.contents(key) for key, was in list(self.last_seen.items()) if has_changed(key, was)}

    def apply(self, changes: dict[str, list[Any]]) -> None:
        for key, parts in changes.items():
            if key not in self.last_seen:
                raise ValueError("only data can be changed")
            fill(self.objects[key], [self.unpack(part) for part in parts])
            self.last_seen[key] = members(self.objects[key])

    def pack(self, value: Any) -> Any:
        kind = type(value)
        if value is None or kind in (bool, str):
            return value
        if id(value) in self.keys:
            return ["known", self.keys[id(value)]]
        if isinstance(value, NEVER):
            return None
        if kind.__module__ == "numpy" and hasattr(value, "tolist"):
            return self.pack(value.tolist())
        for name, (family, write, _) in AS_TEXT.items():
            if isinstance(value, family):
                return [name, write(value)]
        for place, hint in enumerate(HINTS):
            if value is hint:
                return ["hint", place]
        if any(typing.get_origin(value) is hint for hint in HINTS):
            return ["generic", self.pack(typing.get_origin(value)), self.pack(typing.get_args(value))]
        if isinstance(value, type) and is_record(value):
            return ["class", lineage(value)]
        if is_record(kind):
            base = (
                (str.__str__(value),) if isinstance(value, str) else value if isinstance(value, tuple) else ()
            )
            start = self.pack(tuple(value.args if isinstance(value, BaseException) else base))
            key = self.keep(value, next(self.new_keys))
            return ["record", key, lineage(kind), start, self.contents(key)]
        if isinstance(value, str):
            return str.__str__(value)
        for name, family in CONTAINERS.items():
            if isinstance(value, family):
                key = self.keep(value, next(self.new_keys))
                return ["container", key, name, self.contents(key)]
        if isinstance(value, tuple | Set):
            return ["tuple" if isinstance(value, tuple) else "frozenset", list(map(self.pack, value))]
        key = self.keep(value, next(self.new_keys))
        self.lent.add(id(value))
        labels = {name: self.pack(text) for name, text in stand_ins.labels_of(value).items()}
        return ["lent", key, stand_ins.kind_for(value), lineage(kind), labels]

    def unpack(self, packed: Any) -> Any:
        match packed:
            case None | bool() | str():
                return packed
            case ["known", key]:
                return self.objects[key]
            case [name, str(text)]:
                return AS_TEXT[name][2](text)
            case ["hint", place]:
                return HINTS[place]
            case ["generic", origin, arguments]:
                origin, arguments = self.unpack(origin), self.unpack(arguments)
                return (typing.Union if origin is types.UnionType else origin)[arguments]
            case ["class", names] if is_record(kind := nearest(names)):
                return renamed(kind, names[0][1])
            case ["tuple" | "frozenset" as name, parts]:
                return (tuple if name == "tuple" else frozenset)(map(self.unpack, parts))
            case ["container", key, name, parts]:
                return self.copy(CONTAINERS[name](), key, parts)
            case ["record", key, names, start, parts]:
                kind = nearest(names)
                kind = renamed(kind, names[0][1]) if is_record(kind) else types.SimpleNamespace
                return self.copy(kind.__new__(kind, *self.unpack(start)), key, parts)
            case ["lent", key, name, names, labels]:
                kind = nearest(names)
                is_data = kind.__module__ == "builtins" or is_record(kind)
                made = stand_ins.STAND_INS[name](self.ask, None if is_data else kind)
                self.keep(made, key)
                stand_ins.label(made, {name: self.unpack(text) for name, text in labels.items()})
                return made
        raise ValueError("that is not a value")

    def copy(self, empty: Any, key: str, parts: list[Any]) -> Any:
        self.last_seen[self.keep(empty, key)] = []
        self.apply({key: parts})
        return empty
