"""Checks, hints and quiz items for lesson 04, the loop."""

from collections.abc import Callable

from react_course.agent.errors import ToolError
from react_course.agent.loop import loop as finished_loop
from react_course.agent.loop import run_agent
from react_course.agent.model import Message
from react_course.agent.parser import Action, FormatError
from react_course.agent.prompt import opening
from react_course.agent.tools import as_tool, make_registry
from react_course.models.scripted import ScriptedModel, observations
from react_course.practice.authoring import Answer, Trial, blank, choice, exercise, matching, ordering
from react_course.practice.trial import Failure
from react_course.tools.calculator import calculate


def locker_tool(lockers: dict[str, str], name: str = "open_locker") -> Callable[[str], str]:
    """A tool whose results cannot be guessed."""

    def tool(label: str) -> str:
        """Say what is in the locker with this label."""
        if label not in lockers:
            raise ToolError(f"There is no locker called {label}.")
        return lockers[label]

    tool.__name__ = name
    return tool


def opening_of(label: str) -> str:
    return f"Thought: I will look.\nAction: open_locker\nAction Input: {label}"


def report_last(messages: list[Message]) -> str:
    return f"Final Answer: {(observations(messages) or ['nothing'])[-1]}"


class Spy:
    """A model that gives these replies in turn, whatever it is sent, and keeps what it was sent."""

    def __init__(self, *replies: str) -> None:
        self.replies = replies
        self.sent: list[list[Message]] = []

    def __call__(self, messages: list[Message], **options: object) -> str:
        if not isinstance(messages, list) or not all(isinstance(message, dict) for message in messages):
            raise TypeError("a model takes one flat list of messages: add to it with +=, not append")
        if len(self.sent) == 100:  # a loop with no limit would fill the memory with these copies
            raise Failure(
                "no_limit", "The loop never gave up. Count the steps.", "None", "100 calls, and counting"
            )
        self.sent.append([dict(message) for message in messages])
        return self.replies[min(len(self.sent), len(self.replies)) - 1]

    def last_text(self) -> str:
        return str(self.sent[-1][-1]["content"]) if self.sent else ""


@exercise(
    "04.observe",
    hints=[
        "Both kinds of decision carry what you need as attributes. Try `parse('hello')` in a new cell.",
        "A `FormatError` has a `message`. An `Action` has a `thought`, a `tool` and an `input`.",
        "The first blank is `decision.____`. `run_tool` wants the tool's name first, and then its input.",
    ],
)
def observe(t: Trial, answer: Answer) -> None:
    lockers = dict(zip(t.words(3), t.words(3), strict=True))
    registry = make_registry([locker_tool(lockers)])
    for label, content in lockers.items():
        t.given(f"an Action with the tool 'open_locker' and the input {label!r}")
        got = t.call(answer, Action("I will look.", "open_locker", label), registry)
        t.expect(got, content, swapped=("no tool called" in str(got), "The tool's name comes first."))
        t.given(f"FormatError(message={content!r})")
        got = t.call(answer, FormatError(content), registry)
        advice = "That is the whole `FormatError` object. The model needs only its message."
        t.expect(got, f"Error: {content}", whole_object=("FormatError" in str(got), advice))
    t.given("an Action whose tool raises a ToolError")
    got = t.call(answer, Action("", "open_locker", "x"), registry)
    t.expect(got, "Error: There is no locker called x.")


@exercise(
    "04.messages_read",
    hints=[
        "How many messages does `exchange` add at each step? So how many does the second call read?",
        "The calls read 2 messages, then 4, then 6, and so on. Add those up.",
        "Start a total at 0. Then, `for call in range(1, calls + 1)`, add `____ * call` to it.",
    ],
)
def messages_read(t: Trial, answer: Answer) -> None:
    for calls in [4, 1, 2, t.number(5, 9), t.number(10, 60)]:
        got = t.call(answer, calls)
        t.expect(
            got,
            calls * (calls + 1),
            one_call_short=(got == calls * (calls - 1), "The last call is not counted."),
            last_call_only=(got == 2 * calls, "That is the last call alone. Add them all."),
        )


@exercise(
    "04.repeat",
    hints=[
        "The function can ignore `messages` altogether. What does a reply that uses a tool look like?",
        "Return one fixed string with an `Action:` line and an `Action Input:` line, and no final answer.",
        '`return "Action: ____\\nAction Input: ____"`, with the name of the tool and any sum.',
    ],
    fixed_answer=True,
)
def repeat(t: Trial, answer: Answer) -> None:
    for limit in (3, t.number(9, 20)):
        t.given("the opening messages of a run")
        reply = t.call(answer, opening("Why?", [as_tool(calculate)]))
        t.require(isinstance(reply, str), "not_text", "A model must `return` its reply.", expected="a string")
        t.given(f"a run with the calculator and max_steps={limit}")
        run = t.call(
            run_agent, "Why?", answer, [calculate], max_steps=limit, max_repeats=None, max_tokens=None
        )
        wanted = "a run that stops with the status 'max_steps'"
        t.require(run.answer is None, "answered", "A `Final Answer` ends the run early.", expected=wanted)
        t.require(run.status == "max_steps", "stopped_early", run.reason or "", expected=wanted)
        advice = "The reply needs an `Action:` line and an `Action Input:` line."
        t.require(all(s.tool for s in run.steps), "not_an_action", advice, expected="an action", actual=reply)
        errors = [step.observation for step in run.steps if step.failed]
        advice = "The action gives an error. Check the tool's name and the sum."
        t.require(not errors, "action_fails", advice, expected="a number", actual="".join(errors[:1]))
        same = all(step.input == run.steps[0].input for step in run.steps)
        t.require(same, "action_changes", "Ask for the same sum every time.", expected="one action, repeated")


def price_agent(wording: str | None, prices: dict[str, int], seen: list[int]) -> Callable[[], str | None]:
    """An agent whose answer is this wording, with the price at the time of asking in place of any {}."""

    def ask() -> str | None:
        seen.append(prices["poha"])
        return wording and wording.format(prices["poha"])

    return ask


@exercise(
    "04.grounded",
    hints=[
        "The lesson does this by hand, under *Is it really reading the observations?*",
        "Keep the old price in a variable. Change it, ask, change it back, and only then look at the answer.",
        "`in` finds a string in a string, so end with `return answer is not ____ and str(____) in answer`.",
    ],
)
def grounded(t: Trial, answer: Answer) -> None:
    for _ in range(2):
        old, new = t.number(), t.number(100, 999)
        missed = "The agent did say the new price. Look for `str(new_price)` inside its answer."
        cases = [
            ("It is {} rupees.", "reads its tool", "missed_the_price", missed),
            (f"It is {old} rupees.", "answers from memory", "trusts_any_answer", "Look for the new price."),
            (f"It is {new + 1} rupees.", "guesses", "trusts_any_answer", "Look for the new price itself."),
            (None, "does not finish", "no_answer", "The answer is `None`, so return `False`."),
        ]
        for wording, who, mistake, advice in t.shuffled(cases):
            prices, seen = {"poha": old, "sev": 240}, list[int]()
            t.given(f"prices={prices}, new_price={new}, and an agent that {who}")
            got = t.attempt(answer, price_agent(wording, prices, seen), prices, new)
            if not isinstance(got, BaseException):
                t.require(seen, "never_asked", "Call `ask()`, with its brackets.", expected="one call")
                change = (
                    "When `ask()` runs, `prices` must hold the new price. Change it first, and back after."
                )
                price = {"expected": f"a price of {new}", "actual": f"a price of {seen[-1]}"}
                t.require(new in seen, "world_unchanged", change, **price)
            fits = isinstance(got, bool) or wording is None
            t.expect(got, who == "reads its tool", **{mistake: (fits, advice)})
            advice = "A test should leave the shop as it found it. Put the old price back."
            t.expect(prices, {"poha": old, "sev": 240}, not_restored=(True, advice))


@exercise(
    "04.haunted",
    hints=[
        "What is in `steps` when the second run starts?",
        "Python makes a default value once, when `def` runs, and `+=` changes that one list for good.",
        "Take `steps` out of the parameters. Make it an empty ____ inside the function, above the loop.",
    ],
    finished=[run_agent],
    find_the_bug=True,
    warm_up=True,
)
def haunted(t: Trial, answer: Answer) -> None:
    for after_a_stop in (False, False, True):
        if after_a_stop:  # clearing a shared list at the final answer is not enough
            t.given("a model that never answers")
            t.call(answer, "What is there?", Spy(opening_of("a")), [locker_tool({"a": "socks"})])
        first, second, content = t.words(3)
        model = Spy(opening_of(first), opening_of(second), f"Final Answer: {content}")
        earlier = "a run that hit the step limit" if after_a_stop else "other questions"
        t.given(f"a question that takes two actions, asked after {earlier}")
        got = t.call(answer, "What is there?", model, [locker_tool({first: second, second: content})])
        sizes = [len(messages) for messages in model.sent]
        wanted, actual = "calls with 2, then 4, then 6 messages", "another run's steps in the first call"
        advice = "The model was sent the steps of an earlier run. Where is that list made?"
        t.require(not sizes or sizes[0] <= 2, "shared_steps", advice, expected=wanted, actual=actual)
        advice = "Within one run, the model must be sent every earlier step."
        t.require(sizes == [2, 4, 6], "forgets_steps", advice, expected=wanted, actual=str(sizes))
        t.expect(got, content)


def answers_at_once(t: Trial, loop: Answer) -> None:
    question, word = f"What is {t.word()}?", t.word()
    model = Spy(f"Thought: I know.\nFinal Answer: {word}")
    t.given("a model that gives its Final Answer at once")
    got = t.call(loop, question, model, [locker_tool({})])
    advice = "Return only the answer's text, which is `decision.answer`."
    t.expect(got, word, not_just_the_answer=(word in str(got), advice))
    start = str(model.sent[0])
    advice = "Each run starts with `opening(question, registry.values())` and nothing else."
    fresh = question in start and "open_locker" in start and len(model.sent[0]) == 2
    t.require(fresh, "wrong_opening", advice, expected="the system prompt and the question", actual=start)


def remembers_its_steps(t: Trial, loop: Answer) -> None:
    labels, contents = t.words(3), t.words(3)
    model = Spy(*map(opening_of, labels), "Final Answer: done")
    t.given("a model that takes three actions and then answers")
    got = t.call(loop, "What is there?", model, [locker_tool(dict(zip(labels, contents, strict=True)))])
    advice = "The loop ended too soon. Is a `return` indented too far?"
    t.expect(got, "done", left_early=(len(model.sent) < 4, advice))
    sent = [(message["role"], message["content"]) for message in model.sent[-1][2:]]
    wanted = []
    for label, content in zip(labels, contents, strict=True):
        wanted += [("assistant", opening_of(label)), ("user", f"Observation: {content}")]
    advice = "The last call should end with all three steps. Add `exchange(reply, observation)` on each lap."
    t.expect(sent, wanted, forgets_steps=(len(sent) < 6, advice), wrong_messages=(True, advice))


def sends_errors_back(t: Trial, loop: Answer) -> None:
    for mistake, kind, reply, clue in [
        ("format_error", "FormatError", "Hello there!", "neither an Action"),
        ("tool_error", "ToolError", opening_of(t.word()), "no locker"),
        ("tool_error", "ToolError", f"Action: {t.word()}\nAction Input: x", "no tool"),
    ]:
        model = Spy(reply, "Final Answer: sorry")
        t.given(f"a model that replies {reply!r} and then answers")
        got = t.attempt(loop, "What is there?", model, [locker_tool({})])
        advice = f"After a `{kind}`, make `Error: ` and its message the observation, and go round again."
        t.expect(got, "sorry", **{mistake: (True, advice)})
        told = model.last_text()
        wanted = f"an observation that starts with Error: and holds the {kind}'s message"
        t.require("Error:" in told and clue in told, mistake, advice, expected=wanted, actual=told)


def keeps_to_the_limit(t: Trial, loop: Answer) -> None:
    for limit, reply in [(t.number(3, 6), opening_of("a")), (t.number(9, 14), "Hmm.")]:
        model = Spy(reply)
        t.given(f"max_steps={limit}, and a model that always replies {reply!r}")
        got = t.call(loop, "What is there?", model, [locker_tool({"a": "socks"})], max_steps=limit)
        advice = "Call the model exactly `max_steps` times before giving up. Unusable replies count too."
        calls = len(model.sent)
        t.require(calls == limit, "wrong_limit", advice, expected=f"{limit} calls", actual=f"{calls} calls")
        advice = "A caller would take that for an answer. At the step limit, return `None`."
        t.expect(got, None, looks_like_an_answer=(True, advice))
    t.given("max_steps=2, and a model that answers on its second call")
    model = Spy(opening_of("a"), "Final Answer: socks")
    t.expect(t.call(loop, "What is there?", model, [locker_tool({"a": "socks"})], max_steps=2), "socks")


@exercise(
    "04.loop",
    hints=[
        "Make the registry and the messages once. Then repeat four jobs: ask, parse, act, remember.",
        "Inside `for _ in range(max_steps)`, there are three cases. A `FinalAnswer` returns. A `FormatError` "
        "and an `Action` each make an observation, and both then reach one line that adds to the messages.",
        "```\nregistry = make_registry(tools)\nmessages = opening(question, registry.values())\n"
        "for _ in range(max_steps):\n    reply = ____\n    decision = ____\n"
        "    if isinstance(decision, FinalAnswer):\n        return ____\n"
        "    observation = ____  # the logic of exercise 1\n    messages += ____\n```",
    ],
    finished=[run_agent, finished_loop],
    warm_up=True,
)
def loop(t: Trial, answer: Answer) -> None:
    for test in (
        answers_at_once,
        remembers_its_steps,
        sends_errors_back,
        keeps_to_the_limit,
        answers_at_once,
    ):
        test(t, answer)


@exercise(
    "04.assistant",
    hints=[
        "Define a function inside `make_assistant`, and return it without calling it.",
        "The inner function can use `model` and `tools` from the outer one. It needs a docstring, since that "
        "is the description that the outer agent reads.",
        "Inside `def helper(question: str)`, get a `run`. If `run.answer is None`, `raise ____('...')`. "
        "Otherwise return the answer. The last line of `make_assistant` is `return helper`.",
    ],
)
def assistant(t: Trial, answer: Answer) -> None:
    for _ in range(2):
        lockers = dict(zip(t.words(2), t.words(2), strict=True))
        model = ScriptedModel([lambda messages: opening_of(messages[1]["content"].split()[-1]), report_last])
        t.given("a model and a tool that between them can open lockers")
        tool = t.call(answer, model, [locker_tool(lockers)])
        advice = "Return a function made with `def` that has a docstring and one parameter."
        fit = callable(tool) and tool.__doc__ and len(as_tool(tool).parameters) == 1
        t.require(fit, "not_a_tool", advice, expected="a function that can be a tool")
        for label, content in lockers.items():
            got = t.call(tool, f"Open {label}")
            t.expect(got, content, whole_run=(hasattr(got, "steps"), "Return the run's answer, not the run."))
    t.given("a model that never answers")
    tool = t.call(answer, ScriptedModel(["Hmm."], repeat=True), [calculate])
    t.given("a question for an assistant whose model never answers")
    advice = "The outer agent would take that for a result. Raise a `ToolError` when there is no answer."
    t.require(isinstance(t.attempt(tool, "Why?"), ToolError), "hides_failure", advice, expected="a ToolError")


choice(
    "04.memory",
    "In that last cell, how did the model know that it had the price of poha?",
    right=(
        "We sent it along, in the list of messages",
        "The list that we send is all that the model ever knows.",
    ),
    wrong={
        "It remembered the first call": "A model keeps nothing between calls. It asked for poha twice.",
        "It read our `observation` variable": "It sees only the messages, never the program.",
        "The tool passed the price straight to it": "A tool returns its result to our program only.",
    },
)
ordering(
    "04.one_step",
    "Put one lap of the loop in order.",
    steps={
        "Send the messages to the model": "Every lap starts by asking. Until then there is nothing to parse.",
        "Parse the reply": "Parsing needs a reply, and all that follows needs its result.",
        "Return if it is a final answer": "This comes before acting, since a final answer names no tool.",
        "Run the tool": "The tool runs once we know that the decision is an action.",
        "Add the reply and the observation": "There is no observation to add until the tool has run.",
    },
)
matching(
    "04.decisions",
    "What does `agent` do in each case?",
    pairs={
        "A FinalAnswer": ("returns its text", "This is the only way for a run to succeed."),
        "An Action that works": ("sends the result to the model", "The result is the next observation."),
        "A FormatError": ("tells the model, and runs no tool", "No tool was named, but the model can retry."),
        "No steps left": ("returns None", "The caller must be able to tell this from an answer."),
    },
)
choice(
    "04.last_step",
    "The shopping question takes two look-ups and one sum. What is the smallest `max_steps` that answers it?",
    right=("4", "Writing the final answer takes a call to the model too, so it is a step of its own."),
    wrong={
        "3": "The third step runs the sum, and the loop ends before the model has seen the result.",
        "2": "Each step runs one tool, so two steps only get the two prices.",
        "5": "That works, but with one to spare: reading the question is not a separate step.",
    },
)
blank(
    "04.messages_sent",
    "In a longer run, the model's sixth call is sent `____` messages.",
    answers=["12", "twelve"],
    why="The 2 opening messages, and 2 more for each of the 5 steps before it.",
    wrong={
        "2": "That is what the first call is sent. Every later call gets the earlier steps as well.",
        "7": "Each step adds two messages: the reply and the observation.",
        "10": "The five earlier steps make 10. The system prompt and the question are sent too.",
        "14": "The sixth call comes after only five steps.",
    },
    nudge="Continue the pattern in the output above.",
)
choice(
    "04.real_model",
    "Suppose that the model's whole reply had been `Final Answer: It is 10.50.` What would `agent` do?",
    right=("Return it as the answer", "The form is right, and form is all that this loop checks."),
    wrong={
        "Send back an error": "The reply is in the format, so the parser finds nothing wrong with it.",
        "Check it with the calculator": "A tool runs only when the model asks for it.",
        "Return `None`, as no tool was used": "The loop does not count tools. `None` means out of steps.",
    },
)
