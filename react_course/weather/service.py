"""Open-Meteo's two endpoints: a name to a place, and a place to a forecast."""

import os
from typing import Any

from react_course.agent.errors import ToolError
from react_course.tools.samples import SAMPLE_WEATHER, using_samples
from react_course.tools.web import get_json
from react_course.weather import samples as sample_weather

GEOCODING_URL = "https://geocoding-api.open-meteo.com/v1/search"
FORECAST_URL = "https://api.open-meteo.com/v1/forecast"
COUNTRY_CODES = {"uk": "GB", "england": "GB", "scotland": "GB", "wales": "GB", "usa": "US", "uae": "AE"}

Json = dict[str, Any]


def source(reply: Json) -> str:
    """The credit that goes beside the data, or the warning that it is made up."""
    return f"({SAMPLE_WEATHER})" if reply.get("note") == SAMPLE_WEATHER else "(data: Open-Meteo.com)"


def search_places(name: str) -> Json:
    params = {"name": name, "count": 10}
    if using_samples():
        return sample_weather.search(params)
    return get_json(os.environ.get("OPEN_METEO_GEOCODING_URL", GEOCODING_URL), params, "Open-Meteo")


def find_place(city: str) -> Json:
    """The best match for "Paris" or "Paris, France", with its `source`."""
    name, _, region = (part.strip() for part in city.partition(","))
    reply = search_places(city.strip())
    places = reply.get("results") or []
    if region and not places:
        # The service knows few ways to write a region. Paris, Texas must still not become Paris, France.
        reply = search_places(name)
        places = [place for place in reply.get("results") or [] if lies_in(place, region)]
    places = [place for place in places if None not in (place.get("latitude"), place.get("longitude"))]
    if not places:
        where = " in the sample data" if reply.get("note") == SAMPLE_WEATHER else ""
        raise ToolError(f"No place called {city[:80]} was found{where}.")
    return places[0] | {"source": source(reply)}


def lies_in(place: Json, region: str) -> bool:
    """Whether a region, such as "UK" or the first part of "Texas, USA", is this place's state or country."""
    known = {sample_weather.plain(place.get(key) or "") for key in ("country", "country_code", "admin1")}
    first = sample_weather.plain(region.split(",")[0].replace(".", ""))
    return bool(first) and (first in known or COUNTRY_CODES.get(first, "?").lower() in known)


def place_name(place: Json) -> str:
    """The name with its country, so that a wrong match is noticed."""
    return ", ".join(filter(None, [place.get("name"), place.get("country") or place.get("country_code")]))


def fetch_forecast(latitude: float, longitude: float) -> Json:
    """The weather now, and by the hour for today and tomorrow, in the place's own time."""
    params = {
        "latitude": latitude,
        "longitude": longitude,
        "current": "temperature_2m,relative_humidity_2m,wind_speed_10m,weather_code",
        "hourly": "temperature_2m,precipitation_probability,wind_speed_10m,weather_code",
        "timezone": "auto",
        "forecast_days": 3,  # just after midnight in India, the service's first day is still yesterday
    }
    if not using_samples():
        return get_json(os.environ.get("OPEN_METEO_FORECAST_URL", FORECAST_URL), params, "Open-Meteo")
    try:
        return sample_weather.forecast(params)
    except ValueError as error:
        raise ToolError(str(error)) from None
