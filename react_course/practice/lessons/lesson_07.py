"""Checks, hints and quiz items for lesson 07, the weather agent."""

from react_course.agent.errors import ToolError
from react_course.agent.model import Message
from react_course.agent.tools import as_tool, make_registry, run_tool
from react_course.models.practice import PracticeModel
from react_course.practice.authoring import Answer, Trial, blank, choice, exercise, matching, ordering
from react_course.tools.samples import using_samples
from react_course.weather.agent import ask_weather
from react_course.weather.samples import CITIES


@exercise(
    "07.another_city",
    hints=[
        "Each blank is short. Look at how the lesson asks the recorded model about Bengaluru.",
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
        "A name becomes coordinates": "The forecast cannot be asked for until the place is known.",
        "The input check refuses a call": "The first call for the forecast had coordinates, but bad JSON.",
        "The forecast is fetched": "No request is sent until an input has passed the check.",
        "Numbers become a sentence": "The tool does this with the forecast, before the model sees it.",
        "The model advises": "It can advise only after it has read the observation.",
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
