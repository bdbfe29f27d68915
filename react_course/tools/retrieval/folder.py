"""Keep an index in step with a folder: read the files that are new or changed, and forget those that went."""

import os
import threading
import warnings
from collections.abc import Iterator
from pathlib import Path

from charset_normalizer import from_bytes

from react_course.agent.errors import ToolError
from react_course.tools.retrieval.chunks import chunk
from react_course.tools.retrieval.index import Passage, add, best, new_index

SUFFIXES = (".md", ".markdown", ".txt", ".rst")
MAX_FILE, MAX_FOLDER, MAX_ENTRIES = 10_000_000, 200_000_000, 100_000  # bytes, bytes, files of any kind
Stamp = tuple[int, int, int]  # a file's size, and the two times that an edit or a replacement changes


def read_text(path: Path) -> str:
    text = from_bytes(path.read_bytes(), threshold=1, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if text is None or "\0" in str(text):
        raise ValueError("it cannot be read as text, so save it as UTF-8")
    return str(text).removeprefix("\ufeff")


def label(name: str) -> str:
    """A file's name as it is cited: printable, on one line, and with no square brackets of its own."""
    plain = "".join(letter if letter.isprintable() else " " for letter in name)
    return " ".join(plain.replace("[", "(").replace("]", ")").split())


class FolderIndex:
    def __init__(self, folder: Path) -> None:
        self.folder, self.index, self.lock = folder, new_index(), threading.Lock()
        self.index.execute("CREATE TABLE rows (name BLOB, row INTEGER, PRIMARY KEY (name, row))")
        self.stamps: dict[str, Stamp | None] = {}
        self.left_out: dict[str, str] = {}  # each name, and why
        self.reported: set[str] = set()

    def search(self, query: str, results: int) -> list[Passage]:
        with self.lock:  # a server's requests share the tool
            self.refresh()
            return best(self.index, query, results)

    def entries(self) -> Iterator[tuple[str, os.DirEntry]]:
        """Everything under the folder, bar what is hidden. A link is not followed, as it could lead out."""
        waiting = [""]
        while waiting:
            inside = waiting.pop()
            try:
                with os.scandir(self.folder / inside) as listing:
                    for entry in (entry for entry in listing if not entry.name.startswith(".")):
                        if entry.is_dir(follow_symlinks=False):
                            waiting.append(f"{inside}{entry.name}/")
                        else:
                            yield inside + entry.name, entry
            except OSError as error:
                if not inside:
                    raise ToolError(
                        f"The folder {self.folder.name} cannot be read: {error.strerror}."
                    ) from None
                self.left_out[inside] = str(error.strerror)

    def survey(self) -> dict[str, Stamp]:
        """The text files that are there now."""
        found = {}
        for count, (name, entry) in enumerate(self.entries(), 1):
            if count > MAX_ENTRIES:
                raise ToolError(f"The folder has over {MAX_ENTRIES:,} files. Choose a smaller one.")
            try:
                if not entry.is_file(follow_symlinks=False):
                    self.left_out[name] = "it is a link, or no ordinary file"
                elif not name.lower().endswith(SUFFIXES):
                    self.left_out[name] = f"only {', '.join(SUFFIXES)} files are read"
                elif (facts := entry.stat()).st_size > MAX_FILE:
                    self.left_out[name] = f"it is over {MAX_FILE // 10**6} MB"
                else:
                    found[name] = (facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns)
            except OSError as error:
                self.left_out[name] = str(error.strerror)
        if sum(size for size, _, _ in found.values()) > MAX_FOLDER:
            raise ToolError(f"The folder has over {MAX_FOLDER // 10**6} MB of text. Choose a smaller one.")
        return found

    def refresh(self) -> None:
        now = self.survey()
        for name in self.stamps.keys() - now.keys():
            self.store(name, [])
            del self.stamps[name]
        for name in [name for name in now if now[name] != self.stamps.get(name)]:
            self.stamps[name] = None  # so that it is read again if this attempt fails or is interrupted
            try:
                self.store(name, chunk(read_text(self.folder / name)))
                self.stamps[name] = now[name]
            except (OSError, ValueError) as error:
                self.store(name, [])
                self.left_out[name] = getattr(error, "strerror", None) or str(error)
                self.stamps[name] = None if isinstance(error, OSError) else now[name]
        self.report()

    def store(self, name: str, passages: list[str]) -> None:
        """Replace a file's passages, all or none. FTS5 can only find them quickly by their rows' numbers."""
        key, file = os.fsencode(name), label(name)
        with self.index as index:
            index.execute("DELETE FROM passages WHERE rowid IN (SELECT row FROM rows WHERE name = ?)", [key])
            index.execute("DELETE FROM rows WHERE name = ?", [key])
            for passage in dict.fromkeys(passages):
                index.execute("INSERT INTO rows VALUES (?, ?)", [key, add(index, file, passage)])

    def report(self) -> None:
        """Say once what is not searched, lest "the files do not say" be believed. The unexpected go first."""
        new = sorted(
            self.left_out.keys() - self.reported, key=lambda n: (not n.lower().endswith(SUFFIXES), n)
        )
        self.reported.update(new)
        if new:
            some = "; ".join(f"{label(name)} ({self.left_out[name]})" for name in new[:5])
            more = f"; and {len(new) - 5:,} more" if len(new) > 5 else ""
            warnings.warn(f"Not searched: {some}{more}.", stacklevel=4)
