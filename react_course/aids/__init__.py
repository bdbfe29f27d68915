"""Help for a small model. Each aid takes a model and returns a better one, so they work in any loop."""

from collections.abc import Sequence
from dataclasses import dataclass

from react_course.agent.model import ModelFunction
from react_course.agent.tools import Tool
from react_course.aids.answer import with_fresh_answer
from react_course.aids.choose import with_chosen_tools
from react_course.aids.examples import read_examples, with_examples
from react_course.aids.grammar import with_grammar
from react_course.aids.plan import with_plan
from react_course.aids.review import with_checked_numbers
from react_course.aids.sums import with_fresh_sums

GENERAL_EXAMPLES = read_examples("worked_examples.txt")
EXAMPLE_ANSWERS = read_examples("example_answers.txt")


@dataclass(frozen=True)
class Aids:
    """Each can be switched off. `examples` and `plan` also take examples written for your own tools.

    With no example plans, `plan` has the model choose each action in its native format instead.
    """

    examples: bool | str = True
    grammar: bool = True
    fresh_answer: bool = True
    plan: bool | str = True
    checked_numbers: bool = True

    @classmethod
    def none(cls) -> "Aids":
        return cls(examples=False, grammar=False, fresh_answer=False, plan=False, checked_numbers=False)

    def wrap(self, bare: ModelFunction, tools: Sequence[Tool]) -> ModelFunction:
        model = bare
        if self.examples:
            model = with_examples(model, GENERAL_EXAMPLES if self.examples is True else self.examples)
        if self.grammar:
            model = with_grammar(model, tools)
        if self.fresh_answer:
            model = with_fresh_answer(model, with_examples(bare, EXAMPLE_ANSWERS))
        if self.plan and tools:
            model = with_fresh_sums(model, bare)
            if self.plan is True:
                model = with_chosen_tools(model, bare, tools)
            else:
                model = with_plan(model, bare, tools, self.plan)
        if self.checked_numbers:
            model = with_checked_numbers(model, tools)
        return model
