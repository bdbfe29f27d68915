"""The files that a class handed in. A zip is read in place and never unpacked, so it can write nowhere."""

import os
import re
import shutil
import tempfile
import unicodedata
import zipfile
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import IO

MB = 1024 * 1024
MAX_ZIP_MB = 4096  # unpacked
MAX_ZIP_FILES = 200_000
MAX_FILE_MB = 100
LITTER = re.compile(r"(?i)\..+|__MACOSX|__pycache__|venv|site-packages|Thumbs\.db|desktop\.ini")
# Google Drive can drop a Colab notebook's extension, and browsers add .txt or .json to it.
NOTEBOOK_NAME = re.compile(r"(?i).*\.ipynb(\.txt|\.json)?|.* - [^.]*")
UTF8_FLAG = 0x800


class Unreadable(Exception):
    """One file cannot be graded. The message finishes a sentence that starts with the file's name."""


@dataclass(frozen=True)
class Upload:
    parts: tuple[str, ...]
    open: Callable[[], IO[bytes]]
    when: datetime | None = None  # when it was handed in, if the platform says
    late: bool = False  # whether the platform calls it late

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def is_a_zip(self) -> bool:
        return self.name.lower().endswith(".zip")

    @property
    def may_be_a_notebook(self) -> bool:
        return bool(NOTEBOOK_NAME.fullmatch(self.name))

    @contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        try:
            with self.open() as file:
                yield file
        except Unreadable:
            raise
        except Exception as error:  # each of zip's compressions has errors of its own
            raise Unreadable(
                f"is corrupt or locked, and could not be read ({type(error).__name__})"
            ) from None

    def read(self) -> bytes:
        with self.opened() as file:
            content = file.read(MAX_FILE_MB * MB + 1)
        if len(content) > MAX_FILE_MB * MB:
            raise Unreadable(f"is larger than the limit of {MAX_FILE_MB} MB; clear its outputs")
        return content


def parts_of(name: str) -> tuple[str, ...]:
    """A path's parts, with accents in one form (macOS has its own), or nothing if the file is litter."""
    name = unicodedata.normalize("NFC", name.encode("utf-8", "surrogateescape").decode("utf-8", "replace"))
    parts = tuple(part for part in re.split(r"[/\\]", name) if part.strip(". "))
    return () if any(map(LITTER.fullmatch, parts)) else parts


def in_zip(archive: zipfile.ZipFile) -> Iterator[Upload]:
    entries = archive.infolist()
    if len(entries) > MAX_ZIP_FILES or sum(entry.file_size for entry in entries) > MAX_ZIP_MB * MB:
        raise Unreadable(f"is past the limit of {MAX_ZIP_MB:,} MB unpacked or {MAX_ZIP_FILES:,} files")
    for entry in entries:
        name = entry.filename
        if not entry.flag_bits & UTF8_FLAG:
            with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
                name = name.encode("cp437").decode("utf-8")
        if not name.endswith(("/", "\\")) and (parts := parts_of(name)):
            yield Upload(parts, partial(archive.open, entry))


def open_plain_file(path: Path) -> IO[bytes]:
    if path.is_symlink() or not path.is_file():
        raise Unreadable("is a link and not a file, so it was not read")
    return path.open("rb")


def in_folder(root: Path, ours: Collection[Path]) -> Iterator[Upload]:
    for folder, folders, files in os.walk(root):
        folders[:] = [name for name in folders if parts_of(name) and Path(folder, name) not in ours]
        for path in (Path(folder, name) for name in files):
            if path not in ours and (parts := parts_of(str(path.relative_to(root)))):
                yield Upload(parts, partial(open_plain_file, path))


def open_zip(file: Path | IO[bytes]) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(file)
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise Unreadable("is corrupt, or is not a zip") from None


@contextmanager
def unzipped(upload: Upload) -> Iterator[list[Upload]]:
    """The file itself or, if a student handed in a zip, the files in that. With .venv, it can be huge."""
    if not upload.is_a_zip:
        yield [upload]
        return
    with tempfile.TemporaryFile() as copy:  # a zip inside a zip is very slow to move about in
        with upload.opened() as file:
            shutil.copyfileobj(file, copy)
        inside = in_zip(open_zip(copy))
        yield [replace(upload, parts=upload.parts[:-1] + file.parts, open=file.open) for file in inside]


@contextmanager
def uploads(source: Path, ours: Collection[Path] = ()) -> Iterator[list[Upload]]:
    """Every file in a folder or a zip, but for litter and our own results."""
    if source.is_dir():
        yield list(in_folder(source, ours))
    elif source.suffix.lower() == ".ipynb":
        yield [Upload(parts_of(source.name), partial(open_plain_file, source))]
    else:
        try:
            with open_zip(source) as archive:
                yield list(in_zip(archive))
        except Unreadable as problem:
            raise ValueError(f"{source.name} {problem}. Nothing was graded.") from None
