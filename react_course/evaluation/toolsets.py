"""Six sets of tools, over made-up data, for the development questions. No prompt mentions them."""

from collections.abc import Callable
from typing import Any, Literal, TypeVar

from react_course.agent.errors import ToolError
from react_course.tools.calculator import calculate

Value = TypeVar("Value")

BOOKS = {
    "The Salt Road": ("B-214", 320, 1998),
    "Winter Orchard": ("C-731", 184, 2011),
    "A Map of Moths": ("A-408", 452, 1987),
    "Glass Harbour": ("D-125", 276, 2019),
}
COPIES = {"B-214": 3, "C-731": 0, "A-408": 7, "D-125": 12}
JOURNEYS = {
    ("Ashby", "Corwen"): (95, 18.5),
    ("Corwen", "Dunmore"): (140, 27.0),
    ("Dunmore", "Elgin"): (55, 9.75),
}
SERVERS = {
    "atlas": {"cpu": 37, "memory": 81, "disk": 64},
    "birch": {"cpu": 92, "memory": 45, "disk": 28},
    "comet": {"cpu": 14, "memory": 58, "disk": 73},
}
TEAMS = {"atlas": "Payments", "birch": "Search", "comet": "Billing"}
EXTENSIONS = {"Payments": 4417, "Search": 2903, "Billing": 5568}
ROOMS = {
    "Juniper": {"seats": 14, "floor": 3, "dollars_per_hour": 42},
    "Lantern": {"seats": 6, "floor": 1, "dollars_per_hour": 19},
    "Summit": {"seats": 38, "floor": 5, "dollars_per_hour": 85},
    "Quarry": {"seats": 22, "floor": 2, "dollars_per_hour": 56},
}
BOOKINGS = {"5081": "Summit", "5144": "Lantern", "5270": "Juniper"}
PLANTS: dict[str, dict[str, Any]] = {
    "basil": {"bed": "Gatehouse", "spacing_cm": 25, "days_to_harvest": 62},
    "leek": {"bed": "Pondside", "spacing_cm": 15, "days_to_harvest": 130},
    "radish": {"bed": "Old Wall", "spacing_cm": 6, "days_to_harvest": 28},
    "kale": {"bed": "Pondside", "spacing_cm": 45, "days_to_harvest": 75},
}
BED_LITRES = {"Gatehouse": 18, "Pondside": 34, "Old Wall": 11}
DAILY_RATES = {
    "hatchback": {"summer": 47, "winter": 33},
    "estate": {"summer": 68, "winter": 52},
    "minivan": {"summer": 94, "winter": 76},
}
CARS = {
    "hatchback": {"seats": 4, "range_km": 540, "boot_litres": 285},
    "estate": {"seats": 5, "range_km": 720, "boot_litres": 610},
    "minivan": {"seats": 8, "range_km": 655, "boot_litres": 830},
}
RESERVATIONS = {"KQT": "estate", "MZR": "minivan", "WLB": "hatchback"}


def entry(table: dict[str, Value], name: str, what: str) -> Value:
    for key, value in table.items():
        if key.lower() == name.strip().lower():
            return value
    raise ToolError(f"No {what} called {name} was found.")


def find_book(title: str) -> dict[str, Any]:
    """Find a book's shelf code, page count and year."""
    return dict(zip(("shelf_code", "pages", "year"), entry(BOOKS, title, "book"), strict=True))


def copies_on_shelf(shelf_code: str) -> int:
    """Count the copies available under a shelf code."""
    return entry(COPIES, shelf_code, "shelf code")


def journey(origin: str, destination: str) -> tuple[int, float]:
    routes = {f"{a} to {b}": facts for pair, facts in JOURNEYS.items() for a, b in (pair, pair[::-1])}
    return entry(routes, f"{origin} to {destination}", "route")


def train_time(origin: str, destination: str) -> str:
    """How long the train takes between two stations."""
    return f"{journey(origin, destination)[0]} minutes"


def train_fare(origin: str, destination: str) -> str:
    """The price of one ticket between two stations."""
    return f"£{journey(origin, destination)[1]:.2f}"


def server_usage(server: str, resource: Literal["cpu", "memory", "disk"]) -> str:
    """How much of a resource a server is using."""
    return f"{entry(SERVERS, server, 'server')[resource]}%"


def server_owner(server: str) -> str:
    """The team that owns a server."""
    return entry(TEAMS, server, "server")


def team_phone(team: str) -> str:
    """A team's phone extension."""
    return f"extension {entry(EXTENSIONS, team.lower().removesuffix(' team'), 'team')}"


def room_details(room: str) -> dict[str, int]:
    """Look up a meeting room's seats, floor and hourly price."""
    return entry(ROOMS, room, "room")


def booked_room(booking_number: int) -> str:
    """Look up which room a booking is for."""
    return entry(BOOKINGS, str(booking_number), "booking")


def plant_info(plant: str) -> dict[str, Any]:
    """Get the bed a plant grows in, its spacing and its days to harvest."""
    return entry(PLANTS, plant, "plant")


def water_needed(bed: str) -> str:
    """How much water a garden bed needs each day."""
    return f"{entry(BED_LITRES, bed.lower().removesuffix(' bed'), 'bed')} litres"


def daily_rate(car_type: str, season: Literal["summer", "winter"]) -> str:
    """Find the cost of hiring a type of car for one day."""
    return f"${entry(entry(DAILY_RATES, car_type, 'car type'), season, 'season')} per day"


def car_specs(car_type: str) -> dict[str, int]:
    """Find the seats, range and boot size of a type of car."""
    return entry(CARS, car_type, "car type")


def reserved_car(reservation_code: str) -> str:
    """Find the type of car held under a reservation code."""
    return entry(RESERVATIONS, reservation_code, "reservation")


Toolset = list[Callable[..., Any]]
LIBRARY: Toolset = [find_book, copies_on_shelf, calculate]
TRAINS: Toolset = [train_time, train_fare, calculate]
HELP_DESK: Toolset = [server_usage, server_owner, team_phone, calculate]
ROOM_BOOKING: Toolset = [room_details, booked_room, calculate]
CAR_HIRE: Toolset = [daily_rate, car_specs, reserved_car, calculate]
TOOLSETS: dict[str, Toolset] = {
    "library": LIBRARY,
    "trains": TRAINS,
    "servers": HELP_DESK,
    "meeting rooms": ROOM_BOOKING,
    "garden": [plant_info, water_needed, calculate],
    "car hire": CAR_HIRE,
}
