"""What comes back from an action."""

from typing import Self


class Observation(str):
    """Text for the model. It also tells the program whether the action failed, and where its facts are from.

    A tool may return one to have its `source` shown beside the answer. The model never sees or writes that.
    """

    failed: bool
    source: str

    def __new__(cls, text: str, *, failed: bool = False, source: str = "") -> Self:
        observation = super().__new__(cls, text)
        observation.failed, observation.source = failed, source
        return observation

    def reworded(self, text: str) -> "Observation":
        return Observation(text, failed=self.failed, source=self.source)
