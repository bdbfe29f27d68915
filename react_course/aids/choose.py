"""Choose each action in the form that the model was trained on. This serves tools with no example plans.

Shown plans for other tools, a small model copies them. Asked for a native call, it reads the question.
It seldom looks further than one call ahead, though, so it is asked again when a call or an answer fails.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from react_course.agent.call_tags import how_to_call, read_calls
from react_course.agent.model import Message, ModelFunction, Reply
from react_course.agent.native import read_call, tool_schema
from react_course.agent.parser import Action
from react_course.agent.prompt import action_text
from react_course.agent.tools import Tool
from react_course.aids.grammar import calls_grammar, step_grammar
from react_course.aids.progress import Progress, fact_sheet, read_progress, values
from react_course.aids.review import numbers_in
from react_course.aids.sums import does_sums


def lookups(tools: Sequence[Tool]) -> list[Tool]:
    return [tool for tool in tools if not does_sums(tool)]


def draws_on(call: Action, source: str) -> bool:
    """Whether the input is no guess: some part of it comes from this text, or there is none."""
    return not call.input or any(value and value.lower() in source.lower() for value in values(call.input))


def supplies(source: Tool, tool: Tool) -> bool:
    """Whether one tool speaks of an input that the other needs, and does not itself need it."""
    about = f"{source.name} {source.description}".lower()
    return any(name.split("_")[0] in about for name in tool.parameters if name not in source.parameters)


def fed_from(result: str, tool: Tool) -> Tool:
    """The tool with its one free text held to what was found: a name, or any text in a JSON result."""
    free = [name for name, schema in tool.parameters.items() if schema == {"type": "string"}]
    found = re.findall(r': "([^"]+)"', result) or ([result] if len(result.split()) <= 3 else [])
    if len(free) != 1 or not found:
        return tool
    return replace(tool, parameters=tool.parameters | {free[0]: {"type": "string", "enum": found}})


class Chooser:
    """Gives the model's next action, or None if it has none that is worth taking."""

    def __init__(self, model: ModelFunction, tools: Sequence[Tool]) -> None:
        self.model, self.tools = model, {tool.name: tool for tool in tools}
        self.system = {"role": "system", "content": how_to_call([tool_schema(tool) for tool in tools])}
        self.first_calls = lru_cache(self.ask_first)

    def calls(self, request: str, among: Sequence[Tool], most: int = 1) -> list[Action]:
        if not among:
            return []
        asked = {"role": "user", "content": request}
        reply = self.model([self.system, asked], grammar=calls_grammar(among, most), shared=1)
        calls = [read_call({"function": call}, thought="") for call in read_calls(reply)[1]]
        return [call for n, call in enumerate(calls) if call.tool in self.tools and call not in calls[:n]]

    def ask_first(self, question: str) -> list[Action]:
        """The model's first calls. If it opens with a sum on numbers that it made up, it must look first."""
        tools = list(self.tools.values())
        calls = self.calls(question, tools, most=4)
        if calls and does_sums(self.tools[calls[0].tool]):
            given = numbers_in(question)
            if given and {*numbers_in(" ".join(values(calls[0].input)))} - {*given, "0.5", "1", "2", "100"}:
                return self.calls(question, lookups(tools), most=4) or calls
        return calls

    def next_action(self, progress: Progress) -> Action | None:
        question, done = progress.question.removeprefix("Question: "), len(progress.actions)
        spare = progress.spare(self.tools.values())
        failed = self.tools.get(progress.actions[progress.errors[0]].tool) if progress.errors else None
        if failed and progress.errors == [done - 1]:  # perhaps that input has to be looked up first
            among = lookups(spare)
            calls = self.calls(question, [tool for tool in among if supplies(tool, failed)] or among)
            return next((call for call in calls if draws_on(call, question)), None)
        if failed and progress.errors == [done - 2]:  # it has been, so the tool that failed gets another try
            return self.follow_on(progress, [fed_from(progress.observations[-1], failed)])
        if progress.errors:
            return None
        first = self.first_calls(question)
        if done < len(first):
            guessed = done and not draws_on(first[done], question)  # it was written before any result was in
            return self.follow_on(progress, [self.tools[first[done].tool]]) if guessed else first[done]
        if done == len(first) > 1 and len({call.tool for call in first}) == 1:  # readings to put together
            return self.follow_on(progress, list(filter(does_sums, spare)))
        return None

    def follow_on(self, progress: Progress, among: Sequence[Tool]) -> Action | None:
        """An action that uses what has been found: a look-up if the model has one, or else a sum."""
        found = progress.without(progress.errors)
        if found.observations and not re.search(r"\d", "".join(found.observations)):
            among = lookups(among)
            used = self.tools[found.actions[-1].tool]
            among = [tool for tool in among if supplies(used, tool)] or among
        calls = self.calls(fact_sheet(found), among) if lookups(among) else []
        calls = [call for call in calls if draws_on(call, "\n".join(found.observations))]
        return next(iter(calls + [Action("", tool.name, "") for tool in among if does_sums(tool)]), None)


def with_chosen_tools(model: ModelFunction, bare: ModelFunction, tools: Sequence[Tool]) -> ModelFunction:
    chooser = Chooser(bare, tools)

    def chosen(messages: list[Message], **options: Any) -> str:
        def held_to(*allowed: Tool) -> str:
            return model(messages, **options | {"grammar": step_grammar(allowed, may_answer=False)})

        progress = read_progress(messages)
        if progress.earlier:  # a follow-up makes no sense on its own
            return model(messages, **options)
        if "grammar" in options:  # a reply was rejected, and only some tools are allowed
            action = chooser.follow_on(progress, getattr(options["grammar"], "tools", []))
        elif not (action := chooser.next_action(progress)):
            answer = held_to()
            gave_up = "could not" in answer and not progress.errors
            if not (gave_up and (action := chooser.follow_on(progress, lookups(progress.spare(tools))))):
                return answer
        if action is None:
            return held_to()
        tool = chooser.tools[action.tool]
        return held_to(tool) if does_sums(tool) else Reply(action_text(action))

    return chosen
