"""Checks, hints and quiz items for lesson 05, the safeguards."""

from typing import Any

from react_course.agent.errors import RunStopped
from react_course.agent.safeguards.replies import cut_at_observation
from react_course.agent.trace import Run, Step
from react_course.practice.authoring import Answer, Trial, blank, choice, exercise, matching, ordering


class Outcomes:
    """A tool, runner or model that returns or raises each of these in turn, and then the last for ever."""

    def __init__(self, *outcomes: str | BaseException) -> None:
        self.outcomes = outcomes
        self.calls: list[tuple[Any, ...]] = []

    def __call__(self, *arguments: Any, **options: Any) -> str:
        self.calls.append(arguments)
        outcome = self.outcomes[min(len(self.calls), len(self.outcomes)) - 1]
        if isinstance(outcome, BaseException):
            raise outcome.with_traceback(None)
        return outcome


class StopButton(KeyboardInterrupt):
    """An interrupt that the check can tell from a real one."""


def wrapped(t: Trial, wrapper: Answer, *arguments: Any) -> Answer:
    """What a wrapper returns, which must be a function."""
    t.given("a function to wrap")
    result: Answer = t.call(wrapper, *arguments)
    advice = "A wrapper defines an inner function, and returns it without calling it."
    t.require(callable(result), "not_a_wrapper", advice, expected="a function")
    return result


@exercise(
    "05.cut",
    hints=[
        "The loop looks at one line at a time. Which line should make it stop?",
        "`in` would find the word anywhere in the line. Strings have a method that tests only their start.",
        'The test is `line.____("Observation:")`. Every line before that one is kept as it is.',
    ],
    warm_up=True,
    finished=[cut_at_observation],
)
def cut(t: Trial, answer: Answer) -> None:
    for word in t.words(3):
        action = f"Action: lookup\nAction Input: {word}"
        for kept in (action, f"Thought: I need an Observation: the meaning of {word}.\n{action}"):
            for invented in (f"\nObservation: {t.word()}\nFinal Answer: {t.word()}", ""):
                got = t.call(answer, kept + invented)
                t.expect(
                    got,
                    kept,
                    not_cut=("\nObservation:" in str(got), "The invented observation is still there."),
                    cut_mid_line=(got == "" and kept != action, "Cut only where a line *starts* that way."),
                )
    reply = f"Final Answer: It is {t.word()}.\nObservations are made hourly."
    t.expect(t.call(answer, reply), reply, no_colon=(True, "Without its colon, the word is not a label."))


@exercise(
    "05.keep_ends",
    hints=[
        "First work out how many characters would be dropped. What if that is zero or less?",
        "Two pieces are kept, so `len(text) - 2 * keep` are dropped. A negative index counts from the end.",
        'After the early return: `f"{text[:keep]}[{dropped} cut]{text[____:]}"`.',
    ],
)
def keep_ends(t: Trial, answer: Answer) -> None:
    for length, keep in [(18, 2), (t.number(20, 30), t.number(3, 9)), (12, 6), (13, 6), (12, 8), (0, 1)]:
        text = "".join(t.words(5))[:length]
        got, dropped = t.call(answer, text, keep), len(text) - 2 * keep
        if dropped <= 0:
            t.expect(got, text, cut_short_text=(got is not None, "Nothing needs dropping from this text."))
            continue
        t.expect(
            got,
            f"{text[:keep]}[{dropped} cut]{text[-keep:]}",
            wrong_count=(got and f"[{dropped} cut]" not in got, "Check the note. *Two* pieces are kept."),
            wrong_end=(got and not got.endswith("]" + text[-keep:]), "End with the last `keep` characters."),
        )


@exercise(
    "05.safe_call",
    hints=[
        "You need a `try` with two `except` clauses. Python takes the first that fits.",
        "The first clause lets `RunStopped` go on with a bare `raise`. The second names two types, since "
        "`SystemExit` is not an `Exception`.",
        "`except (Exception, ____) as error:`. The type's name is `type(error).__name__`, and "
        '`str(error).split("\\n")` gives the lines of the message.',
    ],
)
def safe_call(t: Trial, answer: Answer) -> None:
    word = t.word()
    t.expect(t.call(answer, str.upper, word), word.upper())
    for kind, message in [
        (ValueError, word),
        (OSError, f"{t.word()}\n{word}"),
        (SystemExit, word),
        (EOFError, ""),
    ]:
        t.given(f"a tool that raises {kind.__name__}({message!r})")
        got = t.attempt(answer, Outcomes(kind(message)), "poha")
        t.expect(
            got.strip() if isinstance(got, str) else got,
            f"Error: {kind.__name__}: {''.join(message.splitlines()[:1])}".strip(),
            exit_escapes=(isinstance(got, SystemExit), "`except Exception` does not catch `SystemExit`."),
            empty_message=(isinstance(got, IndexError), "An error's message may be empty, with no lines."),
            many_lines=(isinstance(got, str) and "\n" in got, "Keep only the first line of the message."),
        )
    t.given("a tool that raises RunStopped")
    got = t.attempt(answer, Outcomes(RunStopped("There is no network.")), "poha")
    advice = "`RunStopped` must end the run. Give it an `except` of its own, above the general one."
    t.require(isinstance(got, RunStopped), "swallows_stop", advice, expected="RunStopped, raised")
    t.given("a tool that is running when the stop button is pressed")
    try:
        t.attempt(answer, Outcomes(StopButton()), "poha")
    except StopButton:
        return
    advice = "This catches too much, so the stop button would not work. Name the types that you want."
    t.fail("swallows_interrupt", advice, expected="KeyboardInterrupt, raised", actual="it was caught")


@exercise(
    "05.once_only",
    hints=[
        "Ask two questions: how long does `seen` live, and what makes two actions the same?",
        "A default value is made once and shared by every call. And the tool's name alone cannot tell "
        "poha from sev.",
        "Make `seen` inside `once_only`, above `def safer`. Make `action` a pair: the name and `str(____)`.",
    ],
    find_the_bug=True,
)
def once_only(t: Trial, answer: Answer) -> None:
    first, second, result = t.words(3)
    fresh = "An earlier run took this action, but this run has not. Where is `seen` made?"
    actions: list[tuple[str, Any, str, str]] = [
        ("price_lookup", first, "shared_between_runs", fresh),
        ("price_lookup", second, "input_ignored", "The same tool with another input is another action."),
        ("lookup", first, "name_ignored", "Another tool with the same input is another action."),
        ("lookup", {"term": second}, "input_ignored", "An input may be a dictionary too."),
    ]
    for _ in range(2):
        act = wrapped(t, answer, Outcomes(result))
        for name, given, mistake, advice in actions:
            t.given(f"{name} with {given!r}, for the first time in this run")
            t.expect(t.call(act, name, given, {}), result, **{mistake: (True, advice)})
        t.given(f"price_lookup with {first!r}, for the second time in this run")
        refused = str(t.call(act, "price_lookup", first, {})).startswith("Error:")
        t.require(refused, "repeat_allowed", "A true repeat must still be refused.", expected="an error")


@exercise(
    "05.honest_ending",
    hints=[
        "Having some steps is not the same as having finished. What does a run have that says how it ended?",
        "Look at `run.status`. Only one of its values means success.",
        'The test is `run.status == "____"`, and in that case you return the answer of the run.',
    ],
    find_the_bug=True,
)
def honest_ending(t: Trial, answer: Answer) -> None:
    for status in ("max_steps", "repeated_action", "model_error", "max_tokens", "no_network"):
        word, price = t.word(), f"poha costs {t.number()} rupees per kg"
        steps = [Step("", "price_lookup", "poha", price)]
        finished = Run("What is the total?", "scripted", "answered", word, None, [*steps, Step(answer=word)])
        t.expect(t.call(answer, finished), word)
        got = t.call(answer, Run("What is the total?", "scripted", status, None, f"{word} ran out.", steps))
        t.expect(
            got,
            f"No answer: {word} ran out.",
            shows_observation=(got == price, "That is the last observation, and it reads like an answer."),
            one_status_only=(got is None, "A run can stop in many ways. Test for the one way to succeed."),
        )


@exercise(
    "05.retries",
    hints=[
        "Start from the shape of `whole_replies` in the lesson: an inner function of `messages`, returned.",
        "In the inner function, loop `tries` times. A `return` inside `try` leaves the loop on success. "
        "Whatever comes after the loop runs only if every try failed.",
        "```\nfor _ in range(tries):\n    try:\n        return ____\n    except ____:\n        pass\n"
        "raise ____\n```",
    ],
)
def retries(t: Trial, answer: Answer) -> None:
    messages, dropped = [{"role": "user", "content": "Question: Why?"}], ConnectionError("dropped")
    for tries in (3, 1, t.number(4, 7)):
        replies = t.words(2)
        failures = [dropped] * (tries - 1)
        model = Outcomes(*failures, replies[0], *failures, replies[1])
        patient = wrapped(t, answer, model, tries)
        for number, reply in enumerate(replies, start=1):
            t.given(f"tries={tries}; request {number} works on try {tries}")
            got = t.attempt(patient, messages)
            early = isinstance(got, RunStopped | ConnectionError)
            t.expect(got, reply, gave_up_early=(early, "Every request gets its own `tries` calls."))
        t.expect(model.calls[-1], (messages,), messages_lost=(True, "Pass `messages` on to the model."))

        model = Outcomes(*[dropped] * 50, "too late")
        patient = wrapped(t, answer, model, tries)
        t.given(f"tries={tries}, and a model that keeps raising ConnectionError")
        got, calls = t.attempt(patient, messages), len(model.calls)
        advice = "`tries` counts every call, the first one too."
        t.require(calls == tries, "wrong_tries", advice, expected=f"{tries} calls", actual=f"{calls} calls")
        advice = "When the tries are used up, raise `RunStopped`."
        t.require(isinstance(got, RunStopped), "no_stop", advice, expected="RunStopped, raised")
    patient = wrapped(t, answer, Outcomes(ValueError("bad key"), "a second try"), 3)
    t.given("a model that raises ValueError('bad key')")
    passed_on = isinstance(t.attempt(patient, messages), ValueError)
    advice = "Trying again cannot fix this error. Catch only `ConnectionError`."
    t.require(passed_on, "retries_everything", advice, expected="ValueError, raised")


@exercise(
    "05.fuse",
    hints=[
        "`with_budget` in the lesson keeps a count between calls. Where does it keep it?",
        "Make an empty list in the outer function. After each action, add to it or empty it, and then "
        "compare its length with the limit.",
        "Use `errors.append(...)` after an error and `errors.____()` after a success. Writing `errors = []` "
        "in the inner function would make a new variable.",
    ],
)
def fuse(t: Trial, answer: Answer) -> None:
    for limit in (3, 1, t.number(4, 6)):
        errors = [f"Error: no {word}" for word in t.words(limit)]
        harmless = [*errors[1:], f"The log says Error: {t.word()}", *errors[1:]]
        harmless += ["Errors found: 0", *errors[1:]]
        act = wrapped(t, answer, Outcomes(*harmless, errors[0]), limit)
        for place, observation in enumerate(harmless, start=1):
            t.given(f"limit={limit}, and these observations: {harmless[:place]}")
            got = t.attempt(act, "price_lookup", t.word(), {})
            advice = "Count only this runner's observations that *start* with `Error:`. A success resets it."
            t.expect(got, observation, blew_early=(isinstance(got, RunStopped), advice))
        t.given(f"limit={limit}, and error number {limit} in a row")
        got, wanted = (
            t.attempt(act, "price_lookup", t.word(), {}),
            "RunStopped with the status too_many_errors",
        )
        advice = "This error reaches the limit, so raise `RunStopped` now."
        t.require(isinstance(got, RunStopped), "never_blew", advice, expected=wanted)
        advice = "The status is the second argument of `RunStopped`."
        t.require(got.status == "too_many_errors", "wrong_status", advice, expected=wanted, actual=got.status)


choice(
    "05.error_text",
    "You are writing `stock`. What should it say when the model asks about an item that it does not know?",
    right=("`No such item. I know: rice, tea.`", "It is short, and tells the model how to fix its call."),
    wrong={
        "`KeyError: 'poha'`": "The run survives, but the model has to guess what would work.",
        "The full traceback, with line numbers": "The model cannot edit your code, and pays to read it all.",
        "Nothing: return an empty string": "The model may well take silence to mean that none is in stock.",
    },
)
matching(
    "05.tool_troubles",
    "Which trouble does each wrapper meet?",
    pairs={
        "in_time": ("a server never replies", "Nothing is raised, so the only cure is to stop waiting."),
        "catching": ("a library calls sys.exit", "That raises `SystemExit`, which can be caught by name."),
        "shortened": ("a search returns a whole book", "The call worked, but its result would not fit."),
        "without_repeats": ("one search is made five times", "Each call works, but brings nothing new."),
    },
)
choice(
    "05.why_cut",
    "We cut every reply at `Observation:` ourselves. Why send a stop sequence as well?",
    right=("To avoid paying for dropped text", "The cut comes after the writing. A stop prevents it."),
    wrong={
        "To catch what our own cut would miss": "It is the other way round: the cut catches more spellings.",
        "To make the provider run the tool for us": "A stop only ends the writing. We run the tool.",
        "To end the run once it has an answer": "A stop sequence ends one reply. The loop ends the run.",
    },
)
choice(
    "05.silent_failure",
    "With no safeguards, which of these can give the user a wrong answer and no sign of trouble?",
    right=("A reply cut off in a number", "`It costs 6` parses perfectly. Only `cut_off` gives it away."),
    wrong={
        "A tool that exits": "The program ends. That is bad, but nobody takes it for an answer.",
        "A reply that is `None`": "There is no text, so there is nothing to take for an answer.",
        "A tool name that does not exist": "That raises an error, which is a clear sign of trouble.",
    },
)
ordering(
    "05.wrapping_order",
    "In `safe_agent`, a tool fails. Put in order the places that its failure passes through on the way out.",
    steps={
        "run_tool": "It is innermost: it calls the tool, so it meets the error first.",
        "in_time": "It waits for `run_tool`, and passes on any error from it.",
        "catching": "It is outside `in_time`, so that it catches a timeout too.",
        "shortened": "It needs text, and the error is not text until it has been caught.",
        "without_repeats": "It is outermost, so that it notes failed actions as well as good ones.",
    },
)
blank(
    "05.unfinished",
    'When a run\'s status is `"max_tokens"`, its answer is `____`.',
    answers=["None"],
    why="Only the status `answered` comes with an answer. The steps are still there to be read.",
    wrong={
        "the last observation": "That is a step on the way, and a reader would take it for the answer.",
        "max_tokens": "That is the status. It is kept apart from the answer.",
        "empty": "An empty string is still a string. Python has a value that means no value at all.",
    },
    nudge="It is one Python value. Look at what `safe_agent` returned above.",
)
