"""Checks, hints and quiz items for lesson 07, the weather agent."""

import json
from typing import Any

from react_course import one_file_agent
from react_course.agent.errors import ToolError
from react_course.agent.loop import loop
from react_course.agent.model import Message
from react_course.agent.parser import parse
from react_course.agent.prompt import opening
from react_course.agent.tools import as_tool, make_registry, run_tool
from react_course.models.practice import PracticeModel
from react_course.practice.authoring import Answer, Trial, blank, choice, exercise, matching, ordering
from react_course.tools.samples import using_samples
from react_course.weather.agent import ask_weather
from react_course.weather.samples import CITIES


@exercise(
    "07.another_city",
    hints=[
        "Each blank is short. Which of the function's parameters has not been used yet?",
        "The first blank is a parameter. The second turns the samples on. `ask_weather` returns a whole "
        "run, and you want one of its attributes.",
        "Put `city` in the question and `True` after `offline=`. The last line is `return run.____`.",
    ],
)
def another_city(t: Trial, answer: Answer) -> None:
    def model(messages: list[Message]) -> str:
        # Ending here, before any tool has run, keeps a wrong answer off the network.
        advice = "This would ask the live service. Set `offline` so that it uses sample weather."
        t.require(using_samples(), "not_offline", advice, expected="sample weather", actual="live weather")
        return PracticeModel()(messages)

    for city in t.random.sample([city.name for city in CITIES], 3):
        t.given(f"the city {city!r}, and the practice model")
        got = t.call(answer, city, model)
        t.expect(
            got,
            ask_weather(f"Do I need an umbrella in {city} today?", "practice", offline=True).answer,
            whole_run=(hasattr(got, "steps"), "That is the whole run. Return only its answer."),
            fixed_city=("umbrella" in str(got) and city not in str(got), "The question must name `city`."),
        )


@exercise(
    "07.place_found",
    hints=[
        "What does the service send when nothing matches? Deal with that first.",
        "Take the first result. Collect the values of the three keys that it has, and join them.",
        'Make a list with `for key in ("name", "admin1", "country")` and `if key ____ place`. Then use '
        '`", ".join(...)`.',
    ],
)
def place_found(t: Trial, answer: Answer) -> None:
    for keys in (["name", "admin1", "country"], ["name", "country"], ["name", "admin1"], ["name"]):
        *values, other = (word.title() for word in t.words(len(keys) + 1))
        place = {"latitude": t.number(1, 60)} | dict(reversed(list(zip(keys, values, strict=True))))
        got = t.attempt(answer, {"results": [place, {"name": other, "admin1": other, "country": other}]})
        t.expect(
            got,
            ", ".join(values),
            not_the_first=(other in str(got), "The best match is the first result."),
            missing_field=(len(keys) < 3, "This place lacks a key. Leave that part out, and its comma too."),
        )
    misses: list[dict[str, object]] = [{"generationtime_ms": 0.2}, {"results": []}]
    for reply in misses:
        refused = isinstance(t.attempt(answer, reply), ToolError)
        advice = "With no match, `results` is missing or empty. Test for both, and raise a `ToolError`."
        t.require(refused, "no_match", advice, expected="a ToolError")


@exercise(
    "07.add_tool",
    hints=[
        "A model sends its input as text. What tells the tool runner to turn it into a number?",
        "Add a type hint to the parameter, and a one-line docstring. Then choose the verdict with `if`, "
        "`elif` and `else`, and put it in an f-string with the speed.",
        "The first line is `def kite_advice(wind_kmh: ____) -> str:`. Test `< 8` first, and then `<= 35`.",
    ],
)
def add_tool(t: Trial, answer: Answer) -> None:
    speeds = {
        "good": [t.number(9, 34) + 0.5, 8, 35],
        "too calm": [t.number(1, 6) + 0.5, 7.9],
        "too strong": [t.number(36, 90) + 0.5, 35.1],
    }
    for verdict, speed in [(words, speed) for words in speeds for speed in speeds[words]]:
        got = str(t.call(answer, speed))
        said = [words for words in speeds if words in got.lower()]
        advice = "Compare your tests with the table. Both 8 and 35 are good."
        t.require(said == [verdict], "wrong_verdict", advice, expected=f"a sentence that says {verdict!r}")
        advice = "Put the speed and its unit beside the verdict, so that the model can quote them."
        quoted = f"{speed}" in got and "km/h" in got
        t.require(quoted, "no_reading", advice, expected=f"a sentence with {speed} km/h in it")
    t.given("the function, offered to an agent as a tool")
    advice = "The docstring is the description that the model reads. Without one, it cannot be a tool."
    t.require(answer.__doc__, "no_docstring", advice, expected="a docstring", actual="none")
    tool = as_tool(answer)
    kinds = [schema.get("type") for schema in tool.parameters.values()]
    advice = "Hint that the speed is a `float`, so that the model's text becomes a number such as 18.5."
    t.require(kinds == ["number"], "no_type_hint", advice, expected="['number']", actual=str(kinds))
    t.expect(t.call(run_tool, tool.name, "18.5", make_registry([answer])), str(answer(18.5)).strip())


@exercise(
    "07.refusal",
    hints=[
        "One parameter is never used. What does the reply hold when the service has had too many requests?",
        "A refusal has a `reason` and no `results`, so it looks like a miss. Test the status first.",
        "At the top, add `if status != ____:` and raise a `ToolError` with `reply['reason']` in its message.",
    ],
    find_the_bug=True,
)
def refusal(t: Trial, answer: Answer) -> None:
    for status in (429, 400, 503):
        place, reason = {"name": t.word().title()}, f"Limit {t.word()} was exceeded."
        t.expect(t.call(answer, 200, {"results": [place, {"name": t.word().title()}]}), place)
        got, wanted = (
            t.attempt(answer, status, {"error": True, "reason": reason}),
            f"a ToolError: ... {reason}",
        )
        t.require(isinstance(got, ToolError), "not_raised", "A refusal raises `ToolError`.", expected=wanted)
        advice = "The service refused to look, so nobody knows whether the place exists. Only 200 is success."
        t.require("not found" not in str(got), "refusal_as_miss", advice, expected=wanted)
        t.require(reason in str(got), "reason_lost", "Pass on the service's `reason`.", expected=wanted)
    got = t.attempt(answer, 200, {"generationtime_ms": 0.2})
    missed = isinstance(got, ToolError) and "not found" in str(got)
    t.require(missed, "miss_lost", "A true miss must still say so.", expected="a ToolError: ... not found")


@exercise(
    "07.lowest_ahead",
    hints=[
        "The lesson's `tricky` forecast had the same two traps.",
        "Skip the hours that are over, and skip the unknown ones. Take care: 0 is a real temperature.",
        "Append the temperature itself, only `if time ____ now and temperature is not ____`.",
    ],
    find_the_bug=True,
)
def lowest_ahead(t: Trial, answer: Answer) -> None:
    now, times = "2027-01-15T13:15", [f"2027-01-15T{hour}:00" for hour in (13, 14, 15)]
    for _ in range(2):
        low, high = t.number(3, 12), t.number(13, 30)
        got = t.call(answer, now, times, [-low, high, low])
        t.expect(
            got, low, past_hours=(got == -low, "That hour is already over. Compare each time with `now`.")
        )
        for temperatures, wanted in (([high, None, low], low), ([high, None, None], None)):
            got = t.call(answer, now, times, temperatures)
            t.expect(
                got, wanted, unknown_as_zero=(got == 0, "`None` means unknown, not 0 °C. Skip that hour.")
            )
        got = t.call(answer, now, times, [high, 0.0, low])
        t.expect(got, 0.0, zero_dropped=(got == low, "0 °C is a real reading. Test with `is not None`."))
        got = t.call(answer, times[0], times, [-low, high, low])
        t.expect(got, low, counted_now=(got == -low, "Count only the hours *after* `now`, not `now` itself."))


def driest_start(chances: list[int | None], hours: int) -> int | None:
    walks = [[c for c in chances[start : start + hours] if c is not None] for start in range(len(chances))]
    ranked = sorted((max(walk), start) for start, walk in enumerate(walks) if len(walk) == hours)
    return ranked[0][1] if ranked else None


@exercise(
    "07.best_walk",
    hints=[
        "Try every start. Which slice of `chances` does a walk from there cover?",
        "Skip a slice with a `None` in it. Score each of the others by its `max`, and keep the start with "
        "the lowest score. Make sure that the last possible start is tried.",
        "`for start in range(len(chances) - hours + ____)`. Replace the best so far only when the new score "
        "is strictly lower, so that the earlier walk wins a tie.",
    ],
    finished=[driest_start],
)
def best_walk(t: Trial, answer: Answer) -> None:
    cases: list[tuple[list[int | None], int, str, str]] = [
        ([70, 20, 20, 90], 2, "wrong_start", "Return the position at which the driest walk starts."),
        ([0, 50, 90, 30, 30, 90], 2, "not_the_wettest_hour", "Judge a walk by its wettest hour alone."),
        ([90, 80, 10, 10], 2, "last_walk_missed", "The best walk here ends on the very last hour."),
        ([10, 60, 10, 60], 1, "later_tie", "Of two equally dry walks, choose the earlier."),
        ([5, None, 40, 40, 90], 2, "unknown_hour", "A walk with an unknown hour in it cannot be chosen."),
        ([90, 80, 70, 5], 2, "short_walk", "A walk must fit: the last hour alone is too short."),
        ([0, 0, 30], 2, "zero_dropped", "A chance of 0 is a real one. Test with `is None`."),
        ([10, None, 10], 2, "no_walk", "No walk is possible here, so return `None`."),
        ([10], 3, "no_walk", "The forecast is shorter than the walk, so return `None`."),
    ]
    for chances, hours, mistake, advice in cases:
        t.expect(
            t.call(answer, list(chances), hours), driest_start(chances, hours), **{mistake: (True, advice)}
        )
    for _ in range(10):
        chances, hours = [t.random.choice([None, *range(0, 100, 10)]) for _ in range(12)], t.number(1, 4)
        t.expect(t.call(answer, list(chances), hours), driest_start(chances, hours))


class Stage:
    """Two made-up tools and a model with set replies, which note what a learner's agent does with them."""

    def __init__(self, t: Trial, answer: Answer) -> None:
        self.t, self.answer = t, answer
        self.sent: list[list[Message]] = []
        self.calls: list[tuple[str, str]] = []
        self.question, self.final, self.trouble, self.item, self.shelf = t.words(5)
        self.count = t.number(1000, 9999)

        def stock(product: str, aisle: str) -> int:
            self.calls.append((product, aisle))
            return self.count

        def supplier(brand: str) -> str:
            raise RuntimeError(self.trouble)

        self.tools = [stock, supplier]
        for tool in self.tools:
            tool.__name__, tool.__doc__ = f"{tool.__name__}_{t.word()}", f"Look in the {t.word()} list."
        given = json.dumps({"aisle": self.shelf, "product": self.item})
        self.action = f"Thought: I will look.\nAction: {stock.__name__}\nAction Input: {given}"
        self.ending = f"Thought: I know.\nFinal Answer: {self.final}"

    def play(self, replies: list[str], max_steps: int = 6) -> Any:
        """What the agent returns. The last reply is repeated for as long as it asks."""
        self.sent, self.calls = [], []

        def model(messages: list[Message], **options: Any) -> str:
            self.sent.append([dict(message) for message in messages])
            advice = "Count the steps, and stop after `max_steps` of them."
            self.t.require(len(self.sent) <= max_steps, "no_limit", advice, expected=f"{max_steps} calls")
            return replies[min(len(self.sent), len(replies)) - 1]

        self.t.given(f"max_steps={max_steps}, and a model that replies:\n\n" + "\n\nthen:\n\n".join(replies))
        return self.t.call(self.answer, self.question, model, list(self.tools), max_steps)

    def text(self, call: int, role: str = "") -> str:
        """What the model was sent on one call, in one role or in all."""
        return "\n".join(str(m["content"]) for m in self.sent[call] if role in ("", m["role"]))

    def observation(self) -> str:
        """The last message, if it is a new one from the user."""
        last = self.sent[-1][-1]
        return str(last["content"]) if last["role"] == "user" and last not in self.sent[0] else ""


def check_one_step(t: Trial, stage: Stage) -> None:
    got = stage.play([stage.action, stage.ending])
    t.require(stage.sent, "never_asked", "Call `model` with the messages.", expected="a call to the model")
    prompt = stage.text(0)
    about_tools = [text for tool in stage.tools for text in (tool.__name__, str(tool.__doc__))]
    for mistake, needed, advice in [
        ("no_question", [stage.question], "The messages must hold the question."),
        ("tools_not_listed", about_tools, "List each tool's `__name__` and `__doc__` in the prompt."),
        ("inputs_not_listed", ["product", "aisle"], "`inspect.signature(tool)` shows a tool's inputs."),
        ("no_format", ["Action Input", "Final Answer"], "Tell the model which labels to write."),
    ]:
        for text in needed:
            t.require(text in prompt, mistake, advice, expected=f"a prompt with {text!r}", actual=prompt)
    advice = "Read the input with `json.loads`, and pass it by name: `tool(**inputs)`. Run it once."
    wanted = [(stage.item, stage.shelf)]
    t.require(stage.calls == wanted, "tool_not_run", advice, expected=str(wanted), actual=str(stage.calls))
    said, seen = stage.text(-1, "assistant"), stage.observation()
    advice = "Add the model's reply to the messages, in the role `assistant`."
    t.require(stage.action in said, "reply_forgotten", advice, expected=stage.action, actual=said)
    advice = "The last message must be the tool's result, in the role `user`."
    t.require(str(stage.count) in seen, "no_observation", advice, expected=str(stage.count), actual=seen)
    t.expect(got, stage.final, whole_reply=(stage.final in str(got), "Return only what follows the label."))


def check_first_step(t: Trial, stage: Stage) -> None:
    guess = t.word()
    got = stage.play([f"{stage.action}\nFinal Answer: {guess}", stage.ending])
    t.expect(got, stage.final, hasty=(got == guess, "That answer is a guess: the action came first."))
    musing = f"Thought: No Final Answer: {guess} yet.\n{stage.action}"
    got = stage.play([musing, stage.ending])
    t.expect(got, stage.final, mid_line=(guess in str(got), "A label counts only at the start of a line."))
    got = stage.play([f"{stage.action}\nObservation: {guess}", stage.ending])
    advice = "Cut the reply at its own `Observation:` before you keep it, or the model will believe it."
    kept = stage.text(-1)
    t.require(guess not in kept, "invention_kept", advice, expected=f"no {guess!r}", actual=kept)
    t.expect(got, stage.final)


def check_errors(t: Trial, stage: Stage) -> None:
    stock, supplier, unknown = stage.tools[0].__name__, stage.tools[1].__name__, t.word()
    for reply, cause in [
        ("Happy to help!", ""),
        (f"Action: {unknown}\nAction Input: {{}}", ""),
        (f"Action: {stock}\nAction Input: {{product: {stage.item}}}", ""),
        (f'Action: {supplier}\nAction Input: {{"brand": "{stage.item}"}}', stage.trouble),
    ]:
        got = stage.play([reply, stage.ending])
        seen, advice = stage.observation(), "Send an observation that says `Error`, and go round again."
        t.require("error" in seen.lower(), "error_hidden", advice, expected="Error: ...", actual=seen)
        advice = "Pass on the error's own message, so that the model can act on it."
        t.require(cause in seen, "cause_lost", advice, expected=f"Error: {cause}", actual=seen)
        t.expect(got, stage.final)


@exercise(
    "07.whole_agent",
    hints=[
        "Start with the opening messages. Then a `for` loop does four jobs: ask, parse, act, remember.",
        "Make a dictionary of the tools by `__name__`. One `re.search`, with `(?m)`, `^` and `|`, finds "
        "whichever step comes first. Put `try` around reading the JSON and calling the tool.",
        "In the loop: ask, and cut the reply at `\\nObservation:`. Return if it is an answer. Otherwise set "
        "`observation` to a result or an error. Then append two messages, as `assistant` and as `user`.",
    ],
    finished=[parse, run_tool, loop, opening, one_file_agent.agent],
    warm_up=True,
)
def whole_agent(t: Trial, answer: Answer) -> None:
    for part in (check_one_step, check_first_step, check_errors):
        part(t, Stage(t, answer))
    stage, limit = Stage(t, answer), t.number(2, 4)
    got = stage.play([stage.action], limit)
    advice = "With no answer after `max_steps` replies, return `None`."
    t.require(got is None, "not_none", advice, expected="None")
    advice, made = "Allow exactly `max_steps` replies.", len(stage.sent)
    t.require(made == limit, "stopped_early", advice, expected=f"{limit} calls", actual=f"{made} calls")


choice(
    "07.no_match",
    "A geocoding request comes back with status 200. What do you know?",
    right=("The request was handled", "That is all. A search that finds nothing is a 200 too."),
    wrong={
        "At least one place matched the name": "Xyzzyville got a 200, with no `results`.",
        "The first result is the place meant": "There may be no result, and the first is only a best guess.",
        "Each result has a country": "The service leaves out any field that it has no value for.",
    },
)
blank(
    "07.traps",
    "It is 14:20. The chances labelled 14:00, 15:00 and 16:00 are 90, 40 and 20, and later ones are 0. "
    "The highest chance still to come is `____`%.",
    answers=["40", "40%"],
    why="The 15:00 figure covers 14:00 to 15:00, the hour that is under way.",
    wrong={
        "90": "A label marks the end of its hour, so that one covers 13:00 to 14:00, which is over.",
        "20": "The hour labelled 15:00 has not ended yet, so it still counts.",
    },
    nudge="Each chance is for the hour that ends at its label. Which hours have not ended?",
)
matching(
    "07.words",
    "Which mistake does each part of an observation prevent?",
    pairs={
        "The country": ("reporting on the wrong Paris", "A wrong match looks right until it is named."),
        "The unit": ("taking 30 °F for a hot day", "A bare number leaves the model to guess the scale."),
        "The word 'unlikely'": (
            "calling an 8% chance high",
            "Python judges the number, and the model reads.",
        ),
        "The source": ("trusting made-up weather", "It credits real data, and marks a sample as a sample."),
    },
)
ordering(
    "07.journey",
    "Put in order what happened between the question and the answer.",
    steps={
        "The tool runner refuses an input": "The first action had bad JSON, so no request was sent for it.",
        "A name becomes coordinates": "The forecast cannot be asked for until the place is known.",
        "The forecast is fetched": "This is the tool's second request, and it needs the coordinates.",
        "Numbers become a sentence": "The tool does this with the forecast, before the model sees it.",
        "The answer's numbers are checked": "The grounding check needs both the observation and the answer.",
    },
)
choice(
    "07.recordings",
    "Why can the recorded model not answer with today's live weather?",
    right=(
        "The observation would be one that it was never sent before",
        "A reply is stored for its exact messages only.",
    ),
    wrong={
        "It has no way to reach the internet": "No model needs to. The tools do the fetching.",
        "It was trained before today's weather had happened": "So was every model: hence the tools.",
        "Live data needs a key, which a recording cannot hold": "Open-Meteo needs no key, for any model.",
    },
)
