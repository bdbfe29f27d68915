"""The grades as a CSV file that Excel opens rightly."""

import csv
import io
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from react_course.grading.records import Record

MAX_CELL = 2_000  # characters; the feedback has every note


def as_text(text: str) -> str:
    """A spreadsheet would run text that starts like a formula, unless an apostrophe comes first."""
    text = " ".join("".join(c if c.isprintable() else " " for c in text).split())[:MAX_CELL]
    # Where Excel splits columns at semicolons, what follows one starts a cell.
    return ";".join(f"'{part}" if part.startswith(("=", "+", "-", "@")) else part for part in text.split(";"))


def as_csv(records: Sequence[Record], ids: Sequence[str]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["student", "score", "max_score", "notes", *ids])
    for record in records:
        passed = {
            id for marks in record.marks.values() for id, result in marks.results.items() if result.passed
        }
        row = [as_text(record.student), record.score, len(ids), as_text(" | ".join(record.notes))]
        writer.writerow(row + [int(id in passed) for id in ids])
    return text.getvalue().encode("utf-8-sig")  # without the mark at the start, Excel garbles accents


def write_csv(content: bytes, path: Path, archive: Path) -> Path | None:
    """Write the grades. An earlier file that differs may hold the teacher's edits: returns where it went."""
    kept = None
    if path.exists() and path.read_bytes() != content:
        kept = next(free for n in count(1) if not (free := archive / f"earlier-{n}.csv").exists())
        path.rename(kept)
    path.write_bytes(content)
    return kept
