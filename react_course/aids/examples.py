"""Few-shot examples. A small model copies what it is shown far better than it follows what it is told."""

from typing import Any

from react_course.agent.model import Message, ModelFunction

EXAMPLES = """Question: Which van is bringing order K77?
Thought: First the order's depot, then that depot's van.
Action: order_depot
Action Input: {"order": "K77"}
Observation: Dover
Thought: The depot is Dover. Next, its van.
Action: depot_van
Action Input: {"depot": "Dover"}
Observation: green
Thought: That answers it.
Final Answer: The green van is bringing it.

Question: Who wrote the parcel's label?
Thought: No tool is for that.
Final Answer: I cannot find that out.

Question: How heavy is order Z10?
Thought: Just the order's weight.
Action: order_weight
Action Input: {"order": "Z10"}
Observation: Error: There is no order Z10.
Thought: It does not exist.
Final Answer: I could not find order Z10.

Question: A van takes 50 kg. How much is spare with B4 and C9 aboard?
Thought: First B4's weight, then C9's, then 50 minus both.
Action: order_weight
Action Input: {"order": "B4"}
Observation: 17 kg
Thought: Next, C9's weight.
Action: order_weight
Action Input: {"order": "C9"}
Observation: 21 kg
Thought: Next, 50 minus both.
Action: work_out
Action Input: {"sum": "50 - 17 - 21"}
Observation: 12
Thought: That answers it.
Final Answer: 12 kg is spare."""


def as_turns(examples: str) -> list[Message]:
    """Lay out written examples as the chat turns that a real run would have."""
    turns: list[Message] = []
    for line in filter(None, map(str.strip, examples.splitlines())):
        if line.startswith(("Question:", "Observation:")):
            turns.append({"role": "user", "content": line})
        elif not turns:
            raise ValueError("Examples are written like traces, and begin with a line that starts Question:")
        elif line.startswith(("Thought:", "Action:", "Final Answer:")) and turns[-1]["role"] == "user":
            turns.append({"role": "assistant", "content": line})
        else:
            turns[-1]["content"] += f"\n{line}"
    return turns


def with_examples(model: ModelFunction, examples: str) -> ModelFunction:
    """Put the examples after the system prompt. `shared` says how many messages are worth caching."""
    turns = as_turns(examples)

    def helped(messages: list[Message], **options: Any) -> str:
        options["shared"] = 1 + len(turns)
        return model([messages[0], *turns, *messages[1:]], **options)

    return helped
