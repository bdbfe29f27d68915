"""Calls between two processes, as lines of JSON. Either may call the other, from any thread, at any depth."""

import json
import os
import sys
import threading
import uuid
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any

from react_course.grading.exam.sharing import Shared

MAX_MESSAGE = 20_000_000  # bytes


def take_over(descriptor: int) -> int:
    """A private copy of a standard stream. The stream itself then leads nowhere, so `print` is harmless."""
    copy = os.dup(descriptor)
    os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    return copy


class Link:
    """One end, on this process's standard input and output. The process ends when the other end does.

    A call and the calls that it makes back form one conversation, which has one thread on each side.
    """

    def __init__(self, side: str) -> None:
        self.incoming, self.outgoing = (
            os.fdopen(take_over(sys.stdin.fileno()), "rb"),
            os.fdopen(take_over(sys.stdout.fileno()), "wb"),
        )
        self.shared, self.lock = Shared(side, self.ask), threading.RLock()
        self.thread = threading.local()
        self.thread.conversation = "main"
        self.inboxes: dict[str, SimpleQueue[tuple[str, Any]]] = {"main": SimpleQueue()}
        threading.Thread(target=self.listen, daemon=True).start()

    def send(self, kind: str, value: Any) -> None:
        with self.lock:
            message = [self.thread.conversation, kind, self.shared.changes(), self.shared.pack(value)]
            self.outgoing.write(json.dumps(message).encode() + b"\n")
            self.outgoing.flush()

    def listen(self) -> None:
        try:
            while True:
                conversation, kind, changes, packed = json.loads(self.incoming.readline(MAX_MESSAGE))
                with self.lock:
                    self.shared.apply(changes)
                    value = self.shared.unpack(packed)
                if conversation not in self.inboxes:
                    self.inboxes[conversation] = SimpleQueue()
                    threading.Thread(target=self.serve, args=[conversation], daemon=True).start()
                self.inboxes[conversation].put((kind, value))
        finally:  # the other end has gone, or has broken the rules
            os._exit(1)

    def serve(self, conversation: str) -> None:
        self.thread.conversation = conversation
        self.wait()

    def wait(self) -> Any:
        """Answer the other end's calls, until it returns a value or raises an error."""
        while True:
            kind, value = self.inboxes[self.thread.conversation].get()
            if kind == "return":
                return value
            if kind == "raise":
                raise value
            self.send(*outcome(self.shared.carry_out, *value))

    def ask(self, *request: Any) -> Any:
        if not hasattr(self.thread, "conversation"):
            self.thread.conversation = uuid.uuid4().hex
            self.inboxes[self.thread.conversation] = SimpleQueue()
        self.send("call", request)
        return self.wait()


def outcome(function: Callable[..., Any], *arguments: Any) -> tuple[str, Any]:
    try:
        return "return", function(*arguments)
    except BaseException as error:
        return "raise", error
