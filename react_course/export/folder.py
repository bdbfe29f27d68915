"""Read a learner's folder, and make sure that it is safe to hand to someone else."""

import os
import re
from codecs import BOM_UTF16_LE
from collections.abc import Iterator
from pathlib import Path

from react_course.agent.errors import ExplainedError

MAX_FILES, MAX_MEGABYTES = 2_000, 100
SECRET_NAME = re.compile(r"(?i)(KEY|TOKEN|SECRET|PASSWORD)$")
# Long, with an unbroken stretch of letters and digits, which a name such as sales_2026_by_region lacks.
RANDOM = rb"(?=[\w-]{20})[\w-]{0,80}?(?=[A-Za-z]*\d)(?=\d*[A-Za-z])[A-Za-z\d]{12}"
KEY_SHAPES = [
    rb"(?<![A-Za-z])(?:sk-|gsk_|hf_|xai-|gh[pousr]_|github_pat_)" + RANDOM,
    rb"AKIA[A-Z0-9]{16}|AIza[\w-]{35}(?![\w+/-])",
    rb"PRIVATE KEY-----",
    rb"Bearer " + RANDOM,
    rb"(?i)(?:api[_-]?key|appid|secret|password|(?:access|auth|api)_token)[\"']?\s*[:=]\s*[\"']?" + RANDOM,
    rb"(?i)(?:key|token)\s*=\s*[\"']" + RANDOM,
]


class CannotExport(ExplainedError):
    """Nothing was written."""


def as_text(content: bytes) -> str:
    """A text file, however it was saved. PowerShell's > writes UTF-16."""
    return content.decode("utf-16" if content.startswith(BOM_UTF16_LE) else "utf-8-sig", errors="replace")


def wanted(path: Path) -> bool:
    """Hidden files, such as .env, stay behind. So do notebooks, caches and virtual environments."""
    scratch = path.name == "__pycache__" or path.suffix == ".ipynb" or (path / "pyvenv.cfg").exists()
    return not path.name.startswith(".") and not scratch


def paths_in(folder: Path) -> Iterator[Path]:
    for path in filter(wanted, sorted(folder.iterdir())):
        if path.is_dir():
            yield from paths_in(path)
        elif path.is_file():
            yield path


def own_files(folder: Path) -> dict[str, bytes]:
    """Each file's content, by its path in the folder."""
    for needed in ("agent.py", "questions.py"):
        if not (folder / needed).is_file():
            raise CannotExport(f"There is no {needed} in {folder}. Lesson 12 shows what goes in it.")
    files: dict[str, bytes] = {}
    size = 0
    for path in paths_in(folder):
        size += path.stat().st_size
        if len(files) == MAX_FILES or size > MAX_MEGABYTES * 1e6:
            raise CannotExport(
                f"An export holds at most {MAX_FILES:,} files and {MAX_MEGABYTES} MB. "
                f"Leave only what the agent needs in {folder.name}."
            )
        files[path.relative_to(folder).as_posix()] = path.read_bytes()
    return files


def known_keys(folder: Path) -> set[str]:
    """The values of this machine's secrets: those in the environment, and in the project's .env."""
    settings = list(os.environ.items())
    if (folder / ".env").is_file():
        settings += re.findall(r"(\w+)\s*=\s*(\S+)", as_text((folder / ".env").read_bytes()))
    values = (value.strip().strip("\"'") for name, value in settings if SECRET_NAME.search(name))
    return {value for value in values if len(value) >= 12}  # a shorter one may be an ordinary word


def check_for_keys(files: dict[str, bytes], folder: Path) -> None:
    patterns = [re.escape(os.fsencode(key)) for key in known_keys(folder)] + KEY_SHAPES
    for name, content in files.items():
        content = content.replace(b"\0", b"")  # which makes UTF-16, as PowerShell writes it, readable too
        for pattern in patterns:
            if found := re.search(pattern, content):
                line = content.count(b"\n", 0, found.start()) + 1
                raise CannotExport(
                    f"Line {line} of {name} holds what looks like a real key, so nothing was written. "
                    'Take it out, and have your code read it with os.environ["NAME"].'
                )


def files_left_behind(own: dict[str, bytes], folder: Path) -> Iterator[tuple[str, str]]:
    """Each path in the code that leads to a file here, and that would lead nowhere on another machine."""
    for name in (name for name in own if name.endswith(".py")):
        for text in re.findall(r"[\"'](?:file:)?([^\"'?\n]*\w[^\"'?\n]*)", as_text(own[name])):
            path = os.path.normpath(os.path.expanduser(text))
            if (os.path.isabs(path) or path.startswith("..")) and os.path.exists(folder / path):
                yield name, text
