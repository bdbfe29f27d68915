"""Open-Meteo's two endpoints: a name to places, and a place to a forecast."""

import os
from typing import Any

from react_course.agent.errors import ToolError
from react_course.tools.samples import SAMPLE_WEATHER, using_samples
from react_course.tools.web import get_json
from react_course.weather.samples import SAMPLE_WORLD

GEOCODING_URL = "https://geocoding-api.open-meteo.com/v1/search"
FORECAST_URL = "https://api.open-meteo.com/v1/forecast"
FORECAST_DAYS = 16

# Open-Meteo gives these for the moment of their time label,
AT_THE_HOUR = [
    "temperature_2m",
    "apparent_temperature",
    "relative_humidity_2m",
    "wind_speed_10m",
    "cloud_cover",
]
# and these for the hour that ends at it.
OVER_THE_HOUR = [
    "weather_code",
    "precipitation_probability",
    "precipitation",
    "snowfall",
    "wind_gusts_10m",
    "uv_index",
]

Json = dict[str, Any]


def is_sample(reply: Json) -> bool:
    return reply.get("note") == SAMPLE_WEATHER


def search_places(name: str) -> Json:
    """The places with this name, best match first. With no match, the reply has no `results`."""
    params = {"name": name, "count": 100}
    if using_samples():
        return SAMPLE_WORLD.search(params)
    return get_json(os.environ.get("OPEN_METEO_GEOCODING_URL", GEOCODING_URL), params, "Open-Meteo")


def fetch_forecast(latitude: float, longitude: float) -> Json:
    """The weather now, and by the hour for 16 days, in metric units."""
    params = {
        "latitude": latitude,
        "longitude": longitude,
        "current": ",".join([*AT_THE_HOUR, "weather_code", "wind_gusts_10m"]),
        "hourly": ",".join(AT_THE_HOUR + OVER_THE_HOUR),
        "daily": "sunrise,sunset",
        "timezone": "auto",
        "forecast_days": FORECAST_DAYS,
    }
    if not using_samples():
        return get_json(os.environ.get("OPEN_METEO_FORECAST_URL", FORECAST_URL), params, "Open-Meteo")
    try:
        return SAMPLE_WORLD.forecast(params)
    except ValueError as error:
        raise ToolError(str(error)) from None
