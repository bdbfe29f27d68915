"""Any made-up places, clock and weather, answering in the shape of Open-Meteo's replies."""

import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta, timezone
from typing import Any
from zoneinfo import ZoneInfo

from react_course.tools.samples import SAMPLE_WEATHER
from react_course.weather.regions import in_full
from react_course.weather.words import bare

Json = dict[str, Any]
HOUR = timedelta(hours=1)
# Each variable's unit, its value on a mild dry day, and whether it describes the hour before its label.
VARIABLES = {
    "temperature_2m": ("°C", 15.0, False),
    "apparent_temperature": ("°C", 15.0, False),
    "relative_humidity_2m": ("%", 60, False),
    "wind_speed_10m": ("km/h", 10.0, False),
    "cloud_cover": ("%", 0, False),
    "weather_code": ("wmo code", 0, True),
    "precipitation_probability": ("%", 0, True),
    "precipitation": ("mm", 0.0, True),
    "snowfall": ("cm", 0.0, True),
    "wind_gusts_10m": ("km/h", 10.0, True),
    "uv_index": ("", 0.0, True),
}
MILD_DAY = {name: value for name, (_, value, _) in VARIABLES.items()} | {
    "sunrise": "07:00",
    "sunset": "18:00",
}


@dataclass(frozen=True)
class Place:
    name: str
    country: str
    code: str
    latitude: float
    longitude: float
    timezone: str = "UTC"
    region: str = ""
    kind: str = "PPL"  # GeoNames' feature code: PPLC is a capital, and PCLI a country
    population: int = 0
    postcodes: tuple[str, ...] = ()

    def as_result(self) -> Json:
        """As in the real service, a field with no value is left out."""
        names = {"code": "country_code", "region": "admin1", "kind": "feature_code"}
        fields = {names.get(name, name): value for name, value in asdict(self).items()}
        return {name: value for name, value in fields.items() if value or name.endswith("itude")}

    def matches(self, name: str, qualifier: str) -> bool:
        named = len(name) > 2 and bare(self.name).startswith(name) or name in map(bare, self.postcodes)
        return named and bare(in_full(qualifier)) in map(bare, ["", self.country, self.code, self.region])


@dataclass(frozen=True)
class World:
    """`now` is the time on every place's clock. `weather` describes the hour that starts at a local time."""

    now: datetime
    places: Sequence[Place]
    weather: Callable[[Place, datetime], Json]

    def search(self, params: Json) -> Json:
        """A geocoding reply. As in the real one, no match means no `results` key."""
        name, _, qualifier = (bare(part) for part in str(params.get("name", "")).partition(","))
        found = [place.as_result() for place in self.places if place.matches(name, qualifier)]
        results = found[: int(params.get("count", 10))]
        return ({"results": results} if results else {}) | {"generationtime_ms": 0.1, "note": SAMPLE_WEATHER}

    def at(self, place: Place, moment: datetime) -> Json:
        """Every variable for the hour in which a moment falls."""
        given = self.weather(
            place, moment.astimezone(ZoneInfo(place.timezone)).replace(minute=0, tzinfo=None)
        )
        hour = MILD_DAY | given
        return (
            hour
            | {"apparent_temperature": hour["temperature_2m"], "wind_gusts_10m": hour["wind_speed_10m"]}
            | given
        )

    def forecast(self, params: Json) -> Json:
        """A forecast reply for the nearest place, with the variables asked for. A 400 is a ValueError."""
        latitude, longitude = float(params["latitude"]), float(params["longitude"])
        for name, value, limit in (("Latitude", latitude, 90), ("Longitude", longitude, 180)):
            if not abs(value) <= limit:
                raise ValueError(f"{name} must be in range of -{limit} to {limit}°. Given: {value}.")
        if not 0 <= (days := int(params.get("forecast_days", 7))) <= 16:
            raise ValueError("Forecast days is invalid. Allowed range 0 to 16.")
        place = min(self.places, key=lambda p: math.dist((p.latitude, p.longitude), (latitude, longitude)))
        # As in the real service, today's offset is used for every label, even after a clock change.
        offset = ZoneInfo(place.timezone).utcoffset(self.now) or timedelta()
        now = self.now.replace(tzinfo=timezone(offset))
        times = [now.replace(hour=0, minute=0) + hour * HOUR for hour in range(24 * days)]
        reply = {"latitude": latitude, "longitude": longitude, "note": SAMPLE_WEATHER}
        reply |= {"timezone": place.timezone, "utc_offset_seconds": int(offset.total_seconds())}
        blocks = {
            "current": self.at(place, now) | {"time": label(now)},
            "hourly": self.hourly(place, times),
            "daily": self.daily(place, times[12::24]),
        }
        for block, values in blocks.items():
            if block in params:
                names = ["time", *params[block].split(",")]
                reply[f"{block}_units"] = {n: VARIABLES[n][0] if n in VARIABLES else "iso8601" for n in names}
                reply[block] = {name: values[name] for name in names}
        return reply

    def hourly(self, place: Place, times: list[datetime]) -> Json:
        hours = [self.at(place, time) for time in [time - HOUR for time in times[:1]] + times]
        columns = {
            name: [hour[name] for hour in (hours[:-1] if before else hours[1:])]
            for name, (_, _, before) in VARIABLES.items()
        }
        return {"time": [label(time) for time in times]} | columns

    def daily(self, place: Place, noons: list[datetime]) -> Json:
        def event(noon: datetime, name: str) -> str:
            hours, minutes = map(int, self.at(place, noon)[name].split(":"))
            midnight = noon.replace(hour=0, tzinfo=ZoneInfo(place.timezone))
            return label((midnight + timedelta(hours=hours, minutes=minutes)).astimezone(noon.tzinfo))

        events = {name: [event(noon, name) for noon in noons] for name in ("sunrise", "sunset")}
        return {"time": [f"{noon:%Y-%m-%d}" for noon in noons]} | events


def label(moment: datetime) -> str:
    return f"{moment:%Y-%m-%dT%H:%M}"
