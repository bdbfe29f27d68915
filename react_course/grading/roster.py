"""Work out whose each file is, from the names that people and learning platforms give them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from react_course.grading.uploads import Upload

PLATFORMS = [
    re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_.*"),  # Moodle
    re.compile(r"(?P<name>\S+?)_(?:LATE_)?(?P<id>\d+)_\d{3,}_.+"),  # Canvas
]
COPY_MARKS = (
    r"\.ipynb.*|\.(zip|json|txt|py|pdf|html|docx)$|^(copy of )+|\s*\(\d+\)|-Copy\d+| (- )?copy\b( \d+)?"
)
HANDED_IN = re.compile(r".*\.(?i:zip)|.* - .*|.+_\d+_(assignsubmission|\d{3,})_.*")  # though no notebook
COURSE_FOLDERS = {"exercises", "notebooks", "solutions"}

Student = tuple[str, str]  # the name, and the platform's number if there is one


def name_in(filename: str, titles: Iterable[str]) -> str:
    """What is left of a file's name without the lesson's title. Google Classroom writes "NAME - FILE"."""
    lessons = [title.replace("_", "[ _-]") + r"(-\d+)?" for title in titles]
    stem = re.sub(COPY_MARKS, "", filename, flags=re.I)
    stem = re.sub("|".join([*lessons, r"(?<![a-z])lesson[ _-]?\d+"]), "", stem, flags=re.I)
    return next(filter(None, (part.strip(" _-") for part in stem.split(" - "))), "")


def owner(parts: Sequence[str], titles: Iterable[str]) -> Student | None:
    for platform in PLATFORMS:
        if found := platform.fullmatch(parts[0]):
            return found["name"], found["id"]
    name = parts[0].strip() if len(parts) > 1 else name_in(parts[0], titles)
    return (name, "") if name and name not in COURSE_FOLDERS else None


def students_files(files: Sequence[Upload], depth: int) -> list[Upload]:
    """Without the loose files that are the teacher's, such as the class list."""
    return [
        file
        for file in files
        if len(file.parts) > depth + 1
        or (len(file.parts) > depth and (file.may_be_a_notebook or HANDED_IN.fullmatch(file.name)))
    ]


def wrappers(files: Sequence[Upload], titles: Iterable[str]) -> int:
    """How many folders enclose the whole class. A lone folder may instead be the only student's."""
    path: list[str] = []
    while True:
        depth, files = len(path), students_files(files, len(path))
        if len({file.parts[depth] for file in files}) != 1 or any(len(f.parts) == depth + 1 for f in files):
            break
        path.append(files[0].parts[depth])
    owners = {owner(file.parts[depth:], titles) for file in files}
    is_a_course = any(file.parts[depth] in COURSE_FOLDERS for file in files)
    if not is_a_course and (len(owners - {None}) > 1 or any(student and student[1] for student in owners)):
        return depth
    return max((place for place, name in enumerate(path) if name not in COURSE_FOLDERS), default=depth)


def by_student(files: Sequence[Upload], titles: Sequence[str]) -> dict[str, list[Upload]]:
    """Each student's files, in order of name. A file that names nobody stands under its own name."""
    depth = wrappers(files, titles)
    students: dict[Student, list[Upload]] = defaultdict(list)
    for file in sorted(students_files(files, depth), key=lambda file: file.parts):
        students[owner(file.parts[depth:], titles) or (file.name.removesuffix(".ipynb"), "")].append(file)
    sharing = Counter(name for name, _ in students)
    named = {
        f"{name} ({id})" if id and sharing[name] > 1 else name: own for (name, id), own in students.items()
    }
    return dict(sorted(named.items(), key=lambda item: item[0].casefold()))
