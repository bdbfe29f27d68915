"""What a learning platform says of a file, in the name that it gives it."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from dateutil.parser import parse as parse_time

from react_course.grading.uploads import Upload

# Each fits the name of a file, or of a folder of one student's files. Canvas's is the loosest, so it is last.
PATTERNS = {
    "blackboard": r"(?P<id>.+?)_attempt_(?P<when>\d{4}(-\d\d){5})(_(?P<file>.+)|\.txt)?",
    "moodle": r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.+)?",
    "brightspace": r"(?P<id>\d+)-\d+ - (?P<name>.+?) - "
    r"(?P<when>\w+ \d\d?, \d{4} \d{3,4} [AP]M)( - (?P<file>.+))?",
    "anonymous": r"(?P<late>LATE_)?(?P<id>anon_[A-Za-z0-9]+)_(\d+_(?P<file>.+)|(text|link)\.html)",
    "canvas": r"(?P<name>\S+?)_(?P<late>LATE_)?(?P<id>\d+)_(\d{3,}_(?P<file>.+)|(text|link)\.html)",
}


@dataclass(frozen=True)
class Sender:
    platform: str
    name: str
    id: str
    title: str = ""  # what Blackboard wrote before the id, which may in truth be a part of it


def time_of(platform: str, text: str) -> datetime:
    if platform == "blackboard":
        return datetime(*map(int, text.split("-")[:5]))  # type: ignore[arg-type]
    return parse_time(re.sub(r"(\d\d [AP]M)", r":\1", text))


def read_name(platform: str, file: Upload) -> tuple[Sender, Upload] | None:
    """Who sent a file, and the file under the name that they gave it."""
    for depth, part in enumerate(file.parts):
        if found := re.fullmatch(PATTERNS[platform], part):
            said = {key: value for key, value in found.groupdict().items() if value}
            parts = (*filter(None, [said.get("file")]), *file.parts[depth + 1 :]) or (part,)
            try:
                when = time_of(platform, said["when"]) if "when" in said else None
            except ValueError:
                return None
            sender = Sender(platform, said.get("name", ""), said["id"])
            return sender, replace(file, parts=parts, when=when, late="late" in said)
    return None


def senders(files: Sequence[Upload]) -> dict[Upload, tuple[Sender, Upload]]:
    """One platform made the export, so a student cannot pass for another by a file's name."""

    def top(file: Upload) -> list[str]:
        fits = ([p for p in PATTERNS if re.fullmatch(PATTERNS[p], part)] for part in file.parts)
        return next(filter(None, fits), [])

    work = [file for file in files if file.may_be_a_notebook or file.is_a_zip]
    votes = Counter(platform for file in work for platform in top(file))
    platform = max(PATTERNS, key=votes.__getitem__)
    if 2 * votes[platform] <= len(work):
        return {}
    found = {file: named for file in files if (named := read_name(platform, file))}
    if platform == "blackboard":  # every name starts with the assignment's title
        title = os.path.commonprefix([sender.id for sender, _ in found.values()]).rpartition("_")[0]
        for file, (sender, own) in found.items():
            found[file] = replace(sender, id=sender.id.removeprefix(f"{title}_"), title=title), own
    return found
