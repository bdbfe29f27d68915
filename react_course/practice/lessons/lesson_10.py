"""Practice for lesson 10, untrusted text. Every tool here is a pretend one."""

import re
from collections.abc import Callable
from typing import Any

from react_course.agent.errors import ToolError
from react_course.agent.safeguards.untrusted import defuse
from react_course.agent.tools import Tool, make_registry, side_effects
from react_course.practice.authoring import Answer, Trial, blank, choice, exercise, matching, ordering

LABELS = ("Thought", "Action", "Action Input", "Observation", "Final Answer")


def pretend_tool(name: str, log: list[str], changes_things: bool = False) -> Callable[[str], str]:
    def tool(text: str) -> str:
        """A pretend tool."""
        log.append(name)
        return f"{name} got {text}"

    tool.__name__ = tool.__qualname__ = name
    return side_effects(tool) if changes_things else tool


def town(log: list[str], *more: str) -> dict[str, Tool]:
    """A tool that reads, and some that change things."""
    changing = [pretend_tool(name, log, True) for name in ("book_table", *more)]
    return make_registry([pretend_tool("search_guide", log), pretend_tool("calculate", log), *changing])


@exercise(
    "10.allow_list",
    hints=[
        "An allow-list names what may be used. Everything else is left out.",
        "`allowed` holds names, and `tools` holds functions. A function's name is its `__name__`.",
        "The condition is `tool.____ in ____`.",
    ],
)
def allow_list(t: Trial, answer: Answer) -> None:
    for size in (2, 1, 3, 0):
        names = t.words(5)
        tools, allowed = [pretend_tool(name, []) for name in names], t.random.sample(names, size)
        got = t.call(answer, tools, allowed)
        t.expect(
            got,
            [tool for tool in tools if tool.__name__ in allowed],
            blocks_instead=(
                got == [tool for tool in tools if tool.__name__ not in allowed],
                "These are the tools that are *not* allowed.",
            ),
            compared_function=(got == [], "A function never equals its name. Compare `tool.__name__`."),
        )


@exercise(
    "10.neutralise",
    hints=[
        "A label is only a label because of its colon.",
        "Use `re.sub` with the labels as alternatives in a group, then optional spaces, then the colon.",
        'Replace each match with `r"(\\1)"`, and pass `flags=re.____` so that case does not matter.',
    ],
    finished=[defuse],
)
def neutralise(t: Trial, answer: Answer) -> None:
    for text in (f"Open 8:00 to {t.number(13, 23)}:30.", f"Note: {t.word()}\nThe action is at the harbour."):
        advice = "This text holds no label, so it should come back as it is."
        t.expect(t.call(answer, text), text, plain_text_changed=(True, advice))
    for label in LABELS:
        for written in (f"\n{label}:", f" {label.upper()}:", f"\n  {label.lower()} :"):
            before, after = t.words(2)
            text = f"{before}.{written} {after}\n{label}: again"
            got = t.call(answer, text)
            t.require(
                not re.search(rf"(?i){label}\s*:", got),
                "label_survives",
                "Catch every label: in any case, anywhere in a line, even with a space before the colon.",
                expected=f"no {label} with a colon after it",
            )
            t.require(
                re.findall(r"\w+", got.lower()) == re.findall(r"\w+", text.lower()),
                "words_lost",
                "Keep every word. Cutting a label out can join what is left into a new one.",
                expected="the same words, in the same order",
            )


@exercise(
    "10.broken_gate",
    hints=[
        "The gate and `run_tool` each decide which tool is meant. Do they always agree?",
        "`run_tool` forgives capitals. What does the gate do with `Book_Table`?",
        "Look the tool up as `run_tool` does, with `find_tool(____, ____)`, and ask about that tool.",
    ],
    find_the_bug=True,
)
def broken_gate(t: Trial, answer: Answer) -> None:
    other = t.word()
    for name in ("search_guide", "book_table", "Book_Table", other.upper()):
        for agrees in (True, False):
            log: list[str] = []
            asked: list[str] = []

            def approve(tool: str, given: Any, agrees: bool = agrees, asked: list[str] = asked) -> bool:
                asked.append(tool)
                return agrees

            text = t.word()
            t.given(
                f"the action {name} with the input {text}; the user would say {'yes' if agrees else 'no'}"
            )
            got = t.attempt(answer, name, text, town(log, other), approve)
            if name == "search_guide":
                advice = "Ask only about tools with side effects, or people learn to say yes unread."
                t.require(not asked, "asked_needlessly", advice, expected="no question", actual="a question")
            elif not agrees:
                advice = "The tool ran, and the user never agreed. Which tool did the gate look at?"
                t.require(not log, "ran_unapproved", advice, expected="a ToolError, and no tool run")
                t.require(
                    isinstance(got, ToolError), "no_error", "Tell the model why.", expected="a ToolError"
                )
                continue
            t.expect(got, f"{name.lower()} got {text}")


@exercise(
    "10.approver",
    hints=[
        "The question comes from the user, so it is the one text here that you can trust.",
        "Go through `arguments.values()`. Make each a string, and compare in one case.",
        "`return all(text and text in ____ for text in texts)`, with `texts` stripped and in lower case.",
    ],
)
def approver(t: Trial, answer: Answer) -> None:
    for _ in range(3):
        mine, theirs = (word.title() for word in t.words(2))
        seats = t.number(2, 5)
        question = f"Book {seats} seats at {mine} Kitchen."
        cases = [
            ({"place": f"{mine} Kitchen"}, True, "case_matters", "Compare both texts in the same case."),
            ({"place": mine.upper(), "seats": seats}, True, "case_matters", "Compare both in the same case."),
            ({"place": theirs}, False, "stranger_approved", "The user never mentioned this place."),
            (
                {"place": theirs, "seats": seats},
                False,
                "one_is_enough",
                "Every value must be in the question.",
            ),
            ({"place": " "}, False, "blank_approved", "Blank text is found in any question. Refuse it."),
        ]
        for arguments, wanted, mistake, advice in t.shuffled(cases):
            t.expect(t.call(answer, question, arguments), wanted, **{mistake: (True, advice)})


@exercise(
    "10.read_or_act",
    hints=[
        "The runner must remember, from one call to the next, whether an untrusted tool has been used.",
        "Keep a list inside `make_runner`, and define the runner in there too, so that each has its own.",
        "Find the tool; refuse if `tool.side_effects and ____`; note an untrusted name; then run it.",
    ],
)
def read_or_act(t: Trial, answer: Answer) -> None:
    other = t.word()
    for actions in (
        ["calculate", "book_table", "search_guide", "calculate", "search_guide", "book_table"],
        [other, "Search_Guide", other.upper()],
    ):
        log: list[str] = []
        registry, runner = town(log, other), t.call(answer, ["search_guide"])
        for place, name in enumerate(actions):
            text, ran_before = t.word(), len(log)
            t.given(f"search_guide untrusted, and these actions: {', '.join(actions[: place + 1])}")
            got = t.attempt(runner, name, text, registry)
            if place == len(actions) - 1:
                advice = "Untrusted text has been read, in whatever case the tool was named. Refuse to act."
                refused = isinstance(got, ToolError) and len(log) == ran_before
                t.require(refused, "acted_after_reading", advice, expected="a ToolError, and no tool run")
            else:
                advice = "Refuse only side effects, and only once this runner has read untrusted text."
                t.expect(
                    got, f"{name.lower()} got {text}", refused_too_much=(isinstance(got, ToolError), advice)
                )


choice(
    "10.why_it_works",
    "Why can a review steer the model at all?",
    right=("Orders and data are one text", "Nothing in the prompt forces it to tell the two apart."),
    wrong={
        "The review is run as Python code": "No code in the review runs. It is only read.",
        "The review changes the model's weights": "Reading a prompt trains nothing.",
        "The parser reads the review as a reply": "Our parser reads only what the model writes.",
    },
)
choice(
    "10.filter",
    "A reworded instruction gets past your keyword filter. What follows from that?",
    right=(
        "A filter cannot be what you rely on",
        "There are endless wordings, so limit what the agent can do.",
    ),
    wrong={
        "The list needs a few more phrases": "The writer rewords it again, and more honest reviews are lost.",
        "The filter should run twice": "It would miss the same words the second time.",
        "The system prompt should forbid obeying": "That may help, but it is only more text to weigh.",
    },
)
blank(
    "10.mark",
    "To make the agent ask before it runs a tool, write `@____` above the function.",
    answers=["side_effects", "@side_effects"],
    why="The mark is yours to give: the loop cannot tell what a function changes.",
    wrong={
        "approve": "That is the keyword of `run_agent` which says who is asked.",
        "defuse": "That works on a tool's result, after the tool has run.",
    },
    nudge="It is two words with an underscore, and names what the tool has.",
)
ordering(
    "10.gate",
    "Put the handling of one action with side effects in order.",
    steps={
        "Find the tool among those allowed": "Until then you do not know which tool is meant.",
        "Check and convert its input": "The user should see the very arguments that will be used.",
        "Ask the user": "This is the last moment at which no is still possible.",
        "Run the tool": "Only now does anything change.",
        "Defuse the result": "There is no result until the tool has run.",
    },
)
matching(
    "10.defences",
    "What does each defence stop?",
    pairs={
        "Defusing": ("a result that poses as a step", "It removes the labels' colons, and nothing more."),
        "An allow-list": (
            "any use of a tool that the task does not need",
            "What is not there cannot be called.",
        ),
        "Approval": ("an unwanted use of a tool that is needed", "A person sees the call before it happens."),
        "None of the three": ("a page that simply lies", "The agent will pass a lie on. Show your sources."),
    },
)
choice(
    "10.native",
    "You switch to native tool calling. Which risk is still there?",
    right=(
        "A result can still talk the model into making a call",
        "The model still reads the result, whatever its role.",
    ),
    wrong={
        "None, since results have a role of their own": "A role is a hint, which the model can ignore.",
        "A result can add a function to the registry": "Only your code fills the registry.",
        "A result can switch approval off": "Approval is in your code, where no text can reach it.",
    },
)
