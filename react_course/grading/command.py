"""`react-course grade`: score a class's exercise notebooks with the course's own checks."""

import argparse
import compileall
import math
import os
import secrets
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import psutil
from tqdm import tqdm

from react_course.folders import PACKAGE
from react_course.grading.assignment import Assignment, read_assignment
from react_course.grading.by_hand import HandMarks
from react_course.grading.exam.sandbox import Sandbox, bubblewrap
from react_course.grading.exam.sitting import Limits
from react_course.grading.gradebook import gradebook_in
from react_course.grading.hand_ins import open_hand_in
from react_course.grading.journal import Journal
from react_course.grading.marking import Conditions
from react_course.grading.matching import ASK_FOR_A_ROSTER, Student, is_work, listed, match
from react_course.grading.pages import write_feedback, write_report
from react_course.grading.records import Grader, Record, grades_table, note_copies
from react_course.grading.roster import KEYS, read_roster
from react_course.grading.spreadsheet import as_number, write_table
from react_course.grading.uploads import MB, Upload, uploads

MIN_MEMORY_MB = 200


def resolved(text: str) -> Path:
    return Path(text).expanduser().resolve()


def add_assignment_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--assignment", type=resolved, metavar="FILE", help="points, the due date and more")
    parser.add_argument("--lessons", metavar="1-3,5", help="those that count, if the assignment does not say")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "submissions",
        type=resolved,
        metavar="FOLDER_OR_ZIP",
        help="as the class or its platform gave it to you",
    )
    add("--roster", type=resolved, metavar="FILE", help="the class list, or a gradebook to fill in")
    add("--column", metavar="TITLE", help="the assignment to fill in, if the gradebook has several")
    add_assignment_arguments(parser)
    add("--out", type=resolved, default="grades.csv", help="the other results go beside it")
    add("--seconds", type=float, default=Limits.seconds, help="time for one statement or check (default: 10)")
    add("--memory", type=int, default=Limits.memory_mb, metavar="MB", help="for one notebook (default: 1024)")
    add("--jobs", type=int, help="students at once (default: one a core, if memory allows)")
    choices = ["auto", "bubblewrap", "basic"]
    add("--isolation", choices=choices, default="bubblewrap", help="basic lets students' code run as you")


def default_jobs(memory_mb: int) -> int:
    return max(1, min(os.cpu_count() or 1, 16, psutil.virtual_memory().available // (memory_mb * MB)))


def settle_lessons(assignment: Assignment, students: Sequence[Student]) -> None:
    """Before any code runs, stop at whatever the files leave open."""
    if assignment.lessons and all(student.person or student.id for student in students):
        return
    examples: dict[str, str] = {}
    unclear, loose = [], {}
    for student in students:
        with ExitStack() as zips:
            notebooks = open_hand_in(student, zips).notebooks
        examples |= {n.lesson.title: f"{student.name}'s {n.file.name}" for n in notebooks}
        versions = Counter(notebook.lesson.title for notebook in notebooks)
        if student.is_a_folder:
            unclear += [Path(student.name, *n.file.parts) for n in notebooks if versions[n.lesson.title] > 1]
        elif student.is_a_file and versions:
            loose[Path(student.files[0].name)] = frozenset(versions)
    if len(set(loose.values())) > 1:  # as with ana_04.ipynb and ana_12.ipynb
        unclear += loose
    if unclear:
        names = listed(path.as_posix() for path in unclear)
        raise ValueError(
            f"Nothing was graded. Are these one student's, or several? {names}. {ASK_FOR_A_ROSTER}"
        )
    if not assignment.lessons and len(examples) != 1:
        found = listed([f"{title[:2]} ({example})" for title, example in sorted(examples.items())], 20)
        raise ValueError(
            f"Say which lessons count, with --lessons or --assignment. Handed in: {found or 'none'}."
        )
    assignment.lessons = assignment.lessons or list(examples)


def secret_seed(path: Path) -> str:
    """Made once, so that a regrade gives the same marks."""
    if not path.exists():
        path.write_text(secrets.token_hex(16), encoding="ascii")
    return path.read_text(encoding="ascii")


def grade_all(grader: Grader, students: Sequence[Student], by_hand: HandMarks, jobs: int) -> list[Record]:
    compileall.compile_dir(PACKAGE, quiet=2)  # a sandbox cannot save what it compiles
    pool = ThreadPoolExecutor(jobs)
    try:
        done = pool.map(lambda student: grader.record_for(student, by_hand.numbers[student.name]), students)
        records = list(tqdm(done, total=len(students), desc="Grading", unit="student", disable=None))
    finally:
        pool.shutdown(cancel_futures=True)
    note_copies(records)
    return records


def check_options(args: argparse.Namespace) -> None:
    for path in filter(None, (args.submissions, args.roster, args.assignment)):
        if not path.exists():
            raise ValueError(f"There is nothing called {path}.")
    if args.out.suffix.lower() != ".csv" or args.out.is_dir() or args.out == args.roster:
        raise ValueError(f"--out must name a .csv file other than the roster, not {args.out}.")
    if not 0 < args.seconds < math.inf or args.memory < MIN_MEMORY_MB or (args.jobs or 1) < 1:
        raise ValueError(f"--seconds and --jobs must be above 0, and --memory at least {MIN_MEMORY_MB}.")


def run(args: argparse.Namespace) -> None:
    check_options(args)
    assignment = read_assignment(args.assignment, lessons=args.lessons, column=args.column)
    roster = read_roster(args.roster) if args.roster else None
    gradebook = gradebook_in(roster, assignment.column) if roster and roster.platform else None
    ends = ["report.html", "feedback", "state", "by-hand.csv", *(f"{platform}.csv" for platform in KEYS)]
    out = {end.partition(".")[0]: args.out.with_name(f"{args.out.stem}-{end}") for end in ends}
    ours = [args.out, *out.values(), *filter(None, (args.roster, args.assignment))]

    with uploads(args.submissions, ours) as files:
        if not any(map(is_work, files)):
            raise ValueError(f"There are no notebooks in {args.submissions}.")
        students, left_out = match(files, roster)
        settle_lessons(assignment, students)
        assignment.confirm()
        by_hand = HandMarks(out["by-hand"], assignment, students)
        sandbox = Sandbox() if args.isolation == "basic" else bubblewrap([args.submissions, *ours])
        print(sandbox.description, flush=True)
        for folder in (out["feedback"], out["state"]):
            folder.mkdir(parents=True, exist_ok=True)
        by_hand.save(out["state"])
        conditions = Conditions(
            sandbox, Limits(args.seconds, args.memory), secret_seed(out["state"] / "seed")
        )
        journal = Journal(
            out["state"] / "marks.jsonl", [conditions.limits, conditions.seed, sandbox.description]
        )
        grader = Grader(assignment, conditions, journal)
        records = grade_all(grader, students, by_hand, args.jobs or default_jobs(args.memory))

    strays = ["/".join(file.parts) for file in left_out if is_work(file)]
    comments = {name: row.get("comment", "") for name, row in by_hand.by_student.items()}
    write_report(
        records,
        assignment,
        write_feedback(records, assignment, comments, out["feedback"]),
        strays,
        out["report"],
    )
    write_table(grades_table(records, assignment), args.out, out["state"])
    summarise(records, assignment, left_out, journal.reused)
    if gradebook:
        path = out[gradebook.roster.platform]
        write_table(gradebook.filled(records, assignment.max_score, not strays), path, out["state"])
        print(f"To import: {path}, with {gradebook.title} out of {as_number(gradebook.most)}")
    elif roster:
        print(f"{roster.path.name} is not a Canvas, Moodle or Blackboard gradebook, so none was filled in.")
    print(f"Grades:    {args.out}\nBy hand:   {out['by-hand']}")
    print(f"Report:    {out['report']}\nFeedback:  {out['feedback']}")


def summarise(records: Sequence[Record], assignment: Assignment, left_out: list[Upload], reused: int) -> None:
    numbers = ", ".join(lesson[:2] for lesson in assignment.lessons)
    print(f"Lessons that count: {numbers}, for {as_number(assignment.max_score)} points.")
    print(f"Students: {len(records)}. With notes to read: {sum(bool(r.notes or r.doubts) for r in records)}.")
    timeless = assignment.due and not any(f.when or f.late for r in records for f in r.student.files)
    for label, names in {
        "Worth no points": [id for id in assignment.ids if not assignment.worth(id)],
        "Handed in nothing": [record.student.name for record in records if not record.student.files],
        "NOT GRADED, as they name nobody on the roster": [file.name for file in left_out if is_work(file)],
        "Other files that are nobody's": [file.name for file in left_out if not is_work(file)],
        "Notebooks already marked by an earlier run": [str(reused)] * bool(reused),
        "Nobody counts as late": ["these files do not say when they were handed in"] * bool(timeless),
    }.items():
        if names:
            print(f"{label}: {listed(names)}.")
