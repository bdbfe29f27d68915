"""Made-up weather over real cities.

It is always 09:15 on Friday 15 January 2027 here, and the weather never changes, so runs can be replayed.
"""

import math
import random
from datetime import datetime, timedelta
from functools import cache
from typing import Any

from react_course.weather.world import Json, Place, World

NOW = datetime(2027, 1, 15, 9, 15)
DAYS = 16
# Each city, with a typical January temperature.
JANUARY = {
    Place("Accra", "Ghana", "GH", 5.56, -0.2): 28,
    Place("Amsterdam", "Netherlands", "NL", 52.37, 4.89): 6,
    Place("Athens", "Greece", "GR", 37.98, 23.73): 11,
    Place("Auckland", "New Zealand", "NZ", -36.85, 174.76): 21,
    Place("Bangkok", "Thailand", "TH", 13.75, 100.5): 28,
    Place("Beijing", "China", "CN", 39.91, 116.4): -4,
    Place("Bengaluru", "India", "IN", 12.97, 77.59): 23,
    Place("Berlin", "Germany", "DE", 52.52, 13.41): 5,
    Place("Bogotá", "Colombia", "CO", 4.61, -74.08): 14,
    Place("Buenos Aires", "Argentina", "AR", -34.61, -58.38): 25,
    Place("Cairo", "Egypt", "EG", 30.06, 31.25): 15,
    Place("Cape Town", "South Africa", "ZA", -33.93, 18.42): 22,
    Place("Chennai", "India", "IN", 13.09, 80.28): 26,
    Place("Chicago", "United States", "US", 41.85, -87.65, region="Illinois"): -5,
    Place("Delhi", "India", "IN", 28.65, 77.23): 14,
    Place("Dubai", "United Arab Emirates", "AE", 25.08, 55.31): 20,
    Place("Dublin", "Ireland", "IE", 53.33, -6.25): 7,
    Place("Hanoi", "Vietnam", "VN", 21.02, 105.84): 17,
    Place("Helsinki", "Finland", "FI", 60.17, 24.94): -6,
    Place("Istanbul", "Türkiye", "TR", 41.01, 28.95): 8,
    Place("Jakarta", "Indonesia", "ID", -6.21, 106.85): 27,
    Place("Lagos", "Nigeria", "NG", 6.45, 3.39): 28,
    Place("Leeds", "United Kingdom", "GB", 53.8, -1.55, region="England"): 5,
    Place("Lima", "Peru", "PE", -12.04, -77.03): 23,
    Place("Lisbon", "Portugal", "PT", 38.73, -9.15): 12,
    Place("London", "United Kingdom", "GB", 51.51, -0.13): 7,
    Place("Los Angeles", "United States", "US", 34.05, -118.24, region="California"): 15,
    Place("Madrid", "Spain", "ES", 40.42, -3.7): 8,
    Place("Manila", "Philippines", "PH", 14.6, 120.98): 26,
    Place("Mexico City", "Mexico", "MX", 19.43, -99.13): 14,
    Place("Montreal", "Canada", "CA", 45.51, -73.59, region="Quebec"): -10,
    Place("Mumbai", "India", "IN", 19.07, 72.88): 25,
    Place("Nairobi", "Kenya", "KE", -1.28, 36.82): 20,
    Place("New York", "United States", "US", 40.71, -74.01, region="New York"): 4,
    Place("Oslo", "Norway", "NO", 59.91, 10.75): -4,
    Place("Paris", "France", "FR", 48.85, 2.35): 7,
    Place("Portland", "United States", "US", 45.52, -122.68, region="Oregon"): 6,
    Place("Portland", "United States", "US", 43.66, -70.26, region="Maine"): -4,
    Place("Pune", "India", "IN", 18.52, 73.86): 21,
    Place("Rome", "Italy", "IT", 41.89, 12.51): 9,
    Place("San Francisco", "United States", "US", 37.77, -122.42, region="California"): 11,
    Place("São Paulo", "Brazil", "BR", -23.55, -46.64): 23,
    Place("Seoul", "South Korea", "KR", 37.57, 126.98): -3,
    Place("Singapore", "Singapore", "SG", 1.29, 103.85): 27,
    Place("Sydney", "Australia", "AU", -33.87, 151.21): 23,
    Place("Tokyo", "Japan", "JP", 35.69, 139.69): 8,
    Place("Toronto", "Canada", "CA", 43.71, -79.4, region="Ontario"): -5,
    Place("Ulaanbaatar", "Mongolia", "MN", 47.91, 106.88): -22,
    Place("Vancouver", "Canada", "CA", 49.25, -123.12, region="British Columbia"): 6,
    Place("Winnipeg", "Canada", "CA", 49.88, -97.15, region="Manitoba"): -16,
    Place("Yakutsk", "Russia", "RU", 62.03, 129.72): -37,
    Place("York", "United Kingdom", "GB", 53.96, -1.08, region="England"): 4,
}
CITIES = list(JANUARY)


def daylight(city: Place) -> float:
    """Roughly how many hours the sun is up in mid-January, when it stands over 21° south."""
    return 24 / math.pi * math.acos(math.tan(math.radians(city.latitude)) * math.tan(math.radians(21)))


@cache
def sample_hours(city: Place) -> list[Json]:
    """Every hour from the start of today. Each day is dry, or has one spell of rain, snow or thunder."""
    dice, hours, sun = random.Random(f"weather in {city.name}"), [], daylight(city)
    for _ in range(DAYS):
        mean, wind = JANUARY[city] + dice.uniform(-2, 2), dice.uniform(6, 32)
        peak = dice.randint(70, 95) if dice.random() < 0.5 else 0
        wettest, dry, sky = dice.randint(13, 19), dice.randint(2, 15), dice.randint(0, 3)
        for hour in range(24):
            warmth = math.cos((hour - 15) * math.pi / 12)
            temperature, speed = round(mean + 3 * warmth, 1), round(wind + 2 * warmth, 1)
            chance = peak - 4 * abs(hour - wettest) if peak and abs(hour - wettest) < 3 else dry
            wet, height = chance >= 50, max(0, 1 - abs(hour - 12) / (sun / 2))
            falls = 71 if mean <= 0 else 95 if mean > 25 and peak > 85 else 61
            hours.append(
                {
                    "temperature_2m": temperature,
                    "apparent_temperature": round(temperature + (2 if mean > 24 else -speed / 8), 1),
                    "relative_humidity_2m": round(60 - 15 * warmth + dry),
                    "wind_speed_10m": speed,
                    "wind_gusts_10m": round(speed * 1.5, 1),
                    "weather_code": falls if wet else sky,
                    "cloud_cover": 100 if wet else [5, 20, 55, 95][sky],
                    "precipitation_probability": chance,
                    "precipitation": 0.8 if wet else 0.0,
                    "snowfall": 0.6 if wet and falls == 71 else 0.0,
                    "uv_index": round(height * max(0.5, 11 - abs(city.latitude + 21) / 7), 1),
                    "sunrise": f"{NOW.replace(hour=12) - timedelta(hours=sun / 2):%H:%M}",
                    "sunset": f"{NOW.replace(hour=12) + timedelta(hours=sun / 2):%H:%M}",
                }
            )
    return hours


def sample_weather(city: Place, hour: datetime) -> Json:
    return sample_hours(city)[max(0, (hour.date() - NOW.date()).days * 24 + hour.hour)]


def hourly(city: Place) -> dict[str, list[Any]]:
    """A city's weather as a list for each variable. Item 15 is for the hour from 15:00 today."""
    hours = sample_hours(city)
    return {name: [hour[name] for hour in hours] for name in hours[0]}


SAMPLE_WORLD = World(NOW, CITIES, sample_weather)
