"""The questions. They are model-written; each right answer is computed from the world behind the tools."""

import random
from functools import cache

from react_course.evaluation import dev_questions, held_out_questions, held_out_tools
from react_course.evaluation.scoring import Question

HALVES = {
    "dev": (dev_questions.weather_questions, dev_questions.other_questions),
    "test": (held_out_questions.weather_questions, held_out_tools.other_questions),
}


@cache
def dealt(half: str) -> list[Question]:
    """The kinds are shuffled and dealt in turn, so any first part of a half is a fair mix of them."""
    placed = []
    for weather, source in zip((True, False), HALVES[half], strict=True):
        for kind, questions in source().items():
            texts = random.Random(kind).sample(list(questions), len(questions))
            # The lessons' recordings are of the first questions in this order.
            for place, text in enumerate(texts[::2] + texts[1::2]):
                tools, calls = "weather" if weather else kind, held_out_tools.CALLS.get(text, 0)
                placed.append((place, Question(text, questions[text], kind, tools, calls)))
    return [question for _, question in sorted(placed, key=lambda pair: pair[0])]


def question_set(half: str = "dev", tools: str = "weather") -> list[Question]:
    """Tune on the "dev" half and report on the "test" half. `tools` is "weather", "other" or "all"."""
    if half not in HALVES or tools not in ("weather", "other", "all"):
        raise ValueError('half is "dev" or "test", and tools is "weather", "other" or "all".')
    return [q for q in dealt(half) if tools == "all" or (q.tools == "weather") == (tools == "weather")]
