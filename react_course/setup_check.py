"""Check that a machine is ready for the course: `setup_check()` in a notebook, or `react-course doctor`."""

import argparse
import shutil
import textwrap
from collections.abc import Callable
from importlib.util import find_spec
from typing import Literal, NamedTuple

from react_course.agent.errors import ExplainedError
from react_course.folders import cache_folder
from react_course.models import chosen_name, get_model
from react_course.models.engine import load_llama_cpp
from react_course.models.recorded import RECORDINGS, all_recordings
from react_course.models.weights import QUANTISATIONS, old_files_notice, weights_path
from react_course.practice.progress_file import update
from react_course.tools.samples import using_samples
from react_course.tools.wikipedia import search
from react_course.weather.agent import ask_weather
from react_course.widgets.live import ENABLE_LOCAL, has_local_model, weather_is_live

PACKAGES = ("anywidget", "fastapi", "filelock", "ipywidgets", "matplotlib", "mistune", "requests")
DISK_GB = 3  # the model and its prompt cache
MEMORY_GB = 5


class Finding(NamedTuple):
    """A note is something that the course can do without. A problem must be fixed."""

    level: Literal["ok", "note", "problem"]
    text: str


def packages() -> Finding:
    if missing := [name for name in PACKAGES if not find_spec(name)]:
        return Finding("problem", f"{', '.join(missing)} not found. Start Jupyter with: python start.py")
    return Finding("ok", "those that the lessons use are installed.")


def agent() -> Finding:
    run = ask_weather("What is the temperature in Tokyo?", "practice", offline=True)
    if "°C" not in (run.answer or ""):
        return Finding("problem", "it failed a test question. Get a fresh copy of the course.")
    return Finding("ok", "it answered a test question, on the practice model and sample weather.")


def recordings() -> Finding:
    try:
        found = all_recordings(RECORDINGS)
    except (ValueError, KeyError):
        found = {}
    if not found:
        return Finding("problem", "they are missing or damaged. Get a fresh copy of the course.")
    return Finding("ok", "the real model's stored replies can be read.")


def progress() -> Finding:
    try:
        note = update({})[1]
    except ExplainedError as error:
        return Finding("problem", f"it cannot be saved ({error}). Set REACT_PROGRESS to another file.")
    return Finding("note", note) if note else Finding("ok", "it can be saved.")


def local_model() -> Finding:
    try:
        load_llama_cpp()
    except ExplainedError as error:
        return Finding("note", f"no lesson needs it. {error}")
    if has_local_model():
        return Finding("ok", f"{weights_path().name} is on this machine.")
    return Finding("note", f"not downloaded, and no lesson needs it. {ENABLE_LOCAL}")


def old_files() -> Finding:
    return Finding("note", old_files_notice())


def room() -> Finding:
    import psutil

    disk, memory = shutil.disk_usage(cache_folder()).free / 1e9, psutil.virtual_memory().total / 1e9
    has = f"{disk:.0f} GB of free disk and {memory:.0f} GB of memory"
    if memory < MEMORY_GB or (disk < DISK_GB and not has_local_model()):
        return Finding("note", f"{has}. The local model needs {DISK_GB} and {MEMORY_GB}.")
    return Finding("ok", f"{has}, enough for the local model.")


def will_download(name: str) -> bool:
    kind, _, quantisation = name.upper().partition(":")
    ours = kind == "LOCAL" and quantisation in ("", *QUANTISATIONS)
    return ours and not weights_path(quantisation).exists()


def chosen_model() -> Finding:
    name = chosen_name()
    if will_download(name):
        load_llama_cpp()
        return Finding("note", f"{name}, which will be downloaded when it is first used.")
    model = get_model(name)
    if find_key := getattr(model, "find_key", None):
        find_key()
    return Finding("ok", f"{model.label}.")


def model_reply() -> Finding:
    get_model()([{"role": "user", "content": "Say OK."}], max_tokens=16, timeout=60)
    return Finding("ok", "it replied to one short request.")


def open_meteo() -> Finding:
    if weather_is_live():
        return Finding("ok", "it can be reached.")
    return Finding("note", "the address set for it answers with sample weather.")


def wikipedia() -> Finding:
    search("France")
    return Finding("ok", "it can be reached.")


def outcome(check: Callable[[], Finding]) -> Finding:
    try:
        return check()
    except (ExplainedError, OSError, ImportError) as error:
        if check in (open_meteo, wikipedia):
            return Finding("note", f"{error} The lessons go on with sample data.")
        return Finding("problem", str(error))


def report(network: bool, hardware: bool) -> bool:
    """Print each finding as it comes, and say whether the machine is ready."""
    checks = {
        "Packages": packages,
        "Agent": agent,
        "Recordings": recordings,
        "Progress": progress,
        "Chosen model": chosen_model,
        "Local model": local_model,
    }
    if hardware:
        checks["Room"] = room
    if old_files_notice():
        checks["Old files"] = old_files
    if network and not using_samples():
        checks |= {"Open-Meteo": open_meteo, "Wikipedia": wikipedia}
    model = chosen_name()
    if network and model.lower() not in ("recorded", "practice", "local") and not will_download(model):
        checks["Model's reply"] = model_reply
    ready = True
    for name, check in checks.items():
        finding = outcome(check)
        ready &= finding.level != "problem"
        line = f"{finding.level.upper():<8}{name}: {finding.text}"
        print(textwrap.fill(line, 90, subsequent_indent=" " * 8, break_long_words=False), flush=True)
    untried = "" if "Open-Meteo" in checks else " Open-Meteo and Wikipedia were not tried."
    print(f"\n{'Ready for the course.' if ready else 'Not ready: fix each PROBLEM above.'}{untried}")
    return ready


def setup_check(network: bool = False) -> None:
    """Say whether this machine is ready. Only with `network=True` does it contact any other machine."""
    report(network, hardware=False)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--network",
        action="store_true",
        help="also try Open-Meteo and Wikipedia, and send one short request to the model in REACT_MODEL",
    )


def run(args: argparse.Namespace) -> int:
    return 0 if report(args.network, hardware=True) else 1
