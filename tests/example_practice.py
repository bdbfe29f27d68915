"""The examples in docs/contributing.md as lesson 99, so that the tests follow the page to the letter."""

import re
from pathlib import Path

from react_course.practice import catalog

PAGE = Path(__file__).resolve().parent.parent / "docs" / "contributing.md"
BLOCKS = re.findall(
    r"```python\n(.*?)```", re.sub(r'"0[12]\.', '"99.', PAGE.read_text(encoding="utf-8")), re.S
)
SOLUTION = next(block for block in BLOCKS if "# stub:" in block)

if "99.tool_name" not in catalog.EXERCISES:
    for block in BLOCKS:
        if "react_course.practice.authoring" in block:
            exec(block, {"__name__": "react_course.practice.lessons.lesson_99"})
