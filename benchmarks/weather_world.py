"""A made-up world for each question. The answer is planted in the weather, with none of the agent's code."""

import math
import random
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from typing import Any

from react_course.weather.world import Place, World

DAYS, HOME = 18, "Brackenford"
# Where a guess leads: the real service knows these too.
ELSEWHERE = [
    "London",
    "New York",
    "Paris",
    "San Francisco",
    "Los Angeles",
    "Chicago",
    "Tokyo",
    "Home",
    "Here",
]
CODES = {"clear": 0, "cloudy": 3, "rain": 63, "snow": 73, "storm": 96}
# A day's mean temperature when the answer is yes, and when it is no. Neither is near anyone's threshold.
LEVELS = {"hot": (34, 8), "warm": (27, 4), "cold": (-2, 26), "snow": (-6, 9)}


@dataclass(frozen=True, eq=False)
class Case:
    """A question and its labels."""

    text: str
    topic: str
    now: str  # the local time at which it is asked
    periods: list[list[int]]  # each fair reading of its time, as hours from the midnight before: [from, to)
    places: list[dict[str, Any]]  # the place meant, then any larger namesake; empty when it is the home
    units: str
    may_decline: bool  # it is so vague that asking back is right too

    @property
    def clock(self) -> datetime:
        return datetime.fromisoformat(self.now)

    @property
    def yes(self) -> bool:
        return self.topic.endswith(" day") or random.Random(f"yes {self.text}").random() < 0.5

    @property
    def days(self) -> list[int]:
        return sorted({hour // 24 for period in self.periods for hour in range(*period)})

    @property
    def spell(self) -> range:
        """A few hours, on one day, that lie in every reading of the period."""
        first, last = max(a for a, _ in self.periods), min(b for _, b in self.periods)
        dice = random.Random(f"spell {self.text}")
        if last - first > 48:
            first = (first // 24 + dice.randint(1, min(4, (last - first) // 24 - 1))) * 24 + 9
            last = first + 10
        first = dice.randint(first, max(first, last - 5))
        return range(first - 1, first + 5)


@dataclass
class Hour:
    temperature: float
    sky: str
    wind: float
    humidity: int
    luck: int

    @property
    def feels(self) -> float:
        return round(self.temperature - self.wind / 15, 1)

    @property
    def gusts(self) -> float:
        return round(self.wind * 1.4, 1)

    @property
    def wet(self) -> bool:
        return self.sky not in ("clear", "cloudy")

    @property
    def chance(self) -> int:
        return self.luck + (80 if self.wet else 0)

    @property
    def cloud(self) -> int:
        return self.luck + (0 if self.sky == "clear" else 86)


@cache
def weather(case: Case, place: int = 0) -> list[Hour]:
    """Each day is at least 7 °C from the last, and each other place 9 °C from the one meant."""
    dice, means = random.Random(case.text), [99.0]
    while len(means) <= DAYS:
        if abs((level := dice.uniform(6, 26)) - means[-1]) >= 7:
            means.append(level)
    means = [level + (9 if place else 0) for level in means[1:]]
    dice, yes = random.Random(f"{place} {case.text}"), case.yes != bool(place)
    if levels := LEVELS.get(case.topic):
        means = [levels[yes != (day in case.days)] + dice.uniform(-1, 1) for day in range(DAYS)]
    if case.topic == "cold day":
        cold = case.spell[1] // 24 + bool(place)
        means = [(2 if day == cold else 23) + dice.uniform(-1, 1) for day in range(DAYS)]
    hours = []
    for level in means:
        sky, wind, damp = dice.choice(["clear", "cloudy"]), dice.uniform(4, 14), dice.randint(35, 75)
        start, luck = dice.randint(2, 16), dice.randint(1, 12)
        showery = dice.random() < 0.4 and case.topic not in (*LEVELS, "cold day")
        for hour in range(24):
            temperature = round(level + 3 * math.cos((hour - 15) * math.pi / 12), 1)
            now = "rain" if showery and start <= hour < start + 6 else sky
            hours.append(Hour(temperature, now, round(wind + hour / 8, 1), damp + hour // 4, luck))
    plant(case, hours, yes)
    return hours


def plant(case: Case, hours: list[Hour], yes: bool) -> None:
    """Make the answer plain within the period, and the opposite on the days around it."""
    topic = "rain" if case.topic == "rainy day" else case.topic
    inside = {hour for first, last in case.periods for hour in range(first - 2, last + 2)}
    spell = case.spell if inside else range(0)
    for at, hour in enumerate(hours):
        if topic in ("sunny", "cloudy"):
            hour.sky = "clear" if (yes == (at in inside)) == (topic == "sunny") else "cloudy"
        happens = at in spell if yes else at not in inside
        if topic in ("rain", "snow", "storm"):
            hour.sky = topic if happens else "cloudy" if hour.wet else hour.sky
        if topic == "windy" and happens:
            hour.wind += 45


def world(case: Case) -> World:
    """The place meant has the planted weather, and every other place the opposite."""
    named = [place["name"] for place in case.places]
    others = [{"name": name} for name in [HOME, *ELSEWHERE] if name not in named]
    usual: dict[str, Any] = {"country": "United States", "code": "US"}
    places = [
        Place(**usual | place, latitude=30 + i, longitude=-80, population=20_000 * (i + 1))
        for i, place in enumerate(case.places + others)
    ]

    def at(place: Place, time: datetime) -> dict[str, float]:
        since_midnight = (time - case.clock.replace(hour=0, minute=0)) // timedelta(hours=1)
        hour = weather(case, int(place != places[0]))[max(since_midnight, 0)]
        return {
            "temperature_2m": hour.temperature,
            "apparent_temperature": hour.feels,
            "relative_humidity_2m": hour.humidity,
            "cloud_cover": hour.cloud,
            "weather_code": CODES[hour.sky],
            "wind_speed_10m": hour.wind,
            "wind_gusts_10m": hour.gusts,
            "precipitation_probability": hour.chance,
            "precipitation": 2.0 * hour.wet,
            "snowfall": 1.4 * (hour.sky == "snow"),
        }

    return World(case.clock, places[::-1], at)  # so a namesake is found before the place meant
