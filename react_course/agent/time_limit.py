"""Wait for a function no longer than a given time."""

import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import copy_context
from typing import Any, TypeVar

from react_course.agent.errors import ToolError

Result = TypeVar("Result")


class TimeIsUp(BaseException):
    """Like KeyboardInterrupt, this is no Exception, so that a tool's own `except Exception` lets it by."""


def timed_out(seconds: float) -> ToolError:
    return ToolError(f"The tool timed out: it gave no result within {seconds:.3g} seconds.")


def in_thread(function: Callable[[], Result], seconds: float | None = None) -> Result:
    """Call the function on a new thread. Python cannot kill a thread, so a late one is abandoned."""
    outcome: Future[Result] = Future()

    def work() -> None:
        try:
            outcome.set_result(function())
        except BaseException as error:  # SystemExit too, which would end the thread in silence
            outcome.set_exception(error)

    threading.Thread(target=copy_context().run, args=[work], daemon=True).start()
    if not wait([outcome], seconds).done:
        raise timed_out(seconds or 0)
    return outcome.result()


def press_stop() -> None:
    """Do what Ctrl+C or a notebook's stop button does."""
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGINT)
    else:
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)


def with_interrupt(function: Callable[[], Result], seconds: float) -> Result:
    """Call the function on this thread, which must be the main one, and interrupt it if it is late."""
    late, over = threading.Event(), threading.Event()

    def watch() -> None:
        if not over.wait(seconds):
            late.set()
            press_stop()

    def on_stop(*details: Any) -> None:
        if not late.is_set():  # it is a person's doing, or that of a time limit around this one
            (usual if callable(usual) else signal.default_int_handler)(*details)
        elif not over.is_set():
            raise TimeIsUp(late)

    watcher = threading.Thread(target=watch, daemon=True)
    usual = signal.getsignal(signal.SIGINT)
    try:
        signal.signal(signal.SIGINT, on_stop)
        try:
            watcher.start()
            return function()
        finally:
            over.set()
            watcher.join()
    except TimeIsUp as stop:
        if stop.args[0] is late:
            raise timed_out(seconds) from None
        raise
    finally:
        signal.signal(signal.SIGINT, usual)


def call_with_timeout(function: Callable[[], Result], seconds: float) -> Result:
    """Where it can, this stays on the caller's thread, since a database connection may work only there."""
    on_main_thread = threading.current_thread() is threading.main_thread()
    seconds = min(seconds, threading.TIMEOUT_MAX)
    if seconds <= 0:
        raise timed_out(0)
    return with_interrupt(function, seconds) if on_main_thread else in_thread(function, seconds)
