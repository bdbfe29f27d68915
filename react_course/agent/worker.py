"""A second thread for a run's tools, so that the loop can stop waiting for one."""

from collections.abc import Callable
from contextvars import copy_context
from functools import partial
from queue import SimpleQueue
from threading import Thread

Outcome = SimpleQueue[str | BaseException]
Job = tuple[Callable[[], str], Outcome]


class Worker:
    """Keeps its thread from one function to the next: starting one costs as much as the rest of a step."""

    def __init__(self) -> None:
        self.jobs: SimpleQueue[Job | None] | None = None

    def start(self, function: Callable[[], str]) -> Outcome:
        """Call the function on the thread. What it returns or raises arrives in the queue."""
        if self.jobs is None:
            self.jobs = SimpleQueue()
            Thread(target=work_through, args=[self.jobs], daemon=True).start()  # Python exits without it
        outcome: Outcome = SimpleQueue()
        self.jobs.put((partial(copy_context().run, function), outcome))
        return outcome

    def dismiss(self) -> None:
        """Let the thread end when it can. The next function gets a new one."""
        if self.jobs is not None:
            self.jobs.put(None)
        self.jobs = None


def work_through(jobs: SimpleQueue[Job | None]) -> None:
    while job := jobs.get():
        function, outcome = job
        try:
            outcome.put(function())
        except BaseException as error:  # SystemExit too, which would end the thread in silence
            outcome.put(error)
