"""Whole runs on disk, a line each, so that an interrupted evaluation goes on where it stopped."""

import hashlib
import json
from pathlib import Path
from typing import Any

from react_course.agent.model import Model
from react_course.agent.trace import Run
from react_course.folders import PACKAGE

# The prompts, tools, aids, sample data and loop are in these. Marking is not: stored runs are marked afresh.
AGENT = ["agent", "aids", "models", "tools", "weather", "evaluation/methods.py", "evaluation/*tools*.py"]


def fingerprint(model: Model, *more: Any) -> str:
    """A name for one agent: its code, its model and that model's settings, and whatever else is given."""
    parts = [path for pattern in AGENT for path in PACKAGE.glob(pattern)]
    files = [file for part in parts for file in (part, *part.rglob("*")) if file.is_file()]
    code = [file.read_bytes() for file in sorted(files) if file.suffix not in (".pyc", ".jsonl")]
    settings = {k: v for k, v in vars(model).items() if isinstance(v, str | float | int) and k[0] != "_"}
    weights = Path(getattr(model, "where", ""))
    version = (weights.stat().st_size, weights.stat().st_mtime) if weights.is_file() else None
    return hashlib.sha256(repr([code, model.name, settings, version, more]).encode()).hexdigest()[:16]


class Ledger:
    """The runs of one agent. Those of other agents stay in the file, and are never used."""

    def __init__(self, path: Path, who: str) -> None:
        self.path, self.who = path, who
        *lines, unfinished = (path.read_bytes() if path.exists() else b"").split(b"\n")
        try:
            rows = [json.loads(line) for line in lines if line.strip()]
            self.runs = {row["question"]: Run.from_dict(row["run"]) for row in rows if row["who"] == who}
            if unfinished and not unfinished.startswith(b'{"who"'[: len(unfinished)]):
                raise ValueError
        except (ValueError, KeyError, TypeError):
            raise ValueError(f"{path} does not hold results. Name another file.") from None
        if unfinished:
            with path.open("r+b") as file:
                file.truncate(path.stat().st_size - len(unfinished))

    def add(self, question: str, run: Run) -> None:
        self.runs[question] = run
        with self.path.open("ab") as file:
            file.write(
                json.dumps({"who": self.who, "question": question, "run": run.to_dict()}).encode() + b"\n"
            )
