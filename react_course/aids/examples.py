"""Few-shot examples. A small model copies what it is shown far better than it follows what it is told."""

from typing import Any

from react_course.agent.model import Message, ModelFunction

EXAMPLES = """Question: Which van is bringing order K77?
Thought: I need its driver.
Action: find_order
Action Input: {"order": "K77"}
Observation: {"weight": 6, "driver": "D52"}
Thought: I need D52's van.
Action: driver_van
Action Input: {"driver": "D52"}
Observation: green
Thought: I can answer.
Final Answer: The green van is bringing order K77.

Question: How heavy is order Z10?
Thought: I need its weight.
Action: find_order
Action Input: {"order": "Z10"}
Observation: Error: There is no order Z10.
Thought: I cannot go on.
Final Answer: I could not find order Z10.

Question: Is the depot open?
Thought: No tool gives that.
Final Answer: I cannot look that up."""


def with_examples(model: ModelFunction, examples: str) -> ModelFunction:
    """Put worked examples at the end of the system prompt."""

    def helped(messages: list[Message], **options: Any) -> str:
        system, *conversation = messages
        shown = {"role": "system", "content": f"{system['content']}\n\nExamples:\n{examples}"}
        return model([shown, *conversation], **options)

    return helped
