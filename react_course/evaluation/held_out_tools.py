"""The held-out questions on other tools: four sets of tools over made-up data, never to be tuned on."""

from typing import Any, Literal

from react_course.evaluation.scoring import Expected, NotFound, Number, Words
from react_course.evaluation.toolsets import Toolset, entry
from react_course.tools.calculator import calculate

PARCELS: dict[str, dict[str, Any]] = {
    "PX41": {"depot": "Northgate", "weight_kg": 7},
    "PX58": {"depot": "Riverside", "weight_kg": 13},
    "PX73": {"depot": "Hillcrest", "weight_kg": 4},
    "PX90": {"depot": "Old Docks", "weight_kg": 22},
}
DEPOTS = {
    "Northgate": {"manager": "Imran", "loading_bays": 17},
    "Riverside": {"manager": "Celia", "loading_bays": 9},
    "Hillcrest": {"manager": "Tomas", "loading_bays": 26},
}
POSTAGE = {"standard": 3.5, "express": 6.25}
PETS: dict[str, dict[str, Any]] = {
    "Biscuit": {"owner": "Nadia", "weight_kg": 18, "medicine": "Carvex"},
    "Mango": {"owner": "Owen", "weight_kg": 6, "medicine": "Felodin"},
    "Pepper": {"owner": "Ruth", "weight_kg": 31, "medicine": "Ostrel"},
    "Ziggy": {"owner": "Kofi", "weight_kg": 11, "medicine": "Carvex"},
}
MEDICINES: dict[str, dict[str, Any]] = {
    "Carvex": {"mg_per_kg": 4, "course_days": 14},
    "Felodin": {"mg_per_kg": 2.5, "course_days": 10},
    "Ostrel": {"mg_per_kg": 7, "course_days": 21},
}
OWED = {"Nadia": 145, "Owen": 62, "Ruth": 230}
STUDENTS = {"Amara": "Pottery", "Ben": "Welding", "Chloe": "Spanish", "Dev": "Pottery"}
COURSES: dict[str, dict[str, Any]] = {
    "Pottery": {"tutor": "Lindqvist", "weeks": 12, "fee": 180},
    "Welding": {"tutor": "Okafor", "weeks": 8, "fee": 340},
    "Spanish": {"tutor": "Marquez", "weeks": 15, "fee": 255},
}
OFFICES = {"Lindqvist": 214, "Okafor": 109, "Marquez": 327}
BANDS = {
    "Velvet Static": {"stage": "Meadow", "set_minutes": 75},
    "The Lamplighters": {"stage": "Barn", "set_minutes": 40},
    "Northern Tide": {"stage": "Lakeside", "set_minutes": 55},
}
CAPACITY = {"Meadow": 4800, "Barn": 650, "Lakeside": 1900}
TICKETS = {"Friday": {"adult": 48, "child": 19}, "Saturday": {"adult": 64, "child": 27}}


def track_parcel(parcel_id: str) -> dict[str, Any]:
    """Find which depot holds a parcel, and its weight."""
    return entry(PARCELS, parcel_id, "parcel")


def depot_details(depot: str) -> dict[str, Any]:
    """Find a depot's manager and its number of loading bays."""
    return entry(DEPOTS, depot.lower().removesuffix(" depot"), "depot")


def postage_rate(service: Literal["standard", "express"]) -> str:
    """The price of sending one kilogram."""
    return f"£{entry(POSTAGE, service, 'service'):.2f} per kg"


def pet_record(name: str) -> dict[str, Any]:
    """Get a pet's owner, weight and medicine."""
    return entry(PETS, name, "pet")


def medicine_guide(medicine: str) -> dict[str, Any]:
    """Get a medicine's daily dose for each kilogram of body weight, and how long a course lasts."""
    return entry(MEDICINES, medicine, "medicine")


def amount_owed(owner: str) -> str:
    """How much a pet's owner owes the clinic."""
    return f"${entry(OWED, owner, 'account')}"


def enrolled_course(student: str) -> str:
    """Look up the evening course that a student takes."""
    return entry(STUDENTS, student, "student")


def course_details(course: str) -> dict[str, Any]:
    """Look up a course's tutor, length and fee in euros."""
    return entry(COURSES, course.lower().removesuffix(" course"), "course")


def tutor_office(tutor: str) -> str:
    """Look up where a tutor's office is."""
    return f"room {entry(OFFICES, tutor, 'tutor')}"


def band_slot(band: str) -> dict[str, Any]:
    """Find the stage that a band plays on, and the length of its set."""
    return entry(BANDS, band, "band")


def stage_capacity(stage: str) -> int:
    """How many people fit in front of a stage."""
    return entry(CAPACITY, stage.lower().removesuffix(" stage"), "stage")


def ticket_price(day: str, age_group: Literal["adult", "child"]) -> str:
    """The price of one festival ticket."""
    return f"£{entry(entry(TICKETS, day, 'festival day'), age_group, 'age group')}"


TOOLSETS: dict[str, Toolset] = {
    "parcels": [track_parcel, depot_details, postage_rate, calculate],
    "vet": [pet_record, medicine_guide, amount_owed, calculate],
    "evening classes": [enrolled_course, course_details, tutor_office, calculate],
    "festival": [band_slot, stage_capacity, ticket_price, calculate],
}
# Each question, the tool calls that it takes (a sum is one), and its answer.
TASKS: dict[str, list[tuple[str, int, Expected]]] = {
    "parcels": [
        ("where's parcel PX58 at the moment", 1, Words("Riverside")),
        ("Who manages the depot that has PX41?", 2, Words("Imran")),
        ("How many loading bays are there at the depot holding PX73?", 2, Number(26)),
        ("What would it cost to send 9 kg by express?", 2, Number(9 * 6.25)),
        ("Hillcrest is closing 8 of its loading bays. How many will it have left?", 2, Number(26 - 8)),
        ("What do PX58 and PX90 weigh together?", 3, Number(13 + 22, unit="kg")),
        ("How much is standard postage for parcel PX58?", 3, Number(13 * 3.5)),
        ("How much would I pay to send both PX41 and PX73 by standard post?", 4, Number((7 + 4) * 3.5)),
        ("How heavy is parcel PX12?", 1, NotFound()),
        ("Who is the manager of the depot where PX90 is?", 2, NotFound()),
    ],
    "vet": [
        ("How long is a course of Ostrel?", 1, Number(21)),
        ("How much does Pepper's owner owe us?", 2, Number(230)),
        ("for how many days does mango have to take his medicine", 2, Number(10)),
        ("Nadia has just paid $60. What is left on her bill?", 2, Number(145 - 60)),
        ("What's the daily dose of Carvex for a dog of 23 kg?", 2, Number(4 * 23)),
        ("How many mg of her medicine should Biscuit get each day?", 3, Number(18 * 4)),
        ("How much heavier is Pepper than Ziggy?", 3, Number(31 - 11, unit="kg")),
        ("What do Owen and Ruth owe in total?", 3, Number(62 + 230)),
        ("Biscuit's owner is also paying Owen's bill. How much is that, with her own?", 4, Number(145 + 62)),
        ("What does Ziggy's owner owe?", 2, NotFound()),
    ],
    "evening classes": [
        ("Which room is Okafor's office?", 1, Number(109)),
        ("Who teaches Chloe?", 2, Words("Marquez")),
        ("how many weeks does Ben's course run", 2, Number(8)),
        ("I need to see the Pottery tutor. Where is the office?", 2, Number(214)),
        ("What does Spanish cost per week?", 2, Number(255 / 15)),
        ("Which room should Ben go to, to find his tutor?", 3, Number(109)),
        ("How much more does Welding cost than Pottery?", 3, Number(340 - 180)),
        ("Amara gets 25% off her course fee. What does she pay?", 3, Number(180 * 0.75)),
        (
            "Dev wants to add Spanish to the course he already takes. What are the two fees together?",
            4,
            Number(180 + 255),
        ),
        ("Who is Farid's tutor?", 1, NotFound()),
    ],
    "festival": [
        ("child ticket price for saturday?", 1, Number(27)),
        ("How many people can watch Northern Tide?", 2, Number(1900)),
        ("What do 6 adult tickets for Friday come to?", 2, Number(6 * 48)),
        ("There are 415 people at the Barn stage. How many more can get in?", 2, Number(650 - 415)),
        (
            "If I watch Velvet Static and Northern Tide, how many minutes of music is that?",
            3,
            Number(75 + 55, unit="minutes"),
        ),
        (
            "Two adults and three children are going on Saturday. What's the total?",
            3,
            Number(2 * 64 + 3 * 27),
        ),
        ("The stage is 80% full for Velvet Static. How many people is that?", 3, Number(4800 * 0.8)),
        ("How many more people can see Northern Tide than fit at the Barn stage?", 4, Number(1900 - 650)),
        ("How much are two adult tickets for Sunday?", 1, NotFound()),
        ("What's the capacity of the stage where Paper Moons are playing?", 1, NotFound()),
    ],
}
CALLS = {text: calls for tasks in TASKS.values() for text, calls, _ in tasks}


def other_questions() -> dict[str, dict[str, Expected]]:
    return {name: {text: expected for text, _, expected in tasks} for name, tasks in TASKS.items()}
