"""One fixed rule for splitting public questions, so that nobody chooses which half a question is in."""

import hashlib
import json
from pathlib import Path
from typing import Any


def digest(text: str) -> int:
    return int(hashlib.sha256(text.encode()).hexdigest(), 16)


def read_half(path: Path, half: str, field: str) -> list[dict[str, Any]]:
    """The rows of one half, shuffled, so that any first part of it is a fair sample."""
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    chosen = [row for row in rows if digest(row[field]) % 2 == (half == "test")]
    return sorted(chosen, key=lambda row: digest(f"order {row[field]}"))
