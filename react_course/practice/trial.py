"""What a check is written with: generated inputs, calls to the learner's code, and comparisons."""

import math
import random
import re
import traceback
from collections.abc import Callable, Iterable
from dataclasses import is_dataclass
from itertools import islice
from typing import Any, NoReturn, TypeVar

from react_course.agent.errors import ExplainedError

MAX_SHOWN = 1_500  # characters of any one value
SLIPS = (AttributeError, TypeError, LookupError, ValueError, ArithmeticError)
Case = TypeVar("Case")
Suspect = tuple[Any, str]  # whether a mistake was made (or a function that says so), and the advice for it


class Failure(BaseException):
    """Ends a check. It is no Exception, so the code under test does not catch it by accident."""

    def __init__(self, mistake: str, advice: str, expected: str = "", actual: str = "") -> None:
        self.mistake, self.advice, self.expected, self.actual = mistake, advice, expected, actual


def shown(value: Any) -> str:
    """A value as a learner would type it, with nothing that changes from run to run."""
    if isinstance(value, BaseException):
        text = f"raised {type(value).__name__}: {value}"
    else:
        text = re.sub(r"<function (?:[\w.<>]+\.)?([\w<>]+) at 0x\w+>", r"\1", repr(value))
    text = re.sub(r" at 0x[0-9A-Fa-f]+", "", text)
    return text if len(text) <= MAX_SHOWN else f"{text[:MAX_SHOWN]} …"


def same(got: Any, wanted: Any) -> bool:
    if isinstance(wanted, float) and isinstance(got, int | float):
        return math.isclose(got, wanted, rel_tol=1e-6, abs_tol=1e-9)
    return bool(got == wanted)


def equals_anything(value: Any, depth: int = 3) -> bool:
    """Whether a value, or one inside it, would pass every comparison, as unittest.mock.ANY does."""
    if (value == object()) is True:
        return True
    value = vars(value) if is_dataclass(value) and hasattr(value, "__dict__") else value
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else ()
    return depth > 0 and any(equals_anything(part, depth - 1) for part in islice(parts, 20))


def line_of(error: BaseException) -> str | None:
    """The last line of the learner's code that an error passed through."""
    frames = [
        pair
        for pair in traceback.walk_tb(error.__traceback__)
        if pair[0].f_globals.get("__name__") == "__main__"
    ]
    return traceback.StackSummary.extract(iter(frames))[-1].line if frames else None


def crash(error: BaseException) -> Failure:
    """The failure for an error that came out of the learner's code."""
    line = line_of(error)
    advice = "Your code raised an error" + (f" at this line:\n\n```\n{line}\n```" if line else ".")
    if isinstance(error, UnboundLocalError):
        advice += (
            "\n\nThat variable has no value yet. Does every path to this line give it one? "
            "If it belongs to an outer function, declare it `nonlocal` first."
        )
    elif isinstance(error, NameError):
        advice += "\n\nCheck the spelling, and that you have run the cells above this one."
    return Failure(f"raised_{type(error).__name__}", advice, actual=shown(error))


def with_crash(failure: Failure, error: BaseException | None) -> Failure:
    """A check's advice is about what its input tests. If the code crashed, the line matters more."""
    slip = isinstance(error, SLIPS) and not isinstance(error, ExplainedError)
    if error and slip and line_of(error) and not failure.mistake.startswith("raised_"):
        advice = f"{crash(error).advice}\n\nIf that is not a typo: {failure.advice}"
        return Failure(failure.mistake, advice, failure.expected, failure.actual)
    return failure


class Trial:
    """One run of one check. Its random choices are the same on every run with one seed."""

    def __init__(self, seed: str) -> None:
        self.random = random.Random(seed)
        self.input = ""
        self.actual = ""
        self.label = ""
        self.error: BaseException | None = None  # what the latest call raised

    def word(self) -> str:
        """A made-up word, such as "tavomi"."""
        return "".join(self.random.choice("bdfgklmnprstvz") + self.random.choice("aeiou") for _ in range(3))

    def words(self, count: int) -> list[str]:
        """Made-up words, all different."""
        words: dict[str, None] = {}
        while len(words) < count:
            words[self.word()] = None
        return list(words)

    def number(self, low: int = 2, high: int = 99) -> int:
        return self.random.randint(low, high)

    def shuffled(self, cases: Iterable[Case]) -> list[Case]:
        """Cases in an order that depends on the seed, so that nobody can learn their results by heart."""
        mixed = list(cases)
        self.random.shuffle(mixed)
        return mixed

    def given(self, description: str) -> None:
        """Describe the next call's input in words, where its arguments would tell a learner little."""
        self.input = self.label = description

    def attempt(self, function: Callable[..., Any], /, *args: Any, **keywords: Any) -> Any:
        """What the function returns, or else the error that it raises."""
        arguments = [*map(shown, args), *(f"{name}={shown(value)}" for name, value in keywords.items())]
        self.input = self.label or f"{getattr(function, '__name__', 'function')}({', '.join(arguments)})"
        self.label, self.actual, self.error = "", "", None
        try:
            result = function(*args, **keywords)
        except NotImplementedError:
            raise
        except NameError as error:  # no check asks for one
            raise crash(error) from None
        except (Exception, SystemExit) as error:
            result = self.error = error
        else:
            if isinstance(result, BaseException):  # a check would take it for one that was raised
                advice, actual = "An error needs `raise`, not `return`.", f"returned {result!r}"
                self.fail("returned_an_error", advice, expected="a result, or a raised error", actual=actual)
        self.actual = shown(result)
        if equals_anything(result):
            self.fail("equals_anything", "This result claims to equal everything.", expected="a real value")
        return result

    def call(self, function: Callable[..., Any], /, *args: Any, **keywords: Any) -> Any:
        """What the function returns. If it raises an error, the check fails."""
        result = self.attempt(function, *args, **keywords)
        if isinstance(result, BaseException):
            raise crash(result)
        return result

    def expect(self, got: Any, wanted: Any, /, **suspects: Suspect) -> None:
        """Fail unless the two are equal, naming the first of the suspected mistakes that fits."""
        if same(got, wanted):
            return
        for mistake, (fits, advice) in suspects.items():
            if fits() if callable(fits) else fits:
                raise Failure(mistake, advice, shown(wanted), shown(got))
        if isinstance(got, BaseException):
            failure = crash(got)
            raise Failure(failure.mistake, failure.advice, shown(wanted), shown(got))
        if got is None:
            advice = "The result is `None`. Does every path through your function end in a `return`?"
            raise Failure("returned_none", advice, shown(wanted), "None")
        advice = "Call your function with this input in a new cell, and follow it line by line."
        raise Failure("wrong_result", advice, shown(wanted), shown(got))

    def require(
        self, holds: Any, mistake: str, advice: str, *, expected: str, actual: str | None = None
    ) -> None:
        """Fail unless something holds. `expected` says in words what was wanted."""
        if not holds:
            self.fail(mistake, advice, expected=expected, actual=actual)

    def fail(self, mistake: str, advice: str, *, expected: str, actual: str | None = None) -> NoReturn:
        raise Failure(mistake, advice, expected, self.actual if actual is None else actual[:MAX_SHOWN])
