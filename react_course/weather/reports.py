"""The weather tool. It turns a forecast into a few sentences, any of which a small model can safely copy."""

import re
from typing import Annotated, Literal

from react_course.agent.errors import ToolError
from react_course.agent.observation import Observation
from react_course.weather import topics
from react_course.weather.forecast import Forecast, Hour, hours_in, known, read_forecast, source_line
from react_course.weather.moments import period_meant
from react_course.weather.places import find_place, place_name
from react_course.weather.precipitation import KINDS, next_spell, rain
from react_course.weather.service import fetch_forecast, is_sample, search_places
from react_course.weather.thresholds import against_threshold
from react_course.weather.times import (
    DAY,
    HOUR,
    Period,
    date_name,
    day_name,
    period_name,
    whole_days,
)
from react_course.weather.topics import TOPICS, Describer, describe
from react_course.weather.units import Units, shown
from react_course.weather.user import User, place_meant

City = Annotated[str, 'the place as the user wrote it, or "home" if they named none']
When = Annotated[str, 'the day or time as the user wrote it, or "now" if they gave none']
Topic = Literal[
    "all", "temperature", "clothing", "rain", "snow", "ice", "storm", "wind", "humidity", "sunshine", "cloud",
    "fog", "uv", "sunrise", "sunset", "warnings", "pollen", "air quality", "records",
]  # fmt: skip

# What Open-Meteo's forecast lacks. They are topics so that the tool, and not the model, says so.
UNKNOWN = {
    "warnings": "I cannot see weather warnings or alerts, so please check your national weather service.",
    "pollen": "I cannot see pollen counts.",
    "air quality": "I cannot see air quality.",
    "records": "I cannot look up records or past weather.",
}
# A capital A is left out, since Alert is a town.
WARNING = re.compile(
    r"\b(alert|(?i:warnings?|alerts|advisor(y|ies)|(tornado|\w*storm|flood|hurricane) watch))\b"
)
SAMPLE = "(sample data)"
# The present has no chances or extremes, so for these topics it is described differently.
PRESENT: dict[str, list[Describer]] = {
    "all": [topics.conditions, topics.temperature, topics.wind, topics.humidity],
    "clothing": [topics.temperature, topics.feels_like, topics.clothing],
    "ice": [topics.conditions, topics.temperature],
    **{topic: [topics.conditions] for topic in ("rain", "snow", "storm", "fog")},
}
LATER: dict[str, list[Describer]] = {
    "all": [topics.temperature, rain, topics.clothing],
    "temperature": [topics.temperature],
    "clothing": [topics.temperature, rain],
}


def get_weather(city: City, when: When = "now", topic: Topic = "all") -> str:
    """Get the weather in one place, now or up to 16 days ahead."""
    return weather_for(User(), city, when, topic)


def weather_for(user: User, city: str, when: str, topic: str) -> Observation:
    """What get_weather does, for a user whose home, units and words may be known."""
    if topic in UNKNOWN:
        return Observation(UNKNOWN[topic])
    if topic not in [*TOPICS, "sunrise", "sunset"]:
        raise ToolError(f"There is no topic called {topic!r}.")
    place = place_meant(city, user)
    forecast = read_forecast(fetch_forecast(place["latitude"], place["longitude"]))
    return report(place_name(place), forecast, when, topic, user)


def report(place: str, forecast: Forecast, when: str, topic: str, user: User) -> Observation:
    period = period_meant(when, user, forecast.now)
    hours = hours_in(forecast, period or whole_days(forecast.now))
    if topic in ("sunrise", "sunset"):
        sentences = [f"{place}: {daylight(forecast, hours)}."]
    elif period is None:
        sentences = present(place, forecast, hours, topic, user.units)
    else:
        sentences = ahead(place, forecast, period, topic, user.units)
    if topic in ("rain", "snow"):
        later = [hour for hour in forecast.hours if hour["time"] > hours[-1]["time"]]
        sentences.append(next_spell(topic, hours, later, forecast.now))
    sentences.append(against_threshold(hours if period else [forecast.present, *hours], topic, user))
    if WARNING.search(user.question):
        sentences.append(UNKNOWN["warnings"])
    if forecast.sample:
        sentences.append(SAMPLE)
    return Observation(" ".join(filter(None, sentences)), source=source_line(place, forecast, hours))


def present(place: str, forecast: Forecast, hours: list[Hour], topic: str, units: Units) -> list[str]:
    """The weather now and for the rest of the day, since a question that gives no time may mean either."""
    now = describe(PRESENT.get(topic, TOPICS[topic]), [forecast.present], forecast.now, units)
    code = forecast.present["weather_code"]
    if topic in ("rain", "snow") and code is not None:
        falls = code in KINDS["snow"] if topic == "snow" else code > 50 and code not in KINDS["snow"]
        now = f"it is {'' if falls else 'not '}{topic}ing ({now})"
    later = describe(LATER.get(topic, TOPICS[topic]), hours, forecast.now, units)
    return [f"{place} now: {now}.", f"Rest of today: {later}."]


def ahead(place: str, forecast: Forecast, period: Period, topic: str, units: Units) -> list[str]:
    now, hours = forecast.now, hours_in(forecast, period)
    last = hours[-1]["time"]
    cut_short = period.end - last > 3 * HOUR
    name = period_name(Period(period.start, whole_days(last).end) if cut_short else period, now)
    sentences = [f"{place} {name}: {describe(TOPICS[topic], hours, now, units)}."]
    if cut_short:
        sentences.append(f"I cannot see beyond {date_name(last)}.")
    if topic in ("all", "temperature") and period == whole_days(now):
        sentences.append(so_far_today(forecast, hours, units))
    elif topic == "temperature" and period.start > now and period.end - period.start >= DAY:
        sentences.append(trend(forecast, hours))
    return sentences


def todays_high(forecast: Forecast) -> float | None:
    today = [hour for hour in forecast.hours if hour["time"].date() == forecast.now.date()]
    return max(known(today, "temperature_2m"), default=None)


def so_far_today(forecast: Forecast, hours: list[Hour], units: Units) -> str:
    """The temperature now, and the day's high if that has passed."""
    reading, high = forecast.present["temperature_2m"], todays_high(forecast)
    if reading is None:
        return ""
    passed = high is not None and high not in known(hours, "temperature_2m")
    earlier = (
        f", and today's high was {shown(high, units.temperature)}" if high is not None and passed else ""
    )
    return f"It is {shown(reading, units.temperature)} now{earlier}."


def trend(forecast: Forecast, hours: list[Hour]) -> str:
    """How the days' highs compare with today's."""
    today, highs = todays_high(forecast), known(hours, "temperature_2m")
    if today is None or not highs:
        return ""
    change = max(highs) - today
    words = "warmer than" if change >= 1 else "colder than" if change <= -1 else "about as warm as"
    return f"That is {words} today."


def daylight(forecast: Forecast, hours: list[Hour]) -> str:
    """Sunrise and sunset on the first day of some hours, and on the next if that day's sun has set."""
    days = [day for day in forecast.daylight if day[0].date() >= hours[0]["time"].date()]
    if not days:
        return "sunrise and sunset are unknown"
    phrases = []
    for sunrise, sunset in days[: 2 if days[0][1] < forecast.now else 1]:
        day = day_name(sunrise, forecast.now)
        if sunset == sunrise or sunset - sunrise >= DAY:  # how Open-Meteo writes polar night and day
            phrases.append(f"the sun does not {'rise' if sunset == sunrise else 'set'} {day}")
        else:
            phrases.append(f"sunrise {day} is at {sunrise:%H:%M} and sunset is at {sunset:%H:%M}")
    return "; ".join(phrases)


def geocode_city(city: str) -> str:
    """Find a city's latitude and longitude."""
    place = find_place(city)
    text = f"{place_name(place)}: latitude {place['latitude']}, longitude {place['longitude']}"
    return f"{text} {SAMPLE}" if is_sample(search_places(place["name"])) else text


def get_current_weather(latitude: float, longitude: float) -> str:
    """Get the weather at a latitude and longitude, now and for the rest of today."""
    forecast = read_forecast(fetch_forecast(latitude, longitude))
    return report(f"Latitude {latitude}, longitude {longitude}", forecast, "now", "all", User())
