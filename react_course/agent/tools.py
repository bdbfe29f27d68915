"""Turn a typed Python function into a tool: describe it, check its input, run it."""

import inspect
import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from react_course.agent.errors import ToolError
from react_course.agent.observation import Observation
from react_course.agent.parser import Action
from react_course.agent.parser.values import unquote
from react_course.agent.results import as_text
from react_course.agent.schema import Schema, convert, schema_of, simplified
from react_course.agent.signatures import by_keyword, hint_for, read_docstring

Function = TypeVar("Function", bound=Callable[..., Any])
ToolInput = str | dict[str, Any]
ToolRunner = Callable[[str, ToolInput, dict[str, "Tool"]], str]
Act = Callable[[Action], Observation]
FORMATS = {"date": '"YYYY-MM-DD"', "time": '"HH:MM"', "date-time": '"YYYY-MM-DD HH:MM"'}


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: dict[str, Schema]
    required: list[str]
    function: Callable[..., Any]

    @property
    def side_effects(self) -> bool:
        return getattr(self.function, "side_effects", False)


def side_effects(function: Function) -> Function:
    """Mark a tool that changes something. The agent asks before it runs one."""
    function.side_effects = True  # type: ignore[attr-defined]
    return function


def as_tool(function: Callable[..., Any] | Tool) -> Tool:
    """Read a tool's name, description and inputs from the function itself."""
    if isinstance(function, Tool):
        return function
    name = getattr(function, "__name__", repr(function))
    docstring = inspect.getdoc(function)
    if not callable(function) or not name.isidentifier() or not docstring:
        raise TypeError(f"{name} cannot be a tool: a tool is a named function with a docstring.")
    signature = inspect.signature(function, eval_str=True)
    inputs = [p for p in signature.parameters.values() if p.kind != p.VAR_KEYWORD]
    description, notes = read_docstring(docstring)
    return Tool(
        name=name,
        description=description,
        parameters={p.name: schema_of(hint_for(p), notes.get(p.name, "")) for p in inputs},
        required=[p.name for p in inputs if p.default is p.empty],
        function=by_keyword(function, inputs),
    )


def tool_from_schema(name: str, description: str, schema: Schema, function: Callable[..., Any]) -> Tool:
    """A tool that is described by a JSON schema, as another program's are."""
    schema = simplified(schema, schema.get("$defs", {}))
    return Tool(name, description, schema.get("properties", {}), schema.get("required", []), function)


def make_registry(functions: Iterable[Callable[..., Any] | Tool]) -> dict[str, Tool]:
    """The tools by name. The model can reach these and nothing else."""
    registry: dict[str, Tool] = {}
    for function in {id(function): function for function in functions}.values():
        tool = as_tool(function)
        if registry.setdefault(tool.name, tool) is not tool:
            raise ValueError(f"Two tools are called {tool.name}. Rename one of them.")
    return registry


def usage(tool: Tool) -> str:
    """How to write this tool's input."""
    return kind({"properties": tool.parameters, "required": tool.required})


def kind(schema: Schema) -> str:
    """A schema in a few words, such as {"city": string, "days": integer (optional)}."""
    if "properties" in schema:
        fields = []
        for name, part in schema["properties"].items():
            notes = [] if name in schema.get("required", []) else ["optional"]
            notes += [part["description"]] if part.get("description") else []
            fields.append(f'"{name}": {kind(part)}' + (f" ({'; '.join(notes)})" if notes else ""))
        return "{" + ", ".join(fields) + "}"
    if "enum" in schema:
        return " or ".join(json.dumps(choice, ensure_ascii=False) for choice in schema["enum"])
    if "anyOf" in schema:
        return " or ".join(map(kind, schema["anyOf"]))
    if "items" in schema:
        return f"[{kind(schema['items'])}, ...]"
    return FORMATS.get(schema.get("format", ""), str(schema.get("type", "any")))


def find_tool(name: str, registry: dict[str, Tool]) -> Tool:
    """The tool with this name, in whatever case the model wrote it."""
    matches = (
        [registry[name]]
        if name in registry
        else [t for n, t in registry.items() if n.lower() == name.lower()]
    )
    if len(matches) != 1:
        raise ToolError(f"There is no tool called {name}. The tools are: {', '.join(registry) or 'none'}.")
    return matches[0]


def name_arguments(tool: Tool, given: ToolInput) -> dict[str, Any]:
    """Give a bare input, such as `Oslo`, the name of the parameter that it is for."""
    if isinstance(given, dict):
        return given
    if not given or not tool.parameters:
        return {}
    if len(tool.required) <= 1 and not given.startswith("{"):
        name = (tool.required or list(tool.parameters))[0]
        if labelled := re.fullmatch(rf'(?is)"?{re.escape(name)}"? ?(?:: |=)(.+)', given):
            given = unquote(labelled[1].strip())
        if not tool.parameters[name].keys() & {"type", "anyOf", "enum"}:  # no hint, so 4 is a number
            with suppress(ValueError, RecursionError):
                return {name: json.loads(given, parse_constant=int)}
        return {name: given}
    try:
        arguments = json.loads(given)
    except (ValueError, RecursionError):
        arguments = None
    if not isinstance(arguments, dict):
        raise ToolError("the input is not a valid JSON object (names and text need double quotes)")
    return arguments


def check_input(tool: Tool, given: ToolInput) -> dict[str, Any]:
    """The arguments to call the tool with, or a ToolError that says how to fix the call."""
    try:
        arguments = name_arguments(tool, given)
        if unknown := [name for name in arguments if name not in tool.parameters]:
            raise ToolError(f"it has no input called {', '.join(unknown)}")
        if missing := [name for name in tool.required if name not in arguments]:
            raise ToolError(f"the input lacks {', '.join(missing)}")
        wanted = {n: v for n, v in arguments.items() if v is not None or n in tool.required}
        return {name: convert(name, value, tool.parameters[name]) for name, value in wanted.items()}
    except ToolError as problem:
        raise ToolError(f"{tool.name} was not run: {problem}. Its input is {usage(tool)}") from None


def run_tool(name: str, given: ToolInput, registry: dict[str, Tool]) -> str:
    """Find the tool, check its input, call it."""
    tool = find_tool(name, registry)
    return as_text(tool.function(**check_input(tool, given)))


def using(registry: dict[str, Tool], runner: ToolRunner = run_tool) -> Act:
    """The loop's `act`, for these tools."""

    def act(action: Action) -> Observation:
        result = runner(find_tool(action.tool, registry).name, action.input, registry)
        return result if isinstance(result, Observation) else Observation(str(result))

    return act


def has_side_effects(action: Action, registry: dict[str, Tool]) -> bool:
    try:
        return find_tool(action.tool, registry).side_effects
    except ToolError:
        return False
