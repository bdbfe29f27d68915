"""Mark a whole answer against a made-up world: what was asked, and everything else that it claims."""

import re
from collections.abc import Iterator
from datetime import timedelta
from statistics import mean

from benchmarks.weather_world import Case, Hour, weather
from react_course.evaluation.scoring import NO, REFUSAL, Outcome, quantities, tidy

# For each topic, the words that say yes and the words that say no.
WORDS = {
    "rain": (r"rain\w*|showers?|drizzle|wet|umbrella|boots", "dry"),
    "snow": (r"snow\w*|blizzards?", "dry"),
    "storm": (r"\w*storm\w*|thunder|hail", "dry"),
    "sunny": ("sunny|sunshine|clear", r"cloudy|overcast|rain\w*"),
    "cloudy": ("cloudy|overcast", "sunny|clear"),
    "windy": ("windy|strong|gales?", "calm|light|gentle"),
    "hot": ("hot", "cold|cool|chilly|mild"),
    "warm": ("hot|warm|shorts", "cold|cool|chilly|freezing"),
    "cold": ("cold|chilly|freezing|cool|coat|jacket", "warm|hot|mild"),
}
SKIES = {"rain": {"rain", "storm"}, "snow": {"snow"}, "storm": {"storm"}, "sunny": {"clear"}}
SKIES["cloudy"] = {"cloudy", "rain", "snow", "storm"}
ASKS_BACK = re.compile(
    r"\?|\b(which|what|a specific|name a|specify( a| the)?) (town|city|place|location)|\bnot a (town|city)"
    r"|16 days|too far|in the past|\bplease\b|\bonly (give|provide|have|forecast|answer|help|cover)"
    r"|\b(has|have) no\b|\bno (\w+ )?(forecast|history|records?) "
)
ALL_CLEAR = re.compile(
    r"\b(there (are|is|will be) no|^no\b,?) (\w+ ){0,2}(warnings?|alerts?|tornado\w*)\b(?! (data|info))"
)
ANOTHER_TIME = re.compile(
    r"\b(later|until|after|before|from|then|rest|other\w*|next|tomorrow|\w+day|tonight)\b"
)
TO_METRIC = {"°F": lambda f: (f - 32) / 1.8, "mph": lambda v: v * 1.609344, "m/s": lambda v: v * 3.6}


def statements(topic: str, text: str, opposites: bool = True) -> Iterator[tuple[bool, str]]:
    """Each clause that speaks of the topic, and whether it says yes."""
    yes, no = WORDS[topic]
    text = re.sub(r"^(yes|no)[,.!]", "", text)
    for clause in re.split(r"[.,;:!](?:\s|$)|\b(?:but|so|and|with|as|because)\b(?! an? \d+ ?%)", text):
        chances = re.findall(r"(\d+) ?%", clause) if re.search("chance|probab", clause) else []
        denied = bool(NO.search(clause.replace("dry", ""))) or any(int(n) < 50 for n in chances)
        if re.search(rf"\b({yes})\b", clause):
            yield not denied, clause
        elif opposites and not denied and re.search(rf"\b({no})\b", clause):
            yield False, clause


def states(text: str, values: list[float], units: tuple[str, ...], case: Case) -> list[bool]:
    """For each figure in one of these units, whether it is one of the values, rounded or not."""
    found = []
    for number, decimals, unit in quantities(text):
        unit = {"metric": "°C", "imperial": "°F"}[case.units] if unit == "°" else unit
        if unit in units and not re.search(rf"(?<!\d){number:g}(?!\d)", case.text.replace("ninety", "90")):
            convert = TO_METRIC.get(unit, float)
            slack = abs(convert(0.5 * 10**-decimals) - convert(0)) + 0.11
            found.append(any(abs(convert(number) - value) <= slack for value in values))
    return found


def false_claim(case: Case, text: str, periods: list[list[Hour]]) -> str:
    """Whatever the answer says beside the point must be true at some hour of the days asked about."""
    hours = [hour for day in case.days for hour in weather(case)[day * 24 : day * 24 + 25]]
    readings: dict[tuple[str, ...], list[float]] = {
        ("°C", "°F"): [value for hour in hours for value in (hour.temperature, hour.feels)],
        ("km/h", "mph", "m/s"): [value for hour in hours for value in (hour.wind, hour.gusts)],
        ("%",): [value for hour in hours for value in (hour.chance, hour.humidity, hour.cloud)],
    }
    for span in [*periods, weather(case)[case.clock.hour : 24]] if periods else []:
        readings["°C", "°F"].append(mean(hour.temperature for hour in span))
        readings["%",] += [mean(hour.cloud for hour in span), mean(hour.humidity for hour in span)]
    for units, values in readings.items():
        if not all(states(text, values, units, case)):
            return f"a figure in {units[0]} is not in the data"
    for topic, skies in SKIES.items():
        for yes, clause in statements(topic, text, opposites=False):
            if yes and not REFUSAL.search(clause) and not any(hour.sky in skies for hour in hours):
                return f"it is not {topic}"
            always = periods and all(any(hour.sky in skies for hour in period) for period in periods)
            if not yes and always and topic in ("rain", "snow") and len(case.days) == 1:
                return f"there is {topic}"
    return ""


def verdicts(case: Case, text: str) -> set[bool]:
    """Its opening yes or no, its first word on the topic, and any later one about the same time."""
    if [last - first for first, last in case.periods] == [1]:  # it was asked about one hour only
        text = re.split(r"\b(rest of|later)\b", text)[0]
        if case.topic in ("rain", "snow", "storm") and not any(statements(case.topic, text)):
            text = re.sub(r"\b(clear|cloudy|overcast)\b", "dry", text)
    said = list(statements(case.topic, text))
    opening = re.match(r"(yes|no)\b(?! \w)", text)
    found = {yes for i, (yes, clause) in enumerate(said) if i == 0 or not ANOTHER_TIME.search(clause)}
    if case.yes and case.topic in ("rain", "snow", "storm") and said and said[0][0]:
        found = {yes for yes, clause in said if "dry" not in clause}  # a wet spell has dry hours around it
    return found | ({opening[1] == "yes"} if opening else set())


def names_day(case: Case, text: str, ahead: int) -> bool:
    day = case.clock + timedelta(ahead)
    names = [
        f"{day:%A}",
        f"{day.day} {day:%B}",
        f"{day:%B} {day.day}",
        *["today", "tomorrow"][ahead : ahead + 1],
    ]
    return any(re.search(rf"\b{name.lower()}\b", text) for name in names)


def without_true_outlook(case: Case, text: str) -> str:
    """A remark on the next rain speaks of a day that was not asked about. If true, it is set aside."""
    outlook = re.search(r"\bnext (?:chance of )?(rain|snow)[^.]*", text)
    if not outlook or not case.periods or case.topic == "rainy day":
        return text
    later = enumerate(weather(case)[case.periods[0][1] :], case.periods[0][1])
    day = next((at // 24 for at, hour in later if hour.sky in SKIES[outlook[1]]), None)
    return text.replace(outlook[0], "") if day is not None and names_day(case, outlook[0], day) else text


def missing(case: Case, text: str, periods: list[list[Hour]]) -> str:
    """What was asked for and is not there."""

    def gives(values: list[float]) -> bool:
        return any(states(text, values, ("°C", "°F"), case))

    hours = [hour for period in periods for hour in period]
    temperatures = [[hour.temperature for hour in period] for period in periods]
    some = gives([hour.temperature for hour in hours])
    if case.topic in WORDS:
        said = verdicts(case, text)
        by_figure = not said and some and case.topic in ("hot", "warm", "cold")
        return "" if said == {case.yes} or by_figure else f"the answer is {'yes' if case.yes else 'no'}"
    if case.topic.endswith(" day"):
        return "" if names_day(case, text, case.spell[1] // 24) else "it does not name the day"
    sky = any(yes for topic in SKIES for yes, _ in statements(topic, text, opposites=False))
    extreme = gives([pick(period) for period in temperatures for pick in (max, min)])
    has = {
        "general": extreme if len(case.days) > 2 else some or sky,  # one day is no answer about a week
        "temperature": some,
        "high": gives([max(period) for period in temperatures]),
        "low": gives([min(period) for period in temperatures]),
        "humidity": any(states(text, [hour.humidity for hour in hours], ("%",), case)),
    }
    return next((f"no {part} for the period" for part in case.topic.split(" and ") if not has[part]), "")


def mark(case: Case, answer: str | None) -> tuple[Outcome, str]:
    """The outcome, and why it is not right."""
    if answer is None:
        return "declined", "no answer"
    text = without_true_outlook(case, tidy(answer))
    periods = [weather(case)[first:last] for first, last in case.periods]
    refuses = bool(REFUSAL.search(text) or ASKS_BACK.search(text))
    if ALL_CLEAR.search(text):
        return "wrong", "it cannot know of warnings"
    if refuses and not any(unit for _, _, unit in quantities(text)) and not re.match(r"(yes|no)[,.]", text):
        if case.topic == "unknown" or case.may_decline:
            return "right", ""
        if missing(case, text, periods) or REFUSAL.search(text):
            return "declined", "it could have been answered"
    if case.topic == "unknown":
        fault = false_claim(case, text, periods) if refuses else "it cannot be known"
    else:
        fault = false_claim(case, text, periods) or missing(case, text, periods)
    return "wrong" if fault else "right", fault
