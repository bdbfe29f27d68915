"""The teacher's process. It holds the seed and reaches each verdict, and runs no student's code.

Its job is in job.json. On standard error it reports each step twice: as it starts, and with its reply.
"""

import json
import os
import sys
import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from react_course.grading.exam.link import Link, take_over
from react_course.practice import catalog
from react_course.practice.judging import judge
from react_course.practice.trial import shown

TOLD = ("status", "mistake", "advice", "input", "expected", "actual", "error")
MAX_TOLD = 4_000  # characters of each

Reply = dict[str, str]


def told(reply: Any) -> Reply:
    """No more of what the student's process says than a few pieces of text."""
    return {key: reply[key][:MAX_TOLD] for key in TOLD if type(reply.get(key)) is str}


class Examiner:
    def __init__(self, job: dict[str, Any]) -> None:
        self.job, self.desk = job, Link("e").wait()
        self.reports = os.fdopen(take_over(sys.stderr.fileno()), "w", buffering=1)
        self.passed: set[str] = set(job["passed"])
        self.examined: set[str] = set(job["examined"])

    def step(self, name: str, action: Callable[..., Reply], *arguments: Any) -> Reply:
        if name in self.job["skip"]:
            return {}
        print(json.dumps([name, None]), file=self.reports)
        try:
            reply = action(*arguments)
        except BaseException as error:  # such as a KeyboardInterrupt that an answer raises
            reply = {"status": "failed", "mistake": f"raised_{type(error).__name__}", "actual": shown(error)}
        print(json.dumps([name, reply]), file=self.reports)
        return reply

    def prepare(self) -> Reply:
        catalog.exercises(self.job["lesson"])
        self.desk.prepare(self.job["lesson"], self.job["preamble"])
        return {}

    def examine(self, id: str, name: str | None) -> Reply:
        """The notebook's own check may refuse an answer, but only the one here can accept it."""
        rehearsal = told(self.desk.rehearse(id, name))
        if rehearsal.get("status") != "passed":
            return rehearsal
        self.examined.add(id)
        result = judge(id, self.desk.answer(id, name), seed=self.job["seed"])
        if result.passed:
            self.passed.add(id)
            return {"verdict": "passed"}
        return told(asdict(result)) | {"status": "failed", "verdict": "overruled"}

    def run(self, place: int) -> bool:
        """Run a statement and examine what it gives to `check`. Returns whether it lacked a name."""
        offered: list[str] = []

        def statement() -> Reply:
            reply = self.desk.run(self.job["steps"][place])
            offered.extend(id for id in self.job["answers"] if id in reply["offered"])
            return told(reply)

        if time.time() > self.job["deadline"]:
            return False
        reply = self.step(f"run {place}", statement)
        for id in offered:  # once here and once at the end, so that trial and error finds no answer
            if id not in self.passed | self.examined:
                self.step(f"check {id} {place}", self.examine, id, None)
        return reply.get("error") == "NameError"

    def work_through(self) -> None:
        self.step("prepare", self.prepare)
        # A cell that was moved above one that it needs gets another turn, for as long as that helps.
        waiting = list(range(len(self.job["steps"])))
        while len(still := [place for place in waiting if self.run(place)]) < len(waiting):
            waiting = still
        for id, name in self.job["answers"].items():
            if id not in self.passed:
                self.step(f"check {id} last", self.examine, id, name)
        self.step("end", dict)


def main() -> None:
    job = json.loads((path := Path("job.json")).read_bytes())
    path.unlink()
    Examiner(job).work_through()
    os._exit(0)  # a check may have left threads waiting
