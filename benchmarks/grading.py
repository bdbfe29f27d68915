"""Check `react-course grade` against planted scores, and time it. docs/benchmarks.md gives the results.

python benchmarks/grading.py planted 40          a class of this size, with every kind of trouble
python benchmarks/grading.py canvas 120          from Canvas's export to its import format
python benchmarks/grading.py nbgrader PROGRAM    clean submissions of the whole course, beside that nbgrader
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from benchmarks.submissions import (  # noqa: E402
    TROUBLES,
    Submission,
    disagreements,
    plant,
    submission,
    write_canvas_export,
    write_zip,
)
from react_course.folders import PACKAGE  # noqa: E402
from react_course.grading.lessons import course_lessons, lessons_numbered  # noqa: E402


@dataclass
class Cost:
    wall: float = 0
    cpu: float = 0
    grader_mb: float = 0
    all_mb: float = 0

    def row(self, label: str, size: int) -> str:
        times = f"{self.wall:.1f} | {self.cpu:.1f} | {self.wall / size:.2f} | {self.cpu / size:.2f}"
        return f"| {label} | {times} | {self.grader_mb:.0f} | {self.all_mb:.0f} |"


HEADER = "| | Wall s | CPU s | Wall s each | CPU s each | Peak MB, grader | Peak MB, with kernels |"


def measure(command: list[str], folder: Path, **variables: str) -> Cost:
    """CPU time is sampled too, since a killed sandbox never reports that of the processes in it."""
    cost, seen, began = Cost(), {}, time.perf_counter()
    with (folder / "log.txt").open("w+", encoding="utf-8") as log:
        process = psutil.Popen(command, cwd=folder, env=os.environ | variables, stdout=log, stderr=log)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                seen.update({member.pid: sum(member.cpu_times()[:2]) for member in family})
                sizes = [member.memory_info().rss / 2**20 for member in family]
                cost.grader_mb, cost.all_mb = max(cost.grader_mb, sizes[0]), max(cost.all_mb, sum(sizes))
            time.sleep(0.1)
        if process.returncode:
            log.seek(0)
            sys.exit(log.read())
    cost.wall, cost.cpu = time.perf_counter() - began, sum(seen.values())
    return cost


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def grade(folder: Path, source: str, lessons: list[str], *options: str) -> Cost:
    numbers = ",".join(lesson[:2] for lesson in lessons)
    return measure(
        [sys.executable, "-m", "react_course", "grade", source, "--lessons", numbers, *options], folder
    )


def mark_up(made: Submission, as_source: bool = False) -> Submission:
    """Add nbgrader's metadata. Its own copy of each check cell raises an error unless the answer passes."""
    common = {"schema_version": 3, "task": False}
    for id, name in course_lessons()[made.lesson].answers.items():
        label = id.replace(".", "-")
        answer = {"grade_id": f"answer-{label}", "solution": True, "grade": False, "locked": False}
        made.answer_cell(id)["metadata"] = {"nbgrader": common | answer}
        check = next(cell for cell in made.cells if cell["source"].startswith(f'check("{id}"'))
        test = {"grade_id": label, "solution": False, "grade": True, "locked": True, "points": 1}
        check["metadata"] = {"nbgrader": common | test}
        if as_source:
            check["source"] = (
                f"from react_course.practice.judging import judge\nassert judge({id!r}, {name}).passed"
            )
    return made


def write_folders(submissions: list[Submission], place: Callable[[Submission], Path]) -> None:
    for made in submissions:
        place(made).mkdir(parents=True, exist_ok=True)
        (place(made) / f"{made.lesson}.ipynb").write_bytes(made.content())


def planted_totals(submissions: list[Submission]) -> dict[str, int]:
    students = {made.student for made in submissions}
    return {name: sum(sum(m.passed.values()) for m in submissions if m.student == name) for name in students}


def autograde(program: str, submissions: list[Submission], folder: Path) -> Cost:
    """Only `nbgrader autograde` is timed. Its kernel is the same Python as ours."""
    lessons = {made.lesson for made in submissions}
    sources = [mark_up(submission("source", lesson, share_right=1), as_source=True) for lesson in lessons]
    write_folders(sources, lambda made: folder / "source" / "work")
    write_folders(submissions, lambda made: folder / "submitted" / made.student / "work")
    (kernel := folder / "kernels" / "python3").mkdir(parents=True)
    argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    spec = {
        "argv": argv,
        "display_name": "Python 3",
        "language": "python",
        "env": {"PYTHONPATH": str(PACKAGE.parent)},
    }
    (kernel / "kernel.json").write_text(json.dumps(spec), encoding="utf-8")
    variables = {
        "JUPYTER_PATH": str(folder),
        "REACT_PROGRESS": str(folder / "progress.json"),
        "REACT_OFFLINE": "1",
    }
    variables["PATH"] = os.pathsep.join([os.path.dirname(program), os.environ["PATH"]])  # for its alembic
    measure([program, "generate_assignment", "work"], folder, **variables)
    cost = measure([program, "autograde", "work"], folder, **variables)
    subprocess.run(
        [program, "export"], cwd=folder, env=os.environ | variables, check=True, capture_output=True
    )
    scores = {row["student_id"]: float(row["score"]) for row in read_rows(folder / "grades.csv")}
    if scores != planted_totals(submissions):
        sys.exit(f"nbgrader's scores are not the planted ones: {scores}")
    return cost


def planted(args: argparse.Namespace, folder: Path) -> None:
    """The lessons and the troubles come round in turn."""
    students = [submission(f"student{n:03}", args.lessons[n % len(args.lessons)]) for n in range(args.size)]
    students = [plant(made, TROUBLES[n % len(TROUBLES)]) for n, made in enumerate(students)]
    write_zip(folder / "class.zip", students)
    cost = grade(folder, "class.zip", args.lessons, "--seconds", "3", "--memory", "400")
    if wrong := disagreements(read_rows(folder / "grades.csv"), students):
        sys.exit("\n".join(wrong))
    print(cost.row(f"{args.size} submissions, every score and note as planted", args.size))


def canvas(args: argparse.Namespace, folder: Path) -> None:
    """One lesson. A tenth of the class is late, and a twentieth hands in nothing."""
    students = [submission(f"Élève{n:03}, Zoë", args.lessons[0]) for n in range(args.size)]
    late, absent = {made.student for made in students[::10]}, {made.student for made in students[1::20]}
    write_canvas_export(folder, students, late, absent)
    (folder / "week2.toml").write_text('column = "Week 2"\nlate_percent = 25\n', encoding="utf-8")
    cost = grade(
        folder, "submissions.zip", args.lessons[:1], "--roster=gradebook.csv", "--assignment=week2.toml"
    )
    most = submission("", args.lessons[0], share_right=1).points()
    marks = {row["Student"]: row["Week 2 (702)"] for row in read_rows(folder / "grades-canvas.csv")}
    for made in students:
        share = 0 if made.student in absent else 0.75 if made.student in late else 1
        if abs(float(marks[made.student]) - 20 * share * made.points() / most) > 0.006:
            sys.exit(f"{made.student} has {marks[made.student]}, which is not the planted mark")
    print(cost.row(f"{args.size} students, every mark as planted", args.size - len(absent)))


def race(args: argparse.Namespace, folder: Path) -> None:
    """Clean submissions only, since nbgrader stops the whole batch at some kinds of trouble."""
    work = [mark_up(submission(f"student{n}", lesson)) for n in range(args.size) for lesson in args.lessons]
    write_folders(work, lambda made: folder / "class" / made.student)
    (folder / "all.toml").write_text("warm_up_points = 1", encoding="utf-8")
    cost = grade(folder, "class", args.lessons, "--assignment=all.toml", "--jobs=1")
    if {row["student"]: int(row["score"]) for row in read_rows(folder / "grades.csv")} != planted_totals(
        work
    ):
        sys.exit("Our scores are not the planted ones.")
    print(cost.row(f"react-course grade --jobs 1, {len(work)} notebooks", len(work)), flush=True)
    peer = autograde(args.program, work, folder / "nbgrader")
    print(peer.row(f"nbgrader autograde ({peer.cpu / cost.cpu:.1f} times the CPU)", len(work)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--lessons", type=lessons_numbered, default=list(course_lessons()), metavar="1-3,5")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the submissions and results here")
    modes = parser.add_subparsers(required=True)
    for mode in (planted, canvas):
        (command := modes.add_parser(mode.__name__)).add_argument("size", type=int)
        command.set_defaults(run=mode)
    command = modes.add_parser("nbgrader")
    command.add_argument("program", type=os.path.abspath, help="nbgrader, in an environment of its own")
    command.add_argument("--size", type=int, default=3, help="students")
    command.set_defaults(run=race)
    args = parser.parse_args()
    print(HEADER)
    with tempfile.TemporaryDirectory() as scratch:
        (folder := (args.keep or Path(scratch)).resolve()).mkdir(exist_ok=True)
        args.run(args, folder)


if __name__ == "__main__":
    main()
