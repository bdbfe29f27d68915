"""Start a desk and an examiner, and watch both from outside, so that no code can dodge a limit."""

import json
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any

import psutil

from react_course.agent.errors import ExplainedError
from react_course.grading.exam.sandbox import Sandbox, environment
from react_course.grading.uploads import MAX_FILE_MB, MB

LOOK_EVERY = 0.1  # seconds
PATIENCE = 6  # the clock may run this many times the limit, for a busy machine
PREPARING = 120, 2  # the limit and the pause between looks, in seconds, while only the course's code runs
LAUNCH = """
import sys
if sys.platform != "win32":
    import resource
    resource.setrlimit(resource.RLIMIT_FSIZE, ({file}, {file}))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":  # a backstop for memory that grows between two looks at it
        resource.setrlimit(resource.RLIMIT_DATA, ({memory}, {memory}))
from react_course.grading.exam.{role} import main
main()
"""


@dataclass(frozen=True)
class Limits:
    seconds: float = 10  # for one statement or one check
    memory_mb: int = 1024


class Stopped(Exception):
    """The processes are beyond use. The argument is the cause."""


def family(*processes: psutil.Process) -> list[psutil.Process]:
    found = []
    for process in processes:
        with suppress(psutil.Error):
            found += [process, *process.children(recursive=True)]
    return found


@contextmanager
def started(command: list[str], **options: Any) -> Iterator[psutil.Popen]:
    """In a group of its own, or the teacher's Ctrl+C would look like a student's crash."""
    group = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
    with psutil.Popen(command, start_new_session=True, creationflags=group, **options) as process:
        try:
            yield process
        finally:
            for member in reversed(family(process)):
                with suppress(psutil.Error):
                    member.kill()


class Sitting:
    def __init__(self, desk: psutil.Popen, examiner: psutil.Popen, limits: Limits) -> None:
        self.processes, self.limits = (desk, examiner), limits
        self.lines: SimpleQueue[bytes] = SimpleQueue()
        threading.Thread(target=self.listen, args=[examiner.stderr], daemon=True).start()

    def listen(self, reports: IO[bytes]) -> None:
        with suppress(ValueError, OSError):  # closed, because the sitting is over
            for line in reports:
                self.lines.put(line)
        self.lines.put(b"")

    def usage(self) -> tuple[float, int, bool]:
        """Of both processes and all that they started: processor seconds, bytes, and whether all sleep."""
        seconds, memory, asleep = 0.0, 0, True
        for process in family(*self.processes):
            with suppress(psutil.Error):
                seconds += sum(process.cpu_times()[:4])
                memory += process.memory_info().rss
                asleep &= process.status() != psutil.STATUS_RUNNING
        return seconds, memory, asleep

    def next_report(self, limit: float, pause: float) -> tuple[str, dict[str, str] | None]:
        """Time spent computing or asleep counts; time spent waiting for a core does not."""
        began, spent, before = time.monotonic(), 0.0, None
        while True:
            with suppress(Empty):
                if not (line := self.lines.get(timeout=pause)):
                    raise Stopped("crash")
                with suppress(ValueError):  # a warning, from before the examiner took over the stream
                    step, reply = json.loads(line)
                    return step, reply
            seconds, memory, asleep = self.usage()
            if before is not None:
                spent += seconds - before if seconds > before else pause * asleep
            before = seconds
            if memory > self.limits.memory_mb * MB:
                raise Stopped("memory")
            if spent > limit or time.monotonic() - began > PATIENCE * limit:
                raise Stopped("time")

    def replies(self) -> Iterator[tuple[str, dict[str, str]]]:
        """Each step and its reply. A step that ends the sitting early has a `cause`."""
        step, reply, watching = "prepare", None, (self.limits.seconds, LOOK_EVERY)
        try:
            while step != "end" or reply is None:
                step, reply = self.next_report(*(PREPARING if step == "prepare" else watching))
                if step == "prepare" and reply:
                    raise Stopped(reply["actual"])
                if reply is not None:
                    yield step, reply
        except Stopped as stop:
            if step == "prepare":  # no fault of the student's, so it must not become their zero
                problem = f"The course's own code would not start in the sandbox ({stop})."
                raise ExplainedError(f"{problem} Try `react-course doctor`, or a larger --memory.") from None
            yield step, {"cause": str(stop)}


@contextmanager
def sitting(
    job: dict[str, Any], files: Mapping[Path, bytes], place: Path, sandbox: Sandbox, limits: Limits
) -> Iterator[Sitting]:
    """The notebook runs in the folder `place`, among the student's other `files`."""
    with ExitStack() as stack:
        scratch, office = (
            Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))).resolve()
            for _ in range(2)
        )
        (office / "job.json").write_text(json.dumps(job), encoding="utf-8")
        (folder := scratch / "work" / place).mkdir(parents=True)
        for path, content in files.items():
            with suppress(OSError, ValueError):  # a name that this system does not allow
                (scratch / "work" / path).parent.mkdir(parents=True, exist_ok=True)
                (scratch / "work" / path).write_bytes(content)

        def start(role: str, folders: list[Path], more: dict[str, str], **options: Any) -> psutil.Popen:
            words, account = sandbox.launch(role, folders)
            code = LAUNCH.format(role=role, file=MAX_FILE_MB * MB, memory=4 * limits.memory_mb * MB)
            command, variables = (
                [*words, sys.executable, "-Psc", code],
                environment(folders[0], scratch) | more,
            )
            return stack.enter_context(started(command, env=variables, **account, **options))

        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        desk = start("desk", [scratch], {}, cwd=folder, stdin=pipe, stdout=pipe, stderr=nowhere)
        streams = {"stdin": desk.stdout, "stdout": desk.stdin, "stderr": pipe}
        examiner = start("examiner", [office, scratch], {"REACT_OFFLINE": "1"}, cwd=office, **streams)
        for stream in (desk.stdin, desk.stdout):  # so that each process knows when the other has gone
            stream.close()
        yield Sitting(desk, examiner, limits)
