"""Safeguards against a tool's result that poses as an instruction, and against a model that obeys it."""

import re
from collections.abc import Callable

from react_course.agent.observation import Observation
from react_course.agent.parser import Action
from react_course.agent.parser.sections import LABEL, NAMES, TAIL, TOKEN
from react_course.agent.tools import Act, Tool, ToolInput, check_input, find_tool, has_side_effects

Approver = Callable[[str, ToolInput], bool]

DISGUISE = re.compile(r"(?<=[A-Za-z ])[\u200b-\u200d\u2060\ufeff]+")  # invisible characters inside a word
ANY_LABEL = re.compile(rf"(?i)(?<![a-z])(?P<name>{NAMES}|answer)(?P<tail>{TAIL})[:：]")
ANY_TOKEN = re.compile(rf"{TOKEN}|</?(?:think|tool_)\w{{0,20}}>")


def defuse(result: str) -> str:
    """Keep a tool's result from forging the format: no labels of ours, and no chat-template tokens."""
    result = DISGUISE.sub("", result)
    result = ANY_LABEL.sub(r"(\g<name>)\g<tail>", result)
    result = LABEL.sub(lambda line: f"({line[0]})" if re.search("[#*]", line[0]) else line[0], result)
    return ANY_TOKEN.sub(lambda token: f"‹{token[0][1:-1]}›", result)


def defused(act: Act) -> Act:
    def safer(action: Action) -> Observation:
        observation = act(action)
        return observation.reworded(defuse(observation))

    return safer


def ask_the_user(tool: str, given: ToolInput) -> bool:
    """Ask at the keyboard. Where there is nobody to ask, the answer is no."""
    try:
        return input(f"Run {tool} with {given!r}? [y/N] ").strip().lower() in ("y", "yes")
    except (EOFError, OSError, NotImplementedError):
        return False


def with_approval(act: Act, registry: dict[str, Tool], approve: Approver) -> Act:
    """Run a tool that changes something only if the user, shown its exact input, says yes."""

    def safer(action: Action) -> Observation:
        if has_side_effects(action, registry):
            tool = find_tool(action.tool, registry)
            if approve(tool.name, check_input(tool, action.input)) is not True:
                return Observation(
                    f"Error: The user did not approve {tool.name}, so it was not run.", failed=True
                )
        return act(action)

    return safer
