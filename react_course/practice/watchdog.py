"""Watches a learner's code line by line while it is checked, and stops it if it will not end.

The limits count lines and the thread's own processor time, so a busy machine cannot trip them.
"""

import dis
import functools
import re
import sys
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from types import CodeType, FrameType
from typing import Any

from react_course.practice.rehearsal import Rehearsal, may_run_away

MAX_LINES = 1_000_000
MAX_CPU_SECONDS = 5.0
MAX_GROWTH = 500_000_000  # bytes
MAX_SECONDS = 60.0  # only for a loop that sleeps, and so uses neither lines nor processor time
PATTERN_METHODS = {"search", "match", "fullmatch", "findall", "finditer", "split", "sub", "subn"}

# What a model or a check does when the learner's code calls it is not the learner's doing.
NOT_THE_LEARNERS = (
    "react_course.models",
    "react_course.aids",
    "react_course.widgets",
    "react_course.practice",
)


class Halt(SystemExit):
    """Raised inside code that has run too long. A thread that it ends prints no traceback."""


class Tripwire(functools.partial):
    """A frame's trace function that puts itself back.

    When a trace function raises, Python turns tracing off and drops the function, so a bare `except:`
    would go on unwatched. Being dropped is this object's cue to turn tracing on again. Halt is then raised
    at every further line, those of the `except` block too, until none of the learner's code is left running.
    """

    watchdog: "Watchdog"
    frame: FrameType | None

    def __del__(self) -> None:
        if self.frame is not None and self.watchdog.halted and sys.gettrace() is None:
            self.watchdog.wire(self.frame)
            sys.settrace(self.watchdog.on_call)


@functools.lru_cache(maxsize=256)
def jumps_on_the_spot(code: CodeType) -> bool:
    """`while True: pass` compiles to a jump to itself, which never starts a new line."""
    return any(op.opname == "JUMP_BACKWARD" and op.argval == op.offset for op in dis.get_instructions(code))


class Watchdog:
    def __init__(self, modules: Collection[str], forbidden: Collection[CodeType]) -> None:
        import psutil

        self.modules, self.forbidden = modules, forbidden
        self.process = psutil.Process()
        self.memory_limit = self.process.memory_info().rss + MAX_GROWTH
        self.lines, self.began = 0, time.monotonic()
        self.thread = threading.local()
        self.halted = self.out_of_memory = self.over = False
        self.borrowed: str | None = None  # a forbidden function that the learner's code called
        self.rehearsal, self.slow_pattern = Rehearsal(), ""

    def on_call(self, frame: FrameType, event: str, argument: Any) -> None:
        if frame.f_globals.get("__name__") in self.modules:
            # A pool's thread outlives the check, and the work that it is given later is none of our business.
            if not self.over or isinstance(frame.f_back and frame.f_back.f_trace, Tripwire):
                self.wire(frame)
        elif frame.f_code in self.forbidden and self.called_by_learner(frame):
            self.borrowed = frame.f_code.co_name

    def called_by_learner(self, frame: FrameType) -> bool:
        while caller := frame.f_back:
            frame, module = caller, caller.f_globals.get("__name__", "")
            if module in self.modules:
                return True
            if module.startswith(NOT_THE_LEARNERS):
                break
        return False

    def wire(self, frame: FrameType) -> None:
        tripwire = Tripwire(self.on_line)
        tripwire.watchdog, tripwire.frame = self, frame
        frame.f_trace = tripwire
        frame.f_trace_opcodes = jumps_on_the_spot(frame.f_code)
        if PATTERN_METHODS.intersection(frame.f_code.co_names):
            sys.setprofile(self.on_builtin)

    def on_builtin(self, frame: FrameType, event: str, function: Any) -> None:
        """A match is one step that nothing can stop, so one that might never end is not begun."""
        if event != "c_call" or not isinstance(pattern := getattr(function, "__self__", None), re.Pattern):
            return
        if self.over or function.__name__ not in PATTERN_METHODS or not may_run_away(pattern):
            return
        if frame.f_globals is vars(re):  # as in re.search(pattern, text)
            caller, values = frame.f_back or frame, [frame.f_locals["string"]]
        else:  # a compiled pattern's arguments cannot be seen, so try each text that is at hand
            caller, values = frame, list(frame.f_locals.values())
        if caller.f_globals.get("__name__") in self.modules:
            texts = [value for value in values if isinstance(value, str)]
            if not self.rehearsal.finishes(pattern, function.__name__, texts):
                self.halted, self.slow_pattern = True, pattern.pattern
                raise Halt

    def on_line(self, frame: FrameType, event: str, argument: Any) -> None:
        if event == "return":
            frame.f_trace.frame = None  # type: ignore[union-attr]
        if event not in ("line", "opcode"):
            return
        self.lines += 1
        now = time.monotonic()
        if now > getattr(self.thread, "next_look", 0):  # these measures are too slow to take at every line
            self.thread.next_look = now + 0.05
            spent = time.thread_time() - vars(self.thread).setdefault("began", time.thread_time())
            self.out_of_memory |= self.process.memory_info().rss > self.memory_limit
            self.halted |= self.out_of_memory or spent > MAX_CPU_SECONDS or now - self.began > MAX_SECONDS
        if self.halted or self.lines > MAX_LINES:
            self.halted = True
            raise Halt

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Watch this thread, and any that starts meanwhile."""
        before: tuple[Callable[..., Any] | None, ...] = sys.gettrace(), threading.gettrace()
        profiler = sys.getprofile()
        threading.settrace(self.on_call)
        sys.settrace(self.on_call)
        try:
            yield
        finally:
            self.over = True
            sys.settrace(before[0])
            threading.settrace(before[1])
            if sys.getprofile() in (None, self.on_builtin):
                sys.setprofile(profiler)
            self.rehearsal.close()
