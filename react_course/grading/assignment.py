"""The assignment file: what counts, for how many points, and what lateness costs."""

import math
import tomllib
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, NaiveDatetime, ValidationError, field_validator

from react_course.grading.lessons import course_lessons, lessons_numbered
from react_course.grading.spreadsheet import read_text
from react_course.practice.catalog import find_exercise

Points = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Percent = Annotated[float, Field(ge=0, le=100)]


class Assignment(BaseModel):
    model_config = ConfigDict(extra="forbid")

    lessons: list[str] = []  # titles
    column: str = ""  # in the gradebook
    due: NaiveDatetime | None = None
    late_percent: Percent = 0
    late_percent_per_day: Percent = 0
    attempt: Literal["best", "latest"] = "best"
    optional: list[str] = []
    warm_up_points: Points = 0
    points: dict[str, Points] = {}
    by_hand: dict[str, Points] = {}

    @field_validator("lessons", mode="before")
    @classmethod
    def as_titles(cls, numbers: Any) -> list[str]:
        return lessons_numbered(",".join(map(str, numbers)) if isinstance(numbers, list) else str(numbers))

    @field_validator("due", mode="before")
    @classmethod
    def as_a_time(cls, due: Any) -> Any:
        """A date alone means the end of that day."""
        if isinstance(due, str):
            due = date.fromisoformat(due) if len(due) == len("2027-02-01") else datetime.fromisoformat(due)
        if not isinstance(due, date):
            raise ValueError("write it like 2027-02-01 23:59:00")
        return due if isinstance(due, datetime) else datetime.combine(due, time(23, 59))

    @field_validator("points", mode="before")
    @classmethod
    def as_ids(cls, points: Any) -> Any:
        """TOML reads `04.loop = 3`, with no quotes, as a table inside a table."""
        flat: dict[str, Any] = {}
        for key, value in points.items() if isinstance(points, dict) else [("points", points)]:
            flat |= (
                {f"{key}.{name}": n for name, n in value.items()} if isinstance(value, dict) else {key: value}
            )
        return flat

    @property
    def ids(self) -> list[str]:
        return [id for lesson in self.lessons for id in course_lessons()[lesson].answers]

    def worth(self, id: str) -> float:
        return self.points.get(id, self.warm_up_points if find_exercise(id).warm_up else 1)

    @property
    def exercise_points(self) -> float:
        """An optional exercise makes up for points that were lost, and does not raise the maximum."""
        return sum(self.worth(id) for id in self.ids if id not in self.optional)

    @property
    def max_score(self) -> float:
        return self.exercise_points + sum(self.by_hand.values())

    def days_late(self, when: datetime | None, flagged: bool) -> int:
        """Days begun since the due time. Where no time is known, the platform's flag counts as one."""
        return days_between(self.due, when) if when and self.due else int(flagged)

    def share_kept(self, days_late: float) -> float:
        return (
            max(0, 1 - (self.late_percent + days_late * self.late_percent_per_day) / 100) if days_late else 1
        )

    def confirm(self) -> None:
        """Once the lessons are known, see that the rest fits them."""
        if unknown := sorted({*self.points, *self.optional} - {*self.ids}):
            raise ValueError(
                f"The assignment's lessons have no {', '.join(unknown)}. They have {', '.join(self.ids)}."
            )
        if taken := {"student", "id", "adjustment", "days_late", "comment"} & set(self.by_hand):
            raise ValueError(
                f"In by_hand, {', '.join(taken)} needs another name, since that column is taken."
            )
        if not self.max_score:
            raise ValueError("The assignment is worth no points.")


def days_between(due: datetime, when: datetime) -> int:
    return max(0, math.ceil((when.replace(second=0, microsecond=0) - due) / timedelta(days=1)))


def read_assignment(path: Path | None, **overrides: str | None) -> Assignment:
    """The overrides come from the command line."""
    source = f"In {path.name}, " if path else "--"
    try:
        settings = tomllib.loads(read_text(path)) if path else {}
        return Assignment.model_validate(
            settings | {key: value for key, value in overrides.items() if value is not None}
        )
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"{source}{error}. docs/grading.md has an example.") from None
    except ValidationError as errors:
        [problem, *_] = errors.errors()
        why = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "extra_forbidden":
            why = f"there is no such setting, only {', '.join(Assignment.model_fields)}"
        raise ValueError(f"{source}{' '.join(map(str, problem['loc']))}: {why}") from None
