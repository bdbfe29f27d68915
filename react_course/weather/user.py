"""Who is asking: their home, their units and their own words, against which a model's guesses show."""

import re
from typing import NamedTuple

from react_course.agent.errors import ToolError
from react_course.weather.places import find_place, find_places, lies_in, readings
from react_course.weather.regions import REGIONS, TOWNS
from react_course.weather.service import Json
from react_course.weather.units import METRIC, Units
from react_course.weather.words import bare, mentions

NO_PLACE = "I do not know where you are. Which town do you mean?"
# Words that say "where I am", and name no place.
HERE = re.compile(
    r"(\b(home|hometown|here|there|outside|local|near|nearby|me|my|your|our|the|this|users?|current"
    r"|location|position|place|spot|area|city|town|default|unknown|unspecified|none)\b ?)*"
)
NOT_STATES = re.compile(r"\b(?:[Ii]n|[Oo]r|[Oo]n|[Oo]k|[Hh]i|me|us)\b")  # though IN, OR and so on are


class TryAgain(ToolError):
    """A slip of the model's own, which it can fix. Only the user can fix the tools' other errors."""


class User(NamedTuple):
    home: str | None = None
    units: Units = METRIC
    question: str = ""  # empty if the words are not known, and then no place counts as a guess
    earlier: str = ""  # their earlier questions in this conversation


def was_said(name: str, said: str) -> bool:
    """Whether a town or a region was named, in full or by a short form such as "NYC" or "Tx"."""
    full = {REGIONS.get(bare(name)), TOWNS.get(bare(name))}
    forms = [short for short, long in [*TOWNS.items(), *REGIONS.items()] if long in full]
    return any(mentions(NOT_STATES.sub("_", said), form) for form in forms) if forms else mentions(said, name)


def regions_after(name: str, said: str) -> list[str]:
    """What could be a region in the words after a name, such as "Tx" in "Orange, Tx right now"."""
    endings = re.findall(rf"(?i)\b{re.escape(name)}(?:, ?| in | )(?=([^,?!\n]+))", said)
    words = [NOT_STATES.sub("_", ending).split() for ending in endings]
    return [" ".join(ending[:count]) for ending in words for count in (4, 3, 2, 1)]


def place_meant(city: str, user: User) -> Json:
    """The place that the user means. A model may make up a town or its state, or leave the state out."""
    if HERE.fullmatch(bare(city)):
        if not user.home:
            raise ToolError(NO_PLACE)
        return find_place(user.home)
    if not user.question:
        return find_place(city)
    said = "\n".join([user.question, user.earlier, user.home or ""])
    options = [
        (name, region) for name, region in readings(city) if "," in city or bare(region) in ("", *REGIONS)
    ]
    if not (named := [(name, region) for name, region in options if was_said(name, said)]):
        advice = 'Use their own words for the place, or "home" if they named none.' if user.home else NO_PLACE
        raise TryAgain(f"The user did not say {city[:80]}. {advice}")
    name, region = named[0]
    if region and was_said(region, said):
        return find_place(city)
    places = find_places(name)
    for region in regions_after(name, said):
        if bare(region) in REGIONS or any(lies_in(place, region) for place in places):
            return find_place(f"{name}, {region}")
    return places[0]
