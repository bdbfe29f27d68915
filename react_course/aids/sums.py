"""Write a sum in a fresh, short prompt, as the answer is written. Its numbers are then close at hand."""

from typing import Any

from react_course.agent.model import Message, ModelFunction
from react_course.agent.tools import Tool
from react_course.aids.examples import read_examples, with_examples
from react_course.aids.progress import fact_sheet, read_progress

EXAMPLE_SUMS = read_examples("example_sums.txt")
SUM_INSTRUCTION = "Write the sum that answers the question, using the numbers given."


def does_sums(tool: Tool) -> bool:
    return list(tool.parameters) in (["expression"], ["expr"], ["formula"])


def with_fresh_sums(model: ModelFunction, bare: ModelFunction) -> ModelFunction:
    writer = with_examples(bare, EXAMPLE_SUMS)

    def summing(messages: list[Message], **options: Any) -> str:
        allowed = getattr(options.get("grammar"), "tools", [])
        if not (allowed and all(map(does_sums, allowed))):
            return model(messages, **options)
        sheet = fact_sheet(read_progress(messages))
        prompt = [{"role": "system", "content": SUM_INSTRUCTION}, {"role": "user", "content": sheet}]
        return writer(prompt, grammar=options["grammar"])

    return summing
