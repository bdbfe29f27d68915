"""Set the course up in .venv if need be, then open it or test it.

python start.py            open the course in JupyterLab
python start.py test       run every notebook and unit test
python start.py live       test against Open-Meteo, Wikipedia and the model in REACT_MODEL
python start.py install    set up only, and try again for the local model's packages

Further options go to JupyterLab or to pytest, as in `python start.py --no-browser`.
"""

from __future__ import annotations

import hashlib
import os
import signal
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

COURSE = Path(__file__).resolve().parent
VENV = COURSE / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(SCRIPTS / ("python.exe" if os.name == "nt" else "python"))
PIP = [PYTHON, "-m", "pip", "install", "--disable-pip-version-check"]
PINS = ".ci/requirements.txt"  # the versions of the extras
PIP_ADVICE = "Check the network and the free disk space, and read pip's message above."
TESTS = {
    "test": ["--numprocesses=logical", "--maxprocesses=4"],
    "live": ["-rs", "-m", "live", "tests/test_live_services.py"],  # one process: a worker would get no keys
}
NO_LOCAL_MODEL = """
The lessons are installed, but the local model's packages are not: pip says why above.
The lessons replay a model's recorded replies, so you can take them without it.
If the network failed, run `python start.py install`. If there is no build for this machine,
docs/troubleshooting.md says how else to ask questions of your own.
"""


def fingerprint() -> bytes:
    """Changes when the requirements change or the folder is moved."""
    wanted = [(COURSE / name).read_bytes() for name in ("requirements.txt", PINS, "pyproject.toml")]
    return hashlib.sha256(b"".join([*wanted, os.fsencode(COURSE)])).digest()


def step(command: list[str], advice: str) -> None:
    if subprocess.call(command, cwd=COURSE):
        sys.exit(f"\nSet-up stopped. {advice} Then run this again: it carries on from here.")


def once(install: Callable[[], None], again: bool = False) -> None:
    """Run one part of the set-up, unless it has been done for these requirements."""
    stamp = VENV / f"{install.__name__}.done"
    if again or not (os.path.exists(PYTHON) and stamp.exists() and stamp.read_bytes() == fingerprint()):
        install()
        stamp.write_bytes(fingerprint())


def install_lessons() -> None:
    print("Setting up in .venv. This happens once, and takes a few minutes.", flush=True)
    # A link to a Python that has since been removed cannot be fixed, only replaced.
    clear = ["--clear"] if os.path.islink(PYTHON) and not os.path.exists(PYTHON) else []
    step([sys.executable, "-m", "venv", *clear, str(VENV)], "On Debian or Ubuntu, install python3-venv.")
    step([*PIP, "-r", "requirements.txt"], PIP_ADVICE)
    step([*PIP, "--quiet", "--no-deps", "--editable", "."], PIP_ADVICE)
    # Python reads this file in the locale's encoding, which may garble an accent in the full path.
    for pointer in VENV.glob("**/site-packages/*react_course*.pth"):
        pointer.write_text(os.path.relpath(COURSE, pointer.parent), encoding="utf-8")


def pip_for(extra: str) -> list[str]:
    import tomllib  # an old Python has none, and must get as far as being told so

    project = tomllib.loads((COURSE / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return [*PIP, "--quiet", "--constraint", PINS, *project["optional-dependencies"][extra]]


def install_local_model() -> None:
    if subprocess.call([*pip_for("local"), "--only-binary=:all:"], cwd=COURSE):
        print(NO_LOCAL_MODEL, flush=True)


def install_tests() -> None:
    step(pip_for("test"), PIP_ADVICE)


def lab_options() -> list[str]:
    options = ["--LabApp.default_url=/lab/tree/notebooks/00_start_here.ipynb"]
    if os.name != "nt":
        # When its output is redirected, Jupyter would start a login shell, which resets the PATH.
        shell = [os.environ.get("SHELL") or "sh"]
        options.append(f"--ServerApp.terminado_settings={ {'shell_command': shell} }")
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # as in a container
        options.append("--allow-root")
    return options


def become(arguments: list[str]) -> int:
    """Hand over to the course's own Python, so that Ctrl-C and the exit code are that program's."""
    os.chdir(COURSE)
    os.environ["PATH"] = os.pathsep.join([str(SCRIPTS), os.environ.get("PATH", "")])
    if os.name != "nt":
        os.execv(PYTHON, [PYTHON, *arguments])
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call([PYTHON, *arguments])


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036  (this file is what an old Python meets first)
        sys.exit(f"The course needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    command = arguments.pop(0) if arguments and not arguments[0].startswith("-") else "open"
    if command not in ("open", "test", "live", "install"):
        sys.exit(f"There is no command called {command!r}.\n\n{__doc__}")
    if arguments[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    once(install_lessons)
    once(install_local_model, again=command == "install")
    if command == "install":
        print(f"Ready. The react-course command is in {SCRIPTS.relative_to(COURSE)}.")
        return 0
    if command in TESTS:
        once(install_tests)
        return become(["-m", "pytest", "-q", *TESTS[command], *arguments])
    return become(["-m", "jupyterlab", *lab_options(), *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("\nInterrupted. Run this again to carry on.")
