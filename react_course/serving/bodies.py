"""The JSON that the HTTP API takes and returns."""

from typing import Any, Literal

from pydantic import BaseModel, Field, field_validator

from react_course.agent.trace import Run


class Query(BaseModel, str_strip_whitespace=True, extra="forbid"):
    question: str = Field(min_length=1, max_length=1000, examples=["Will it rain in Oslo?"])
    verbose: bool = Field(default=True, description="Whether to list the reasoning steps.")

    @field_validator("question")
    @classmethod
    def has_text(cls, question: str) -> str:
        """Python counts a few control characters as white space that pydantic does not."""
        if not question.strip():
            raise ValueError("The question must have some text in it.")
        return question


class WeatherQuery(Query):
    home: str | None = Field(
        default=None, max_length=100, examples=["Leeds"], description="The town, if the question names none."
    )
    units: Literal["metric", "imperial"] | None = None


class ReasoningStep(BaseModel):
    thought: str
    action: str | None
    action_input: str | dict[str, Any] | None
    observation: str | None


class Result(BaseModel):
    answer: str | None = Field(description='Null unless the status is "answered".')
    status: str = Field(description='"answered", or why the run stopped.')
    sources: list[str] = Field(description="Where the tools say that their facts are from.")
    total_tokens: int
    reasoning_steps: list[ReasoningStep]


def result_of(run: Run, verbose: bool) -> dict[str, Any]:
    """What a client may see of a run. The prompts and the reason for a stop stay on the server."""
    steps = [
        {"thought": s.thought, "action": s.tool, "action_input": s.input, "observation": s.observation}
        for s in run.steps
    ]
    return {
        "answer": run.answer,
        "status": run.status,
        "sources": run.sources,
        "total_tokens": run.total_tokens,
        "reasoning_steps": steps if verbose else [],
    }
