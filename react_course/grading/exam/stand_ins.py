"""Functions and objects stay in the process that made them. The other process gets a stand-in."""

import inspect
import types
from collections.abc import Callable
from contextlib import suppress
from typing import Any

# There is no __eq__ here, so a student's object equals nothing that a check expects.
SPECIAL = {"__bool__", "__len__", "__iter__", "__next__", "__getitem__", "__contains__", "__str__"}
SPECIAL |= {"__enter__", "__exit__"}
SCALARS = (type(None), bool, int, float, str)


class StandIn:
    """Passes on calls, and requests for public attributes."""

    __slots__ = ("_ask", "_kind", "__dict__", "__weakref__")

    def __init__(self, ask: Callable[..., Any], kind: type | None) -> None:
        self._ask, self._kind = ask, kind

    @property  # type: ignore[misc]
    def __class__(self) -> type:  # for isinstance
        return self._kind or type(self)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._ask(self, name, None, None)

    def __repr__(self) -> str:
        return str(vars(self).get("__name__", "<an object>"))


def passed_on(name: str) -> Callable[..., Any]:
    def method(self: StandIn, /, *args: Any, **keywords: Any) -> Any:
        return self._ask(self, name, args, keywords)

    return method


for special in SPECIAL:
    setattr(StandIn, special, passed_on(special))


class Function(StandIn):
    __call__ = passed_on("__call__")


class AsyncFunction(StandIn):
    async def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        import asyncio

        LOOPS[:] = [asyncio.get_running_loop()]
        return await asyncio.to_thread(self._ask, self, "__call__", args, keywords)


STAND_INS = {kind.__name__: kind for kind in (StandIn, Function, AsyncFunction)}
LOOPS: list[Any] = []  # the event loop that last awaited the other process, which may now await it in turn


def is_async(value: Any) -> bool:
    return inspect.iscoroutinefunction(value) or inspect.iscoroutinefunction(type(value).__call__)


def kind_for(value: Any) -> str:
    return (StandIn if not callable(value) else AsyncFunction if is_async(value) else Function).__name__


def labels_of(value: Any) -> dict[str, Any]:
    """What `inspect` would want to know, and so what makes a function a tool."""
    labels = {name: getattr(value, name, None) for name in ("__name__", "__qualname__", "__module__")}
    labels = {name: text for name, text in labels.items() if text} | {"__doc__": value.__doc__}
    if isinstance(value, types.FunctionType):
        labels |= {name: mark for name, mark in vars(value).items() if type(mark) in SCALARS}
    with suppress(Exception):  # it may have no signature
        parameters = inspect.signature(value, eval_str=True).parameters.values()
        labels["__signature__"] = tuple(
            # A check may keep its secrets in a default value.
            (p.name, int(p.kind), p.default if is_plain(p.default) else None, p.annotation)
            for p in parameters
        )
    return labels


def is_plain(default: Any) -> bool:
    return default is inspect.Parameter.empty or type(default) in SCALARS


def label(stand_in: StandIn, labels: dict[str, Any]) -> None:
    vars(stand_in).update(labels)
    if "__signature__" in labels:
        vars(stand_in)["__signature__"] = inspect.Signature(
            [
                inspect.Parameter(name, kind, default=default, annotation=hint)
                for name, kind, default, hint in labels["__signature__"]
            ]
        )


def carry_out(target: Any, name: str, args: tuple[Any, ...] | None, keywords: dict[str, Any]) -> Any:
    """Do what a stand-in was asked to. A student's process can do nothing else in the examiner's."""
    if args is None:
        found = None if name.startswith("_") else getattr(target, name)
        is_a_spy = type(target).__module__.startswith("react_course.practice")
        if name.startswith("_") or (is_a_spy and not inspect.ismethod(found)):
            raise AttributeError(name)
        return found
    if name == "__bool__":
        return bool(target)
    if name in SPECIAL and hasattr(type(target), name):
        return getattr(type(target), name)(target, *args)
    if name != "__call__":
        raise TypeError(f"{type(target).__name__} has no {name}")
    if not is_async(target):
        return target(*args, **keywords)
    import asyncio

    if LOOPS and LOOPS[0].is_running():
        return asyncio.run_coroutine_threadsafe(target(*args, **keywords), LOOPS[0]).result()
    return asyncio.run(target(*args, **keywords))
