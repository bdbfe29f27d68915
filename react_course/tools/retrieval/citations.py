"""Citations: show each passage under its file's name, and check the names that an answer gives."""

import re
from collections.abc import Iterable

from react_course.agent.observation import Observation
from react_course.tools.retrieval.index import Passage

FILE_NAME = re.compile(r"(?:^\s*|[,;]\s*(?:and )?| and )(.+?\.[A-Za-z]{2,8})(?=\s*$|[,;:#]| and )")


def with_names(passages: list[Passage]) -> Observation:
    """What the model reads. `source` tells the program which files that came from."""
    if not passages:
        return Observation("No passage has any of those words. Try other words.")
    lines = [f"[{file}] {text}" for file, text in passages]
    return Observation("\n".join(lines), source=" ".join(sorted({f"[{file}]" for file, _ in passages})))


def cited(text: str) -> set[str]:
    """The file names that stand in square brackets, as [a.md] or [a.md, b.md]."""
    return {
        name for inside in re.findall(r"\[([^\[\]\n]{1,500})\]", text) for name in FILE_NAME.findall(inside)
    }


def citation_problem(answer: str | None, sources: Iterable[str]) -> str | None:
    """What is wrong with an answer's citations, if anything is. `sources` is a run's `sources`."""
    claimed, retrieved = cited(answer or ""), cited(" ".join(sources))
    if invented := claimed - retrieved:
        return f"The answer cites {', '.join(sorted(invented))}, which no search returned."
    return None if claimed else "The answer cites no file."
