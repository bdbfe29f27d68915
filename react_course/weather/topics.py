"""Some hours of weather in a few words, for each topic. Every number comes with a verdict."""

from collections.abc import Callable
from datetime import datetime
from statistics import mean, mode

from react_course.weather.forecast import Hour, known
from react_course.weather.precipitation import ice, none_of, rain, snow, storm, timing
from react_course.weather.times import DAY, day_name
from react_course.weather.units import Units, shown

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
    "snow": [71, 73, 77],
    "heavy snow": [75],
    "rain showers": [80, 81, 82],
    "snow showers": [85, 86],
    "thunderstorm": [95],
    "thunderstorm with hail": [96, 99],
}
CONDITIONS = {code: words for words, codes in WMO_CODES.items() for code in codes}

# Each verdict holds from its value upwards. The values are in °C, km/h, per cent and UV index.
WARMTH = {-273: "freezing", 0.1: "cold", 10: "cool", 16: "mild", 21: "warm", 28: "hot"}
CLOTHES = {
    -273: "wear a heavy coat, a hat and gloves",
    5: "wear a warm jacket",
    12: "wear a light jacket",
    18: "no jacket is needed",
    23: "no jacket is needed, and shorts are fine",
}
WINDS = {0: "not windy", 20: "breezy", 30: "windy", 50: "very windy", 75: "a severe gale"}
DAMPNESS = {0: "dry air", 35: "not humid", 70: "humid"}
CLOUDS = {0: "clear", 30: "partly cloudy", 70: "cloudy"}
SUNBURN = {
    0: "low, so no sunscreen is needed",
    3: "moderate, so wear sunscreen",
    6: "high, so wear sunscreen",
}


def verdict(value: float, scale: dict[float, str] | dict[int, str]) -> str:
    return [words for least, words in scale.items() if value >= least][-1]


def daytime(hours: list[Hour]) -> list[Hour]:
    """The waking hours of whole days. A shorter period is taken as it is."""
    return [hour for hour in hours if 7 <= hour["time"].hour < 20] if len(hours) > 12 else hours


def conditions(hours: list[Hour], now: datetime, units: Units) -> str:
    """The commonest state of the sky."""
    codes = known(daytime(hours), "weather_code")
    sky = CONDITIONS.get(int(mode(codes)), "") if codes else ""
    if not sky:
        return "conditions unknown"
    return (
        sky
        if len(set(codes)) == 1
        else f"mostly {sky.removeprefix('mostly ')}".replace("mostly partly", "partly")
    )


def temperature(hours: list[Hour], now: datetime, units: Units) -> str:
    values = known(hours, "temperature_2m")
    if not values:
        return "temperature unknown"
    high, low = (f"{shown(v, units.temperature)} ({verdict(v, WARMTH)})" for v in (max(values), min(values)))
    return f"temperature {high}" if len(hours) == 1 else f"high {high}, low {low}"


def feels_like(hours: list[Hour], now: datetime, units: Units) -> str:
    values = known(hours, "apparent_temperature")
    if not values or values == known(hours, "temperature_2m"):
        return ""
    ends = dict.fromkeys(shown(value, units.temperature) for value in (min(values), max(values)))
    return f"feels like {' to '.join(ends)}"


def over_the_days(hours: list[Hour], now: datetime, units: Units) -> str:
    """For several days: the average, and which days have the high and the low."""
    hours = [hour for hour in hours if hour["temperature_2m"] is not None]
    if not hours or hours[-1]["time"] - hours[0]["time"] <= DAY:
        return ""
    warmest, coldest = (pick(hours, key=lambda hour: hour["temperature_2m"])["time"] for pick in (max, min))
    average = shown(mean(known(hours, "temperature_2m")), units.temperature)
    return f"average {average}, warmest {day_name(warmest, now)}, coldest {day_name(coldest, now)}"


def clothing(hours: list[Hour], now: datetime, units: Units) -> str:
    values = known(daytime(hours), "apparent_temperature") or known(daytime(hours), "temperature_2m")
    return verdict(min(values), CLOTHES) if values else ""


def wind(hours: list[Hour], now: datetime, units: Units) -> str:
    if not (speeds := known(hours, "wind_speed_10m")):
        return "wind unknown"
    top, gust = max(speeds), max(known(hours, "wind_gusts_10m"), default=0)
    words = f"wind {'up to ' if len(hours) > 1 else ''}{shown(top, units.speed)} ({verdict(top, WINDS)})"
    return words + (f" with gusts of {shown(gust, units.speed)}" if gust >= max(40, top + 1) else "")


def gusts(hours: list[Hour], now: datetime, units: Units) -> str:
    """The gusts that `wind` found too light to mention."""
    gust = max(known(hours, "wind_gusts_10m"), default=0)
    return f"gusts of {shown(gust, units.speed)}" if 0 < gust < 40 else ""


def humidity(hours: list[Hour], now: datetime, units: Units) -> str:
    if not (values := known(hours, "relative_humidity_2m")):
        return "humidity unknown"
    ends = dict.fromkeys(f"{value:g}%" for value in (min(values), max(values)))
    return f"humidity {' to '.join(ends)} ({verdict(mean(values), DAMPNESS)})"


def cloud(hours: list[Hour], now: datetime, units: Units) -> str:
    hours = daytime(hours)
    if not (values := known(hours, "cloud_cover")):
        return "cloud cover unknown"
    sky = verdict(mean(values), CLOUDS)
    if any(known(hours, "uv_index")):  # the sun is up
        sky = {"clear": "sunny", "cloudy": "cloudy, not sunny"}.get(sky, "partly cloudy, with some sun")
    return f"{sky} ({mean(values):.0f}% cloud cover)"


def fog(hours: list[Hour], now: datetime, units: Units) -> str:
    foggy = [hour for hour in hours if hour["weather_code"] in WMO_CODES["fog"]]
    return f"fog is expected{timing(foggy, hours, now)}" if foggy else none_of("fog", hours)


def uv(hours: list[Hour], now: datetime, units: Units) -> str:
    if not (values := known(hours, "uv_index")):
        return "UV index unknown"
    top = round(max(values), 1)
    return f"the UV index {'reaches' if len(hours) > 1 else 'is'} {top:g}, which is {verdict(top, SUNBURN)}"


Describer = Callable[[list[Hour], datetime, Units], str]
TOPICS: dict[str, list[Describer]] = {
    "all": [conditions, temperature, wind, rain, clothing],
    "temperature": [temperature, feels_like, over_the_days],
    "clothing": [temperature, clothing, rain],
    "rain": [rain],
    "snow": [snow],
    "ice": [ice],
    "storm": [storm, wind],
    "wind": [wind, gusts],
    "humidity": [humidity],
    "sunshine": [cloud],
    "cloud": [cloud],
    "fog": [fog],
    "uv": [uv],
}


def describe(describers: list[Describer], hours: list[Hour], now: datetime, units: Units) -> str:
    return "; ".join(filter(None, (describer(hours, now, units) for describer in describers)))
