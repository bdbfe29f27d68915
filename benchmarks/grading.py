"""Check `react-course grade` against planted scores, and time it. docs/grading.md gives the results.

python benchmarks/grading.py planted 30 300      classes of these sizes, with every kind of trouble
python benchmarks/grading.py nbgrader PROGRAM    30 clean submissions, beside that nbgrader
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from benchmarks.submissions import TROUBLES, Submission, disagreements, plant, submission, write_zip  # noqa: E402
from react_course.folders import PACKAGE  # noqa: E402
from react_course.grading.lessons import course_lessons  # noqa: E402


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
            time.sleep(0.05)
        if process.returncode:
            log.seek(0)
            sys.exit(log.read())
    cost.wall, cost.cpu = time.perf_counter() - began, sum(seen.values())
    return cost


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def grade(submissions: list[Submission], folder: Path, *options: str) -> Cost:
    folder.mkdir(parents=True)
    write_zip(folder / "class.zip", submissions)
    cost = measure([sys.executable, "-m", "react_course", "grade", "class.zip", *options], folder)
    if wrong := disagreements(read_rows(folder / "grades.csv"), submissions):
        sys.exit("\n".join(wrong))
    return cost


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


def autograde(program: str, submissions: list[Submission], folder: Path) -> Cost:
    """Only `nbgrader autograde` is timed. Its kernel is the same Python as ours."""
    source = mark_up(submission("source", submissions[0].lesson, share_right=1), as_source=True)
    places = {"source": source} | {f"submitted/{made.student}": made for made in submissions}
    for place, made in places.items():
        (folder / place / "work").mkdir(parents=True)
        (folder / place / "work" / f"{made.lesson}.ipynb").write_bytes(made.content())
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
    if scores != {made.student: sum(made.passed.values()) for made in submissions}:
        sys.exit(f"nbgrader's scores are not the planted ones: {scores}")
    return cost


def planted(args: argparse.Namespace, folder: Path) -> None:
    """The lessons come round in turn, and the troubles in strides, so small classes get a like mix."""
    lessons = [args.lesson] if args.lesson else list(course_lessons())
    for size in args.sizes:
        students = [submission(f"student{n:03}", lessons[n % len(lessons)]) for n in range(size)]
        students = [plant(made, TROUBLES[5 * n % len(TROUBLES)]) for n, made in enumerate(students)]
        cost = grade(students, folder / str(size), "--seconds", "3", "--memory", "400")
        print(cost.row(f"{size} submissions, every score and note as planted", size), flush=True)


def race(args: argparse.Namespace, folder: Path) -> None:
    """Clean submissions only, since nbgrader stops the whole batch at some kinds of trouble."""
    students = [mark_up(submission(f"student{n:03}", args.lesson or "04_the_loop")) for n in range(args.size)]
    peer = autograde(args.program, students, folder / "nbgrader")
    print(peer.row("nbgrader autograde", args.size), flush=True)
    for label, options in {"react-course grade": [], "the same, --jobs 1": ["--jobs", "1"]}.items():
        cost = grade(students, folder / str(len(options)), *options)
        print(cost.row(f"{label} ({peer.wall / cost.wall:.1f}x)", args.size), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--lesson", choices=course_lessons())
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the submissions and results here")
    modes = parser.add_subparsers(required=True)
    first, second = modes.add_parser("planted"), modes.add_parser("nbgrader")
    first.add_argument("sizes", type=int, nargs="+")
    first.set_defaults(run=planted)
    second.add_argument("program", type=os.path.abspath, help="nbgrader, in an environment of its own")
    second.add_argument("--size", type=int, default=30)
    second.set_defaults(run=race)
    args = parser.parse_args()
    print(HEADER)
    with tempfile.TemporaryDirectory() as scratch:
        args.run(args, (args.keep or Path(scratch)).resolve())


if __name__ == "__main__":
    main()
