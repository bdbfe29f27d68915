"""Read tables as teachers save them, and write tables that Excel opens rightly."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Sequence
from itertools import count
from pathlib import Path

from charset_normalizer import from_bytes

MAX_CELL = 2_000  # characters; the report has every note
MAX_TABLE_MB = 20


def read_text(path: Path) -> str:
    if path.stat().st_size > MAX_TABLE_MB * 2**20:
        raise ValueError(f"{path.name} is larger than the limit of {MAX_TABLE_MB} MB.")
    found = from_bytes(path.read_bytes(), threshold=1, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if found is None or path.suffix.lower() in (".xlsx", ".ods", ".numbers") or "\0" in str(found):
        raise ValueError(f"{path.name} is not a text file. In a spreadsheet, save it as CSV UTF-8.")
    return str(found).removeprefix("\ufeff")


def heading(text: str) -> str:
    """The same for "First Name", "first_name" and "FirstName"."""
    return re.sub(r"[\W_]", "", text.casefold())


def read_table(path: Path, known: Collection[str]) -> list[list[str]]:
    """The rows, from the first that has the most of these headings. There are none if no row has any."""
    text, tables = read_text(path), []
    for delimiter in ",;\t|":
        try:
            rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True))
        except csv.Error as error:
            raise ValueError(f"{path.name} cannot be read as CSV: {error}.") from None
        rows = [[" ".join(cell.split()) for cell in row] for row in rows if "".join(row).strip()]
        tables += [rows[start:] for start in range(min(len(rows), 20))]

    def headings_in(table: list[list[str]]) -> int:
        return sum(heading(cell) in known for cell in table[0])

    if not (table := max(filter(headings_in, tables), key=headings_in, default=[])):
        return []
    header, width = table[0], len(table[0])
    if long := next((row for row in table if any(row[width:])), None):
        raise ValueError(f"In {path.name}, the row {long} has more cells than there are headings.")
    return [header, *((row + [""] * width)[:width] for row in table[1:] if row != header)]


def number_in(text: str) -> float:
    """A mark, with a decimal point or a decimal comma."""
    if not re.fullmatch(r"[-+]?(\d+\.?\d*|\d+,\d\d?|\.\d+)", text := text.replace("\N{MINUS SIGN}", "-")):
        raise ValueError(f"{text!r} is not a number")
    return float(text.replace(",", "."))


def as_number(number: float) -> str:
    return f"{round(number, 2) + 0:.2f}".rstrip("0").removesuffix(".")


def as_text(text: str) -> str:
    """A spreadsheet would run text that starts like a formula, unless an apostrophe comes first."""
    text = " ".join("".join(c if c.isprintable() else " " for c in text).split())[:MAX_CELL]
    if re.fullmatch(r"[-+]?[\d.,]*", text):
        return text
    # Where Excel splits columns at semicolons, what follows one starts a cell.
    return ";".join(f"'{part}" if part.startswith(("=", "+", "-", "@")) else part for part in text.split(";"))


def write_table(rows: Iterable[Sequence[str]], path: Path, archive: Path) -> None:
    """An earlier file that differs may hold the teacher's edits, so it goes to the archive."""
    csv.writer(text := io.StringIO()).writerows(map(as_text, row) for row in rows)
    content = text.getvalue().encode("utf-8-sig")  # without the mark at the start, Excel garbles accents
    if path.exists() and path.read_bytes() != content:
        kept = next(free for n in count(1) if not (free := archive / f"earlier-{n}-{path.name}").exists())
        path.rename(kept)
        print(f"The earlier {path.name} is kept as {kept}.")
    path.write_bytes(content)
