"""The record of a run: every step, every call to the model, and how it ended."""

import json
import shutil
from dataclasses import asdict, dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from react_course.agent.model import Message
from react_course.agent.prompt import input_text
from react_course.agent.tools import ToolInput

FORMAT_VERSION = 2  # format 1 had no `failed` or `source` in a step


@dataclass
class Call:
    """One request to the model, exactly as sent, and its reply, exactly as received."""

    messages: list[Message]
    reply: str
    prompt_tokens: int
    reply_tokens: int
    seconds: float
    author: str = ""  # set when it is not the run's model, as when `recorded` passes a request to `local`
    tool_calls: list[dict[str, Any]] = field(default_factory=list)  # those of a native reply
    cut_off: bool = False


@dataclass
class Step:
    """An action has a tool; the last step of a finished run has an answer; an unusable reply has neither."""

    thought: str = ""
    tool: str | None = None
    input: ToolInput | None = None
    observation: str | None = None
    answer: str | None = None
    calls: list[Call] = field(default_factory=list)
    tool_seconds: float = 0.0
    failed: bool = False  # the action, or the reply, could not be used
    source: str = ""  # where the tool says that its facts are from

    @property
    def tokens(self) -> int:
        return sum(call.prompt_tokens + call.reply_tokens for call in self.calls)

    @property
    def seconds(self) -> float:
        return sum(call.seconds for call in self.calls) + self.tool_seconds

    def lines(self) -> list[tuple[str, str, str]]:
        """The step as (who wrote it, label, text)."""
        unusable = self.tool is None and self.answer is None and self.calls
        lines = [
            *(("model", "Earlier reply", call.reply) for call in self.calls[:-1]),
            ("model", "Unusable reply", (self.calls[-1].reply or "(empty)") if unusable else None),
            ("model", "Thought", self.thought),
            ("model", "Action", self.tool),
            ("model", "Action Input", None if self.input is None else input_text(self.input)),
            ("program", "Observation", self.observation),
            ("model", "Final Answer", self.answer),
        ]
        return [(who, label, text) for who, label, text in lines if text]


@dataclass(repr=False)
class Run:
    question: str
    model: str
    status: str = "running"  # then "answered", or why it stopped
    answer: str | None = None
    reason: str | None = None  # a sentence for people, when there is no answer
    steps: list[Step] = field(default_factory=list)
    started: float = 0.0  # seconds since 1970
    model_name: str = ""  # as given to get_model; `model` describes it for people

    @property
    def total_tokens(self) -> int:
        return sum(step.tokens for step in self.steps)

    @property
    def seconds(self) -> float:
        return sum(step.seconds for step in self.steps)

    @property
    def sources(self) -> list[str]:
        """Where the tools say that this run's facts are from."""
        return list(dict.fromkeys(step.source for step in self.steps if step.source))

    def __repr__(self) -> str:
        return f"Run(status={self.status!r}, answer={self.answer!r}, steps={len(self.steps)})"

    def to_dict(self) -> dict[str, Any]:
        return {"version": FORMAT_VERSION, **asdict(self), "total_tokens": self.total_tokens}

    def save(self, path: str | Path) -> None:
        """Write beside the file and then swap, so that a failure leaves the earlier file whole."""
        target = Path(path).resolve()
        with TemporaryDirectory(dir=target.parent) as folder:
            draft = Path(folder, target.name)
            draft.write_text(json.dumps(self.to_dict(), indent=1), encoding="utf-8")
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> Self:
        if (version := saved["version"]) not in (1, FORMAT_VERSION):
            raise ValueError(f"its format is {version}, and this course reads up to {FORMAT_VERSION}")
        steps = [Step(**{**s, "calls": [Call(**c) for c in s["calls"]]}) for s in saved["steps"]]
        for step in steps if version == 1 else []:
            step.failed = (step.observation or "").startswith("Error:")
        rest = {key: saved[key] for key in saved if key not in ("version", "total_tokens", "steps")}
        return cls(**rest, steps=steps)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        try:
            return cls.from_dict(json.loads(Path(path).read_bytes()))
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise ValueError(f"{path} is not a run that can be loaded: {error}") from None
