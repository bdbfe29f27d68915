"""Times as people write them."""

from contextlib import suppress
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from react_course.agent.errors import ToolError
from react_course.weather.times import period_name, read_period

LONDON = ZoneInfo("Europe/London")
WEDNESDAY = datetime(2027, 1, 13, 13, 10, tzinfo=LONDON)


def named(when, now=WEDNESDAY):
    period = read_period(when, now)
    return period_name(period, now) if period else "now"


MEANINGS = {
    "now": ["", "right now", "at the moment", "Currently"],
    "for the rest of today": ["today", "today's", "the day", "later today", "rest of the day", "Wednesday"],
    "today at 15:00": [
        "3pm",
        "at 3",
        "15:00",
        "three p.m.",
        "3:45 PM",
        "3 o'clock",
        "in two hours",
        "half past three",
        "quarter past 3",
    ],
    "today at 13:00": ["in twenty two minutes", "1 minute and 8 seconds from now"],
    "today at 20:00": ["8 tonight", "at 8", "8 in the evening"],
    "today at 23:00": ["23 o'clock"],
    "tomorrow at 00:00": ["12 tonight", "midnight", "midnight tonight", "Tomorrow, 12 AM"],
    "tomorrow at 01:00": ["tonight at 1am", "1 AM", "at 1 tonight"],
    "tomorrow at 03:00": ["03:00"],
    "tomorrow at 15:00": ["tomorrow at 3", "2027-01-14T15:00", "14 January at 3pm"],
    "tomorrow at 09:00": ["tomorrow at 9", "9am"],
    "on Monday at 12:00": ["monday noon", "12 noon on Monday"],
    "this evening": ["this evening", "in the evening"],
    "tonight": ["tonight", "overnight", "after sunset", "at night", "later tonight"],
    "tomorrow morning": ["in the morning", "tomorrow morning"],
    "tomorrow night": ["tomorrow night"],
    "on Friday evening": ["Friday evening", "fri. evening"],
    "tomorrow": ["tomorrow", "tomorrows", "in a day", "Thursday"],
    "on Friday 15 January": [
        "Friday",
        "next Friday",
        "this Friday",
        "the day after tomorrow",
        "the fifteenth",
        "15/1",
        "1/15/2027",
    ],
    "on Saturday 16 January": [
        "in three days",
        "3 days from now",
        "in 3 days' time",
        "Jan. the 16th",
        "2027-01-16",
    ],
    "on Wednesday 20 January": ["next wed.", "in a week", "January the twentieth", "Wednesday next week"],
    "on Wednesday 27 January": ["twenty seventh January", "in a fortnight"],
    "on Sunday 7 February": ["on the seventh", "7/2"],
    "from Saturday 16 January to Sunday 17 January": [
        "this weekend",
        "over the weekend",
        "this coming weekend",
        "Saturday and Sunday",
    ],
    "from today to Sunday 17 January": [
        "this week",
        "the rest of the week",
        "later this week",
        "until Sunday",
    ],
    "from Monday 18 January to Sunday 24 January": ["next week", "Monday to Sunday"],
    "from today to Friday 15 January": ["the next 3 days", "in the next few days", "the coming days"],
    "from today to Tuesday 19 January": ["7-day", "one week", "weekly", "the week ahead", "in the next week"],
    "from today to Thursday 28 January": ["soon", "next"],
    "from today to Thursday 14 January": ["today and tomorrow"],
    "tomorrow from 14:00 to 17:00": [
        "tomorrow between 2 and 5pm",
        "tomorrow from 2pm to 5pm",
        "tomorrow 2-5pm",
    ],
    "today from 17:00 to 00:00": ["after 5pm"],
    "today from 13:00 to 17:00": ["before 5pm"],
}


@pytest.mark.parametrize("when, name", [(when, name) for name in MEANINGS for when in MEANINGS[name]])
def test_times_as_people_write_them(when, name):
    assert named(when) == name


def test_in_the_small_hours_tonight_is_the_night_under_way():
    now = WEDNESDAY.replace(hour=1)
    assert read_period("tonight", now).end == now.replace(hour=6, minute=0)
    assert named("tonight at 11pm", now) == "today at 23:00"


def test_a_date_with_no_year_may_be_next_year():
    assert named("January 2", datetime(2026, 12, 30, 9, tzinfo=LONDON)) == "on Saturday 2 January"


def test_hours_are_counted_across_a_clock_change():
    assert named("in 5 hours", datetime(2027, 3, 27, 22, tzinfo=LONDON)) == "tomorrow at 04:00"


@pytest.mark.parametrize(
    "when", ["yesterday", "last Friday", "2 days ago", "this morning", "9am today", "Feb. 6, 2017"]
)
def test_the_past_is_declined(when):
    with pytest.raises(ToolError, match="past weather"):
        read_period(when, WEDNESDAY)


@pytest.mark.parametrize("when", ["25:00", "14pm", "law day", "my birthday", "30 February", "today " * 999])
def test_other_times_are_refused_and_not_guessed(when):
    with pytest.raises(ToolError, match="cannot tell when"):
        read_period(when, WEDNESDAY)


WORDS = "today tomorrow tonight night at in next to after 0 7 24 9999 pm :30 ? may friday days years - /"


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=4), max_size=5))
def test_any_time_is_read_or_refused(words):
    with suppress(ToolError):
        period = read_period(" ".join(words), WEDNESDAY)
        assert period is None or (period.start < period.end > WEDNESDAY and period_name(period, WEDNESDAY))
