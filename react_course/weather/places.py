"""From a name, as people write it, to one town."""

from react_course.agent.errors import ToolError
from react_course.weather.regions import REGIONS, TOWNS, in_full
from react_course.weather.service import Json, is_sample, search_places
from react_course.weather.words import bare

MAX_NAME = 100  # characters


def place_name(place: Json) -> str:
    """The name with its state and country, so that a wrong match is noticed."""
    parts = [place.get("name"), place.get("admin1"), place.get("country") or place.get("country_code")]
    return ", ".join(dict.fromkeys(part for part in parts if part))


def lies_in(place: Json, region: str) -> bool:
    """Whether a region, such as "OH" or "Portugal", is this place's county, state or country."""
    known = {bare(place.get(key) or "") for key in ("admin2", "admin1", "country", "country_code")}
    return bool((known - {""}) & {bare(region).removeprefix("the "), bare(in_full(region))})


def readings(city: str) -> list[tuple[str, str]]:
    """The ways to take some words as (name, region). With no comma, the region could start at any word."""
    if "," in city:
        name, region, *_ = city.split(",")
        return [(name.strip(), region.strip())]
    words = city.split()
    cuts = range(len(words), max(0, len(words) - 4), -1)
    return [(" ".join(words[:cut]).removesuffix(" in"), " ".join(words[cut:])) for cut in cuts]


def matches(name: str, region: str) -> list[Json]:
    """The places with this name in this region. Paris, Texas must never become Paris, France."""
    name = TOWNS.get(bare(name), name)
    places = search_places(name).get("results") or []
    if region:
        nearby = [place for place in places if lies_in(place, region)]
        places = nearby or (places and search_places(f"{name}, {region}").get("results")) or []
    return [place for place in places if None not in (place.get("latitude"), place.get("longitude"))]


def is_country(places: list[Json]) -> bool:
    """Whether the best match is a country or a continent. Singapore is one, but is its own capital too."""
    best = places[0]
    capitals = [place.get("name") for place in places if place.get("feature_code") == "PPLC"]
    return (best.get("feature_code") or "").startswith(("PCL", "CONT")) and best.get("name") not in capitals


def find_places(city: str) -> list[Json]:
    """The towns that "Paris", "Paris, Texas" or "Paris TX" could mean, best match first."""
    if not bare(city) or len(city) > MAX_NAME:
        raise ToolError(f"A town's name has from 1 to {MAX_NAME} characters.")
    first, _, rest = (bare(part).removeprefix("the ") for part in city.partition(","))
    if first in REGIONS and first not in TOWNS and REGIONS.get(rest, "United States") == "United States":
        raise ToolError(f"{in_full(first)} is too large for one forecast. Which town do you mean?")
    for name, region in readings(city):
        if places := matches(name, region):
            if is_country(places):
                raise ToolError(f"{places[0]['name']} is too large for one forecast. Which town do you mean?")
            return places
    where = " in the sample data" if is_sample(search_places(readings(city)[0][0])) else ""
    raise ToolError(f"No place called {city} was found{where}. Which town is it near?")


def find_place(city: str) -> Json:
    return find_places(city)[0]
