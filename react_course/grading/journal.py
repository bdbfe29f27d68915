"""Marks already worked out, one notebook a line, so that an interrupted run goes on where it stopped."""

import hashlib
import json
import threading
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from react_course.folders import PACKAGE
from react_course.grading.lessons import course_lessons
from react_course.grading.marking import Marks
from react_course.practice.judging import Result

FORMAT_VERSION = 2


class Journal:
    """Marks are found by a notebook and the files beside it. A new course or setting voids them."""

    def __init__(self, path: Path, settings: object) -> None:
        self.path, self.reused, self.lock = path, 0, threading.Lock()
        self.course = hashlib.sha256(
            ascii([settings, [x.given.cells for x in course_lessons().values()]]).encode()
        )
        for source in sorted(PACKAGE.rglob("*.py")):
            self.course.update(source.read_bytes())
        self.known: dict[str, Marks] = {}
        for line in path.read_bytes().splitlines() if path.exists() else []:
            with suppress(ValueError, KeyError, TypeError, AttributeError):  # a line that was cut short
                if (entry := json.loads(line))["version"] == FORMAT_VERSION:
                    results = {id: Result(**result) for id, result in entry["results"].items()}
                    self.known[entry["key"]] = Marks(
                        entry["lesson"], results, entry["notes"], entry["doubts"]
                    )

    def key(self, work: object) -> str:
        return hashlib.sha256(self.course.digest() + ascii(work).encode()).hexdigest()

    def find(self, work: object) -> Marks | None:
        marks = self.known.get(self.key(work))
        self.reused += marks is not None
        return marks

    def add(self, work: object, marks: Marks) -> None:
        entry = {"version": FORMAT_VERSION, "key": self.key(work), **asdict(marks)}
        with self.lock, self.path.open("a", encoding="utf-8") as file:
            file.write("\n" + json.dumps(entry))  # a new line first, in case the last was cut short
