"""Three sets of tools, over made-up data, for the held-out questions. No prompt mentions them."""

from typing import Any, Literal

from react_course.evaluation.toolsets import Toolset, entry
from react_course.tools.calculator import calculate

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


MEETING_ROOMS_TOOLS: Toolset = [room_details, booked_room, calculate]
GARDEN_TOOLS: Toolset = [plant_info, water_needed, calculate]
CAR_HIRE_TOOLS: Toolset = [daily_rate, car_specs, reserved_car, calculate]
TOOLSETS = {"meeting rooms": MEETING_ROOMS_TOOLS, "garden": GARDEN_TOOLS, "car hire": CAR_HIRE_TOOLS}
