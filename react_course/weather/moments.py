"""The time that the user means. A model may leave it out, or reword "the seventh" as "in 7 days"."""

import re
from contextlib import suppress
from datetime import datetime

from react_course.agent.errors import ToolError
from react_course.weather.phrases import tidy
from react_course.weather.service import FORECAST_DAYS
from react_course.weather.times import DAY, GONE, Period, read_period
from react_course.weather.user import User

# Words that can only be about a time. "May", "sun" and "first" are not.
SURELY_A_TIME = re.compile(
    r"\b(today|tonight|tomorrow|(mon|tues|wednes|thurs|fri|satur|sun)day|week(end)?s?|days|hours"
    r"|morning|afternoon|evening|([3-9]|\d\d)th|\d\d? ?[ap]m|\d\d?:\d\d)\b"
)
LONGEST, MOST_WORDS = 6, 60  # words in one time, and in a question that is searched


def first_time(words: list[str], now: datetime) -> tuple[Period | None, int]:
    """The longest time that these words start with, and how many of them it takes."""
    for count in range(min(LONGEST, len(words)), 0, -1):
        phrase = " ".join(words[:count])
        if SURELY_A_TIME.search(tidy(phrase)):
            with suppress(ToolError):
                return read_period(phrase, now), count
    return None, 1


def times_in(question: str, now: datetime) -> list[Period]:
    words = question.split()
    periods: list[Period] = []
    while 0 < len(words) <= MOST_WORDS:
        period, count = first_time(words, now)
        periods, words = periods + ([period] if period else []), words[count:]
    return periods


def period_meant(when: str, user: User, now: datetime) -> Period | None:
    """The question's only time comes before one that the model left out or put in other words."""
    period, given, asked = read_period(when or "now", now), tidy(when or ""), tidy(user.question)
    if period and period.start > now + FORECAST_DAYS * DAY:
        return period  # it will be declined, which is safer than to answer for a part of its words
    reworded = given not in ("now", "today") and given not in asked and not user.earlier
    if (not when or reworded) and not GONE.search(asked) and len(times := times_in(user.question, now)) == 1:
        return times[0]
    return period
