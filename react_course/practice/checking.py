"""`check` and `hint`, as a learner calls them."""

from typing import Any

from react_course.practice.catalog import find_exercise
from react_course.practice.judging import judge
from react_course.practice.progress_file import remember
from react_course.widgets.cards import card, display_html, from_markdown, rows

VERDICTS = {
    "passed": ("good", "✓ Passed"),
    "failed": ("bad", "✗ Not yet"),
    "not attempted": ("plain", "○ Not attempted"),
}
STAGES = ["Hint 1: a nudge", "Hint 2: the approach", "Hint 3: nearly the code"]


def check(id: str, answer: Any) -> None:
    """Test your answer to an exercise, and say what is wrong with it, if anything."""
    result = judge(id, answer)
    tone, verdict = VERDICTS[result.status]
    fields = {"Input": result.input, "Expected": result.expected, "Actual": result.actual}
    # Code with a planted bug fails before anyone has touched it, so a failure there shows no attempt.
    tried = result.status == "failed" and not find_exercise(id).find_the_bug
    notes = [result.advice, remember("exercises", id, result.passed) if result.passed or tried else ""]
    title, advice = f"{verdict}: {id}", "\n\n".join(filter(None, notes))
    lines = [title, advice, *(f"{label}: {text}" for label, text in fields.items() if text)]
    display_html(card(tone, title, from_markdown(advice) + rows(fields)), "\n".join(filter(None, lines)))


def hint(id: str, stage: int | None = None) -> None:
    """Show an exercise's hints, each folded inside the one before. A stage of 1, 2 or 3 shows just one."""
    hints = find_exercise(id).hints
    if stage is not None:
        if stage not in (1, 2, 3):
            raise ValueError(f"The stage is 1, 2 or 3, not {stage!r}.")
        display_html(card("ask", STAGES[stage - 1], from_markdown(hints[stage - 1])), hints[stage - 1])
        return
    html = ""
    for title, text in reversed(list(zip(STAGES, hints, strict=True))):
        summary = f'<summary style="cursor:pointer;display:list-item"><b>{title}</b></summary>'
        html = f"<details>{summary}{from_markdown(text)}{html}</details>"
    display_html(card("ask", "", html), f'Three folded hints. hint("{id}", 1) shows the first.')
