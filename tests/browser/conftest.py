"""One JupyterLab, one Chromium and one notebook for all the browser tests.

CHROMIUM names the browser if it is not on the PATH. With SCREENSHOTS set to a folder, each test leaves a
picture of its cell there, in the theme that THEME names (Light or Dark).
"""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

import start
from react_course.publishing.stubs import stub_of
from tests.example_practice import SOLUTION

ROOT = Path(__file__).resolve().parents[2]
PATIENCE = 120  # seconds; only a failing test waits this long
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
CELLS = {
    "imports": "import tests.example_practice\nfrom helpers import *",
    "choice": 'quiz("99.who_observes")',
    "matching": 'quiz("99.roles")',
    "ordering": 'quiz("99.one_step")',
    "blank": 'quiz("99.last_label")',
    "answer": stub_of(SOLUTION),
    "check": 'check("99.tool_name", tool_name)',
    "hint": 'hint("99.tool_name")',
    "be_the_model": 'be_the_model("What does poha cost?", [price_lookup, calculate])',
    "step_through": 'step_through(run_agent("What is 6 * 7?", PracticeModel(), [calculate]))',
    "parser_playground": "parser_playground()",
    "safeguard_switches": "safeguard_switches()",
    "ask_box": 'ask_box("practice", offline=True)',
    "slow": "import pathlib, time\nwhile not pathlib.Path('go').exists(): time.sleep(0.05)",
    "my_parts": "mine = my_parts()",
    "progress": "progress()",
}


def write_notebook(path, cells):
    empty = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    notebook = {"nbformat": 4, "nbformat_minor": 4, "cells": [empty | cell for cell in cells]}
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    path.write_text(json.dumps(notebook | {"metadata": metadata}), encoding="utf-8")


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    settings = {
        "apputils-extension/themes": {"theme": f"JupyterLab {os.environ.get('THEME', 'Light')}"},
        "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
        "notebook-extension/tracker": {"windowingMode": "none"},  # keeps every cell in the page
    }
    for name, values in settings.items():
        path = folder / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values), encoding="utf-8")
    write_notebook(folder / "practice.ipynb", [{"source": source} for source in CELLS.values()])
    shutil.copy(ROOT / "notebooks" / "04_the_loop.ipynb", folder / "unrun.ipynb")
    return folder


@pytest.fixture(scope="session")
def server(home):
    """The address and token of a JupyterLab that sees none of the user's own settings."""
    folders = ("JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "JUPYTERLAB_WORKSPACES_DIR", "IPYTHONDIR")
    environment = os.environ | {name: str(home / name.lower()) for name in folders}
    environment |= {
        "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
        "JUPYTER_DATA_DIR": str(home / "data"),  # where Jupyter notes which notebooks it trusts
        "PYTHONPATH": os.pathsep.join([str(ROOT), os.environ.get("PYTHONPATH", "")]),
        "PATH": os.pathsep.join([str(home / "the-course-bin"), os.environ["PATH"]]),
        "JUPYTER_TOKEN": secrets.token_hex(),
        "REACT_PROGRESS": str(home / "progress.json"),
    }
    command = [sys.executable, "-m", "jupyterlab", *start.lab_options()]
    command += ["--no-browser", "--ip=127.0.0.1", "--port=0"]
    command += ["--expose-app-in-browser", "--LabApp.extension_manager=readonly"]
    with (home / "lab.log").open("wb") as log:
        lab = psutil.Popen(command, cwd=home, env=environment, stdout=log, stderr=subprocess.STDOUT)
    try:
        deadline = time.monotonic() + PATIENCE
        # Jupyter writes the page that opens it after the file that gives its address.
        while not list(home.glob("jupyter_runtime_dir/jpserver-*-open.html")):
            assert lab.poll() is None and time.monotonic() < deadline, (home / "lab.log").read_text("utf-8")
            time.sleep(0.2)
        yield json.loads(next(home.glob("jupyter_runtime_dir/jpserver-*.json")).read_bytes())
    finally:
        with suppress(psutil.NoSuchProcess):
            for process in [*lab.children(recursive=True), lab]:
                process.kill()
        lab.wait()


class Lab:
    def __init__(self, page, server):
        self.page, self.server = page, server

    def open(self, name, workspace="main"):
        self.page.goto(
            f"{self.server['url']}lab/workspaces/{workspace}/tree/{name}?token={self.server['token']}"
        )
        self.wait_until_idle()

    def wait_until_idle(self):
        self.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
        )

    def cell(self, name):
        self.latest = self.page.locator(".jp-Notebook .jp-CodeCell").nth(list(CELLS).index(name))
        return self.latest

    @contextmanager
    def busy(self):
        """The kernel is kept running one cell until the block ends."""
        from playwright.sync_api import expect

        cell, signal = self.cell("slow"), Path(self.server["root_dir"], "go")
        signal.unlink(missing_ok=True)
        cell.locator(".cm-content").click()
        self.page.keyboard.press("Control+Enter")
        expect(cell.locator(".jp-InputPrompt")).to_contain_text("*")
        try:
            yield
        finally:
            signal.touch()

    def run(self, name, source=None):
        """Run a cell from the keyboard, after typing new source into it if given. Returns its output area."""
        from playwright.sync_api import expect

        cell = self.cell(name)
        prompt = cell.locator(".jp-InputPrompt")
        before = prompt.inner_text()
        cell.locator(".cm-content").click()
        if source is not None:
            self.page.keyboard.press("ControlOrMeta+a")
            self.page.keyboard.insert_text(source)
        self.page.keyboard.press("Control+Enter")
        expect(prompt).not_to_have_text(before)
        expect(prompt).not_to_contain_text("*")
        return cell.locator(".jp-OutputArea")


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
        with playwright.chromium.launch(executable_path=chromium, args=FLAGS) as browser:
            yield browser


@pytest.fixture(scope="session")
def open_lab(server, browser):
    page = browser.new_page(viewport={"width": 1300, "height": 1000})
    page.set_default_timeout(PATIENCE * 1000)
    lab = Lab(page, server)
    lab.open("practice.ipynb")
    assert lab.run("imports").inner_text() == ""
    return lab


@pytest.fixture
def lab(open_lab, request):
    yield open_lab
    if folder := os.environ.get("SCREENSHOTS"):
        open_lab.latest.screenshot(path=Path(folder, f"{request.node.name}.png"))


@pytest.fixture
def other_tab(open_lab):
    other = Lab(open_lab.page.context.browser.new_page(), open_lab.server)
    other.page.set_default_timeout(PATIENCE * 1000)
    yield other
    other.page.close()


@pytest.fixture
def expect():
    """Playwright is imported late, because a learner's machine collects these tests without having it."""
    from playwright.sync_api import expect

    return expect
