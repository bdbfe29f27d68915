"""A server's process: start it, exchange lines with it without ever blocking, and leave nothing behind."""

import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import count
from queue import Empty, Full, Queue
from threading import Lock, Thread
from typing import IO, Self

import psutil

from react_course.tools.mcp.protocol import Json, McpError, NoReply, Refusal, ServerStopped, decode, encode

Command = Sequence[str | os.PathLike[str]]

MAX_LINE = 16_000_000  # bytes
GRACE = 2  # seconds for a server to leave by itself
MOMENT = 0.05  # on Windows, neither the stop button nor a time limit can break into one long wait
# What a program needs to start. Any other variable might be a key.
INHERITED = {
    *("HOME", "LANG", "LC_ALL", "LOGNAME", "PATH", "SHELL", "TERM", "TMPDIR", "TZ", "USER"),
    *("LD_LIBRARY_PATH", "APPDATA", "COMSPEC", "HOMEDRIVE", "HOMEPATH", "LOCALAPPDATA", "PATHEXT"),
    *("PROCESSOR_ARCHITECTURE", "PROGRAMFILES", "SYSTEMDRIVE", "SYSTEMROOT", "TEMP", "TMP"),
    *("USERNAME", "USERPROFILE"),
}


class ServerProcess:
    """Use it in a `with` block. Each of its three pipes has a thread, since any of them can block."""

    def __init__(
        self,
        command: Command,
        *,
        timeout: float = 60,
        env: Mapping[str, str] | None = None,
        cwd: str | os.PathLike[str] | None = None,
        watch: Callable[[str], object] | None = None,
    ) -> None:
        if not isinstance(command, list | tuple) or not command:
            raise ValueError('Give the program and its arguments as a list: ["python", "server.py"].')
        if not isinstance(timeout, int | float) or not timeout > 0:
            raise ValueError(f"timeout must be a number of seconds above 0, not {timeout!r}.")
        self.command, self.env = [os.fspath(part) for part in command], dict(env or {})
        self.timeout, self.cwd, self.watch = timeout, cwd, watch
        self.ids = count(1)
        self.turn = Lock()  # one request at a time, or two threads would take each other's replies
        self.every_request: Json = {}  # params that the revision in use adds

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        environment = {name: value for name, value in os.environ.items() if name in INHERITED} | self.env
        program = shutil.which(self.command[0], path=environment.get("PATH"))  # finds npx.cmd too
        try:
            self.process = subprocess.Popen(
                [os.path.abspath(program) if program else self.command[0], *self.command[1:]],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=environment,
                cwd=self.cwd,
                start_new_session=True,  # the stop button must not reach it, and we can end its whole group
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            raise McpError(f"The MCP server could not be started: {error}") from None
        self.running, self.log = True, b""
        self.outbox: Queue[bytes] = Queue()
        self.inbox: Queue[bytes] = Queue(maxsize=16)
        jobs = {self.write: self.process.stdin, self.read: self.process.stdout}
        jobs[self.keep_log] = self.process.stderr
        self.threads = [Thread(target=job, args=[pipe], daemon=True) for job, pipe in jobs.items()]
        for thread in self.threads:
            thread.start()

    def write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:  # a broken pipe means that it has ended, which `receive` reports
            for line in iter(self.outbox.get, b""):
                pipe.write(line)
                pipe.flush()

    def read(self, pipe: IO[bytes]) -> None:
        with pipe:
            line = b"\n"
            while line:  # the empty line at the end is passed on too
                line = pipe.readline(MAX_LINE)
                while self.running:
                    with suppress(Full):
                        self.inbox.put(line, timeout=MOMENT)
                        break

    def keep_log(self, pipe: IO[bytes]) -> None:
        with pipe:
            while line := pipe.readline(4096):
                self.log = (self.log + line)[-8192:]

    def send(self, message: Json) -> None:
        line = encode(message)
        if self.watch:
            self.watch(f"→ {self.readable(line)}")
        self.outbox.put(line)

    def receive(self, deadline: float) -> Json:
        """The next message, if it comes before the deadline, by the clock of time.monotonic."""
        while self.running:
            if time.monotonic() > deadline:
                raise NoReply(f"The MCP server did not reply in time.{self.last_words()}")
            try:
                line = self.inbox.get(timeout=MOMENT)
            except Empty:
                continue
            if not line:
                self.stop()
            elif line.strip():
                return self.message_in(line)
        raise ServerStopped(
            f"The MCP server has stopped (exit code {self.process.returncode}).{self.last_words()}"
        )

    def message_in(self, line: bytes) -> Json:
        if len(line) >= MAX_LINE:
            self.stop()
            raise McpError(f"The MCP server was stopped: it sent a line of over {MAX_LINE:,} bytes.")
        if self.watch:
            self.watch(f"← {self.readable(line)}")
        try:
            return decode(line)
        except Refusal:
            raise McpError(
                f"The MCP server printed {self.readable(line)[:100]!r}, which is no JSON-RPC message. "
                "A server must write its logs to stderr."
            ) from None

    def readable(self, data: bytes) -> str:
        """What was written, without the values of `env` that are long enough to be keys."""
        text = data.decode(errors="replace").strip()
        for name, value in self.env.items():
            text = text.replace(value, f"<{name}>") if len(value) >= 8 else text
        return text

    def last_words(self) -> str:
        log = " ".join(self.readable(self.log).split())
        return f" Its log ends: {log[-500:]}" if log else ""

    def stop(self) -> None:
        """Close its input, give it a moment, and then end it and whatever it has started."""
        if not self.running:
            return
        self.running, family = False, []
        try:
            with suppress(psutil.Error):
                family = psutil.Process(self.process.pid).children(recursive=True)
            self.outbox.put(b"")
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(GRACE)
        finally:
            if sys.platform != "win32":  # its group also holds the children of a server that has died
                with suppress(OSError):
                    os.killpg(self.process.pid, signal.SIGKILL)
            self.process.kill()
            for child in family:
                with suppress(psutil.Error):
                    child.kill()
            self.process.wait()
        for thread in self.threads:
            thread.join(GRACE)
