"""A 50-turn conversation, to see whether `Chat` stays inside the window and what it still recalls.

    python -m benchmarks.memory [--model local]

The user's side is written here. Sent in full, the conversation overflows `Windowed(model, 8192)`.
"""

import argparse
from collections.abc import Iterator, Sequence

from react_course.agent.loop import run_agent
from react_course.agent.model import Message, ModelFunction
from react_course.agent.trace import Run
from react_course.evaluation.scoring import Words, judge
from react_course.memory.chat import Chat
from react_course.models import get_model

FACTS = [  # the turn on which it is said, the statement, the question at the end, and the answer
    (1, "My booking code is QP-862.", "What is my booking code?", "QP-862"),
    (20, "My dog is called Biscuit.", "What is my dog called?", "Biscuit"),
    (40, "We are camping at Ullswater.", "Where are we camping?", "Ullswater"),
]
TERMS = (
    "Bring it back clean and dry, with every part that was in the bag when you collected it. "
    "Late returns are charged by the whole day, and the shop is closed on public holidays. "
    "Tell us of any damage when you return it, so that we can repair it before the next hire. "
    "Fair wear is free, but lost parts are charged at the maker's price. "
    "You may cancel without charge until the evening before you are due to collect it. "
    "We need to see proof of your address, and we hold a deposit until the item has been checked. "
    "Do not lend it to anyone else, or leave it in an unlocked vehicle. "
    "Ask at the desk if you would like to be shown how to use it."
)


def hire_terms(number: int) -> str:
    """The daily price of the item with this catalogue number, and the terms of its hire."""
    return f"Item {number} costs £{number % 7 + 3} a day. {TERMS}"


def agent(question: str, model: ModelFunction, history: Sequence[Message] = ()) -> Run:
    return run_agent(question, model, [hire_terms], history=history)


def fifty_turns() -> list[str]:
    said = {turn: statement for turn, statement, _, _ in FACTS}
    turns = [said.get(turn, f"What does item {turn} cost?") for turn in range(1, 51 - len(FACTS))]
    return turns + [question for _, _, question, _ in FACTS]


def converse(model: ModelFunction) -> Iterator[Run]:
    """The runs of the conversation on any model, with the chat's default settings."""
    return map(Chat(agent, model).ask, fifty_turns())


def largest_request(run: Run) -> int:
    return max((call.prompt_tokens for step in run.steps for call in step.calls), default=0)


def report(model: ModelFunction) -> bool:
    """Print each turn and the totals. True if every turn reached the model and fitted in its window."""
    runs = []
    for turn, run in enumerate(converse(model), 1):
        print(f"{turn:2} {largest_request(run):5} {run.question} -> {run.answer or run.reason}", flush=True)
        runs.append(run)
    statuses = [run.status for run in runs]
    asked = zip(runs[-len(FACTS) :], FACTS, strict=True)
    recalled = sum(judge(run.answer, Words(fact[-1]), run.question) == "right" for run, fact in asked)
    print(
        f"Answered {statuses.count('answered')} of {len(runs)}; overflowed {statuses.count('context_full')}."
    )
    print(f"Largest request: {max(map(largest_request, runs))} tokens. Recalled {recalled} of {len(FACTS)}.")
    return "context_full" not in statuses and all(map(largest_request, runs))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="local")
    raise SystemExit(0 if report(get_model(parser.parse_args().model)) else 1)
