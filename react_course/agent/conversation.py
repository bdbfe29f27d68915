"""Follow-up questions. A model remembers nothing, so earlier runs are sent again as messages."""

from collections.abc import Sequence

from react_course.agent.model import Message
from react_course.agent.parser import Action
from react_course.agent.prompt import action_text, exchange
from react_course.agent.trace import Run


def as_messages(run: Run) -> list[Message]:
    """A finished run, steps and all. Shown only answers, a model learns to answer without its tools."""
    messages = [{"role": "user", "content": f"Question: {run.question}"}]
    for step in run.steps:
        if step.tool is not None:
            action = Action(step.thought or "", step.tool, step.input or "")
            messages += exchange(action_text(action), step.observation or "")
        elif step.answer is not None:
            thought = f"Thought: {step.thought}\n" if step.thought else ""
            messages.append({"role": "assistant", "content": f"{thought}Final Answer: {step.answer}"})
    return messages


def as_history(runs: Sequence[Run], keep: int = 3) -> list[Message]:
    """The last few answered runs, for `run_agent(..., history=...)` with the text protocol."""
    if keep < 0:
        raise ValueError(f"keep must be 0 or more, not {keep}.")
    answered = [run for run in runs if run.status == "answered"]
    return [message for run in answered[max(0, len(answered) - keep) :] for message in as_messages(run)]
