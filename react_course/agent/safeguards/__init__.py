"""What keeps a run short, honest and alive when the model or a tool misbehaves.

Each safeguard is a wrapper: it takes one part of the loop and returns a safer one. This file stacks them.
"""

import math
import time
from dataclasses import dataclass, fields
from typing import Any, Self

from react_course.agent.model import ModelFunction
from react_course.agent.safeguards.actions import catching, in_time, shortened, without_repeats
from react_course.agent.safeguards.replies import with_cut, with_stop
from react_course.agent.safeguards.untrusted import Approver, ask_the_user, defused, with_approval
from react_course.agent.tools import Act, Tool


@dataclass(frozen=True)
class Safeguards:
    """Each is a keyword of run_agent. None lifts a limit, and False switches a safeguard off."""

    max_steps: int = 8
    max_tokens: int | None = 50_000  # read and written, over the whole run
    max_seconds: float | None = 600
    max_repeats: int | None = 2  # times that an action may give nothing new, before the run stops
    max_observation: int | None = 2_000  # characters
    tool_timeout: float | None = 30
    stop_sequence: bool = True
    cut_observation: bool = True
    catch_errors: bool = True
    format_reminder: bool = True
    defuse_results: bool = True
    approve: Approver = ask_the_user

    @classmethod
    def of(cls, keywords: dict[str, Any]) -> Self:
        known = [field.name for field in fields(cls)]
        if unknown := [name for name in keywords if name not in known]:
            raise TypeError(
                f"The agent has no setting called {unknown[0]}. For a role or house rules, use instructions. "
                f"The safeguards are {', '.join(known)}."
            )
        return cls(**keywords)

    def __post_init__(self) -> None:
        if not callable(self.approve):
            raise ValueError(
                "approve must be a function of the tool's name and input that returns True or False."
            )
        if not isinstance(self.max_steps, int) or self.max_steps < 1:
            raise ValueError(f"max_steps must be a whole number, 1 or more, not {self.max_steps!r}.")
        for name in ("max_tokens", "max_seconds", "max_observation", "tool_timeout"):
            if (limit := getattr(self, name)) is not None and not limit > 0:
                raise ValueError(f"{name} must be above 0, or None for no limit, not {limit!r}.")

    def deadline(self) -> float:
        """When a run that starts now is out of time, by the clock of time.monotonic."""
        return time.monotonic() + (self.max_seconds or math.inf)


def safe_model(model: ModelFunction, guards: Safeguards) -> ModelFunction:
    if guards.stop_sequence:
        model = with_stop(model)
    if guards.cut_observation:
        model = with_cut(model)
    return model


def safe_act(act: Act, registry: dict[str, Tool], guards: Safeguards, deadline: float = math.inf) -> Act:
    """Each line puts one more wrapper around the last, so the first is the innermost."""
    if guards.tool_timeout:
        act = in_time(act, registry, guards.tool_timeout, deadline)
    act = with_approval(act, registry, guards.approve)
    if guards.catch_errors:
        act = catching(act)
    act = shortened(act, guards.max_observation)
    if guards.defuse_results:
        act = defused(act)
    if guards.max_repeats is not None:
        act = without_repeats(act, registry, guards.max_repeats)
    return act
