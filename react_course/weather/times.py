"""Read a time as people write it ("tomorrow at 3pm") and find its hours in a forecast."""

import re
from datetime import datetime, timedelta
from typing import NamedTuple

from react_course.agent.errors import ToolError

PARTS = {"morning": (6, 12), "afternoon": (12, 18), "evening": (18, 23), "night": (18, 23)}
REWORDINGS = {"tonight": "today night", "noon": "12pm", "midday": "12pm", "midnight": "12am"}
FILLERS = {
    "at",
    "in",
    "the",
    "this",
    "of",
    "for",
    "on",
    "around",
    "about",
    "right",
    "rest",
    "later",
    "o'clock",
}
PRESENT = {"now", "currently", "current", "moment", "present"}
CLOCK = re.compile(r"(?<![\w:.-])(\d{1,2})(?:[:.]([0-5]\d))?\s?(am|pm|h)?(?![\w:-])")


class Period(NamedTuple):
    name: str
    first: datetime
    last: datetime


def rest_of_today(now: datetime) -> Period:
    """An hour's label marks its end, so the hour under way bears the next label."""
    first = now.replace(minute=0) + timedelta(hours=1)
    return Period("today", first, max(first, now.replace(hour=23, minute=0)))


def read_period(when: str, now: datetime) -> Period | None:
    """The hours that `when` covers, or None for the present."""
    text = re.sub(r"([ap])\.m\.?", r"\1m", when.lower().replace("’", "'"))
    text = " ".join(REWORDINGS.get(word, word) for word in text.replace(",", " ").rstrip(".?").split())
    clocks, words = CLOCK.findall(text), set(CLOCK.sub(" ", text).split()) - FILLERS
    parts = sorted(words & PARTS.keys())
    if (
        words - {"today", "tomorrow", *PRESENT, *PARTS}
        or len(clocks) > 1
        or len(parts) > 1
        or {"today", "tomorrow"} <= words
    ):
        raise ToolError(
            f"There is no forecast for {when[:40]!r}, only for now, today, tomorrow or one of their hours."
        )
    day = "tomorrow" if "tomorrow" in words else "today"
    midnight = now.replace(hour=0, minute=0) + timedelta(days=day == "tomorrow")
    if clocks:
        moment = midnight + timedelta(hours=read_hour(clocks[0], parts))
        if moment < now.replace(minute=0) and ("today" not in words or moment == midnight):
            day, moment = "tomorrow", moment + timedelta(days=1)
        return Period(f"{day} at {moment:%H:%M}", moment, moment)
    if parts:
        first, last = (midnight + timedelta(hours=hour) for hour in PARTS[parts[0]])
        name = f"{day} {parts[0]}".replace("today night", "tonight").replace("today", "this")
        return Period(name, first, last)
    if day == "tomorrow":
        return Period(day, midnight, midnight + timedelta(hours=23))
    return rest_of_today(now) if "today" in words else None


def read_hour(clock: tuple[str, str, str], parts: list[str]) -> int:
    """The nearest hour of the 24-hour clock."""
    hours, minutes, half = clock
    hour = int(hours)
    if hour > (12 if half in ("am", "pm") else 24):
        raise ToolError(f"There is no such time as {hours}{half}.")
    if half in ("am", "pm"):
        hour = hour % 12 + 12 * (half == "pm")
    elif hour < 12 and parts and parts != ["morning"]:
        hour += 12
    return hour + (int(minutes or 0) > 30)
