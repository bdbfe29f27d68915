"""A made-up world of weather over real cities, in the shape of Open-Meteo's replies.

It is always 09:15 on 15 January 2027 here, and the weather never changes, so runs can be replayed.
"""

import math
import random
import unicodedata
from typing import Any, NamedTuple

from react_course.tools.samples import SAMPLE_WEATHER

NOW = "2027-01-15T09:15"
HOURS = [f"2027-01-{day}T{hour:02}:00" for day in (15, 16) for hour in range(24)]
UNITS = {
    "time": "iso8601",
    "temperature_2m": "°C",
    "relative_humidity_2m": "%",
    "precipitation_probability": "%",
    "wind_speed_10m": "km/h",
    "weather_code": "wmo code",
}


class City(NamedTuple):
    name: str
    country: str
    code: str
    latitude: float
    longitude: float
    january: float  # a typical temperature


CITIES = [
    City("Accra", "Ghana", "GH", 5.56, -0.2, 28),
    City("Amsterdam", "Netherlands", "NL", 52.37, 4.89, 6),
    City("Athens", "Greece", "GR", 37.98, 23.73, 11),
    City("Auckland", "New Zealand", "NZ", -36.85, 174.76, 21),
    City("Bangkok", "Thailand", "TH", 13.75, 100.5, 28),
    City("Beijing", "China", "CN", 39.91, 116.4, -4),
    City("Bengaluru", "India", "IN", 12.97, 77.59, 23),
    City("Berlin", "Germany", "DE", 52.52, 13.41, 5),
    City("Bogotá", "Colombia", "CO", 4.61, -74.08, 14),
    City("Buenos Aires", "Argentina", "AR", -34.61, -58.38, 25),
    City("Cairo", "Egypt", "EG", 30.06, 31.25, 15),
    City("Cape Town", "South Africa", "ZA", -33.93, 18.42, 22),
    City("Chennai", "India", "IN", 13.09, 80.28, 26),
    City("Chicago", "United States", "US", 41.85, -87.65, -5),
    City("Delhi", "India", "IN", 28.65, 77.23, 14),
    City("Dubai", "United Arab Emirates", "AE", 25.08, 55.31, 20),
    City("Dublin", "Ireland", "IE", 53.33, -6.25, 7),
    City("Hanoi", "Vietnam", "VN", 21.02, 105.84, 17),
    City("Helsinki", "Finland", "FI", 60.17, 24.94, -6),
    City("Istanbul", "Türkiye", "TR", 41.01, 28.95, 8),
    City("Jakarta", "Indonesia", "ID", -6.21, 106.85, 27),
    City("Lagos", "Nigeria", "NG", 6.45, 3.39, 28),
    City("Lima", "Peru", "PE", -12.04, -77.03, 23),
    City("Lisbon", "Portugal", "PT", 38.73, -9.15, 12),
    City("London", "United Kingdom", "GB", 51.51, -0.13, 7),
    City("Los Angeles", "United States", "US", 34.05, -118.24, 15),
    City("Madrid", "Spain", "ES", 40.42, -3.7, 8),
    City("Manila", "Philippines", "PH", 14.6, 120.98, 26),
    City("Mexico City", "Mexico", "MX", 19.43, -99.13, 14),
    City("Montreal", "Canada", "CA", 45.51, -73.59, -10),
    City("Mumbai", "India", "IN", 19.07, 72.88, 25),
    City("Nairobi", "Kenya", "KE", -1.28, 36.82, 20),
    City("New York", "United States", "US", 40.71, -74.01, 4),
    City("Oslo", "Norway", "NO", 59.91, 10.75, -4),
    City("Paris", "France", "FR", 48.85, 2.35, 7),
    City("Pune", "India", "IN", 18.52, 73.86, 21),
    City("Rome", "Italy", "IT", 41.89, 12.51, 9),
    City("San Francisco", "United States", "US", 37.77, -122.42, 11),
    City("São Paulo", "Brazil", "BR", -23.55, -46.64, 23),
    City("Seoul", "South Korea", "KR", 37.57, 126.98, -3),
    City("Singapore", "Singapore", "SG", 1.29, 103.85, 27),
    City("Sydney", "Australia", "AU", -33.87, 151.21, 23),
    City("Tokyo", "Japan", "JP", 35.69, 139.69, 8),
    City("Toronto", "Canada", "CA", 43.71, -79.4, -5),
    City("Ulaanbaatar", "Mongolia", "MN", 47.91, 106.88, -22),
    City("Vancouver", "Canada", "CA", 49.25, -123.12, 6),
    City("Winnipeg", "Canada", "CA", 49.88, -97.15, -16),
    City("Yakutsk", "Russia", "RU", 62.03, 129.72, -37),
]


def plain(name: str) -> str:
    """A name without case or accents."""
    letters = unicodedata.normalize("NFKD", name.strip().casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def search(params: dict[str, Any]) -> dict[str, Any]:
    """A geocoding reply. As in the real one, no match means no `results` key."""
    name, _, qualifier = (plain(part) for part in str(params.get("name", "")).partition(","))
    results = [
        {
            "name": c.name,
            "latitude": c.latitude,
            "longitude": c.longitude,
            "country_code": c.code,
            "country": c.country,
        }
        for c in CITIES
        if len(name) > 2
        and plain(c.name).startswith(name)
        and qualifier in ("", plain(c.country), plain(c.code))
    ]
    return ({"results": results} if results else {}) | {"generationtime_ms": 0.1, "note": SAMPLE_WEATHER}


def hourly(city: City) -> dict[str, list[Any]]:
    """Two days of weather. Each is dry, or has one spell of rain."""
    dice = random.Random(f"weather in {city.name}")
    rows = []
    for _ in range(2):
        mean, wind = city.january + dice.uniform(-2, 2), dice.uniform(6, 32)
        peak = dice.randint(70, 95) if dice.random() < 0.5 else 0
        wettest, dry, sky = dice.randint(13, 19), dice.randint(2, 15), dice.randint(0, 3)
        for hour in range(24):
            warmth = math.cos((hour - 15) * math.pi / 12)
            temperature = round(mean + 3 * warmth, 1)
            chance = peak - 4 * abs(hour - wettest) if peak and abs(hour - wettest) < 3 else dry
            code = sky if chance < 50 else 61 if temperature > 0 else 71
            rows.append(
                (temperature, round(60 - 15 * warmth + dry), chance, round(wind + 2 * warmth, 1), code)
            )
    return {"time": HOURS} | dict(zip(list(UNITS)[1:], map(list, zip(*rows, strict=True)), strict=True))


def forecast(params: dict[str, Any]) -> dict[str, Any]:
    """A forecast reply for the nearest city, with the variables asked for. Raises ValueError for a 400."""
    latitude, longitude = float(params["latitude"]), float(params["longitude"])
    for name, value, limit in (("Latitude", latitude, 90), ("Longitude", longitude, 180)):
        if not abs(value) <= limit:
            raise ValueError(f"{name} must be in range of -{limit} to {limit}°. Given: {value}.")
    city = min(CITIES, key=lambda c: math.dist((c.latitude, c.longitude), (latitude, longitude)))
    hours = hourly(city)
    blocks: dict[str, dict[str, Any]] = {
        "hourly": hours,
        "current": {name: values[9] for name, values in hours.items()} | {"time": NOW},
    }
    reply: dict[str, Any] = {"latitude": latitude, "longitude": longitude, "note": SAMPLE_WEATHER}
    for block, values in blocks.items():
        if block in params:
            names = ["time", *params[block].split(",")]
            reply[f"{block}_units"] = {name: UNITS[name] for name in names}
            reply[block] = {name: values[name] for name in names}
    return reply
