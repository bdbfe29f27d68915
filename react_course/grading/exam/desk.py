"""The student's process. It runs their code, so nothing that it says can earn a mark."""

import ast
import builtins
import codeop
import functools
import inspect
import linecache
import sys
import types
from contextlib import suppress
from dataclasses import asdict
from typing import Any, NoReturn

import helpers
from react_course.grading.exam.link import Link, take_over
from react_course.practice import catalog, checking
from react_course.practice.judging import judge
from react_course.practice.trial import shown


class Desk:
    """One notebook's names, as its kernel would hold them."""

    def __init__(self) -> None:
        self.main = sys.modules["__main__"] = types.ModuleType("__main__")
        self.compile = codeop.Compile()  # remembers `from __future__` imports, as a notebook does
        self.compile.flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self.offered: dict[str, Any] = {}  # what the last statement gave to `check`
        vars(self.main).update(exit=sys.exit, quit=sys.exit)
        vars(builtins).update(get_ipython=self.shell, display=ignore, input=no_input)
        for module in (helpers, checking):
            vars(module).update(check=self.offer, hint=ignore)

    @functools.cache  # noqa: B019
    def shell(self) -> Any:
        """IPython, for magics and shell commands. It is slow to start, and few notebooks need it."""
        from IPython.core.interactiveshell import InteractiveShell
        from traitlets.config import Config

        config = Config({"HistoryManager": {"enabled": False}})
        return InteractiveShell.instance(user_module=self.main, config=config)

    def offer(self, id: str, answer: Any) -> None:
        self.offered[id] = answer

    def prepare(self, lesson: str, sources: list[str]) -> None:
        catalog.exercises(lesson)
        for source in sources:
            self.run(source)
        sys.path[:0] = ["", ".."]  # only now, so that no file of the student's can break the course's code

    def run(self, source: str) -> dict[str, Any]:
        filename = f"<statement {hash(source):x}>"
        linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
        self.offered, reply = {}, {}
        try:
            result = eval(self.compile(source + "\n", filename, "exec"), vars(self.main))
            if inspect.iscoroutine(result):
                import asyncio

                asyncio.run(result)
        except BaseException as error:
            reply = {"error": type(error).__name__, "actual": shown(error)}
        return reply | {"offered": tuple(self.offered)}

    def answer(self, id: str, name: str | None) -> Any:
        return self.offered[id] if name is None else vars(self.main)[name]

    def rehearse(self, id: str, name: str | None) -> dict[str, str]:
        """What `check` says in the notebook. Its advice can point at a line, since it sees the code run."""
        with suppress(KeyError):
            return asdict(judge(id, self.answer(id, name)))
        return {"status": "not attempted"}


def ignore(*arguments: Any, **keywords: Any) -> None:
    pass


def no_input(prompt: object = "") -> NoReturn:
    raise EOFError("nobody can answer input() while a notebook is graded")


def main() -> None:
    link = Link("s")
    take_over(sys.stderr.fileno())
    link.send("return", Desk())
    link.wait()
