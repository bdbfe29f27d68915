"""The ways in which a tool, a model or a person reports trouble."""

from typing import Any


class ExplainedError(Exception):
    """An error whose message says what to do next."""

    def _render_traceback_(self) -> list[str]:
        """Notebooks show these lines in place of a traceback."""
        return [f"{type(self).__name__}: {self}"]


class ToolError(ExplainedError, ValueError):
    """A call that the model can fix. The message becomes its next observation."""


class RunStopped(ExplainedError):
    """Trouble that no further step can fix. The run ends with this status and keeps its steps."""

    def __init__(self, reason: str, status: str = "model_error") -> None:
        super().__init__(reason)
        self.status = status


class Interrupted(KeyboardInterrupt):
    """The stop button still stops the whole cell or program. `run` holds the steps so far."""

    def __init__(self, run: Any) -> None:
        super().__init__("The run was interrupted. After `import sys`, its steps are in sys.last_value.run.")
        self.run = run

    def _render_traceback_(self) -> list[str]:
        return [str(self)]
