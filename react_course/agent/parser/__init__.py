"""Read a model's reply: an action to take, a final answer, or an error to send back.

The parser forgives how a step is spelled, and never guesses what it means. It makes four passes:
`drop_debris`, `unfold` and `split_sections`, each in a file of its own, then `first_step` here.
"""

import json
import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from react_course.agent.parser.buried import unfold
from react_course.agent.parser.debris import drop_debris
from react_course.agent.parser.sections import SPELLINGS, Section, count_fences, split_sections
from react_course.agent.parser.values import read_input, split_call, unquote


@dataclass(frozen=True)
class Action:
    thought: str
    tool: str
    input: str | dict[str, Any]


@dataclass(frozen=True)
class FinalAnswer:
    thought: str
    answer: str


@dataclass(frozen=True)
class FormatError:
    message: str


Decision = Action | FinalAnswer | FormatError

NAME_WRAPPING = " \t\n`'\"“”‘’[]()*.,;。"
NO_TOOL = re.compile(
    r"(?i)[\W_]*+(?:$|(?:none|n[/.]a|null|nil|nothing|not (?:needed|required|applicable|necessary)"
    r"|no[ _-]?(?:\w+ )?(?:action|tool|op)s?(?:_needed|_required)?)\b|(?:na|no)\W*+$)"
)
FINISH = re.compile(r"(?i)[\W_]*+(?:final[ \\_-]{0,2}answer|finish)(?:[`*'\"\].]*+$|[`* ]*+[:：\n]\**)")
INPUT_ON_SAME_LINE = re.compile(
    rf"(?i)([^\n:({{]{{0,80}}?)[ \t,;|*-]{{1,8}}"
    rf"(?:{SPELLINGS['input']})[ \d*]{{0,4}}[:：](?:\*\*)?"
)
LABEL_ON_SAME_LINE = re.compile(r"[ ]\**(?:Observation|Thought|Action|Final Answer)[ \d*]{0,4}[:：]")
OBSERVATION_ON_SAME_LINE = re.compile(r"""(?<=[\d.)"])[ ]Observation[:：]""")

# Signs that the model has copied the format out instead of filling it in.
PLACEHOLDER = re.compile(
    r"(?i)\.\.\.|…|<[a-z]++[ _][a-z _,'-]++>|<(?:query|text|result|value)>"
    r"|[<\[{]{1,2}(?=[a-z _]*?(?:answer|reply|response|input|argument|\bhere))[a-z _,']++[>\]}]{1,2}"
    r"|(?:the|your) (?:final |tool's )?(?:answer|reply|response|input)(?: goes)?"
    r"(?: here| (?:to|for) the(?: original| input| user's| user| question| tool| action)++)?\.?"
)
PLACEHOLDER_NAME = re.compile(r"(?i)(?:the_|your_)?(?:(?:tool|action|function)(?:_?names?)?|name)(?:_here)?")

TOOL_KEYS = ("action", "tool", "tool_name", "function", "name")
INPUT_KEYS = ("action_input", "tool_input", "input", "arguments", "args", "parameters", "params")


def parse(text: str | None) -> Decision:
    """The first complete step in a reply. It never raises."""
    reply = drop_debris(text) if isinstance(text, str) else ""
    if not reply:
        return FormatError("Your reply was empty, or held only your private thinking.")
    return first_step(split_sections(unfold(reply)))


def first_step(sections: list[Section]) -> Decision:
    """Walk the sections until one decides something. Whatever follows it was written too soon."""
    thought, problem = "", "Your reply had neither an Action nor a Final Answer."
    for section, following in pairwise([*sections, Section("end", "")]):
        if section.label == "thought":
            thought = section.text.removesuffix("```").strip()
        elif section.label == "answer":
            return read_answer(thought, section)
        elif section.label == "action":
            given = following if following.label == "input" else Section("input", "")
            if not given.text and following.label == "answer" and FINISH.fullmatch(section.text):
                continue
            if not NO_TOOL.match(section.text):
                return read_action(thought, section.text, given)
            problem = "Your Action named no tool, and no Final Answer followed it."
    return FormatError(problem)


def read_answer(thought: str, section: Section) -> Decision:
    """An answer is kept as written, but for the end of a fence that is around the whole reply."""
    if section.doubtful:
        return FormatError(
            "Your Final Answer ended in a line that starts a new question. "
            "If that line is part of the answer, write it without its label. If not, leave it out."
        )
    answer = section.text
    stray = answer.endswith("\n```") and count_fences(answer) % 2  # the fence was opened in the prompt
    if stray or (section.fenced and answer.count("```") % 2):
        answer = answer.rpartition("```")[0].strip()
    if not answer.strip("*`\"' \n"):
        return FormatError("Your Final Answer was empty.")
    if PLACEHOLDER.fullmatch(answer):
        return FormatError("Your Final Answer was a placeholder, not an answer.")
    return FinalAnswer(thought, answer)


def read_action(thought: str, text: str, given: Section) -> Decision:
    """An action in any notation: name and input on two lines or one, `tool(input)`, or a JSON object."""
    name = read_input(text)
    if isinstance(name, dict):
        return read_json_action(thought, name, given)
    name = name if text.startswith("```") else text.partition("\n```")[0]
    if one_line := INPUT_ON_SAME_LINE.match(name):
        name, rest = one_line[1], text[one_line.end() :].strip()
        whole = read_input(rest) != rest
        given = Section("input", rest if whole else LABEL_ON_SAME_LINE.split(rest)[0].strip())
    elif finish := FINISH.match(name):
        name, given = "Finish", given if given.text else Section("input", text[finish.end() :].strip())
    elif call := split_call(text):
        tool, argument, after = call
        rest_of_line = LABEL_ON_SAME_LINE.split(after.partition("\n")[0])[0]
        if not rest_of_line.strip(NAME_WRAPPING):
            name, given = tool, Section("input", argument) if NO_TOOL.match(given.text) else given
    if FINISH.fullmatch(name):
        return read_answer(thought, Section("answer", unquote(given.text), given.fenced))
    value = read_input(given.text)
    if isinstance(value, str) and value == given.text:
        value = read_input(OBSERVATION_ON_SAME_LINE.split(value)[0])
    return make_action(thought, name, value)


def read_json_action(thought: str, blob: dict[str, Any], given: Section) -> Decision:
    """An object such as {"action": "search", "action_input": "otters"}."""
    fields = {key.lower().replace(" ", "_"): value for key, value in blob.items()}
    thought = thought or str(fields.get("thought") or "")
    name = next((fields[key] for key in TOOL_KEYS if key in fields), None)
    value = next((fields[key] for key in INPUT_KEYS if key in fields), read_input(given.text))
    has_input = value or fields.keys() & set(INPUT_KEYS)
    if "final_answer" in fields and (not isinstance(name, str) or NO_TOOL.match(name)):
        name, value = "Finish", fields["final_answer"]
    if not isinstance(name, str) or NO_TOOL.match(name) or ("name" in fields and not has_input):
        return FormatError("Your JSON did not name a tool and its input.")
    text = value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)
    if FINISH.fullmatch(name):
        return read_answer(thought, Section("answer", text.strip()))
    return make_action(thought, name, value if isinstance(value, dict) else text.strip())


def make_action(thought: str, name: str, given: str | dict[str, Any]) -> Decision:
    """An action, if the name is one word that could be a tool's."""
    tool = re.sub(r"\A__(\w+)__\Z", r"\1", name.strip(NAME_WRAPPING).replace("\\_", "_"))
    cut_off = re.fullmatch(r"""[`'"*(\[]++\w++|\w++[(\[]['"]?""", name)
    if cut_off or not re.fullmatch(r"[A-Za-z_][\w.-]{0,79}", tool) or PLACEHOLDER_NAME.fullmatch(tool):
        return FormatError("Action must be followed by one tool's name and nothing else.")
    if isinstance(given, str) and PLACEHOLDER.fullmatch(given):
        return FormatError("Your Action Input was a placeholder, not an input.")
    return Action(thought, tool, given)
