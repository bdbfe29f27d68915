"""Help for a small model. Each aid takes a model and returns a better one, so they work in any loop."""

from collections.abc import Sequence
from dataclasses import dataclass

from react_course.agent.model import ModelFunction
from react_course.agent.tools import Tool
from react_course.aids.examples import EXAMPLES, with_examples
from react_course.aids.grammar import with_grammar
from react_course.aids.grounding import with_grounding


@dataclass(frozen=True)
class Aids:
    """Each can be switched off. `examples` also takes examples written for your own tools."""

    examples: bool | str = True
    grammar: bool = True
    grounding: bool = True

    @classmethod
    def none(cls) -> "Aids":
        return cls(examples=False, grammar=False, grounding=False)

    def wrap(self, model: ModelFunction, tools: Sequence[Tool]) -> ModelFunction:
        if self.examples:
            model = with_examples(model, EXAMPLES if self.examples is True else self.examples)
        if self.grammar:
            model = with_grammar(model, tools)
        if self.grounding:
            model = with_grounding(model)
        return model
