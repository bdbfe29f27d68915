"""Read a time as people write it, such as "Friday evening" or "the next three days"."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import product
from typing import NamedTuple

from dateutil.parser import parse, parserinfo
from dateutil.relativedelta import relativedelta

from react_course.agent.errors import ToolError
from react_course.weather.phrases import tidy
from react_course.weather.service import FORECAST_DAYS

HOUR, DAY, WEEK = timedelta(hours=1), timedelta(days=1), timedelta(weeks=1)
LENGTHS = {"minute": HOUR / 60, "hour": HOUR, "day": DAY, "week": WEEK, "month": 30 * DAY, "year": 365 * DAY}
PARTS = {"morning": (6, 12), "afternoon": (12, 18), "evening": (18, 23), "night": (18, 30)}
CALENDAR = parserinfo()  # knows the names of weekdays and months
MAX_WHEN = 100  # characters

PART = re.compile(r"(?:\bin )?\b(morning|afternoon|evening|night)s?\b")
CLOCK = re.compile(r"(?<![\w:./-])(\d\d?)(?:[:.]([0-5]\d)(?::\d\d)?)? ?(am|pm|oclock|h)?(?![\w:./-])")
LENGTH = re.compile(r"(in |within )?(next )?(\d{1,4} )?(minute|hour|day|week|month|year)s?( hence)?")
WEEKDAY = r"(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(days?)?"
OPEN_ENDED = r"soon|next|any|anytime|future|ever|next (rain|snow|storm|chance|occurrence)\w*( chance)?"
GONE = re.compile(r"\b(yesterday|ago|last|past|previous|earlier|since)\b")
PAST = "I cannot look up past weather, only the present and the forecast."


class Period(NamedTuple):
    start: datetime
    end: datetime  # the first moment that is not in it


def midnight(moment: datetime) -> datetime:
    return moment.replace(hour=0, minute=0, second=0)


def whole_days(first: datetime, count: int = 1) -> Period:
    return Period(midnight(first), midnight(first) + count * DAY)


def one_hour(moment: datetime) -> Period:
    return Period(moment.replace(minute=0), moment.replace(minute=0) + HOUR)


def read_period(when: str, now: datetime) -> Period | None:
    """The time that `when` covers, or None for the present."""
    text = tidy(when[:MAX_WHEN])
    if text in ("", "now"):
        return None
    if GONE.search(text):
        raise ToolError(PAST)
    try:
        if len(when) > MAX_WHEN:
            raise ValueError(when)
        period = read_range(text, now)
    except (ValueError, OverflowError):
        raise ToolError(
            f"I cannot tell when {when[:40]!r} is. Which day in the next {FORECAST_DAYS} days do you mean?"
        ) from None
    if period.end <= now:
        raise ToolError(PAST)
    return period


def read_range(text: str, now: datetime) -> Period:
    """One time, or two that are joined, as in "Monday to Wednesday" and "until 5pm"."""
    if after := re.fullmatch(r"(.*)\bafter (\d.*)", text):
        start = read_time(after[1] + after[2], now).start
        return Period(start, midnight(start) + DAY)
    first, *others = re.split(r"\b(?:to|until|till|through|before|and|or)\b| - |(?<=[a-z])-", text)
    start, end = read_time(first.strip() or "now", now)
    for other in others:
        last = read_time(other.strip(), now if "tomorrow" in other else max(start, now))
        end = last.start if last.end - last.start == HOUR else last.end
    if end <= start:
        raise ValueError(text)
    return Period(start, end)


def read_time(text: str, now: datetime) -> Period:
    """Some days, narrowed to a part of the day or an hour if the text has one."""
    if text == "now":
        return one_hour(now)
    if "tonight" in text and now.hour < 5 and "pm" not in text:  # the night that began yesterday
        return narrow(whole_days(now - DAY), "night", find_clock(text), now)
    text = text.replace("tonight", "today night")
    part, clock = PART.search(text), find_clock(text)
    rest = " ".join(PART.sub("", text.replace(clock[0], " ", 1) if clock else text).split())
    days = read_days(rest, now) if rest else None
    if days and not part and not clock:
        return days
    if days and days.end - days.start > DAY:
        return days  # "mornings next week" gets the whole week, and says so
    return narrow(days, part[1] if part else "", clock, now)


def find_clock(text: str) -> re.Match[str] | None:
    """The number that is a time of day: not the 3 of "3 days" or of "March 3"."""
    is_date = any(CALENDAR.month(word) for word in text.split())
    for clock in CLOCK.finditer(text):
        counts = re.match(r" ?(minute|hour|day|week|month|year)", text[clock.end() :])
        if clock[2] or clock[3] or not (counts or is_date):
            return clock
    return None


def narrow(day: Period | None, part: str, clock: re.Match[str] | None, now: datetime) -> Period:
    """A part or an hour of a day. With no day, it is the next one to come."""
    starts = [day.start] if day else [midnight(now) + days * DAY for days in (-1, 0, 1)]
    if clock:
        hours = clock_hours(clock, part)
        options = [one_hour(start + hour * HOUR) for start in starts for hour in hours]
    elif part:
        options = [Period(start + PARTS[part][0] * HOUR, start + PARTS[part][1] * HOUR) for start in starts]
    else:
        raise ValueError("no time")
    to_come = [option for option in (options if day else sorted(options)) if option.end > now]
    return (to_come or options)[0]


def clock_hours(clock: re.Match[str], part: str) -> list[int]:
    """The hours after midnight that a clock time could mean, likeliest first. 25 is 1am that night."""
    hour, half = int(clock[1]), clock[3]
    if hour > (12 if half in ("am", "pm") else 24):
        raise ValueError(clock[0])
    if half in ("am", "pm"):
        hours = [hour % 12 + (12 if half == "pm" else 0)]
    elif hour > 12 or clock[1].startswith("0"):
        hours = [hour]
    elif part == "night":
        hours = [hour % 12 if hour % 12 < 6 else hour + 12]
    elif part:
        hours = [hour % 12 + (0 if part == "morning" else 12)]
    else:
        hours = [12] if hour == 12 else [hour, hour + 12] if hour >= 7 or clock[2] else [hour + 12, hour]
    return [hour + 24 if part == "night" and hour < 12 else hour for hour in hours]


def read_days(text: str, now: datetime) -> Period:
    """A day or several, by name, by distance or by date."""
    today, monday = midnight(now), midnight(now) - now.weekday() * DAY
    named = {
        "today": whole_days(today),
        "this": whole_days(today),  # what is left of "this evening"
        "later": whole_days(today),
        "tomorrow": whole_days(today + DAY),
        "next day": whole_days(today + DAY),
        "day after tomorrow": whole_days(today + 2 * DAY),
        "weekend": whole_days(monday + 5 * DAY, 2),
        "next weekend": whole_days(monday + 5 * DAY + WEEK, 2),
        "week": whole_days(monday, 7) if now.weekday() < 5 else whole_days(today, 7),
        "next week": whole_days(monday + WEEK, 7),
        "month": whole_month(today),
        "next month": whole_month(today + relativedelta(months=1)),
    }
    text = re.sub(r"^(later )?(in (?!\d))?(this )?", "", text)
    if text in named:
        return named[text]
    if re.fullmatch(OPEN_ENDED, text):
        return whole_days(today, FORECAST_DAYS)
    if length := LENGTH.fullmatch(text):
        return read_length(length, now)
    return read_weekday(text, today) or read_date(text, today)


def whole_month(day: datetime) -> Period:
    return Period(day.replace(day=1), day.replace(day=1) + relativedelta(months=1))


def read_length(length: re.Match[str], now: datetime) -> Period:
    """One day for "in 3 days", and all of them for "the next 3 days"."""
    lead_in, following, count, unit, hence = length.groups()
    span = int(count or 1) * LENGTHS[unit]
    then = (now.astimezone(UTC) + span).astimezone(now.tzinfo)  # hours that pass, whatever the clocks do
    in_days = LENGTHS[unit] >= DAY
    if hence or (lead_in == "in " and not following) or (following and unit == "year"):
        return whole_days(now + span) if in_days else one_hour(then)
    return whole_days(now, span.days) if in_days else Period(now, then)


def read_weekday(text: str, today: datetime) -> Period | None:
    """A plain "Friday" may be today, and "next Friday" is the first one after today."""
    found = re.fullmatch(r"(next week |next )?([a-z]+)( next week| this week)?", text)
    weekday = CALENDAR.weekday(found[2][:3]) if found and re.fullmatch(WEEKDAY, found[2]) else None
    if not found or weekday is None:
        return None
    if "next week" in text:
        return whole_days(today + (7 - today.weekday() + weekday) * DAY)
    first = today + DAY if found[1] else today
    return whole_days(first + relativedelta(weekday=weekday))


def read_date(text: str, today: datetime) -> Period:
    """A date or a month. With no year it is the next to come, and so is 3/4, which has two readings."""
    if month := CALENDAR.month(text):
        return whole_month(today + relativedelta(day=1, months=(month - today.month) % 12))
    if not re.search(r"\d", text):
        raise ValueError(text)
    defaults = [today, today + relativedelta(months=1), today + relativedelta(years=1)]
    orders = [False] if re.match(r"\d{4}", text) else [False, True]
    dates = []
    for default, order in product(defaults, orders):
        with suppress(ValueError):  # this month may have no 31st
            dates.append(
                parse(text, default=default, dayfirst=order, ignoretz=True).replace(tzinfo=today.tzinfo)
            )
    return whole_days(min([date for date in dates if date >= today] or dates))


def date_name(day: datetime) -> str:
    return f"{day:%A} {day.day} {day:%B}"


def day_name(day: datetime, now: datetime) -> str:
    """Such as "today" or "on Friday", with the date once the weekdays begin to repeat."""
    ahead = (day.date() - now.date()).days
    if ahead in (0, 1):
        return ["today", "tomorrow"][ahead]
    return f"on {day:%A}" if ahead < 7 else f"on {date_name(day)}"


def period_name(period: Period, now: datetime) -> str:
    """A period in words, worked out from its hours and never copied from the request."""
    start, end = period
    day, last = day_name(start, now), end - HOUR
    if end - start == HOUR and not start.minute:
        return f"{day} at {start:%H:%M}"
    for part, (first, after) in PARTS.items():
        if (start.hour, end - start) == (first, (after - first) * HOUR):
            today = "tonight" if part == "night" else f"this {part}"
            return today if start.date() <= now.date() else f"{day} {part}"
    if end != midnight(end) or (start != midnight(start) and end - start < DAY):
        other_day = f" {day_name(end, now)}" if last.date() > start.date() else ""
        return f"{day} from {start:%H:%M} to {end:%H:%M}{other_day}"
    if last.date() == now.date():
        return "for the rest of today"
    if last.date() == start.date():
        return day if day == "tomorrow" else f"on {date_name(start)}"
    return f"from {'today' if start <= now else date_name(start)} to {date_name(last)}"
