"""Checks, hints and quiz items for lesson 01, the format."""

import json
from collections.abc import Callable

from react_course.agent.parser import Action, FinalAnswer, parse
from react_course.agent.prompt import exchange, opening, system_prompt
from react_course.practice.authoring import Answer, Trial, blank, choice, exercise, matching, ordering


def documented(name: str, docstring: str) -> Callable[[], None]:
    def tool() -> None:
        pass

    tool.__name__ = tool.__qualname__ = name
    tool.__doc__ = docstring
    return tool


@exercise(
    "01.first_messages",
    hints=[
        "The lesson's first table lists the three roles. Which one gives standing instructions?",
        "Each role is a string, in quotes. The question comes from the other side of the conversation.",
        'The roles are `"system"` and `"user"`. The last blank is an f-string: `f"Question: {____}"`.',
    ],
    finished=[opening],
)
def first_messages(t: Trial, answer: Answer) -> None:
    for word in t.words(4):
        rules, question = f"Be {t.word()}.", f"What is {word}?"
        got = t.call(answer, rules, question)
        t.expect(
            got,
            [{"role": "system", "content": rules}, {"role": "user", "content": f"Question: {question}"}],
            wrong_role=(
                [message["role"] for message in got] != ["system", "user"],
                "Instructions have the role `system`, and a question has the role `user`.",
            ),
            no_label=(got[-1]["content"] == question, "Put `Question: ` in front of the question."),
            no_f=("{question}" in str(got), "Braces are filled in only if the string has an `f` before it."),
        )


@exercise(
    "01.write_step",
    hints=[
        "In a string, `\\n` is a line break. Get a string input right first, then deal with dictionaries.",
        "`isinstance(tool_input, dict)` says whether the input needs `json.dumps`.",
        'Convert a dictionary, then `return f"Thought: {____}\\nAction: {____}\\nAction Input: {____}"`.',
    ],
)
def write_step(t: Trial, answer: Answer) -> None:
    for given in ["poha", t.word(), {t.word(): t.number()}, {"city": t.word(), "days": t.number()}]:
        thought, tool = f"I need {t.word()}.", t.word()
        start = f"Thought: {thought}\nAction: {tool}\nAction Input: "
        wanted = start + (given if isinstance(given, str) else json.dumps(given))
        got = t.call(answer, thought, tool, given)
        t.expect(
            got,
            wanted,
            python_dict=(got == start + str(given), "JSON needs double quotes. Use `json.dumps`."),
            quoted_string=(got == start + json.dumps(given), "Use `json.dumps` only for a dictionary."),
            spacing=(
                str(got).split() == wanted.split(),
                "The words are right. Check spaces and line breaks.",
            ),
        )


@exercise(
    "01.list_tools",
    hints=[
        "A function's name is `function.__name__`, and its docstring is `function.__doc__`.",
        "Build a list of lines, then join them. `splitlines()` cuts a docstring into its lines.",
        'For each function, append `f"- {____}: {____.splitlines()[0]}"`. Then use `"\\n".join(____)`.',
    ],
    finished=[system_prompt],
)
def list_tools(t: Trial, answer: Answer) -> None:
    for count, notes in [(1, ""), (3, ""), (2, "\n\n    A note for programmers.\n    ")]:
        summaries = {name: f"Get the {t.word()}. It is quick." for name in t.words(count)}
        wanted = "\n".join(f"- {name}: {summary}" for name, summary in summaries.items())
        got = t.call(answer, [documented(name, summary + notes) for name, summary in summaries.items()])
        t.expect(
            got,
            wanted,
            whole_docstring=("programmers" in str(got), "Keep only the first line of each docstring."),
            not_joined=(isinstance(got, list), "Join the lines into one string."),
            spacing=(str(got).split() == wanted.split(), "Put one line break between tools, and none after."),
        )


@exercise(
    "01.add_step",
    hints=[
        "Take one symptom at a time. Which message holds the question, and is it in the result?",
        "Keep every earlier message. Then ask who is speaking when an observation arrives.",
        "An observation's role is not `assistant`. And `____ + [said, seen]` makes a new, longer list.",
    ],
    finished=[exchange],
    find_the_bug=True,
)
def add_step(t: Trial, answer: Answer) -> None:
    messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Question: Why?"}]
    for word in t.words(3):
        reply, result, passed = f"Action: {word}", t.word(), list(messages)
        got = t.call(answer, passed, reply, result)
        wanted = messages + exchange(reply, result)
        t.expect(
            got,
            wanted,
            forgot=(
                got and len(got) < len(wanted),
                "Messages have gone missing, and the model needs them all.",
            ),
            wrong_role=(got and got[-1]["role"] != "user", "Look at the observation's role. Who wrote it?"),
        )
        advice = "You changed the list that you were given. Make a new one with `+`."
        t.require(passed == messages, "changed_the_list", advice, expected="`messages` left as it was")
        messages = wanted


@exercise(
    "01.be_the_model",
    hints=[
        '`messages[-1]["content"]` is the text of the last message. How does it start?',
        "Write two `return` lines, one for each case. `split()[-1]` is the last word, with its `?`.",
        'If the text starts with `Observation:`, return `f"Thought: Done.\\nFinal Answer: {____}"`. '
        'Otherwise, return the three lines of an action, with `____.rstrip("?")` as the input.',
    ],
)
def be_the_model(t: Trial, answer: Answer) -> None:
    for word in ["umbrella", *t.words(3)]:
        question = f"Question: How many letters are in {word}?"
        messages = [{"role": "system", "content": "Use tools."}, {"role": "user", "content": question}]
        reply = t.call(answer, messages)
        step, wanted = parse(reply), f"a thought, the action count_letters, and the input {word}"
        if not isinstance(step, Action) or step.tool != "count_letters" or not step.thought:
            t.fail("no_action", "Return three lines: Thought, Action and Action Input.", expected=wanted)
        t.require(step.input != f"{word}?", "kept_the_mark", "Take the `?` off the word.", expected=wanted)
        t.require(
            step.input == word, "wrong_input", "The input is the question's last word.", expected=wanted
        )
        count = str(t.number(20, 99))
        step = parse(t.call(answer, messages + exchange(reply, count)))
        wanted = f"a thought, and the final answer {count}"
        if not isinstance(step, FinalAnswer):
            t.fail("never_finishes", "The last message is an observation, so answer.", expected=wanted)
        advice = "Answer with what the observation says, even when it looks wrong."
        t.require(count in step.answer, "ignored_the_tool", advice, expected=wanted)
        bare = "Observation" not in step.answer and not step.answer.startswith(":")
        t.require(bare, "kept_the_label", "Leave the label out, and its colon.", expected=wanted)


@exercise(
    "01.to_messages",
    hints=[
        "Go through the lines in order, and keep track of who is writing.",
        "`Question:` and `Observation:` switch the writer to `user`, the model's labels switch it to "
        "`assistant`, and any other line leaves it alone. Start a message only when the writer changes.",
        'After setting `role` for a line: if the last message has that role, add `"\\n" + line` to its '
        "content. Otherwise, `messages.append(____)`.",
    ],
)
def to_messages(t: Trial, answer: Answer) -> None:
    unlabelled = (
        "\nQuestions remain.\nObservations vary.\nThoughts differ.\nActions count.\nFinal Answers wait."
    )
    for steps, more in [(1, ""), (0, ""), (t.number(2, 4), ""), (2, "\nand a second line"), (1, unlabelled)]:
        wanted = [{"role": "user", "content": f"Question: What is {t.word()}?"}]
        for word in t.words(steps):
            wanted += exchange(f"Thought: Look.\nAction: lookup\nAction Input: {word}", t.word() + more)
        wanted.append({"role": "assistant", "content": f"Thought: Done.\nFinal Answer: {t.word()}{more}"})
        got = t.call(answer, "\n".join(message["content"] for message in wanted))
        t.expect(
            got,
            wanted,
            no_colon=(got and more == unlabelled, "Without its colon, a word is not a label."),
            stray_line=(got and more, "A line with no label belongs to the message above, whoever wrote it."),
            too_many=(len(got or []) > len(wanted), "Lines in a row by one writer make a single message."),
            lost_a_line_break=(
                got and "\\n" not in repr(got),
                "Keep a line break between the lines of one message.",
            ),
        )


matching(
    "01.roles",
    "What is each part of the format for?",
    pairs={
        "Thought": ("plans what to do next", "It is the model's note to itself, and no code acts on it."),
        "Action": ("names a tool", "The program looks this name up."),
        "Action Input": ("says what to give the tool", "It becomes the function's argument."),
        "Observation": ("reports what the tool returned", "It is the one line that the program writes."),
        "Final Answer": ("ends the run", "It is the part that the user is shown."),
    },
)
choice(
    "01.who_runs",
    "The model has just replied with `Action: multiply` and an input. What has been multiplied so far?",
    right=("Nothing, until our program acts on it", "The reply is only text. Running a tool is up to us."),
    wrong={
        "The two numbers, inside the model": "The model wrote a request. It has no way to run a function.",
        "The two numbers, on the model's server": "The server only makes text. It has no tools.",
        "Nothing, until the model is called again": "Another call gets more text, and runs no tool.",
    },
)
ordering(
    "01.one_run",
    "Put a run with one tool call in order.",
    steps={
        "Send the instructions and the question": "The model can do nothing until it is asked.",
        "The model writes an Action": "It needs the question before it can choose a tool.",
        "Run the tool": "The program must first be told which tool, and with what.",
        "Send everything again, with the Observation": "There is no result to send until the tool has run.",
        "The model writes a Final Answer": "An answer that came any sooner could only be a guess.",
    },
)
choice(
    "01.memory",
    "On its third call in a run, how does the model know what the first tool returned?",
    right=(
        "We send that observation again",
        "Every call carries the whole scratchpad. There is no other memory.",
    ),
    wrong={
        "It remembers the earlier calls": "Each call starts from nothing, even in a chat app.",
        "It learned it from the second call": "Using a model does not train it. Nothing in it changes.",
        "It runs the first tool again": "A model cannot run anything, and has no need to ask twice.",
    },
)
choice(
    "01.description",
    "Which change to a tool changes the prompt that `system_prompt` writes?",
    right=(
        "Rewording its docstring",
        "The name, the description and the inputs are all that the model sees.",
    ),
    wrong={
        "Fixing a bug in its body": "The model never sees the code. It would notice only in an observation.",
        "Adding a comment to it": "Comments are for people. Python does not keep them with the function.",
        "Making it run faster": "Nothing in the prompt says how a tool works, or how long it takes.",
    },
)
blank(
    "01.last_label",
    "If a model's own reply has a line that starts `____:`, you know that it has made a tool's result up.",
    answers=["Observation"],
    why="Only the program may write that line, because only the program has run the tool.",
    wrong={
        "Final Answer": "The model is meant to write that one, once it has the results that it needs.",
        "Thought": "Thoughts are the model's own, and claim nothing about a tool.",
        "Action": "That is how the model asks for a tool, which is its job.",
    },
    nudge="Which of the five labels belongs to the program?",
)
