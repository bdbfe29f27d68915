"""Try a regular expression in a spare process, to learn whether it ends.

Python cannot stop a match that is under way: no line starts, and no other thread runs. A signal would do it,
but not on Windows.
"""

import contextlib
import json
import re
import subprocess
import sys

MAX_SECONDS = 4.0  # for a match that should take microseconds

# faulthandler's timer runs outside the interpreter, so it can end the process in the middle of a match.
UNDERSTUDY = """
import faulthandler, json, re, sys
for request in sys.stdin:
    pattern, flags, method, texts, seconds = json.loads(request)
    faulthandler.dump_traceback_later(seconds, exit=True)
    for text in texts:
        getattr(re, method)(pattern, text, flags=flags)
    faulthandler.cancel_dump_traceback_later()
    print("done", flush=True)
"""


def may_run_away(pattern: re.Pattern) -> bool:
    """On a check's short texts, it takes a repeated group or a long row of repeats."""
    text = pattern.pattern
    return isinstance(text, str) and bool(re.search(r"\)\s*[*+{]", text) or sum(map(text.count, "*+")) > 5)


class Rehearsal:
    """The process starts when it is first needed, which for most answers is never."""

    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None

    def finishes(self, pattern: re.Pattern, method: str, texts: list[str]) -> bool:
        self.process = self.process or subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", UNDERSTUDY],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        assert self.process.stdin and self.process.stdout
        method = method if method in ("search", "match", "fullmatch") else "findall"
        request = [pattern.pattern, pattern.flags & ~re.DEBUG, method, texts, MAX_SECONDS]
        self.process.stdin.write(json.dumps(request).encode() + b"\n")
        self.process.stdin.flush()
        return bool(self.process.stdout.readline())

    def close(self) -> None:
        if self.process:
            with contextlib.suppress(OSError), self.process:
                self.process.kill()
