"""Whose is each file? A platform, a folder or the roster must say so. Nothing is guessed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, permutations

from react_course.grading.platforms import Sender, senders
from react_course.grading.roster import Person, Roster, squeezed, words
from react_course.grading.uploads import Upload
from react_course.publishing.notebook_files import LESSON_NAME

SHORTEST_NUMBER = 5  # digits in an id that is found inside a name. A shorter one may be a lesson or a year.
ASK_FOR_A_ROSTER = "Give --roster, or put each student's files in a folder of their own."


@dataclass
class Student:
    name: str
    id: str = ""
    person: Person | None = None
    files: list[Upload] = field(default_factory=list)
    is_a_folder: bool = False  # and so, for all that we know, may be several people
    is_a_file: bool = False  # and so may be the same person as another


def listed(names: Iterable[str], most: int = 12) -> str:
    names = list(names)
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def paths(files: Iterable[Upload]) -> str:
    return listed("/".join(file.parts) for file in files)


def is_work(file: Upload) -> bool:
    return file.may_be_a_notebook or file.is_a_zip


def named_in(text: str, roster: Roster) -> list[Person]:
    """Those whose whole name or id is in the text. "Ana Li Wu" does not name Ana Li, if it names another."""
    parts, found = words(text), {}
    for start, end in combinations(range(len(parts) + 1), 2):
        run = "".join(parts[start:end])
        if not run.isdigit() or len(run) >= SHORTEST_NUMBER or len(parts) == 1:
            found[start, end] = {p for p in roster.people if run in p.spellings or run in p.ids}
    spans = [span for span, people in found.items() if people]
    whole = [found[a, b] for a, b in spans if sum(c <= a and b <= d for c, d in spans) == 1]
    return list(set.intersection(*whole) or set.union(*whole)) if whole else []


def people_called(sender: Sender, roster: Roster) -> list[Person]:
    """A platform's number means something only in its own gradebook, or where the name agrees."""
    if sender.platform == "blackboard":
        parts = f"{sender.title}_{sender.id}".split("_")
        ids = ("_".join(parts[start:]).casefold() for start in range(1, len(parts)))
        exact = ([p for p in roster.people if id == p.id.casefold()] for id in ids)
        return next(filter(None, exact), [p for p in roster.people if squeezed(sender.id) in p.ids])
    if sender.platform == roster.platform:
        return [person for person in roster.people if person.id == sender.id]
    namesakes = [person for person in roster.people if squeezed(sender.name) in person.spellings]
    return [person for person in namesakes if sender.id in person.ids] or namesakes


def with_roster(files: Sequence[Upload], roster: Roster) -> tuple[list[Student], list[Upload]]:
    students = {person: Student(person.name, person.id, person) for person in roster.people}
    sent, strays, unclear = senders(files), list[Upload](), list[Upload]()
    accounts: dict[Person, dict[str, Upload]] = defaultdict(dict)
    for file in files:
        if file in sent:
            sender, own = sent[file]
            people = people_called(sender, roster)
        else:  # the outermost name decides
            names = ((depth, named_in(part, roster)) for depth, part in enumerate(file.parts, 1))
            depth, people = next((pair for pair in names if pair[1]), (0, []))
            own = replace(file, parts=file.parts[depth:] or (file.name,))
        if len(people) != 1:
            (unclear if people and is_work(file) else strays).append(file)
            continue
        [person] = people
        students[person].files.append(
            replace(own, when=own.when or person.handed_in, late=own.late or person.late)
        )
        if file in sent:
            accounts[person][sender.id] = file
    unclear += [file for own in accounts.values() if len(own) > 1 for file in own.values()]
    if unclear:
        raise ValueError(
            f"Nothing was graded. The roster does not tell apart the owners of {paths(unclear)}. "
            "Use the platform's own gradebook as the roster, or put each owner's id in the file's name."
        )
    if len(strays) == len(files):
        raise ValueError(
            f"Nothing was graded. Nobody in {roster.path.name} is named by {paths(files)}. "
            "Is it this class's roster? An anonymous export is graded without one."
        )
    return list(students.values()), strays


def enclosing_folders(files: Sequence[Upload]) -> int:
    """How many folders are around the whole class. One with the course's own names in it is a student's."""
    work, depth = [file.parts for file in files if is_work(file)], 0
    while len({parts[depth] for parts in work}) == 1 and all(len(parts) > depth + 1 for parts in work):
        inside = {parts[depth + 1] for parts in work}
        if "exercises" in inside or all(map(LESSON_NAME.fullmatch, inside)):
            break
        depth += 1
    return depth


def without_roster(files: Sequence[Upload]) -> tuple[list[Student], list[Upload]]:
    sent, depth = senders(files), enclosing_folders(files)
    students: dict[tuple[str, str], Student] = {}
    strays = []
    for file in files:
        if file in sent:
            sender, own = sent[file]
            student = Student(sender.name or sender.id, sender.id)
        elif len(file.parts) > depth + 1 and not sent:
            student, own = (
                Student(file.parts[depth], is_a_folder=True),
                replace(file, parts=file.parts[depth + 1 :]),
            )
        elif is_work(file):
            student, own = (
                Student(file.name.rsplit(".", 1)[0], is_a_file=True),
                replace(file, parts=(file.name,)),
            )
        else:
            strays.append(file)
            continue
        students.setdefault((student.name, student.id), student).files.append(own)
    loose = [student for student in students.values() if student.is_a_file]
    unclear = [s for s in loose if len(loose) < len(students) or len(s.files) > 1]
    unclear += [
        s for a, b in permutations(loose, 2) if set(words(a.name)) <= set(words(b.name)) for s in (a, b)
    ]
    if unclear:
        names = paths(dict.fromkeys(file for student in unclear for file in student.files))
        raise ValueError(f"Nothing was graded. It is not clear whose these are: {names}. {ASK_FOR_A_ROSTER}")
    return sorted(students.values(), key=lambda student: (student.name.casefold(), student.id)), strays


def match(files: Sequence[Upload], roster: Roster | None) -> tuple[list[Student], list[Upload]]:
    """Each student with their files, and the files that are nobody's. No two students get the same name."""
    files = sorted(files, key=lambda file: file.parts)
    students, strays = with_roster(files, roster) if roster else without_roster(files)
    sharing = Counter(student.name for student in students)
    return [replace(s, name=f"{s.name} ({s.id})") if sharing[s.name] > 1 else s for s in students], strays
