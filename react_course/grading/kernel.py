"""One kernel on nbclient, in a scratch folder, watched from outside so that no code can dodge a limit."""

import ast
import asyncio
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbformat import NotebookNode
from nbformat.v4 import new_notebook

from react_course.agent.errors import ExplainedError
from react_course.grading.sandbox import Sandbox, environment
from react_course.grading.uploads import MB

LAUNCH = "import sys; from react_course.grading.inside import main; main(*sys.argv[1:])"
MAX_SOCKET_FOLDER = 99  # bytes
LOOK_EVERY = 0.1  # seconds
PATIENCE = 6  # the clock may run this many times the limit, for a busy machine


@dataclass(frozen=True)
class Limits:
    seconds: float  # for one statement or one check
    memory_mb: int


class Stopped(Exception):
    """The kernel is beyond use. The argument is the cause."""


class Client(NotebookClient):
    def process_message(self, msg: dict[str, Any], cell: NotebookNode, cell_index: int) -> Any:
        """Keep the reply alone, so that no flood of output or widgets can fill the grader's memory."""
        if msg["msg_type"] == "execute_result":
            cell["reply"] = msg["content"]["data"]["text/plain"]
        elif msg["msg_type"] == "status":
            super().process_message(msg, cell, cell_index)


class Manager(AsyncKernelManager):
    """Starts our own command, whatever kernels the teacher has installed or the notebook asks for."""

    kernel_spec: Any = None


class Kernel:
    def __init__(self, client: Client, pid: int, limits: Limits) -> None:
        self.client, self.process, self.limits = client, psutil.Process(pid), limits

    def family(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            if self.process.status() != psutil.STATUS_ZOMBIE:
                return [self.process, *self.process.children(recursive=True)]
        return []

    def usage(self) -> tuple[float, int]:
        """The processor seconds and bytes of memory used by the kernel and all that it has started."""
        seconds, memory = 0.0, 0
        if not (family := self.family()):
            raise Stopped("crash")
        for process in family:
            with suppress(psutil.Error):
                seconds += sum(process.cpu_times()[:4])
                memory += process.memory_info().rss
        return seconds, memory

    async def watch(self, task: asyncio.Future[Any], limit: float) -> None:
        """Wait for a task. Time spent computing or asleep counts; time spent waiting for a core does not."""
        began, spent, before = time.monotonic(), 0.0, None
        while not (await asyncio.wait([task], timeout=LOOK_EVERY))[0]:
            seconds, memory = self.usage()
            if before is not None:
                spent += seconds - before if seconds > before else LOOK_EVERY
            before = seconds
            if memory > self.limits.memory_mb * MB:
                raise Stopped("memory")
            if spent > limit or time.monotonic() - began > PATIENCE * limit:
                raise Stopped("time")

    async def ask(self, *request: Any, seconds: float = 0) -> dict[str, str]:
        """Have the kernel carry out one of the methods of inside.Desk, and return its reply."""
        cell = NotebookNode(cell_type="code", source=f"step(*{request!r})", metadata={})
        self.client.nb.cells = [cell]
        task = asyncio.ensure_future(self.client.async_execute_cell(cell, 0, store_history=False))
        try:
            await self.watch(task, seconds or self.limits.seconds)
        finally:
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)
        try:
            return {key: str(value) for key, value in json.loads(ast.literal_eval(cell["reply"])).items()}
        except (KeyError, ValueError, SyntaxError, TypeError, AttributeError):
            raise Stopped("crash") from None

    def kill(self) -> None:
        for process in reversed(self.family()):
            with suppress(psutil.Error):
                process.kill()


@asynccontextmanager
async def fresh_kernel(sandbox: Sandbox, limits: Limits) -> AsyncIterator[Kernel]:
    with tempfile.TemporaryDirectory(prefix="grade", ignore_cleanup_errors=True) as folder:
        scratch = Path(folder).resolve()
        if sys.platform != "win32" and len(bytes(scratch)) > MAX_SOCKET_FOLDER:
            raise ExplainedError("The temporary folder's path is too long for a socket. Set TMPDIR=/tmp.")
        # Sockets that are files reach into a sandbox that has no network.
        sockets = {} if sys.platform == "win32" else {"transport": "ipc", "ip": str(scratch / "k")}
        manager = Manager(connection_file=str(scratch / "kernel.json"), **sockets)
        arguments = ["-P", "-c", LAUNCH, manager.connection_file, str(limits.memory_mb * MB)]
        manager.kernel_spec = KernelSpec(argv=sandbox.command(scratch, arguments), language="python")
        client = Client(new_notebook(), manager, allow_errors=True, record_timing=False, startup_timeout=300)
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        kernel = None
        try:
            await manager.start_kernel(cwd=scratch, env=environment(scratch), **quiet)
            kernel = Kernel(client, manager.provisioner.pid, limits)  # type: ignore[union-attr]
            try:
                await client.async_start_new_kernel_client()
            except RuntimeError:
                raise ExplainedError("A kernel would not start. Try a larger --memory.") from None
            yield kernel
        finally:
            if kernel:
                kernel.kill()
            if client.kc:
                client.kc.stop_channels()
                client.kc.context.destroy(linger=0)
            if manager.has_kernel:
                await manager.shutdown_kernel(now=True)
