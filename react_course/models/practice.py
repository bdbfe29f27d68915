"""A stand-in for a language model, made of rules. It needs no download, and always does the same.

Like a real model, it remembers nothing between calls. It reads the tools from the system prompt and the
results from the conversation, so a loop that passes on the wrong thing gets a wrong answer, or none.
"""

import re
from typing import Any

from react_course.agent.model import Message, Model, Reply, estimated_reply
from react_course.agent.prompt import input_text
from react_course.models.practice_rules import Stuck, choose_plan
from react_course.models.scripted import since_question


class PracticeModel(Model):
    name = "practice"
    label = "the practice model (rules, not a language model)"

    def __call__(self, messages: list[Message], **options: Any) -> Reply:
        system = " ".join(m["content"] for m in messages if m["role"] == "system")
        turns = [m.get("content") or "" for m in since_question(messages) if m["role"] != "system"]
        question, results = read_conversation("\n".join(turns))
        try:
            text = next_step(question, read_tools(system), results)
        except Stuck as reason:
            text = f"Thought: I cannot go on.\nFinal Answer: I cannot answer that. {reason}"
        return estimated_reply(messages, text)


def read_tools(system: str) -> dict[str, list[str]]:
    """Each word that starts a line, which may be a tool's name, with the JSON keys on that line."""
    tools: dict[str, list[str]] = {}
    for name, rest in re.findall(r"(?m)^\W*(\w+)(.*)", system):
        tools.setdefault(name, re.findall(r'"(\w+)":', rest))
    return tools


def read_conversation(text: str) -> tuple[str, list[str]]:
    """The question, and each observation that comes straight after an action."""
    question, *rest = re.split(r"(?m)^(Thought|Action|Observation):", text)
    labels, texts = rest[::2], rest[1::2]
    steps = zip(["Question", *labels], labels, texts, strict=False)
    results = [said.strip() for before, label, said in steps if (before, label) == ("Action", "Observation")]
    return " ".join(question.removeprefix("Question:").split()), results


def next_step(question: str, tools: dict[str, list[str]], results: list[str]) -> str:
    """Play the question's plan from its start, feeding it the results so far, and say what comes next."""
    plan = choose_plan(question, tools)
    try:
        thought, tool, given = next(plan)
        for result in results:
            if result.startswith("Error"):
                raise Stuck(f"{tool} said: {result.splitlines()[0]}")
            thought, tool, given = plan.send(result)
    except StopIteration as finished:
        return f"Thought: I have what I need.\nFinal Answer: {finished.value}"
    if tool not in tools:
        raise Stuck(f"It needs the {tool} tool, which my prompt does not list.")
    if isinstance(given, str) and tools[tool]:  # the prompt asks for a JSON object
        given = {tools[tool][0]: given}
    return f"Thought: {thought}\nAction: {tool}\nAction Input: {input_text(given)}".rstrip()
