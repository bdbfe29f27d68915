"""What keeps a run short, honest and alive when the model or a tool misbehaves."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from queue import Empty

from react_course.agent.errors import RunStopped, ToolError
from react_course.agent.parser.sections import LABEL, NAMES, TAIL, TOKEN
from react_course.agent.prompt import input_text
from react_course.agent.tools import ToolInput
from react_course.agent.worker import Worker

STOP = ["\nObservation:"]
Approver = Callable[[str, ToolInput], bool]

DISGUISE = re.compile(r"(?<=[A-Za-z ])[\u200b-\u200d\u2060\ufeff]+")  # invisible characters inside a word
ANY_LABEL = re.compile(rf"(?i)(?<![a-z])(?P<name>{NAMES}|answer)(?P<tail>{TAIL})[:：]")
ANY_TOKEN = re.compile(rf"{TOKEN}|</?(?:think|tool_)\w{{0,20}}>")


def ask_the_user(tool: str, given: ToolInput) -> bool:
    """Ask at the keyboard. Where there is nobody to ask, the answer is no."""
    try:
        return input(f"Run {tool} with {given!r}? [y/N] ").strip().lower() in ("y", "yes")
    except (EOFError, OSError, NotImplementedError):
        return False


@dataclass(frozen=True)
class Safeguards:
    """Each is a keyword of run_agent. None lifts a limit, and False switches a safeguard off."""

    max_steps: int = 8
    max_tokens: int | None = 50_000  # read and written, over the whole run
    max_seconds: float | None = 600
    max_repeats: int | None = 2  # reminders that an action was already taken, before the run stops
    max_observation: int | None = 2_000  # characters
    tool_timeout: float | None = 30
    stop_sequence: bool = True
    cut_observation: bool = True
    catch_errors: bool = True
    format_reminder: bool = True
    defuse_results: bool = True
    approve: Approver = ask_the_user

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


def cut_at_observation(reply: str) -> str:
    """Drop everything from the first Observation that the model made up for itself."""
    return re.split(r"(?im)^[ \t*#>-]{0,8}Observation[ \d*]{0,6}[:：]", reply, maxsplit=1)[0].rstrip()


def error_observation(error: BaseException) -> str:
    """One short line that the model can act on. A traceback would only cost tokens."""
    message = " ".join(str(error).split())
    if isinstance(error, ToolError):
        return f"Error: {message}"
    return f"Error: the tool failed with {type(error).__name__}: {message[:200]}"


def call_with_timeout(function: Callable[[], str], seconds: float | None, worker: Worker) -> str:
    """Wait for a function no longer than this. Python cannot kill a thread, so a late one is abandoned."""
    if seconds is None:
        return function()
    try:
        outcome = worker.start(function).get(timeout=seconds)
    except Empty:
        worker.dismiss()
        raise ToolError(f"The tool timed out: it gave no result within {seconds:.3g} seconds.") from None
    if isinstance(outcome, BaseException):
        raise outcome
    return outcome


def shorten(observation: str, limit: int | None) -> str:
    """Cut an oversized observation, and say so, lest the model take the part for the whole."""
    if limit is None or len(observation) <= limit:
        return observation
    return f"{observation[:limit]} [cut: {len(observation) - limit} more characters]"


def defuse(result: str) -> str:
    """Keep a tool's result from forging the format: no labels of ours, and no chat-template tokens."""
    result = DISGUISE.sub("", result)
    result = ANY_LABEL.sub(r"(\g<name>)\g<tail>", result)
    result = LABEL.sub(lambda line: f"({line[0]})" if re.search("[#*]", line[0]) else line[0], result)
    return ANY_TOKEN.sub(lambda token: f"‹{token[0][1:-1]}›", result)


def action_key(tool: str, given: ToolInput) -> tuple[str, str]:
    """Two actions with the same key are the same action."""
    return tool, input_text(dict(sorted(given.items())) if isinstance(given, dict) else given)


def repeat_reminder(earlier: list[str], max_repeats: int) -> str:
    """What to say in place of running an action again, given what it has returned so far."""
    if len(earlier) > max_repeats:
        raise RunStopped("The model kept repeating the same action.", "repeated_action")
    return (
        f"Error: You already took this action. Try another, or give your Final Answer. It gave: {earlier[0]}"
    )
