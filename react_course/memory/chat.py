"""A conversation of any length: notes, then a summary of the old turns, then the latest turns in full."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from react_course.agent.errors import RunStopped
from react_course.agent.model import Message, ModelFunction
from react_course.agent.safeguards.actions import shorten
from react_course.agent.trace import Run
from react_course.memory.notes import recall_notes
from react_course.memory.summaries import summarise
from react_course.memory.window import briefing, trim, whole_history


@dataclass
class Chat:
    agent: Callable[..., Run]  # called as agent(question, model, history=...)
    model: ModelFunction
    budget: int = 2000  # tokens for the turns that are sent in full
    notes: str | Path | None = None
    summary: str = ""
    runs: list[Run] = field(default_factory=list)  # the answered turns that the summary does not cover

    def __post_init__(self) -> None:
        if not isinstance(self.budget, int) or self.budget < 0:
            raise ValueError(f"budget must be a whole number of tokens, not {self.budget!r}.")

    def history(self) -> list[Message]:
        notes = recall_notes(self.notes) if self.notes else []
        summary = briefing("Summary of the conversation so far", self.summary)
        return notes + summary + whole_history(trim(self.runs, self.budget))

    def compact(self, keep: int) -> None:
        cut = len(self.runs) - len(trim(self.runs, keep))
        with suppress(RunStopped):  # with no summary, the turns are kept for another try
            if summary := summarise(self.runs[:cut], self.model, self.summary).strip():
                self.summary, self.runs = shorten(summary, 1000), self.runs[cut:]

    def ask(self, question: str) -> Run:
        if trim(self.runs, self.budget) != self.runs:
            self.compact(keep=self.budget // 2)
        run = self.agent(question, self.model, history=self.history())
        if run.status == "answered":
            self.runs.append(run)
        elif run.status == "context_full" and self.runs:
            self.compact(keep=0)  # so that the next turn has room
        return run
