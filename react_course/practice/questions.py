"""The four kinds of quiz item: how each is worded and marked. No widgets here."""

import random
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from string import ascii_uppercase

DEAL = (0, 2, 1, 1, 3, 0, 3, 2)  # uneven steps, so that one answer does not give away the next
Marking = tuple[bool, str]  # whether the answer is right, and why, in Markdown


def shuffled(items: Iterable[str], seed: str) -> list[str]:
    """The same order on every run, so that a stored output stays true."""
    return sorted(items, key=lambda item: random.Random(seed + item).random())


def deranged(items: Sequence[str], seed: str) -> list[str]:
    """Shuffled so that reading straight down, or straight up, is not the answer."""
    while (order := shuffled(items, seed)) in (list(items), list(reversed(items))):
        seed += "+"
    return order


def lettered(options: Sequence[str]) -> str:
    return "\n\n".join(
        f"**{letter}.** {text}" for letter, text in zip(ascii_uppercase, options, strict=False)
    )


def words_of(text: str) -> list[str]:
    """The words and signs of a text, without case or quotes."""
    plain = unicodedata.normalize("NFKC", text).casefold().translate(str.maketrans("–−", "--", "‘’“”\"'`"))
    return re.findall(r"\w+|\S", re.sub(r"per ?cent\b", "%", plain))


def forgiving(typed: str) -> str:
    """What is left of an answer without case, spaces, quotes, or punctuation after it."""
    plain = "".join(words_of(typed))
    return plain.rstrip(".:!?,").removesuffix("()") or plain or typed.strip()


def readings(typed: str, sentence: str) -> list[str]:
    """The answer as typed, then without an article or the words that it repeats from around the blank."""
    before, _, after = map(words_of, sentence.partition("____"))
    words = words_of(typed.rstrip(".!? "))
    starts = [n for n in range(len(before) + 1) if words[:n] == before[len(before) - n :]]
    starts += [n + 1 for n in starts if words[n : n + 1] in (["a"], ["an"], ["the"])]
    ends = [len(words) - n for n in range(len(after) + 1) if words[len(words) - n :] == after[:n]]
    shorter = ("".join(words[start:end]) for start in starts for end in ends if start < end)
    return [forgiving(text) for text in (typed, *shorter)]


@dataclass(frozen=True)
class Choice:
    id: str
    question: str
    right: tuple[str, str]
    wrong: dict[str, str]
    number: int  # how many multiple-choice items come before it in its lesson

    @property
    def options(self) -> list[str]:
        """The right choice is dealt to each place in turn. Left to chance, one place gets far too many."""
        options = shuffled(self.wrong, self.id)
        options.insert((int(self.id[:2]) + DEAL[self.number % len(DEAL)]) % (len(options) + 1), self.right[0])
        return options

    def text(self) -> str:
        return f"{self.question}\n\n{lettered(self.options)}"

    def mark(self, chosen: str) -> Marking:
        return (True, self.right[1]) if chosen == self.right[0] else (False, self.wrong[chosen])


@dataclass(frozen=True)
class Matching:
    id: str
    question: str
    pairs: dict[str, tuple[str, str]]

    @property
    def slots(self) -> list[str]:
        return list(self.pairs)

    @property
    def options(self) -> list[str]:
        return deranged([match for match, _ in self.pairs.values()], self.id)

    def text(self) -> str:
        slots = " · ".join(f"**{slot}**" for slot in self.slots)
        return f"{self.question}\n\n{slots}\n\nMatch each with one of these:\n\n{lettered(self.options)}"

    def mark(self, chosen: Sequence[str]) -> Marking:
        rows = zip(self.pairs.items(), chosen, strict=True)
        misses = [f"- **{slot}**: {why}" for (slot, (match, why)), given in rows if given != match]
        if misses:
            return False, f"{len(chosen) - len(misses)} of {len(chosen)} are right.\n\n" + "\n".join(misses)
        return True, "\n".join(f"- **{slot}**: {why}" for slot, (_, why) in self.pairs.items())


@dataclass(frozen=True)
class Ordering:
    id: str
    question: str
    steps: dict[str, str]

    @property
    def slots(self) -> list[str]:
        return ["First", *["Then"] * (len(self.steps) - 2), "Last"]

    @property
    def options(self) -> list[str]:
        return deranged(list(self.steps), self.id)

    def text(self) -> str:
        return f"{self.question}\n\n{lettered(self.options)}"

    def mark(self, chosen: Sequence[str]) -> Marking:
        for place, (step, given) in enumerate(zip(self.steps, chosen, strict=True), 1):
            if given != step:
                return False, f"Place {place} is the first that is wrong: “{given}”. {self.steps[given]}"
        return True, "\n".join(f"{place}. {why}" for place, why in enumerate(self.steps.values(), 1))


@dataclass(frozen=True)
class Blank:
    id: str
    question: str
    answers: Sequence[str]
    why: str
    wrong: dict[str, str]
    nudge: str

    def text(self) -> str:
        return self.question

    def mark(self, typed: str) -> Marking:
        known = {forgiving(slip): (False, why) for slip, why in self.wrong.items()}
        known |= {forgiving(answer): (True, self.why) for answer in self.answers}
        markings = (known[text] for text in readings(typed, self.question) if text in known)
        return next(markings, (False, self.nudge))


Question = Choice | Matching | Ordering | Blank
