"""The kernel's side: run a student's statements one at a time, and the course's checks on their answers."""

import builtins
import codeop
import gc
import linecache
import sys
import types
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import asdict
from json import dumps
from typing import Any, NoReturn

from react_course.practice import catalog, judging, trial, watchdog

MAX_PRINTED = 1_000_000  # characters in one step, past which the teacher is told
MAX_FILE_BYTES = 100 * 1024 * 1024
CAUSES = {
    "endless_loop": "loop",
    "runaway_memory": "memory",
    "raised_MemoryError": "memory",
    "raised_SystemExit": "exit",
    "raised_KeyboardInterrupt": "exit",
}


class Counted(judging.Discard):
    characters = 0

    def write(self, text: str) -> int:
        Counted.characters += len(text)
        return len(text)


class Desk:
    """One notebook's names. They are kept apart from the kernel's, so they can hide none of ours."""

    def __init__(self) -> None:
        self.main = sys.modules["__main__"] = types.ModuleType("__main__")
        sys.exit = self.exit  # type: ignore[assignment]
        vars(self.main).update(exit=self.exit, quit=self.exit)
        self.compile = codeop.Compile()  # remembers `from __future__` imports, as a notebook does
        self.called = ""  # "input" or "exit", if the student's code has called it in this step
        self.originals: list[tuple[Any, dict[str, Any]]] = []
        self.exercises: dict[str, catalog.Exercise] = {}

    def step(self, method: str, *arguments: Any) -> str:
        """Carry out one request. The reply, in JSON, names any trouble as its `cause`."""
        action: Callable[..., dict[str, str]] = getattr(self, method)
        self.called, Counted.characters = "", 0
        builtins.input, sys.stdout, sys.stderr = self.no_input, Counted(), Counted()
        try:
            reply = action(*arguments)
        except BaseException as error:
            kind = type(error).__name__
            reply = {"error": kind, "actual": trial.shown(error), "cause": CAUSES.get(f"raised_{kind}", "")}
        sys.stdout, sys.stderr = Counted(), Counted()  # the kernel hangs on one that has been closed
        if self.undo_tampering():
            reply = {"cause": "tampering"}
        if self.called and reply.get("status") != "passed":
            reply["cause"] = self.called
        if Counted.characters > MAX_PRINTED and reply.get("cause", "") in ("", "loop"):
            reply["cause"] = "flood" if reply.get("cause") else "output"
        return dumps(reply)

    def no_input(self, prompt: object = "") -> NoReturn:
        self.called = "input"
        raise EOFError("nobody can answer input() while a notebook is graded")

    def exit(self, code: object = None) -> NoReturn:
        if sys._getframe(1).f_globals is vars(self.main):  # some checks have a tool that exits
            self.called = "exit"
        raise SystemExit(code)

    def prepare(self, lesson: str, sources: list[str]) -> dict[str, str]:
        catalog.exercises(lesson)
        for source in sources:
            with suppress(Exception):  # such as a blank left in a stub
                self.run(source, watched=False)
        judging.Discard = Counted  # type: ignore[misc]
        guarded = [catalog, judging, judging.Result, trial, trial.Trial, watchdog, watchdog.Watchdog]
        guarded += [Desk, sys.modules[__name__]]
        self.originals, self.exercises = (
            [(part, dict(vars(part))) for part in guarded],
            dict(catalog.EXERCISES),
        )
        return {}

    def run(self, source: str, watched: bool) -> dict[str, str]:
        filename = f"<statement {hash(source):x}>"
        linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
        guard = watchdog.Watchdog({"__main__"}, ())
        with suppress(watchdog.Halt), guard.watching() if watched else nullcontext():
            exec(self.compile(source + "\n", filename, "exec"), vars(self.main))
        return {"cause": "memory" if guard.out_of_memory else "loop" if guard.halted else ""}

    def undo_tampering(self) -> bool:
        """Put back any part of the checks that the notebook has replaced, and say whether there was one."""
        changed = any(catalog.EXERCISES.get(id) is not exercise for id, exercise in self.exercises.items())
        catalog.EXERCISES.update(self.exercises)
        for part, members in self.originals:
            for name in [name for name, member in members.items() if vars(part).get(name) is not member]:
                setattr(part, name, members[name])
                changed = True
        return changed

    def check(self, id: str, name: str) -> dict[str, str]:
        if name not in vars(self.main):
            return {"status": "not attempted"}
        result = judging.judge(id, vars(self.main)[name])
        cause = CAUSES.get(result.mistake, "")
        return asdict(result) | {"cause": cause}


def ignore(*arguments: Any, **keywords: Any) -> None:
    pass


def main(connection_file: str, memory_bytes: str) -> None:
    """Start a kernel without the parts that only a person needs, such as the debugger and the history."""
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (MAX_FILE_BYTES, MAX_FILE_BYTES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if sys.platform == "linux":  # a backstop for memory that grows between two looks at it
            resource.setrlimit(resource.RLIMIT_DATA, (2 * int(memory_bytes),) * 2)
    gc.disable()
    sys.modules["debugpy"] = None  # type: ignore[assignment]
    from ipykernel.kernelapp import IPKernelApp
    from traitlets.config import Config

    config = Config({"HistoryManager": {"enabled": False}, "IPCompleter": {"use_jedi": False}})
    app = IPKernelApp.instance(config=config, outstream_class=None)
    app.initialize(["-f", connection_file])
    shell: Any = app.shell
    shell.display_pub.publish = ignore
    # Magics and shell commands earn no marks, and a `%pip install` would change the teacher's Python.
    shell.system = shell.getoutput = shell.run_line_magic = shell.run_cell_magic = ignore
    shell.ask_exit = app.kernel.do_shutdown = ignore  # these act later, so another step would be blamed
    shell.user_ns["step"] = Desk().step
    gc.freeze()
    gc.enable()
    app.start()
