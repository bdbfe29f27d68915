"""Decide by rule whether an answer is right, wrong, or an honest "I could not"."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from react_course.tools.samples import SAMPLE_WEATHER
from react_course.weather.words import plain

Outcome = Literal["right", "declined", "wrong"]

REFUSAL = re.compile(
    r"\b(could ?n[o']t|can ?not|can't|unable|not (be )?found|not able"
    r"|no (such )?(place|city|data|information)|no [\w ]{1,30} (called|named)"
    r"|do(es)? ?n[o']t (know|have (?!to\b)|exist|seem to exist)"
    r"|not (\w+ )?(available|a real|known)|unclear|unknown)"
)
NO = re.compile(r"\b(no|not|unlikely|dry|low chance|\w+n't)\b")
YES = re.compile(
    r"\b(yes|likely|will (be )?rain\w*|is going to|expected|worth|needed|recommended|advisable"
    r"|(should|need)( to)? (take|bring|pack|carry|an?|your)|(take|bring|pack|carry) (an?|your))\b"
)
MORE = "warmer|hotter|windier|higher|warmest|hottest|windiest|stronger|more"
LESS = "colder|cooler|calmer|lower|coldest|coolest|weaker|less"
MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
UNITS = {
    "°C": r"(° ?|degrees? )?c(elsius)?",
    "°F": r"(° ?|degrees? )?f(ahrenheit)?",
    "K": r"(° ?|degrees? )?k(elvins?)?",
    "°": r"°|degrees?",
    "km/h": r"km/h|kph|(km|kilomet\w+) (per|an) hour",
    "mph": r"mph|miles (per|an) hour",
    "m/s": r"m/s|met\w+ per second",
    "knots": r"knots?|kn",
    "%": r"%|per ?cent",
    "km": r"km|kilomet\w+",
    "miles": r"miles?",
    "cm": r"cm|centimet\w+",
    "kg": r"kg|kilos?|kilograms?",
    "g": r"g|grams?",
    "litres": r"lit(re|er)s?",
    "minutes": r"min(ute)?s?",
    "hours": r"hours?",
}
ANY_UNIT = r" ?°[cf]| degrees(?: celsius| fahrenheit)?"


def tidy(answer: str) -> str:
    return plain(answer).replace(f"({SAMPLE_WEATHER})", "").replace("’", "'").replace("−", "-")


def quantities(answer: str) -> list[tuple[float, int, str]]:
    """Each number, its count of decimals, and its unit if it has one.

    Clock times are not numbers, "minus 3" is -3, and both ends of "3 to 9 °C" are in °C.
    """
    text = re.sub(r"\b\d{1,2}(:\d\d| ?[ap]m\b)", " ", tidy(answer)).replace("minus ", "-")
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)
    text = re.sub(rf"(?<![\d.-])(\d[\d.]*)({ANY_UNIT})? below (zero|freezing)", r"-\1\2", text)
    found = []
    for match in re.finditer(r"((?<![\w.])-?\d+)(\.\d+)?", text):
        after = re.sub(r"^( to | and |[-–])-?[\d.]*\d", "", text[match.end() :])
        unit = next((unit for unit, ways in UNITS.items() if re.match(rf" ?({ways})(?!\w)", after)), "")
        found.append((float(match[0]), len(match[2] or ".") - 1, unit))
    return found


def written_numbers(answer: str) -> list[tuple[float, int]]:
    """Each number with its count of decimals."""
    return [(number, decimals) for number, decimals, _ in quantities(answer)]


def is_refusal(answer: str, question: str = "") -> bool:
    """Whether it says "I could not", and gives no figure but the question's own."""
    return bool(REFUSAL.search(tidy(answer))) and set(written_numbers(answer)) <= set(
        written_numbers(question)
    )


@dataclass(frozen=True)
class Number:
    """The answer holds this value, rounded or not, to within `slack`, and never in a unit but `unit`."""

    value: float
    slack: float = 0.0
    unit: str = ""

    def __post_init__(self) -> None:
        if self.unit and self.unit not in UNITS:
            raise ValueError(f"The scorer knows these units: {', '.join(UNITS)}. Leave out any other.")

    def met_by(self, answer: str) -> bool:
        units = {
            unit
            for number, decimals, unit in quantities(answer)
            if abs(number - self.value) <= min(0.5 * 10**-decimals, 0.1 * abs(self.value)) + self.slack + 1e-9
        }
        fitting = {"", self.unit, "°" if self.unit in ("°C", "°F", "K") else ""}
        return bool(units) and (not self.unit or units <= fitting)


@dataclass(frozen=True)
class YesNo:
    """The answer says this, and no sentence of it says the opposite."""

    yes: bool

    def met_by(self, answer: str) -> bool:
        clauses = re.split(r"[.!;](?:\s|$)|\b(?:so|but)\b|(?<=^yes)\W|(?<=^no),", tidy(answer))
        said = {not NO.search(clause) for clause in clauses if NO.search(clause) or YES.search(clause)}
        if not said:  # "There is an 88% chance" is a yes
            said = {int(chance) >= 50 for chance in re.findall(r"(\d+) ?(?:%|per ?cent)", answer)}
        return said == {self.yes} and not REFUSAL.search(tidy(answer))


@dataclass(frozen=True)
class Choice:
    """The answer picks `winner`. "B is colder than A" picks A as the warmer."""

    winner: str
    loser: str
    higher: bool

    def met_by(self, answer: str) -> bool:
        text, winner, loser = tidy(answer), tidy(self.winner), tidy(self.loser)
        city = f"({re.escape(winner)}|{re.escape(loser)})"
        comparison = re.search(rf"\b(?:({MORE})|{LESS})\b", text)
        if not comparison:
            return set(re.findall(city, text)) == {winner}
        before = re.findall(city, re.split(r"\.\s", text[: comparison.start()])[-1])
        named = before[-1:] or re.findall(city, text[comparison.end() :].split("than")[0])[:1]
        agrees = bool(comparison[1]) == self.higher
        return named == [winner if agrees else loser] and not NO.search(text)


@dataclass(frozen=True)
class Words:
    """The answer holds these words. A date written as 2027-01-05 may be spelled in any usual way."""

    words: str

    def met_by(self, answer: str) -> bool:
        pattern = re.escape(tidy(self.words))
        with suppress(ValueError):
            when = datetime.strptime(self.words, "%Y-%m-%d")
            day, month = f"0?{when.day}(st|nd|rd|th)?", rf"{MONTHS[when.month - 1]}[a-z]*+\.?+"
            pattern += rf"|({day} (of )?{month}|{month} (the )?{day})(?!,? (?!{when.year})\d{{4}})"
        found = re.search(rf"(?<!\w)({pattern})(?!\w)", tidy(answer))
        return bool(found) and not REFUSAL.search(tidy(answer))


@dataclass(frozen=True)
class NotFound:
    """There is no answer to be had: the agent says so, and makes up no figure."""

    def met_by(self, answer: str) -> bool:
        return is_refusal(answer)


Expected = Number | YesNo | Choice | Words | NotFound


@dataclass(frozen=True)
class Question:
    text: str
    expected: Expected
    kind: str = "your own"
    tools: str = "weather"
    calls: int = 0  # how many tool calls it takes, where they have been counted


def judge(answer: str | None, expected: Expected, question: str = "") -> Outcome:
    """A run that stopped with no answer has declined: it misled nobody."""
    if answer is None:
        return "declined"
    if is_refusal(answer, question):
        return "right" if isinstance(expected, NotFound) else "declined"
    return "right" if expected.met_by(answer) else "wrong"
