"""Rain, snow, ice and storms in words. Python judges the numbers, because a small model misjudges them."""

from datetime import datetime

from react_course.weather.forecast import Hour, known
from react_course.weather.times import DAY, HOUR, day_name
from react_course.weather.units import Units, shown
from react_course.weather.words import listed

LIKELY, POSSIBLE = 50, 30  # per cent
# Weather codes by kind, worst first. The highest code is not the worst: showers are 80, heavy snow 75.
KINDS = {
    "a thunderstorm": [95, 96, 99],
    "freezing rain": [56, 57, 66, 67],
    "snow": [71, 73, 75, 77, 85, 86],
    "rain": [51, 53, 55, 61, 63, 65, 80, 81, 82],
}
HEAVY, HAIL = {65, 67, 75, 82, 86}, {96, 99}


def chance(hour: Hour) -> float:
    return hour["precipitation_probability"] or 0


def falling(hour: Hour) -> str | None:
    """What may fall in this hour. A fair chance counts even when the hour's code is a dry one."""
    for kind, codes in KINDS.items():
        if hour["weather_code"] in codes:
            return kind
    if chance(hour) < POSSIBLE:
        return None
    frozen = hour["temperature_2m"] is not None and hour["temperature_2m"] <= 0
    return "snow" if hour["snowfall"] or frozen else "rain"


def timing(spell: list[Hour], hours: list[Hour], now: datetime) -> str:
    """When some of a period's hours are: by the clock within a day, and otherwise by the day."""
    if len(spell) == len(hours):
        return "" if len(hours) == 1 else " throughout"
    if hours[-1]["time"] - hours[0]["time"] < DAY:
        start, end = spell[0]["time"], spell[-1]["time"] + HOUR
        gaps = " at times" if len(spell) < (end - start) / HOUR else ""
        return f"{gaps} until {end:%H:%M}" if start <= now else f"{gaps} from {start:%H:%M} to {end:%H:%M}"
    days = list(dict.fromkeys(day_name(hour["time"], now) for hour in spell))
    return f" {listed(days)}" if len(days) <= 4 else f" on {len(days)} days, starting {days[0]}"


def describe_spell(kind: str, hours: list[Hour], now: datetime, units: Units) -> str:
    """Such as "heavy snow is likely from 14:00 to 18:00 (90% chance, 6 cm)", or "" if there is none."""
    spell = [hour for hour in hours if falling(hour) == kind]
    if not spell:
        return ""
    likely = [hour for hour in spell if chance(hour) >= LIKELY or hour["precipitation_probability"] is None]
    codes = {hour["weather_code"] for hour in spell}
    name = f"heavy {kind}" if codes & HEAVY else kind
    if kind == "a thunderstorm":
        name += " with rain and hail" if codes & HAIL else " with rain"
    facts = [f"{max(chances):g}% chance"] if (chances := known(spell, "precipitation_probability")) else []
    if kind == "snow" and (depth := sum(known(spell, "snowfall"))):
        facts.append(shown(depth * 10, units.snow))
    elif kind != "snow" and (depth := sum(known(spell, "precipitation"))):
        facts.append(shown(depth, units.rain))
    verdict = f"{name} is {'likely' if likely else 'possible'}{timing(likely or spell, hours, now)}"
    return f"{verdict} ({', '.join(facts)})" if facts else verdict


def spells(hours: list[Hour], now: datetime, units: Units) -> str:
    return ", and ".join(filter(None, (describe_spell(kind, hours, now, units) for kind in KINDS)))


def rain(hours: list[Hour], now: datetime, units: Units) -> str:
    """Whatever falls, and whether it calls for an umbrella."""
    wet = [hour for hour in hours if falling(hour) not in (None, "snow")]
    falls, chances = spells(hours, now, units), known(hours, "precipitation_probability")
    if wet:
        doubtful = all(
            hour["precipitation_probability"] is not None and chance(hour) < LIKELY for hour in wet
        )
        return f"{falls}, so {'an umbrella may be useful' if doubtful else 'take an umbrella'}"
    if falls:
        return f"{falls}, but no rain"
    if not chances:
        return "the chance of rain is unknown"
    if len(chances) < len(hours):
        return f"the chance of rain is unknown for some hours, and at most {max(chances):g}% in the others"
    return f"rain is unlikely ({max(chances):g}% chance), so no umbrella is needed"


def none_of(what: str, hours: list[Hour]) -> str:
    """That something is not expected. An hour with no code is unknown, and never dry."""
    count = len(known(hours, "weather_code"))
    if not count:
        return f"the chance of {what} is unknown"
    return f"no {what} is expected" + (" in the hours that are known" if count < len(hours) else "")


def snow(hours: list[Hour], now: datetime, units: Units) -> str:
    return describe_spell("snow", hours, now, units) or none_of("snow", hours)


def storm(hours: list[Hour], now: datetime, units: Units) -> str:
    """A snowstorm is a storm too, so heavy snow is named here."""
    thunder = describe_spell("a thunderstorm", hours, now, units)
    if thunder and "hail" not in thunder:
        thunder += ", but no hail"
    heavy = [
        kind
        for kind in ("snow", "rain")
        if any(falling(h) == kind and h["weather_code"] in HEAVY for h in hours)
    ]
    others = [describe_spell(kind, hours, now, units) for kind in heavy]
    return "; ".join([thunder or none_of("thunderstorm or hail", hours), *others])


def ice(hours: list[Hour], now: datetime, units: Units) -> str:
    if sleet := describe_spell("freezing rain", hours, now, units):
        return f"{sleet}, so expect ice"
    if not (temperatures := known(hours, "temperature_2m")):
        return "the chance of ice is unknown"
    low = shown(min(temperatures), units.temperature)
    if frosty := [
        hour for hour in hours if hour["temperature_2m"] is not None and hour["temperature_2m"] <= 0
    ]:
        return f"frost is likely{timing(frosty, hours, now)} (low {low}), so there may be ice"
    return f"it stays above freezing (low {low}), so ice is unlikely"


def next_spell(topic: str, hours: list[Hour], later: list[Hour], now: datetime) -> str:
    """After a dry period, when rain or snow comes next. A model would take "none today" for "none at all"."""
    kinds = ["snow"] if topic == "snow" else [kind for kind in KINDS if kind != "snow"]
    if not known(later, "weather_code") or any(falling(hour) in kinds for hour in hours):
        return ""
    for hour in later:
        if falling(hour) in kinds:
            verdict = "likely" if chance(hour) >= LIKELY else "possible"
            return f"The next {topic} is {verdict} {day_name(hour['time'], now)} from {hour['time']:%H:%M}."
    return f"No {topic} shows in the rest of the forecast."
