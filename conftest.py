"""Every test and notebook runs with no key, model, saved progress or internet."""

import os
import tempfile
from pathlib import Path

import pytest

from react_course.folders import cache_folder
from react_course.publishing.build import holds_work, read
from react_course.testing import isolated

REAL_CACHE = pytest.StashKey[str]()
REAL_ENVIRONMENT = pytest.StashKey[dict[str, str]]()
SCRATCH = pytest.StashKey[Path]()
LEFT_OUT = pytest.StashKey[list[Path]]()


def pytest_addoption(parser):
    parser.addoption("--every-notebook", action="store_true", help="also test notebooks that hold your work")


def worked_in(path):
    """Whether its outputs may be a learner's own. Jupyter saves the Python version, and `record` does not."""
    if path.parent.name == "exercises" and holds_work(path):
        return True
    try:
        return "version" in read(path).metadata.get("language_info", {})
    except ValueError:
        return False  # nbval reports it


def pytest_ignore_collect(collection_path, config):
    return collection_path in config.stash[LEFT_OUT] or None


def pytest_terminal_summary(terminalreporter, config):
    if paths := config.stash[LEFT_OUT]:
        names = ", ".join(f"{path.parent.name}/{path.name}" for path in paths)
        terminalreporter.line(f"Not tested, because you have worked in them (see --every-notebook): {names}")


def pytest_configure(config):
    whole_course = config.args_source != config.ArgsSource.ARGS and not config.option.every_notebook
    notebooks = [
        path for folder in config.getini("testpaths") for path in (config.rootpath / folder).glob("*.ipynb")
    ]
    config.stash[LEFT_OUT] = sorted(filter(worked_in, notebooks)) if whole_course else []

    # An xdist worker inherits the isolated variables, so it is told where the real cache is.
    config.stash[REAL_CACHE] = os.environ.setdefault("REAL_REACT_CACHE", str(cache_folder()))
    config.stash[REAL_ENVIRONMENT] = dict(os.environ)
    surroundings = isolated()
    config.stash[SCRATCH] = surroundings.__enter__()
    config.add_cleanup(lambda: surroundings.__exit__(None, None, None))


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """Start each notebook and test with no progress, whatever ran before it."""
    os.environ["REACT_PROGRESS"] = str(
        Path(tempfile.mkdtemp(dir=item.config.stash[SCRATCH]), "progress.json")
    )


@pytest.fixture
def real_environment(request):
    """The variables that pytest was started with, keys and all. Only the tests marked `live` use them."""
    return request.config.stash[REAL_ENVIRONMENT]


@pytest.fixture(autouse=True)
def real_cache_where_marked(request, monkeypatch):
    if request.node.get_closest_marker("local_model"):
        monkeypatch.setenv("REACT_CACHE", request.config.stash[REAL_CACHE])
