"""Type hints as JSON schemas, and values checked against them. pydantic does the work.

It is imported where it is used: loading it takes as long as loading all the rest of the course.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Annotated, Any, Literal, get_args, get_origin

from react_course.agent.errors import ToolError

Schema = dict[str, Any]
HINTS = {"string": str, "integer": int, "number": float, "boolean": bool, "array": list, "object": dict}


class HintSchema(Schema):
    """A schema that can also make a value of the type that it describes, such as a date or a dataclass."""

    make: Callable[[Any], Any]


def schema_of(hint: Any, description: str = "") -> HintSchema:
    """The JSON schema for a type hint. In `Annotated`, text is a description and a dict adds keys."""
    from pydantic import PydanticUserError

    try:
        adapter, described = cached_adapter(hint) if type(hint) is type else adapter_for(hint)
    except PydanticUserError:
        raise TypeError(
            f"A model cannot write a {hint}. Use a JSON type, a Literal, an Enum, a date, a dataclass "
            "or a pydantic model."
        ) from None
    schema = HintSchema(described | ({"description": description} if description else {}))
    for part in [hint, *get_args(hint)]:  # the second finds it in `Annotated[...] | None`
        for note in get_args(part)[1:] if get_origin(part) is Annotated else ():
            schema.update(
                {"description": note} if isinstance(note, str) else note if type(note) is dict else {}
            )
    schema.make = lambda value: adapter.validate_python([value])[0]
    return schema


def adapter_for(hint: Any) -> tuple[Any, Schema]:
    from pydantic import ConfigDict, TypeAdapter

    lenient = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)
    adapter = TypeAdapter(list[hint], config=lenient)  # pydantic takes no config for a bare class
    whole = adapter.json_schema()
    return adapter, simplified(whole["items"], whole.get("$defs", {}))


cached_adapter = cache(adapter_for)


def simplified(schema: Any, definitions: dict[str, Schema]) -> Schema:
    """A schema with no references, titles or nulls: providers disagree about those, and models need none."""
    if not isinstance(schema, dict):
        return {}
    rest = {key: value for key, value in schema.items() if key not in ("$ref", "$defs", "anyOf", "title")}
    if "$ref" in schema:
        name, others = schema["$ref"].rpartition("/")[2], dict(definitions)
        return simplified(others.pop(name, {}) | rest, others)  # inside itself, a type becomes "any"
    choices = [
        simplified(choice, definitions) for choice in schema.get("anyOf", []) if choice != {"type": "null"}
    ]
    if "const" in rest:
        rest["enum"] = [rest.pop("const")]
    if rest.get("type") == "array":
        rest["items"] = simplified(rest.get("items"), definitions)
    if "properties" in rest:
        rest["properties"] = {
            name: simplified(part, definitions) for name, part in rest["properties"].items()
        }
    if isinstance(rest.get("additionalProperties"), dict):
        rest["additionalProperties"] = simplified(rest["additionalProperties"], definitions)
    elif rest.get("additionalProperties") is True:
        del rest["additionalProperties"]
    return rest | ({"anyOf": choices} if len(choices) > 1 else choices[0] if choices else {})


def hint_of(schema: Schema) -> Any:
    """The nearest type hint to a schema that came from elsewhere."""
    if "enum" in schema:
        return Literal[tuple(schema["enum"])]
    if schema.get("type") == "array":
        return list[hint_of(schema.get("items", {}))]  # type: ignore[misc]
    return HINTS.get(str(schema.get("type")), Any)


def convert(name: str, value: Any, schema: Schema) -> Any:
    """The value as the schema's type. Harmless slips pass, such as "3" for 3; others raise ToolError."""
    from pydantic import ValidationError

    wanted, shown = schema.get("type"), repr(str(value)[:40])
    if isinstance(value, str) and wanted not in ("string", None):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    if "enum" in schema and value not in schema["enum"]:
        choices = {str(choice).lower(): choice for choice in schema["enum"]}
        if str(value).lower() not in choices:
            raise ToolError(f"{name} cannot be {shown}")
        value = choices[str(value).lower()]
    if isinstance(value, bool) and wanted in ("integer", "number"):
        raise ToolError(f"{name} must be of type {wanted}, not {shown}")
    try:
        made = (schema if isinstance(schema, HintSchema) else schema_of(hint_of(schema))).make(value)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join([name, *map(str, first["loc"][1:])])
        raise ToolError(f"{place} cannot be {str(first['input'])[:40]!r} ({first['msg']})") from None
    return value if type(value) is int and type(made) is float else made  # 2 does not turn into 2.0
