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
from typing import Any

from react_course.folders import COURSE, PACKAGE
from react_course.testing import closed_url

SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives", "/etc/ssl/certs"]
USER_PACKAGES = [path for path in sys.path if path == site.getusersitepackages()]
ACCOUNTS = {"desk": 60001, "examiner": 60002}
HOW_TO_ISOLATE = """On Linux, run `sudo apt install bubblewrap` or `sudo dnf install bubblewrap`.
On Windows, run `wsl --install` and grade in that Linux. On macOS, grade in a Linux virtual machine, such as
Lima's. docs/grading.md has the steps. If you trust every student, `--isolation basic` grades without it."""


def environment(home: Path, scratch: Path) -> dict[str, str]:
    windows = {"SYSTEMROOT": os.environ["SYSTEMROOT"]} if sys.platform == "win32" else {}
    return {
        **windows,
        **dict.fromkeys(["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "REACT_CACHE"], str(home)),
        **dict.fromkeys(["TMPDIR", "TEMP", "TMP"], str(scratch)),
        # Not a barrier, but a call to a live service that was left in a cell fails at once.
        **dict.fromkeys(["HTTP_PROXY", "HTTPS_PROXY"], closed_url()),
        "NO_PROXY": "127.0.0.1,localhost",
        "HF_HUB_OFFLINE": "1",
        "PIP_NO_INDEX": "1",
        "PATH": os.pathsep.join([os.path.dirname(sys.executable), os.defpath]),
        "PYTHONPATH": os.pathsep.join([str(PACKAGE.parent), *USER_PACKAGES]),
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": "0",  # so that a set's order cannot change a mark from run to run
        "OPENBLAS_NUM_THREADS": "1",
        "MPLBACKEND": "agg",
    }


class Sandbox:
    """No isolation at all."""

    description = (
        "Isolation: basic, as you asked. Student code runs as you: it CAN read and change your files, "
        "the solutions, the seed and anyone's marks."
    )

    def launch(self, role: str, folders: Sequence[Path]) -> tuple[list[str], dict[str, Any]]:
        """The words before Python's, and Popen's options, for a process that may write in these folders."""
        return [], {}


@dataclass
class Bubblewrap(Sandbox):
    program: str
    hidden: Sequence[Path]
    description = "Isolation: bubblewrap. Student code has no network, and sees none of your files."

    def launch(self, role: str, folders: Sequence[Path]) -> tuple[list[str], dict[str, Any]]:
        # The course's folder is left out: it holds solutions/, and often the submissions too.
        python = [sys.base_prefix, os.path.realpath(sys.base_prefix), sys.prefix, *USER_PACKAGES]
        shown = [*SYSTEM, *python, str(PACKAGE), str(PACKAGE.parent / "helpers.py")]
        words = [self.program, "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
        words += ["--proc", "/proc", "--dev", "/dev", "--remount-ro", "/dev"]
        for path in dict.fromkeys(shown):
            words += ["--ro-bind-try", path, path]
        for secret in (COURSE / "solutions", *self.hidden):
            if secret.exists() and any(secret.is_relative_to(path) for path in shown):
                cover = ["--tmpfs"] if secret.is_dir() else ["--ro-bind", os.devnull]
                words += [*cover, str(secret)]
        for folder in map(str, folders):
            words += ["--bind", folder, folder]
        return [*words, "--remount-ro", "/"], {}


class Accounts(Sandbox):
    """For root in a container that holds one student's work: each process gets an account with no rights."""

    def launch(self, role: str, folders: Sequence[Path]) -> tuple[list[str], dict[str, Any]]:
        user, group = ACCOUNTS[role], ACCOUNTS["desk"]
        for path in (folders[0], *folders[0].rglob("*")):
            shutil.chown(path, user, group)
        folders[0].chmod(0o770 if role == "desk" else 0o700)
        return [], {"user": user, "group": group, "extra_groups": [], "umask": 0o007}


def bubblewrap(hidden: Sequence[Path]) -> Sandbox:
    """A sandbox that has been seen to work."""
    why = "bubblewrap is not installed"
    if program := shutil.which("bwrap"):
        sandbox = Bubblewrap(program, hidden)
        with tempfile.TemporaryDirectory() as scratch:
            command = [*sandbox.launch("desk", [Path(scratch)])[0], sys.executable, "-c", ""]
            probe = subprocess.run(
                command, capture_output=True, env=environment(Path(scratch), Path(scratch))
            )
        if probe.returncode == 0:
            return sandbox
        why = f"bubblewrap does not work here ({probe.stderr.decode('utf-8', 'replace').strip()})"
    raise ValueError(f"Nothing was graded: students' code needs a sandbox, and {why}. {HOW_TO_ISOLATE}")
