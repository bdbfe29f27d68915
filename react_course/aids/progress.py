"""How far a run has got. An aid sees only the messages, so it reads that from them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from react_course.agent.model import Message
from react_course.agent.parser import Action, parse
from react_course.agent.tools import Tool, ToolInput


@dataclass(frozen=True)
class Progress:
    question: str  # with its label
    earlier: list[str]  # the last few questions, if this one follows on from them
    actions: list[Action]
    observations: list[str]  # one for each action

    @property
    def errors(self) -> list[int]:
        """The places of the actions that failed."""
        return [n for n, seen in enumerate(self.observations) if seen.startswith("Error")]

    @property
    def evidence(self) -> str:
        """All that the model has been told, as against what it has written."""
        return "\n".join([*self.earlier, self.question, *self.observations])

    def spare(self, tools: Iterable[Tool]) -> list[Tool]:
        """The tools that are not yet used, and are safe to try on the off chance."""
        used = {action.tool for action in self.actions}
        return [tool for tool in tools if tool.name not in used and not tool.side_effects]

    @property
    def mended(self) -> list[int]:
        """The errors after which the model looked something up, and then the same tool worked."""
        tools = [action.tool for action in self.actions]
        retried = [n for n in self.errors if tools[n + 2 : n + 3] == [tools[n]] != tools[n + 1 : n + 2]]
        return [n for n in retried if n + 2 not in self.errors]

    def without(self, places: list[int]) -> "Progress":
        kept = [n for n in range(len(self.actions)) if n not in places]
        return replace(
            self, actions=[self.actions[n] for n in kept], observations=[self.observations[n] for n in kept]
        )


def read_progress(messages: list[Message]) -> Progress:
    texts = [(place, m["content"]) for place, m in enumerate(messages) if m["role"] == "user"]
    *earlier, (start, question) = [pair for pair in texts if pair[1].startswith("Question:")] or texts[:1]
    context = [f"Earlier:{text.removeprefix('Question:')}" for _, text in earlier[-3:]]
    replies = [parse(message["content"]) for message in messages[start + 1 :: 2]]
    results = [
        message["content"].removeprefix("Observation:").strip() for message in messages[start + 2 :: 2]
    ]
    taken = [
        (reply, result) for reply, result in zip(replies, results, strict=False) if isinstance(reply, Action)
    ]
    return Progress(question, context, [action for action, _ in taken], [result for _, result in taken])


def values(given: ToolInput) -> list[str]:
    return [given] if isinstance(given, str) else [str(value) for value in given.values()]


def fact_sheet(progress: Progress, facts_last: bool = False) -> str:
    """The observations and the question. A small model goes by whichever comes last.

    Unless it is a sentence, a result needs the call that led to it.
    """
    facts = [
        seen if seen.endswith((".", ")")) else f"{action.tool}({', '.join(values(action.input))}): {seen}"
        for action, seen in zip(progress.actions, progress.observations, strict=True)
    ]
    found = ["Facts:", *(f"- {fact}" for fact in facts or ["none"])]
    asked = [*progress.earlier, progress.question]
    return "\n".join(asked + found if facts_last else found + asked)
