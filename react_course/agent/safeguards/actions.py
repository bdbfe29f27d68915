"""Safeguards around the tools. Each takes a function from an action to an observation, and returns one."""

import json
import math
import time
from contextlib import suppress

from react_course.agent.errors import RunStopped, ToolError
from react_course.agent.observation import Observation
from react_course.agent.parser import Action
from react_course.agent.time_limit import call_with_timeout
from react_course.agent.tools import Act, Tool, find_tool, has_side_effects, name_arguments


def error_observation(error: BaseException) -> Observation:
    """One short line that the model can act on. A traceback would only cost tokens."""
    message = " ".join(str(error).split())
    if not isinstance(error, ToolError):
        message = f"the tool failed with {type(error).__name__}: {message[:200]}"
    return Observation(f"Error: {message}", failed=True)


def catching(act: Act) -> Act:
    """Turn whatever a tool raises into an observation."""

    def safer(action: Action) -> Observation:
        try:
            return act(action)
        except RunStopped:
            raise  # a decision to end the run is not the model's to fix
        except (Exception, SystemExit) as error:
            return error_observation(error)

    return safer


def in_time(act: Act, registry: dict[str, Tool], seconds: float, deadline: float = math.inf) -> Act:
    """Give up on a slow tool, unless it changes something: we could not then say whether it had."""

    def safer(action: Action) -> Observation:
        if has_side_effects(action, registry):
            return act(action)
        return call_with_timeout(lambda: act(action), min(seconds, deadline - time.monotonic()))

    return safer


def shorten(observation: str, limit: int | None) -> str:
    """Cut an oversized observation, and say so, lest the model take the part for the whole."""
    if limit is None or len(observation) <= limit:
        return observation
    return f"{observation[:limit]} [cut: {len(observation) - limit} more characters]"


def shortened(act: Act, limit: int | None) -> Act:
    def safer(action: Action) -> Observation:
        observation = act(action)
        return observation.reworded(shorten(observation, limit))

    return safer


def action_key(action: Action, registry: dict[str, Tool]) -> str:
    """The same text for the same action, whether its input is written `Oslo` or {"city": "Oslo"}."""
    name, given = action.tool, action.input
    with suppress(ToolError):
        tool = find_tool(name, registry)
        name, given = tool.name, name_arguments(tool, given)
    return json.dumps([name, given], sort_keys=True)


def without_repeats(act: Act, registry: dict[str, Tool], max_repeats: int) -> Act:
    """Remind a model that gets the same result from the same action, and stop one that persists."""
    taken: list[tuple[str, Observation]] = []

    def safer(action: Action) -> Observation:
        key = action_key(action, registry)
        earlier = [observation for other, observation in taken if other == key]
        # A second try can differ if the first failed, or if something else was done in between.
        pointless = earlier and not earlier[-1].failed and taken[-1][0] == key
        if pointless or (earlier and has_side_effects(action, registry)):
            observation = earlier[-1]
        else:
            observation = act(action)
        taken.append((key, observation))
        if observation not in earlier[-1:]:
            return observation
        if earlier.count(observation) > max_repeats:
            raise RunStopped("The model kept repeating the same action.", "repeated_action")
        reminder = "Error: You already took this action. Try another, or give your Final Answer."
        return Observation(f"{reminder} It gave: {observation}", failed=True)

    return safer
