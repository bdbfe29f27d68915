"""Time the course through each interface, at the usual size and at ten times that.

    python benchmarks/speed.py [PART ...]

It needs the `langchain` extra, and `python start.py install` to have been run. Only the part `model`
uses the local model. Grading, many clients at once and rival agents have benchmarks of their own.
"""

import argparse
import io
import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout, suppress
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import helpers
from react_course.folders import COURSE
from react_course.models.weights import weights_path
from react_course.practice.catalog import notebooks
from react_course.testing import closed_url, isolated

Row = tuple[str, float, float]


def seconds(work: Callable[[], Any], repeats: int = 5) -> float:
    """The median wall time."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def python(*arguments: str) -> str:
    return subprocess.run([sys.executable, *arguments], check=True, capture_output=True, text=True).stdout


def stub(steps: int) -> Callable[..., str]:
    """A model that takes no time: so many different actions, then an answer."""
    replies = iter(
        [*(f"Thought: go\nAction: echo\nAction Input: {n}" for n in range(steps)), "Final Answer: ok"]
    )
    return lambda *args, **options: next(replies)


def echo(text: str) -> str:
    """Say it back."""
    return text


def our_run(steps: int) -> helpers.Run:
    run = helpers.run_agent("q", stub(steps), [echo], max_steps=steps + 1, max_tokens=None)
    assert run.answer == "ok"
    return run


def imports() -> Iterator[Row]:
    os.environ["LITELLM_OFFLINE_MODE"] = "true"
    first_run = "import helpers; assert helpers.ask_weather('What is 6 * 7?', 'practice').answer"
    ours, theirs = (seconds(partial(python, "-c", code), 3) for code in (first_run, "import litellm"))
    yield "`import helpers` and a first run, against `import litellm`", ours, theirs


def loop() -> Iterator[Row]:
    from langchain_classic.agents import AgentExecutor, create_react_agent
    from langchain_core.prompts import PromptTemplate
    from langchain_core.runnables import RunnableLambda
    from langchain_core.tools import Tool

    tools = [Tool("echo", echo, "Say it back.")]
    prompt = PromptTemplate.from_template("{tools} {tool_names} {input} {agent_scratchpad}")
    for steps in (5, 50):
        agents = [create_react_agent(RunnableLambda(stub(steps)), tools, prompt) for _ in range(15)]  # type: ignore[arg-type]
        executors = [AgentExecutor(agent=agent, tools=tools, max_iterations=99) for agent in agents]
        theirs = statistics.median(seconds(partial(e.invoke, {"input": "q"}), 1) for e in executors)
        ours = seconds(partial(our_run, steps), 15)
        yield f"One step of {steps}, model stubbed, against AgentExecutor", ours / steps, theirs / steps


def lessons() -> Iterator[Row]:
    import nbformat
    from nbclient import NotebookClient

    def run_all(notebook: Any) -> None:
        NotebookClient(notebook, resources={"metadata": {"path": str(COURSE / "notebooks")}}).execute()

    empty = seconds(partial(run_all, nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("1")])), 3)
    for path in notebooks("notebooks").values():
        took = seconds(partial(run_all, nbformat.read(path, 4)), 3)
        yield f"Run All on lesson {path.name[:2]}, against an empty notebook", took, empty


def start() -> Iterator[Row]:
    import requests

    def until_serving(*command: str) -> float:
        url, began = closed_url(), time.perf_counter()
        options = ["--no-browser", "--allow-root", f"--port={url.rpartition(':')[2]}"]
        with subprocess.Popen([*command, *options], cwd=COURSE, stderr=subprocess.DEVNULL) as server:
            try:
                while server.poll() is None:
                    with suppress(requests.ConnectionError):
                        requests.get(f"{url}/api", timeout=60)
                        return time.perf_counter() - began
                    time.sleep(0.02)
            finally:
                server.terminate()
        raise SystemExit(f"{command} did not start.")

    jupyter = str(COURSE / ".venv" / ("Scripts" if os.name == "nt" else "bin") / "jupyter-lab")
    pairs = [(until_serving(sys.executable, "start.py"), until_serving(jupyter)) for _ in range(5)]
    ours, theirs = map(statistics.median, zip(*pairs, strict=True))
    yield "`python start.py`, against `jupyter lab`", ours, theirs


def sizes() -> Iterator[Row]:
    """Each feature at ten times the usual size, against the usual size."""
    dice, places = random.Random(), count()

    def sum_of(terms: int) -> str:
        return " + ".join(str(dice.randint(1, 99)) for _ in range(terms))

    def save_and_load(run: helpers.Run) -> None:
        run.save(path := Path(os.environ["REACT_PROGRESS"]).with_name("run.json"))
        helpers.Run.load(path)

    def forecasts(cities: int) -> None:
        for _ in range(cities):
            helpers.get_current_weather(next(places) / 100, 0)

    def ask(terms: int) -> None:
        python("-m", "react_course", "ask", f"What is {sum_of(terms)}?", "--model", "practice")

    def evaluate(questions: int) -> None:
        helpers.evaluate("agent", helpers.question_set()[:questions], helpers.get_model("practice"))

    runs = {steps: our_run(steps) for steps in (5, 50)}
    agent = partial(helpers.ask_weather, model="practice")
    with helpers.serving(helpers.make_app(agent)) as client:
        features: dict[str, tuple[int, Callable[[int], Any]]] = {
            "`parse`, KB of spaces": (100, lambda n: helpers.parse("Thought: a" + " " * n * 1000 + "b")),
            "`parse`, KB of newlines": (100, lambda n: helpers.parse("Thought: a" + "\n" * n * 1000 + "b")),
            "`parse`, KB of labels": (100, lambda n: helpers.parse("Thought:\n" * n * 111)),
            "`calculate`, terms": (4, lambda n: helpers.calculate(sum_of(n))),
            "Forecasts from the stand-in": (2, forecasts),
            "`show`, steps": (5, lambda n: helpers.show(runs[n])),
            "Save and load a run, steps": (5, lambda n: save_and_load(runs[n])),
            "`evaluate` on the practice model, questions": (4, evaluate),
            "`react-course ask`, terms": (4, ask),
            "`POST /query`, terms": (
                4,
                lambda n: client.post(
                    "/query", json={"question": f"What is {sum_of(n)}?"}
                ).raise_for_status(),
            ),
        }
        for name, (usual, work) in features.items():
            with redirect_stdout(io.StringIO()):
                small, large = (seconds(partial(work, size), 3) for size in (usual, 10 * usual))
            yield f"{name}: {10 * usual:,} against {usual}", large, small


FIRST_THEN_WARM = """
import time
began = time.perf_counter()
from helpers import ask_weather
for city in ("Lima", "Rome", "Pune"):
    assert ask_weather(f"How windy is it in {city}?", "local").answer
    print(time.perf_counter() - began)
    began = time.perf_counter()
"""


def model(weights: Path) -> Iterator[Row]:
    """A cache that holds nothing but the model is what a user has just after the download."""
    with TemporaryDirectory() as cache:
        os.environ["REACT_CACHE"] = cache
        Path(cache, weights.name).symlink_to(weights)
        for when in ("after the download", "in a new process"):
            first, *warm = map(float, python("-c", FIRST_THEN_WARM).split())
            yield f"First question {when}, against a warm one", first, statistics.mean(warm)


def main() -> None:
    parts: dict[str, Callable[[], Iterator[Row]]] = {
        p.__name__: p for p in (imports, loop, sizes, lessons, start)
    }
    parts["model"] = partial(model, weights_path())
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    chosen = parser.parse_args().parts or list(parts)
    if unknown := set(chosen) - set(parts):
        parser.error(f"There is no part called {unknown.pop()}.")
    print("| What | ms | Against, ms | Ratio |\n|---|---|---|---|")
    for name in chosen:
        with isolated():
            for what, ours, theirs in parts[name]():
                print(
                    f"| {what} | {ours * 1000:,.2f} | {theirs * 1000:,.2f} | {ours / theirs:.2f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
