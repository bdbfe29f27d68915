"""Open-Meteo's columns of numbers, as a list of hours on the place's own clock."""

from datetime import datetime, timedelta, timezone
from itertools import pairwise
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from react_course.agent.errors import ToolError
from react_course.tools.samples import SAMPLE_WEATHER
from react_course.weather.service import AT_THE_HOUR, FORECAST_DAYS, OVER_THE_HOUR, Json, is_sample
from react_course.weather.times import HOUR, Period, date_name

Hour = dict[str, Any]  # the "time" at which it starts, and each variable. None means unknown.


class Forecast(NamedTuple):
    now: datetime
    present: Hour
    hours: list[Hour]
    daylight: list[tuple[datetime, datetime]]  # each day's sunrise and sunset
    sample: bool


def local_time(label: str, reply: Json) -> datetime:
    """A label on the place's clock. The reply uses today's offset throughout, even past a clock change."""
    offset = timezone(timedelta(seconds=reply.get("utc_offset_seconds", 0)))
    zone = ZoneInfo(reply["timezone"]) if "timezone" in reply else offset
    return datetime.fromisoformat(label).replace(tzinfo=offset).astimezone(zone)


def rows(block: Json | None) -> list[Json]:
    """Parallel lists, as one dictionary for each time."""
    block = block or {}
    return [dict(zip(block, values, strict=True)) for values in zip(*block.values(), strict=False)]


def read_hours(reply: Json) -> list[Hour]:
    """The rain from 15:00 to 16:00 is in the row labelled 16:00, so each hour is made from two rows."""
    return [
        {"time": local_time(start["time"], reply)}
        | {name: start.get(name) for name in AT_THE_HOUR}
        | {name: end.get(name) for name in OVER_THE_HOUR}
        for start, end in pairwise(rows(reply.get("hourly")))
    ]


def read_forecast(reply: Json) -> Forecast:
    try:
        now, hours = local_time(reply["current"]["time"], reply), read_hours(reply)
        days = [day for day in rows(reply.get("daily")) if day.get("sunrise") and day.get("sunset")]
        daylight = [(local_time(day["sunrise"], reply), local_time(day["sunset"], reply)) for day in days]
    except (KeyError, TypeError, ValueError, AttributeError):
        raise ToolError("Open-Meteo sent no current weather for this place that can be read.") from None
    this_hour = next((hour for hour in hours if now < hour["time"] + HOUR), {})
    present = dict.fromkeys(AT_THE_HOUR + OVER_THE_HOUR) | this_hour | reply["current"] | {"time": now}
    return Forecast(now, present, hours, daylight, is_sample(reply))


def hours_in(forecast: Forecast, period: Period) -> list[Hour]:
    """The hours of a period that have not yet ended."""
    start = max(period.start, forecast.now)
    hours = [hour for hour in forecast.hours if start < hour["time"] + HOUR and hour["time"] < period.end]
    if not hours:
        raise ToolError(f"I cannot forecast that far ahead: I can see only the next {FORECAST_DAYS} days.")
    return hours


def known(hours: list[Hour], name: str) -> list[float]:
    """One variable over some hours, leaving out those for which it is unknown."""
    return [hour[name] for hour in hours if hour[name] is not None]


def source_line(place: str, forecast: Forecast, hours: list[Hour]) -> str:
    """The place, the period and the source that were really used, to show beside the answer."""
    start, end = max(hours[0]["time"], forecast.now), hours[-1]["time"] + HOUR
    period = f"{date_name(start)} {start:%H:%M}"
    if hours != [forecast.present]:
        period += f" to {end:%H:%M}" if end.date() == start.date() else f" to {date_name(end)} {end:%H:%M}"
    credit = SAMPLE_WEATHER if forecast.sample else "weather data by Open-Meteo.com, CC BY 4.0"
    return f"{place}; {period}, local time; {credit}"
