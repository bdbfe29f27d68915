"""The weather tools. Each turns Open-Meteo's numbers into a few words that a small model can read."""

from datetime import datetime
from typing import Any, Literal

from react_course.agent.errors import ToolError
from react_course.weather.service import Json, fetch_forecast, find_place, place_name, source
from react_course.weather.times import Period, read_period, rest_of_today

WMO_CODES = {
    "clear": [0],
    "mostly clear": [1],
    "partly cloudy": [2],
    "overcast": [3],
    "fog": [45, 48],
    "drizzle": [51, 53, 55],
    "freezing drizzle": [56, 57],
    "light rain": [61],
    "rain": [63],
    "heavy rain": [65],
    "freezing rain": [66, 67],
    "snow": [71, 73, 75, 77],
    "showers": [80, 81, 82],
    "snow showers": [85, 86],
    "thunderstorm": [95],
    "thunderstorm with hail": [96, 99],
}
CONDITIONS = {code: words for words, codes in WMO_CODES.items() for code in codes}
VARIABLES = {"temperature": "temperature_2m", "wind": "wind_speed_10m", "humidity": "relative_humidity_2m"}

Topic = Literal["temperature", "wind", "rain", "all"]


def geocode_city(city: str) -> str:
    """Find a city's latitude and longitude."""
    place = find_place(city)
    return (
        f"{place_name(place)}: latitude {place['latitude']}, longitude {place['longitude']} {place['source']}"
    )


def get_current_weather(latitude: float, longitude: float) -> str:
    """Get the weather at a latitude and longitude, with the chance of rain today and tomorrow."""
    return report("Weather", fetch_forecast(latitude, longitude))


def get_weather(city: str, when: str | None = None, topic: Topic = "all") -> str:
    """Get the weather in one city: now, today, tomorrow or at an hour.

    Without `when`, it gives the weather now and the chance of rain today and tomorrow.
    A `topic` leaves out the rest, so that a small model cannot take the temperature for the wind.
    """
    place = find_place(city)
    return report(place_name(place), fetch_forecast(place["latitude"], place["longitude"]), when, topic)


def local_time(forecast: Json) -> datetime:
    try:
        return datetime.fromisoformat(forecast["current"]["time"])
    except (KeyError, TypeError, ValueError):
        raise ToolError("Open-Meteo sent no current weather for this place.") from None


def report(place: str, forecast: Json, when: str | None = None, topic: Topic = "all") -> str:
    def wanted(parts: dict[str, str]) -> str:
        return ", ".join(words for name, words in parts.items() if topic in ("all", name))

    now = local_time(forecast)
    period, today = read_period(when or "now", now), rest_of_today(now)
    if period and period != today:
        chance = f"; {rain(forecast, period)}" if topic in ("all", "rain") else ""
        return f"{place} {period.name}: {wanted(outlook(forecast, period))}{chance}. {source(forecast)}"
    sentences = [f"{place} now: {wanted(readings(forecast))}."]
    if topic in ("all", "rain"):
        sentences.append(f"Rest of today: {rain(forecast, today)}.")
        if not when and (tomorrow := read_period("tomorrow", now)):
            sentences.append(f"Tomorrow: {rain(forecast, tomorrow)}.")
    if period and topic in ("all", "temperature"):
        whole_day = today._replace(first=now.replace(hour=0, minute=0))
        sentences.append(f"Today's {extremes(forecast, whole_day)}.")
    return " ".join([*sentences, source(forecast)])


def unit_of(forecast: Json, block: str, name: str) -> str:
    return (forecast.get(f"{block}_units") or {}).get(name, "")


def amount(forecast: Json, block: str, name: str, value: float | None) -> str:
    """A value with the unit that the service gave for it. Null means unknown, never zero."""
    unit = unit_of(forecast, block, name)
    return "unknown" if value is None else f"{value} {unit}".strip().replace(" %", "%")


def readings(forecast: Json) -> dict[str, str]:
    """The present weather in words, by topic. The state of the sky goes with the rain."""
    current = forecast["current"]
    return {"rain": CONDITIONS.get(current.get("weather_code"), "conditions unknown")} | {
        topic: f"{topic} {amount(forecast, 'current', name, current.get(name))}"
        for topic, name in VARIABLES.items()
    }


def series(forecast: Json, name: str, period: Period) -> dict[str, Any]:
    """One hourly variable over a period, by time, leaving out the hours that are unknown."""
    hourly = forecast.get("hourly") or {}
    pairs = zip(hourly.get("time") or [], hourly.get(name) or [], strict=False)
    return {
        t: v for t, v in pairs if v is not None and period.first <= datetime.fromisoformat(t) <= period.last
    }


def extreme(forecast: Json, name: str, period: Period, pick: Any = max) -> str:
    return amount(forecast, "hourly", name, pick(series(forecast, name, period).values(), default=None))


def extremes(forecast: Json, period: Period) -> str:
    high, low = (extreme(forecast, "temperature_2m", period, pick) for pick in (max, min))
    return f"high {high}, low {low}"


def outlook(forecast: Json, period: Period) -> dict[str, str]:
    """The same for hours to come."""
    worst = max(series(forecast, "weather_code", period).values(), default=-1)
    sky, wind = CONDITIONS.get(worst, "conditions unknown"), extreme(forecast, "wind_speed_10m", period)
    if period.first == period.last:
        temperature = extreme(forecast, "temperature_2m", period)
        return {"rain": sky, "temperature": f"temperature {temperature}", "wind": f"wind {wind}"}
    return {"rain": sky, "temperature": extremes(forecast, period), "wind": f"wind up to {wind}"}


def rain(forecast: Json, period: Period) -> str:
    """The wettest hour's chance, with a verdict in words: small models misjudge bare percentages."""
    chances = series(forecast, "precipitation_probability", period)
    if not chances:
        return "the chance of rain is unknown"
    wettest = max(chances, key=lambda time: chances[time])
    chance, hours = chances[wettest], (period.last - period.first).total_seconds() / 3600 + 1
    if chance >= 50:
        peak = f", highest at {wettest[-5:]}" if hours > 1 else ""
        return f"rain is likely ({chance}% chance{peak}), so take an umbrella"
    if len(chances) < hours:
        return f"the chance of rain is unknown for some hours, and at most {chance}% in the others"
    if chance >= 30:
        return f"rain is possible ({chance}% chance)"
    return f"rain is unlikely ({chance}% chance), so no umbrella is needed"
