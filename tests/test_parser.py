import json
import time
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from react_course.agent.parser import Action, FinalAnswer, FormatError, parse
from react_course.parser_cases import Case, parser_cases, score_parser

HARDER = Path(__file__).with_name("harder_replies.jsonl")  # model-written and model-labelled
ORDINARY = Path(__file__).with_name("ordinary_replies.jsonl")  # likewise
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)

PIECES = ["Thought:", "Action:", "Action Input:", "Final Answer:", "Observation:", "Finish", "None", "search"]
PIECES += ["<think>", "</think>", "<|im_end|>", "```", "**", '{"action":', '{"name":', "null", "1"]
PIECES += [*"\n\n\r {}[]()\"'`#-.\\："]
soup = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
words = st.lists(st.sampled_from(["Oslo", "3.5", "rain", "札幌", "it's", "(dry)", "2*3"]), min_size=1).map(
    " ".join
)
tools = st.from_regex(r"get_[a-z]{1,8}", fullmatch=True)
styles = st.sampled_from(["{}: ", "**{}:** ", "**{}**: ", "- {}: ", "## {}\n", "{} 2: ", "{}：", "  {} : "])
cases = st.sampled_from([str, str.lower, str.upper])
wrappings = st.sampled_from(["{}", "```\n{}\n```", "<think>Final Answer: no</think>\n{}", "{}<|im_end|>"])
scalars = st.none() | st.booleans() | st.integers() | st.text(max_size=8) | soup


@pytest.mark.parametrize("case", parser_cases() + parser_cases(path=ORDINARY), ids=lambda case: case.kind)
def test_labelled_replies(case):
    assert score_parser(parse, [case]).right, parse(case.reply)


def test_harder_replies_are_never_misread():
    score = score_parser(parse, parser_cases(path=HARDER))
    assert score.wrong == score.crashed == []
    assert len(score.refused) <= 9, score.refused  # the limits in docs/reference.md


@pytest.mark.parametrize(
    "divider", ["---", "Step 2:", "**Iteration 2**", "[Step 2]", "--- Step 2 ---", "---\n\n## Step 2: Add up"]
)
def test_what_divides_two_steps_belongs_to_neither(divider):
    assert parse(f"{divider}\nAction: a\nAction Input: b\n\n{divider}\nThought: next") == Action("", "a", "b")


@pytest.mark.parametrize(
    "answer", ["Step 2", "**Step 1:** Boil\n**Step 2:** Stir", "Type ``` so:\n```\nx\n```"]
)
def test_an_answer_keeps_its_own_steps_and_fences(answer):
    assert parse(f"Final Answer:\n{answer}\nQuestion: next\nThought: hm") == FinalAnswer("", answer)
    assert parse(f"Final Answer:\n{answer}\n```") == FinalAnswer("", answer)


@pytest.mark.parametrize(
    "answer",
    [
        "Here is your card.\nQuestion: What is 2 + 2?\nAnswer: 4",
        "A quiz.\n\n**Question 1:** Which is larger?\nA) Mars\nB) Earth\n\n**Question 2:** Why?\nGood luck!",
        "Your diary.\nSituation: an exam\nThought: I will fail\nFeeling: fear",
        "Life spans.\nDog: 12 years\nHuman: 80 years\nTortoise: 150 years",
    ],
)
@pytest.mark.parametrize(
    "run_on", ["", "\nQuestion: And?\nThought: Hm.", "\nThought: Done.", "\nHuman: Thanks\nAssistant: Bye"]
)
def test_an_answer_keeps_its_own_questions_and_loses_an_invented_turn(answer, run_on):
    assert parse(f"Final Answer: {answer}{run_on}") == FinalAnswer("", answer)


@pytest.mark.parametrize("reply", ["Final Answer: Try this.\n{}", "```\nFinal Answer: Try this.\n\n{}\n```"])
def test_a_last_line_that_may_or_may_not_be_the_answers_is_not_guessed(reply):
    assert "new question" in parse(reply.format("Question: What is 2 + 2?")).message
    assert parse(reply.format("Question:")) == FinalAnswer("", "Try this.")


def test_the_score_tells_the_kinds_of_miss_apart():
    case = Case("clean", "", {"type": "action", "tool": "a", "input": {"n": 1}})
    assert score_parser(lambda text: Action("", "a", '{"n": 1}'), [case]).right
    assert score_parser(lambda text: Action("", "a", "1"), [case]).wrong
    assert score_parser(lambda text: FormatError("no"), [case]).refused
    assert score_parser(lambda text: text[0], [case]).crashed


@seeded
@given(soup | st.text())
@example(None)
@example('Action: a\nAction Input: {"n": ' + "9" * 5000 + "}")
@example("Action: " + '{"action":' * 5000)
def test_never_raises_and_never_returns_an_empty_step(text):
    result = parse(text)
    assert isinstance(result, Action | FinalAnswer | FormatError)
    assert getattr(result, "tool", None) or getattr(result, "answer", None) or result.message


@seeded
@given(words, tools, words, styles, cases, wrappings, st.sampled_from(["\n", "\r\n", "\n\n"]))
def test_spelling_does_not_change_the_step(thought, tool, text, style, case, wrapping, newline):
    def write(*pairs):
        return wrapping.format(newline.join(style.format(case(label)) + value for label, value in pairs))

    action = write(("Thought", thought), ("Action", tool), ("Action Input", text))
    assert parse(action) == Action(thought, tool, text)
    assert parse(write(("Thought", thought), ("Final Answer", text))) == FinalAnswer(thought, text)


@seeded
@given(tools, st.dictionaries(st.text(max_size=5), scalars, max_size=3), st.sampled_from([None, 2]), words)
def test_json_comes_back_whatever_it_holds(tool, arguments, indent, invented):
    reply = f"Action: {tool}\nAction Input: {json.dumps(arguments, indent=indent)}"
    assert parse(f"{reply}\nObservation: {invented}\nFinal Answer: {invented}") == Action("", tool, arguments)


@pytest.mark.parametrize("start", ["", "Action: a\nAction Input: ", "Final Answer: "])
@pytest.mark.parametrize(
    "unit",
    [" ", "\n", "Action: None\n", "Thought: ", "{", '\\"', "```\n", "*", "<think>", "---\n", "\nQuestion: a"],
)
def test_time_is_linear(start, unit):
    text = start + unit * (50_000 // len(unit)) + "x\nThought:"
    began = time.process_time()
    parse(text)
    assert time.process_time() - began < 1.5  # a quadratic pass takes many seconds on this much
