"""What a student's code can see: a bare environment and, with bubblewrap, almost nothing else."""

import os
import shutil
import site
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from react_course.folders import COURSE, PACKAGE
from react_course.testing import closed_url

SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives", "/etc/ssl/certs"]
USER_PACKAGES = [path for path in sys.path if path == site.getusersitepackages()]
BASIC = (
    "Isolation: basic ({why}). Student code gets a scratch folder, time and memory limits and none of "
    "your environment variables, but it CAN reach your files, other submissions and the network."
)
BUBBLEWRAP = (
    "Isolation: bubblewrap. Student code gets a scratch folder and time and memory limits, with no "
    "network and no sight of your environment variables, your files or other submissions."
)


def environment(scratch: Path) -> dict[str, str]:
    folders = ["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP", "TMP", "REACT_CACHE"]
    windows = {"SYSTEMROOT": os.environ["SYSTEMROOT"]} if sys.platform == "win32" else {}
    return {
        **windows,
        **dict.fromkeys(folders, str(scratch)),
        # Not a barrier, but a call to a live service that was left in a cell fails at once.
        **dict.fromkeys(["HTTP_PROXY", "HTTPS_PROXY"], closed_url()),
        "NO_PROXY": "127.0.0.1,localhost",
        "HF_HUB_OFFLINE": "1",
        "PATH": os.defpath,
        "PYTHONPATH": os.pathsep.join([str(PACKAGE.parent), *USER_PACKAGES]),
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": "0",  # so that a set's order cannot change a mark from run to run
        "OPENBLAS_NUM_THREADS": "1",
        "MPLBACKEND": "agg",
    }


@dataclass(frozen=True)
class Sandbox:
    description: str
    bwrap: str | None = None
    hidden: Sequence[Path] = ()

    def command(self, scratch: Path, arguments: Sequence[str]) -> list[str]:
        """Python with these arguments, shut in as far as this machine allows."""
        if not self.bwrap:
            return [sys.executable, *arguments]
        # The course's folder is left out: it holds solutions/, and often the submissions too.
        python = [sys.base_prefix, os.path.realpath(sys.base_prefix), sys.prefix, *USER_PACKAGES]
        shown = [*SYSTEM, *python, str(PACKAGE), str(PACKAGE.parent / "helpers.py")]
        words = [self.bwrap, "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
        words += ["--proc", "/proc", "--dev", "/dev", "--remount-ro", "/dev", "--unsetenv", "JPY_PARENT_PID"]
        for path in dict.fromkeys(shown):
            words += ["--ro-bind-try", path, path]
        for secret in (COURSE / "solutions", *self.hidden):
            if secret.exists() and any(secret.is_relative_to(path) for path in shown):
                cover = ["--tmpfs"] if secret.is_dir() else ["--ro-bind", os.devnull]
                words += [*cover, str(secret)]
        words += ["--bind", str(scratch), str(scratch), "--remount-ro", "/", "--chdir", str(scratch)]
        return [*words, sys.executable, *arguments]


def choose_sandbox(wanted: str, hidden: Sequence[Path]) -> Sandbox:
    """`wanted` is "bubblewrap", "basic", or "auto" for the best that works here."""
    why = "as you asked" if wanted == "basic" else "bubblewrap is not installed"
    if wanted != "basic" and (bwrap := shutil.which("bwrap")):
        sandbox = Sandbox(BUBBLEWRAP, bwrap, hidden)
        with tempfile.TemporaryDirectory() as scratch:
            command = sandbox.command(Path(scratch), ["-c", ""])
            probe = subprocess.run(command, capture_output=True, env=environment(Path(scratch)))
        if probe.returncode == 0:
            return sandbox
        why = f"bubblewrap does not work here: {probe.stderr.decode('utf-8', 'replace').strip()}"
    if wanted == "bubblewrap":
        raise ValueError(f"Nothing was graded, because {why}.")
    return Sandbox(BASIC.format(why=why))
