"""The README of an exported project: what it is, how to run it, and how well it did."""

import ast
import re
from collections.abc import Sequence
from pathlib import Path
from textwrap import indent

from react_course.agent.reflection import retell
from react_course.evaluation.running import Result, summary
from react_course.export.folder import as_text

PAGE = Path(__file__).parent / "template" / "README.md"
UNMEASURED = "This agent has not been scored yet."


def readme(title: str, own: dict[str, bytes], scores: dict[str, Sequence[Result]]) -> str:
    """It opens with the learner's own README, or else with the docstring of their agent.py."""
    opening = f"# {escaped(title)}\n\n{ast.get_docstring(ast.parse(own['agent.py'])) or ''}"
    results = [result for part in scores.values() for result in part]
    # These characters mean the same between double quotes in every shell.
    quotable = [
        r.question for r in results if r.outcome == "right" and re.fullmatch(r"\w[\w ,.?'-]*", r.question)
    ]
    return PAGE.read_text(encoding="utf-8").format(
        opening=(as_text(own["README.md"]) if "README.md" in own else opening).strip(),
        question=quotable[0] if quotable else "Your question",
        example=example(results),
        scores="\n\n".join(table(name, part) for name, part in scores.items() if part) or UNMEASURED,
    )


def escaped(text: str) -> str:
    """Text that Markdown shows as it is, on one line."""
    return re.sub(r"[\\`*_\[\]<>|&$~]", r"\\\g<0>", " ".join(text.split()))


def example(results: Sequence[Result]) -> str:
    """The longest run that ended well."""
    runs = [result.run for result in results if result.run and result.outcome == "right"]
    if not runs:
        return ""
    run = max(runs, key=lambda run: len(run.steps))
    return "\nOne of the scored runs:\n\n" + indent(f"Question: {run.question}\n{retell(run)}\n", "    ")


def table(name: str, results: Sequence[Result]) -> str:
    models = ", ".join(sorted({result.run.model for result in results if result.run})) or "not known"
    lines = [f"**{name}:** {summary(results).strip()}. Model: {escaped(models)}.", ""]
    lines += ["| Question | Answer | Outcome |", "|---|---|---|"]
    for result in results:
        answer = result.answer or f"(none: {result.status})"
        lines.append(f"| {escaped(result.question)} | {escaped(answer)} | {result.outcome} |")
    return "\n".join(lines)
