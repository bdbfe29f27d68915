"""Whatever a tool returns, as the text that the model will read."""

import inspect
import json
from collections.abc import AsyncIterator, ItemsView, Iterator, KeysView, Mapping, Set, ValuesView
from dataclasses import is_dataclass
from itertools import islice
from typing import Any

from react_course.agent.observation import Observation
from react_course.agent.time_limit import in_thread

MAX_ITEMS = 10_000  # taken from a generator, which may never end


def as_text(result: Any) -> str:
    """What a tool returned, as the model will read it."""
    from pydantic import BaseModel
    from pydantic_core import to_jsonable_python

    result = finished(result)
    if isinstance(result, Mapping | list | tuple | Set | ValuesView | BaseModel) or is_dataclass(result):
        try:
            return json.dumps(to_jsonable_python(result, fallback=plain), ensure_ascii=False)
        except ValueError:  # it has run, so it must not be reported as failed
            return str(result)
    if isinstance(result, Observation):
        return result
    return str(plain(result)).strip() or "(The tool returned nothing.)"


def plain(value: Any) -> Any:
    """Something that JSON can hold. A database's row has keys, but is no Mapping."""
    if isinstance(value, Mapping) or type(value).__name__ == "Row" and hasattr(value, "keys"):
        return dict(value)
    return list(value) if isinstance(value, KeysView | ValuesView | ItemsView) else str(value)


def finished(result: Any) -> Any:
    """An async function or a generator has not done its work until something asks for it."""
    if inspect.isawaitable(result) or isinstance(result, AsyncIterator):
        import asyncio  # slow to load, and seldom needed

        waiting = result
        # A notebook's own thread has an event loop already, and cannot run a second.
        result = in_thread(lambda: asyncio.run(awaited(waiting)))
    if isinstance(result, Iterator):
        items = list(islice(result, MAX_ITEMS + 1))
        return items if len(items) <= MAX_ITEMS else [*items[:-1], "(and more)"]
    return result


async def awaited(result: Any) -> Any:
    if inspect.isawaitable(result):
        return await result
    items = []
    async for item in result:
        items.append(item)
        if len(items) > MAX_ITEMS:
            break
    return iter(items)
