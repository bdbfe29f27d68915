"""The questions. They are model-written; each right answer is computed from the world behind the tools."""

import random
from dataclasses import dataclass
from functools import cache

from react_course.evaluation.dev_questions import other_questions, weather_questions
from react_course.evaluation.scoring import Expected


@dataclass(frozen=True)
class Question:
    text: str
    expected: Expected
    kind: str = "your own"
    tools: str = "weather"


@cache
def halves() -> dict[str, list[Question]]:
    """Each kind is shuffled and dealt evenly, so any first part of a half is a fair mix of kinds."""
    dealt: dict[str, list[tuple[int, Question]]] = {"dev": [], "test": []}
    for weather, kinds in ((True, weather_questions()), (False, other_questions())):
        for kind, questions in kinds.items():
            texts = random.Random(kind).sample(list(questions), len(questions))
            for place, text in enumerate(texts):
                question = Question(text, questions[text], kind, "weather" if weather else kind)
                dealt["test" if place % 2 else "dev"].append((place // 2, question))
    return {half: [q for _, q in sorted(pairs, key=lambda pair: pair[0])] for half, pairs in dealt.items()}


def question_set(half: str = "dev", tools: str = "weather") -> list[Question]:
    """Tune on the "dev" half and report on the "test" half. `tools` is "weather", "other" or "all"."""
    if half not in ("dev", "test") or tools not in ("weather", "other", "all"):
        raise ValueError('half is "dev" or "test", and tools is "weather", "other" or "all".')
    return [q for q in halves()[half] if tools == "all" or (q.tools == "weather") == (tools == "weather")]
