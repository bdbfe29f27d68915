"""Notes that outlive the program: a text file with one note on each line, which the user can edit."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from react_course.agent.errors import ToolError
from react_course.agent.model import Message
from react_course.agent.tools import side_effects
from react_course.memory.window import briefing

MAX_NOTES = 3000  # characters in all, since every request carries every note


def read_notes(path: str | Path) -> list[str]:
    file = Path(path).expanduser()
    content = file.read_bytes() if file.exists() else b""
    try:
        text = content.decode("utf-16" if content.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else "utf-8-sig")
    except UnicodeError:
        raise ValueError(f"The notes in {file.name} cannot be read. Save the file as UTF-8.") from None
    return [line.strip() for line in text.splitlines() if line.strip()]


def write_notes(path: str | Path, notes: list[str]) -> None:
    """Replace the file in one move, so that a failure loses nothing. Only its owner may read it."""
    file = Path(path).expanduser().resolve()
    file.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=file.parent) as folder:
        draft = Path(folder, file.name)
        draft.touch(0o600)
        draft.write_text("".join(f"{note}\n" for note in notes), encoding="utf-8")
        draft.replace(file)


def note_tool(path: str | Path) -> Callable[[str], str]:
    """A tool that adds to the notes in this file."""

    @side_effects
    def save_note(fact: str) -> str:
        """Save a fact about the user for later conversations."""
        note, notes = " ".join(fact.split()), read_notes(path)
        if not note:
            raise ToolError("The note is empty. Give the fact as one sentence.")
        if note not in notes:
            if len("\n".join([*notes, note])) > MAX_NOTES:
                raise ToolError("There is no room for this note. Ask the user to delete some.")
            write_notes(path, [*notes, note])
        return "Saved."

    return save_note


def recall_notes(path: str | Path) -> list[Message]:
    """The notes, as the start of a history."""
    notes = read_notes(path)
    if len("\n".join(notes)) > MAX_NOTES:  # the file was edited by hand
        raise ValueError(f"The notes hold more than {MAX_NOTES} characters. Delete some from the file.")
    return briefing("Saved notes about the user", "\n".join(f"- {note}" for note in notes))


def delete_note(path: str | Path, note: str) -> None:
    notes = read_notes(path)
    if note not in notes:
        raise ValueError(f"There is no note {note!r}. read_notes lists them.")
    write_notes(path, [other for other in notes if other != note])
