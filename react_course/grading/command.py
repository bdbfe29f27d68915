"""`react-course grade`: score a class's exercise notebooks with the course's own checks."""

import argparse
import asyncio
import math
import os
from pathlib import Path

import psutil
from tqdm import tqdm

from react_course.grading.journal import Journal
from react_course.grading.kernel import Limits
from react_course.grading.lessons import course_lessons, lessons_numbered
from react_course.grading.pages import write_pages
from react_course.grading.records import Grader, count_only, exercise_ids, lessons_attempted
from react_course.grading.roster import by_student
from react_course.grading.sandbox import choose_sandbox
from react_course.grading.spreadsheet import as_csv, write_csv
from react_course.grading.uploads import MB, uploads

MIN_MEMORY_MB = 200


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("submissions", type=Path, metavar="FOLDER_OR_ZIP", help="as the class or its platform gave it to you")
    add("--out", type=Path, default=Path("grades.csv"), help="the report and feedback go beside it")
    add("--lessons", metavar="1-3,5", help="those that count (default: those that the class attempted)")
    add("--seconds", type=float, default=10, help="time for one statement or check (default: 10)")
    add("--memory", type=int, default=1024, metavar="MB", help="memory for one notebook (default: 1024)")
    add("--jobs", type=int, help="notebooks at once (default: two a core, if memory allows)")
    add("--isolation", choices=["auto", "bubblewrap", "basic"], default="auto", help="default: the best here")


def default_jobs(memory_mb: int) -> int:
    """Two a core, because a kernel spends part of its short life waiting for its sockets."""
    return max(1, min(2 * (os.cpu_count() or 1), 16, psutil.virtual_memory().available // (memory_mb * MB)))


def run(args: argparse.Namespace) -> None:
    source, out = args.submissions.expanduser().resolve(), args.out.expanduser().resolve()
    if not source.exists():
        raise ValueError(f"There is no folder or zip called {args.submissions}.")
    if out.suffix.lower() != ".csv" or out.is_dir():
        raise ValueError(f"--out must name a .csv file, not {args.out}.")
    if (
        not 0 < args.seconds < math.inf
        or args.memory < MIN_MEMORY_MB
        or (args.jobs is not None and args.jobs < 1)
    ):
        raise ValueError(f"--seconds and --jobs must be above 0, and --memory at least {MIN_MEMORY_MB}.")
    report, feedback, state = (
        out.with_name(f"{out.stem}-{end}") for end in ("report.html", "feedback", "state")
    )
    results, limits = [out, report, feedback, state], Limits(args.seconds, args.memory)
    chosen = [] if args.lessons is None else lessons_numbered(args.lessons)

    with uploads(source, results) as files:
        if not (roster := files and by_student(files, list(course_lessons()))):
            raise ValueError(f"There are no notebooks in {args.submissions}.")
        if strays := sorted(file.name for file in set(files).difference(*roster.values())):
            print(f"Left out {len(strays)} loose files that are not notebooks: {strays[:5]}")
        for folder in (feedback, state):
            folder.mkdir(parents=True, exist_ok=True)
        sandbox = choose_sandbox(args.isolation, [source, *results])
        print(sandbox.description, flush=True)
        journal = Journal(state / "marks.jsonl", [limits, bool(sandbox.bwrap)])
        grader = Grader(sandbox, limits, journal, chosen or list(course_lessons()))
        # ZeroMQ cannot use the event loop that Windows has by default.
        with (
            tqdm(total=len(roster), desc="Grading", unit="student", disable=None) as bar,
            asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner,
        ):
            records = runner.run(grader.records(roster, args.jobs or default_jobs(args.memory), bar.update))

    lessons = chosen or lessons_attempted(records)
    count_only(lessons, records)
    ids = exercise_ids(lessons)
    write_pages(records, ids, report, feedback)
    if kept := write_csv(as_csv(records, ids), out, state):
        print(f"The earlier {out.name} is kept as {kept}.")
    if journal.reused:
        print(f"Notebooks already marked by an earlier run: {journal.reused}.")
    numbers = ", ".join(lesson[:2] for lesson in lessons) or "none"
    print(f"Lessons that count: {numbers}, for {len(ids)} marks. --lessons chooses others.")
    print(f"Students graded: {len(records)}. With notes to read: {sum(bool(r.notes) for r in records)}.")
    print(f"Grades:   {out}\nReport:   {report}\nFeedback: {feedback}")
