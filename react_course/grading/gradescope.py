"""`react-course gradescope`: an autograder to upload. Run as a module, it is that autograder."""

import argparse
import json
import secrets
import sys
import zipfile
from datetime import datetime
from pathlib import Path
from typing import Any

from react_course.grading.assignment import Assignment, days_between, read_assignment
from react_course.grading.command import add_assignment_arguments, resolved
from react_course.grading.exam.sandbox import Accounts
from react_course.grading.exam.sitting import Limits
from react_course.grading.journal import Journal
from react_course.grading.lessons import course_lessons
from react_course.grading.marking import Conditions
from react_course.grading.matching import Student
from react_course.grading.records import Grader, Record
from react_course.grading.uploads import uploads
from react_course.practice.judging import Result
from react_course.publishing.build import fresh_exercises
from react_course.publishing.course_files import course_files, is_code

SCRIPTS = [Path(__file__).parent / "templates" / name for name in ("setup.sh", "run_autograder")]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("out", type=resolved, metavar="ZIP", help="a new .zip file")
    add_assignment_arguments(parser)


def run(args: argparse.Namespace) -> None:
    assignment, files = read_assignment(args.assignment, lessons=args.lessons), course_files()
    if not assignment.lessons:
        raise ValueError("Say which lessons count, with --lessons or --assignment.")
    assignment.confirm()
    if args.out.exists() or args.out.suffix.lower() != ".zip":
        raise ValueError(f"Give the name of a new .zip file, not {args.out}.")
    settings = assignment.model_dump(mode="json", exclude={"due", "by_hand"})
    settings["lessons"] = [title[:2] for title in assignment.lessons]
    args.out.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(args.out, "w", zipfile.ZIP_DEFLATED) as archive:
        for script in SCRIPTS:
            (entry := zipfile.ZipInfo(script.name)).external_attr = 0o100755 << 16
            archive.writestr(entry, script.read_text(encoding="utf-8"))  # with Linux's line ends
        archive.writestr("secret.json", json.dumps({"seed": secrets.token_hex(16), "assignment": settings}))
        for place, source in files.items():
            if is_code(place) or place.as_posix() == "requirements.txt":
                archive.writestr(f"course/{place.as_posix()}", source.read_bytes())
            elif place.parent.name == "solutions" and place.stem in course_lessons():
                archive.writestr(f"course/exercises/{place.name}", json.dumps(fresh_exercises(source)))
    print(f"Wrote {args.out}. In Gradescope, give the autograder {assignment.exercise_points:g} points.")
    print("It holds your seed, so keep it from students.")


def feedback_on(result: Result) -> str:
    fields = {"Input": result.input, "Expected": result.expected, "Actual": result.actual}
    lines = [
        result.status.capitalize(),
        result.advice,
        *(f"{k}: {text}" for k, text in fields.items() if text),
    ]
    return "\n".join(filter(None, lines))


def results_of(record: Record, assignment: Assignment) -> dict[str, Any]:
    results = {id: result for one in record.attempts.values() for id, result in one.marks.results.items()}
    tests: list[dict[str, Any]] = [
        {
            "name": id,
            "score": assignment.worth(id) * (id in record.passed),
            "max_score": 0 if id in assignment.optional else assignment.worth(id),
            "status": "passed" if id in record.passed else "failed",
            "output": feedback_on(results[id]) if id in results else "Not handed in",
        }
        for id in assignment.ids
    ]
    if record.doubts:
        tests.append({"name": "For the teacher", "output": "\n".join(record.doubts), "visibility": "hidden"})
    return {"score": round(record.score, 2), "output": "\n".join(record.notes), "tests": tests}


def autograde(root: Path) -> None:
    secret = json.loads((root / "source" / "secret.json").read_bytes())
    assignment = Assignment(**secret["assignment"])
    about = json.loads((root / "submission_metadata.json").read_bytes())
    # A student with an extension has a due date of their own.
    dues = [
        holder["assignment"]["due_date"] for holder in (about, *about["users"]) if holder.get("assignment")
    ]
    days_late = days_between(
        max(map(datetime.fromisoformat, dues)), datetime.fromisoformat(about["created_at"])
    )
    journal = Journal(root / "results" / "marks.jsonl", secret)
    grader = Grader(assignment, Conditions(Accounts(), Limits(), secret["seed"]), journal)
    with uploads(root / "submission") as files:
        record = grader.record_for(Student("", files=files), {"days_late": days_late})
    (root / "results" / "results.json").write_text(
        json.dumps(results_of(record, assignment)), encoding="utf-8"
    )


if __name__ == "__main__":
    autograde(Path(sys.argv[1]))
