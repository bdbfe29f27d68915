"""A reply shown as it is written. The finished step then takes its place."""

import shutil
import sys
import textwrap
import threading
from typing import Any


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")  # already loaded in a notebook, and slow to load elsewhere
    return bool(ipython and getattr(ipython.get_ipython(), "kernel", None))


def write(text: str) -> None:
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), flush=True)


class Draft(threading.local):
    """The place on the screen where the next thing goes. What is put there stays only if it is final."""

    handle: Any = None  # of a notebook's output
    rows = 0  # of a terminal

    def put(self, text: str, html: str, final: bool) -> None:
        if in_notebook():
            self.put_in_notebook({"text/plain": text, "text/html": html}, final)
        elif final or sys.stdout.isatty():
            self.put_in_terminal(text, final)

    def put_in_notebook(self, bundle: dict[str, str], final: bool) -> None:
        from IPython.display import display

        if self.handle:
            self.handle.update(bundle, raw=True)
        else:
            self.handle = display(bundle, raw=True, display_id=None if final else True)
        if final:
            self.handle = None

    def put_in_terminal(self, text: str, final: bool) -> None:
        erase, self.rows = f"\x1b[{self.rows}F\x1b[J" if self.rows else "", 0
        if not final:  # only rows that are still on the screen can be erased
            width, height = shutil.get_terminal_size()
            rows = [row for line in text.split("\n") for row in textwrap.wrap(line, max(width - 8, 1))]
            text, self.rows = "\n".join(rows[1 - height :]), len(rows[1 - height :])
        write(erase + text)
