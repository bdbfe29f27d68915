"""Real replies of the local model, stored by exact request and played back."""

import json
import os
import time
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

from react_course.agent.errors import RunStopped
from react_course.agent.model import Message, Model, Reply
from react_course.aids import Aids
from react_course.models.engine import digest
from react_course.models.local import LocalModel
from react_course.models.server import as_request
from react_course.models.weights import MODEL_NAME, SIZES, weights_path

RECORDINGS = Path(__file__).parent / "recordings"
UNRECORDED = (
    "This exact request was never recorded. Undo your change and run the cells from there again, or run "
    f'get_model("local") once ({SIZES}), and the real model will answer whatever is not recorded.'
)

Recording = dict[str, Any]


@cache
def read_recordings(path: Path) -> dict[str, Recording]:
    """A file's recordings by request, read once. A last line with no end was interrupted, so is left out."""
    lines = path.read_bytes().split(b"\n")[:-1] if path.exists() else []
    return {recording["request"]: recording for recording in map(json.loads, lines)}


@cache
def all_recordings(folder: Path) -> dict[str, Recording]:
    return {key: r for path in sorted(folder.glob("*.jsonl")) for key, r in read_recordings(path).items()}


def keep(recording: Recording, path: Path) -> None:
    """Add a recording to a file, in place of any line that was interrupted."""
    with path.open("a+b") as file:
        file.seek(max(file.tell() - 1, 0))
        if file.read() not in (b"", b"\n"):
            file.truncate(path.read_bytes().rfind(b"\n") + 1)
        file.write(json.dumps(recording, ensure_ascii=False).encode() + b"\n")
    read_recordings(path)[recording["request"]] = recording


class RecordedModel(Model):
    """Replays a stored reply, or asks the local model if it is on disk. It never guesses from a near match.

    With REACT_RECORD=NAME, every request made is also kept in recordings/NAME.jsonl. With
    REACT_RECORD_FRESH=1 as well, the other files are ignored.
    """

    name = "recorded"
    label = f"recorded replies of the local model, {MODEL_NAME}"
    aids = Aids()

    def __init__(self, folder: Path = RECORDINGS, temperature: float = 0) -> None:
        self.folder, self.temperature = folder, temperature

    def __call__(self, messages: list[Message], **options: Any) -> Reply:
        options = {"temperature": self.temperature} | options
        key = digest(as_request(messages, options))
        name, fresh = os.environ.get("REACT_RECORD"), os.environ.get("REACT_RECORD_FRESH")
        own_file = self.folder / f"{name}.jsonl"
        known = read_recordings(own_file) if fresh else all_recordings(self.folder)
        recording = known.get(key)
        if recording is None:
            if not weights_path().exists():
                raise RunStopped(UNRECORDED, "not_recorded")
            local = LocalModel()
            _ = local.server  # loading it is no part of the reply's time
            began = time.perf_counter()
            reply = local(messages, **options)
            if not name:
                reply.author = f"{local.label} (not a recording)"
                return reply
            recording = {
                "request": key,
                "model": weights_path().stem,
                "date": date.today().isoformat(),
                "after": (messages[-1].get("content") or "")[-80:],
                "text": str(reply),
                "details": vars(reply) | {"seconds": round(time.perf_counter() - began, 1)},
            }
        elif recording["text"] and (on_text := options.get("on_text")):
            on_text(recording["text"])
        if name and key not in read_recordings(own_file):
            keep(recording, own_file)
        known[key] = recording
        return Reply(recording["text"], **recording["details"])
