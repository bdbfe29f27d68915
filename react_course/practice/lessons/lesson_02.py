"""Checks, hints and quiz items for lesson 02, the parser."""

import json
from typing import Any

from react_course.agent.parser import Action, FinalAnswer, FormatError, first_step, parse
from react_course.agent.parser.values import read_input, split_call, unquote
from react_course.practice.authoring import Answer, Trial, blank, choice, exercise, matching, ordering


def reads(t: Trial, answer: Answer, text: str, wanted: Any, mistake: str, advice: str) -> None:
    """One input that tests one rule, so that any other result breaks that rule."""
    got = t.call(answer, text)
    t.expect(got, wanted, **{mistake: (got is not None, advice)})


def refuses(t: Trial, answer: Answer, text: str, mistake: str, advice: str) -> None:
    got = t.call(answer, text)
    t.require(isinstance(got, FormatError) and got.message, mistake, advice, expected="a FormatError")


@exercise(
    "02.action",
    hints=[
        "Write the two lines out as a raw string, and put a group where each value goes.",
        "`(.*)` takes the rest of a line, and `\\n` is the break between the lines. Groups count from 1.",
        'The pattern is `r"Action:(.*)\\n____:(.*)"`. Then use `match[1].strip()` and its partner.',
    ],
    warm_up=True,
    finished=[parse],
)
def action(t: Trial, answer: Answer) -> None:
    for given in ["poha", f"{t.word()} {t.word()}", f"({t.number()} + 1) * 2", "12:30"]:
        tool = f"get_{t.word()}"
        got = t.call(answer, f"Thought: Go.\nAction: {tool} \nAction Input: {given} \nObservation: 5")
        name, value = getattr(got, "tool", ""), getattr(got, "input", "")
        t.expect(
            got,
            Action("", tool, given),
            no_match=(
                isinstance(got, FormatError),
                "The pattern did not fit. Is there a `\\n` between lines?",
            ),
            whole_match=("Action" in name, "`match[0]` is the whole match. The first group is `match[1]`."),
            kept_spaces=((name.strip(), value.strip()) == (tool, given), "Use `strip()` on both values."),
            one_word=(given.startswith(value.strip()), "An input is the whole line, spaces and signs too."),
        )
    refuses(t, answer, "Thought: Hmm.", "matched_nothing", "The pattern must need both labels.")


@exercise(
    "02.unquote",
    hints=[
        "Try each of the three marks in turn. What must be true of the text for that mark to go?",
        "The text must start with the mark, end with it, and hold exactly two of them.",
        "Use `startswith`, `endswith` and `text.count(mark) == ____`. Then `text[1:-1]` drops both ends.",
    ],
    finished=[unquote, read_input],
)
def one_pair(t: Trial, answer: Answer) -> None:
    for mark in "\"'`":
        a, b = t.words(2)
        reads(
            t,
            answer,
            f"{mark}{a} {b}{mark}",
            f"{a} {b}",
            "kept_quotes",
            "This pair wraps it all, so it goes.",
        )
        two = f"{mark}{a}{mark} or {mark}{b}{mark}"
        reads(t, answer, two, two, "two_quotations", "These are two quotations. Count the marks.")
        for text in [f"{mark}{a}{mark} {b}", f"{a} {mark}{b}{mark}", f"{a} 12{mark}", mark, a, ""]:
            reads(t, answer, text, text, "not_wrapped", "No pair wraps this whole text, so leave it alone.")
    reads(t, answer, '"the Joneses\'"', "the Joneses'", "stripped", "Remove one pair, and nothing more.")


@exercise(
    "02.json_input",
    hints=[
        "The lesson's fix 4 has a JSON reader that does not mind text after the value.",
        "`raw_decode` returns two things, the value and where it ended. It raises `ValueError` on bad JSON.",
        "Call `json.JSONDecoder().raw_decode(text)` inside `try`. Return its value only if it is a `____`.",
    ],
    finished=[parse, read_input],
    warm_up=True,
)
def json_input(t: Trial, answer: Answer) -> None:
    for value in [{"city": t.word()}, {"at": {"hour": t.number()}, "exact": True}, {"sign": "}"}]:
        text = json.dumps(value)
        reads(
            t, answer, text, value, "not_read", "This is a valid JSON object, so return it as a dictionary."
        )
        advice = "Ignore what follows the object. `raw_decode` does, and `json.loads` does not."
        reads(t, answer, f"{text} (I hope for {{more}})", value, "chatter", advice)
    for text in [t.word(), f"{t.number()} * 2", "42", "[1, 2]", ""]:
        reads(t, answer, text, text, "not_an_object", "Only an object is converted. Return this as it came.")
    for text in [str({"city": t.word()}), '{"kg": 3,}']:
        reads(t, answer, text, text, "mended_json", "This is not valid JSON. Return it as it came.")


@exercise(
    "02.first_wins",
    hints=[
        "Follow the loop by hand on a reply with two actions. What happens to `result` the second time?",
        "Leave the function as soon as there is a decision. Then compare how the two `if` lines test a line.",
        "Change each `result = ` in the loop to `return `, and test for the answer with `line.____(...)`.",
    ],
    finished=[parse],
    find_the_bug=True,
)
def first_wins(t: Trial, answer: Answer) -> None:
    for tool in t.words(3):
        given, said = t.words(2)
        step, wanted = f"Action: {tool}\nAction Input: {given}", Action("", tool, given)
        reads(t, answer, step, wanted, "lost_action", "A plain action should still be read.")
        reads(t, answer, f"Final Answer: {said}", FinalAnswer("", said), "lost_answer", "This is an answer.")
        for rest in [f"Final Answer: {said}", f"Action: {said}\nAction Input: 1"]:
            reads(t, answer, f"{step}\n{rest}", wanted, "last_wins", "A later decision replaced the first.")
        mention = f"Thought: It is too soon for Final Answer: {said}\n{step}"
        reads(
            t, answer, mention, wanted, "mention", "The thought only mentions a label. A label starts a line."
        )
        chatter = f"Thought: Which Action: comes next?\nActions take time.\nFinal Answers can wait.\n{step}"
        reads(t, answer, chatter, wanted, "mention", "A label starts its line, and ends in a colon.")
    refuses(t, answer, "Thought: Hmm.", "no_decision", "A thought alone decides nothing.")


@exercise(
    "02.parser",
    hints=[
        "Do it in two halves: cut the text into (label, text) sections, then walk through them.",
        "`re.split` with `^`, a group of labels and `re.MULTILINE` does the cutting. Return at the first "
        "`Action` or `Final Answer`. Add a last, empty section, so that there is always a next one.",
        "Start from `sections_of` and `parse_2` in the lesson. Before returning an action, test its name "
        "with `____.isidentifier()`, and try `json.loads` on an input that starts with `{`.",
    ],
    finished=[parse, first_step],
    warm_up=True,
)
def parser(t: Trial, answer: Answer) -> None:
    for tool in [f"get_{word}" for word in t.words(3)]:
        idea, given, said = f"I need {t.word()}.", f"{t.word()} {t.word()}", f"It is {t.number()} °C."
        call, spot = f"Thought: {idea}\nAction: {tool}", {"latitude": t.number(), "longitude": -1.5}
        step, wanted = f"{call}\nAction Input: {given}", Action(idea, tool, given)
        broken, mention = str(spot), "Too soon for Final Answer: yes."
        cases = [
            (step + "\n", wanted, "action", "Rules 1 to 3: keep the thought, and strip each value."),
            (f"Thought: {idea}\nFinal Answer: {said}", FinalAnswer(idea, said), "answer", "See rule 2."),
            (
                f"Final Answer: {said}\nBye.",
                FinalAnswer("", f"{said}\nBye."),
                "lines",
                "Rule 1: keep all lines.",
            ),
            (
                f"{step}\nObservation: 1\nFinal Answer: 1",
                wanted,
                "invented",
                "Rule 2: the action came first.",
            ),
            (
                f"{step}\nThought: More.\nAction: b\nAction Input: c",
                wanted,
                "second",
                "Rule 2: the first wins.",
            ),
            (
                step.replace(idea, mention),
                Action(mention, tool, given),
                "mention",
                "Rule 1: labels start lines.",
            ),
            (call, Action(idea, tool, ""), "no_input", 'Rule 3: with no `Action Input`, the input is `""`.'),
            (f"{call}\nObservation: 1", Action(idea, tool, ""), "no_input", "Rule 3: that is not an input."),
            (f"Observation: fog\nFinal Answer: {said}", FinalAnswer("", said), "stray_label", "See rule 2."),
        ]
        inputs: list[tuple[str, Any, str, str]] = [
            (json.dumps(spot), spot, "json_object", "Rule 3: a JSON object becomes a dictionary."),
            (json.dumps(spot, indent=2), spot, "lines", "Rule 1: an input may run over several lines."),
            (broken, broken, "broken_json", "Rule 3: this is not valid JSON, so it stays a string."),
        ]
        for text in [str(t.number()), "2.5", "true", "null", f"[{t.number()}, 2]", json.dumps([spot])]:
            inputs.append((text, text, "not_an_object", "Rule 3: only an object, in braces, is converted."))
        for text, value, mistake, advice in inputs:
            cases.append((f"{call}\nAction Input: {text}", Action(idea, tool, value), mistake, advice))
        for case in cases:
            reads(t, answer, *case)
    rambling = "\n".join(f"Thought: I wonder whether {word} is the place to look." for word in t.words(6))
    for text in ["", "Thought: Hmm.", "Action Input: fog", rambling]:
        refuses(t, answer, text, "no_decision", "Rule 4: there is no decision here.")
    refuses(t, answer, "Final Answer:  \n", "empty_answer", "Rule 4: an empty answer is an error.")
    for name in ["search or lookup", ""]:
        refuses(t, answer, f"Action: {name}\nAction Input: fog", "not_a_name", "Rule 4: a name is one word.")


@exercise(
    "02.brackets",
    hints=[
        "One `re.search` can do it, with a group for the name and a group for the input.",
        "A real bracket in a pattern needs a backslash: `\\[`. Anchor the label with `^` and `re.MULTILINE`.",
        'Try `r"^Action[ \\d]*: *(____)\\[(____)\\]"`, then compare `match[1].lower()` with `"finish"`.',
    ],
    finished=[parse, split_call],
)
def brackets(t: Trial, answer: Answer) -> None:
    for finish in ["Finish", "finish", "FINISH"]:
        tool, given = f"get_{t.word()}", f"{t.word()} {t.word()}"
        line, wanted = f"Action: {tool}[{given}]", Action("", tool, given)
        for case in [
            (f"Thought: Go.\n{line}", wanted, "plain", "The name is before the `[`, and the input inside."),
            (line.replace(":", f" {t.number()}:"), wanted, "numbered", "The label may have a number."),
            (f"Action: {tool}[]", Action("", tool, ""), "empty", "The input may be empty."),
            (
                f"Action: {tool}[a[1] b]",
                Action("", tool, "a[1] b"),
                "first_bracket",
                "Go on to the last `]`.",
            ),
            (f"{line}\nObservation: [1]\nAction: b[c]", wanted, "ran_on", "Stay on the first action's line."),
            (
                f"Action: {finish}[{given}]",
                FinalAnswer("", given),
                "finish",
                "`Finish`, in any case, answers.",
            ),
            (f"Thought: Not Action: a[b] yet.\n{line}", wanted, "mention", "A label starts its line."),
        ]:
            reads(t, answer, *case)
    refuses(t, answer, "Action: search[sea ot", "cut_off", "With no `]`, the input may not be whole.")
    refuses(t, answer, f"Action: [{t.word()}]", "no_name", "This line names no tool.")


choice(
    "02.worse_miss",
    "A strict parser refuses 20 usable replies and misreads none. A lax one only misreads 10. "
    "Which is safer in an agent?",
    right=(
        "Strict, since the model can try again",
        "A refusal costs a step. A misreading is acted on, unnoticed.",
    ),
    wrong={
        "Lax, since it has fewer misses in all": "But each of its ten misses may be a wrong answer.",
        "Lax, since its runs take fewer steps": "But some of those quick runs end in the wrong place.",
        "Neither, since a miss is a miss": "The model hears of a refusal. Nobody hears of a misreading.",
    },
)
choice(
    "02.first_step",
    "One reply holds an Action, its input, an Observation and a Final Answer, in that order. "
    "What should the parser return?",
    right=("The action, with its input", "The tool has not run, so all that follows the input was invented."),
    wrong={
        "The final answer": "It rests on an observation that the model made up.",
        "The observation": "The model wrote that itself. A real one comes only from running the tool.",
        "Both the action and the answer": "The answer was written before the real result was known.",
    },
)
matching(
    "02.outcomes",
    "What should a good parser make of each reply?",
    pairs={
        "`**ACTION:** get_date`": ("an Action", "The spelling is odd, but there is only one reading."),
        "`Action: search or lookup`": ("a FormatError", "To pick one of the two would be a guess."),
        "`Final Answer: Write Action: first.`": ("a FinalAnswer", "In mid-line, a label is only a mention."),
    },
)
ordering(
    "02.passes",
    "Put the work of `parse_5` in the order in which it happens.",
    steps={
        "Sweep up the debris": "A label inside a `<think>` block must go before labels are looked for.",
        "Respell the labels": "The splitter knows only the standard spelling.",
        "Cut the text into sections": "It needs standard labels, and gives the next pass something to walk.",
        "Find the first decision": "It walks through the sections, so they must exist.",
        "Unwrap the input, or refuse": "Only now is it known which text is the name and which the input.",
    },
)
blank(
    "02.anchor",
    "With `re.MULTILINE`, the character `____` makes a pattern fit only at the start of a line.",
    answers=["^", "caret"],
    why="It tells a label from a mention, and spares the search from trying every position.",
    wrong={"$": "That is the end of a line.", "*": "That repeats whatever comes before it."},
    nudge="It is the first character of the pattern in `sections_of`.",
)
