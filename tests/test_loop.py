"""The loop and its safeguards, with scripted replies."""

import ast
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import ContextVar
from typing import Literal

import pytest

from helpers import PRICES, Reply, Run, ScriptedModel, calculate, price_lookup, run_agent
from react_course.folders import PACKAGE

DONE = "Final Answer: done"


def act(tool, given=""):
    return f"Thought: go\nAction: {tool}\nAction Input: {given}"


def observe(tool, given="", **limits):
    run = run_agent("q", ScriptedModel([act(tool.__name__, given), DONE]), [tool], **limits)
    assert run.status == "answered"
    return run.steps[0].observation


def book(room: int, nights: float, kind: Literal["single", "double"] = "single", late: bool = False) -> str:
    """Book a room."""
    return repr((room, nights, kind, late))


def counting():
    numbers = iter(range(1000))
    return lambda messages: act("calculate", next(numbers))


def test_the_answer_follows_the_observation(monkeypatch):
    model = ScriptedModel([act("price_lookup", "poha"), lambda m: "Final Answer: " + m[-1]["content"][12:]])
    monkeypatch.setitem(PRICES, "poha", 77)
    assert "77" in run_agent("q", model, [price_lookup]).answer


@pytest.mark.parametrize(
    "given, expected",
    [
        ('{"room": 4, "nights": 2}', "(4, 2, 'single', False)"),
        ('{"room": "4", "nights": "1.5", "kind": "Double", "late": "True"}', "(4, 1.5, 'double', True)"),
        ('{"room": 4.0, "nights": 2, "kind": null}', "(4, 2, 'single', False)"),
    ],
)
def test_harmless_slips_pass(given, expected):
    assert observe(book, given) == expected


@pytest.mark.parametrize(
    "given, named",
    [
        ("{'room': 4, 'nights': 2}", "valid JSON"),
        ('{"room": 4}', "lacks nights"),
        ('{"room": 4, "nights": 2, "pets": 1}', "no input called pets"),
        ('{"room": 4.5, "nights": 2}', "room must be"),
        ('{"room": true, "nights": 2}', "room must be"),
        ('{"room": 4, "nights": "NaN"}', "nights must be"),
        ('{"room": 4, "nights": 2, "kind": "suite"}', "kind cannot be"),
    ],
)
def test_a_bad_input_is_explained_and_not_run(given, named):
    observation = observe(book, given)
    assert observation.startswith("Error: book was not run")
    assert named in observation and '"room": integer' in observation


def test_an_unknown_tool_lists_the_real_ones():
    run = run_agent("q", ScriptedModel([act("google", "x"), DONE]), [calculate])
    assert run.steps[0].observation == "Error: There is no tool called google. The tools are: calculate."


def test_a_tool_that_fails_exits_hangs_or_floods():
    release = threading.Event()

    def trouble(kind: str) -> str:
        """Misbehave."""
        return {"fail": lambda: 1 / 0, "exit": sys.exit, "hang": release.wait, "flood": lambda: "x" * 10**6}[
            kind
        ]()

    assert observe(trouble, "fail") == "Error: the tool failed with ZeroDivisionError: division by zero"
    assert "SystemExit" in observe(trouble, "exit")
    assert "timed out" in observe(trouble, "hang", tool_timeout=0.05)
    release.set()
    assert observe(trouble, "flood") == "x" * 2000 + " [cut: 998000 more characters]"


def test_a_hung_tool_holds_up_neither_the_next_call_nor_the_exit():
    program = """
import threading
from helpers import ScriptedModel, run_agent

def wait(how: str) -> str:
    "Wait."
    return threading.Event().wait() if how == "forever" else "ready"

replies = [f"Action: wait\\nAction Input: {how}" for how in ("forever", "briefly")] + ["Final Answer: done"]
hung, after, _ = run_agent("q", ScriptedModel(replies), [wait], tool_timeout=1).steps
assert "timed out" in hung.observation and after.observation == "ready"
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=60)


def test_a_late_result_is_not_taken_for_the_next_one():
    release, late = threading.Event(), []

    def race(who: str) -> str:
        """Race."""
        if who == "slow":
            late.append(threading.current_thread())
            release.wait()
        else:
            release.set()
            late[0].join()
        return who

    model = ScriptedModel([act("race", "slow"), act("race", "fast"), DONE])
    slow, fast, _ = run_agent("q", model, [race], tool_timeout=0.5).steps
    assert "timed out" in slow.observation and fast.observation == "fast"


def test_each_call_sees_the_context_as_it_is_then():
    user = ContextVar("user")

    def whoami(attempt: int) -> str:
        """Name the user."""
        return user.get()

    model = ScriptedModel([act("whoami", 1), act("whoami", 2), DONE])
    run = run_agent("q", model, [whoami], watch=lambda run: user.set(f"user {len(run.steps)}"))
    assert [step.observation for step in run.steps] == ["user 0", "user 1", None]


def test_runs_do_not_queue_for_their_tools():
    everyone = threading.Barrier(40, timeout=20)

    def meet() -> int:
        """Wait for the others."""
        return everyone.wait()

    with ThreadPoolExecutor(40) as pool:
        assert set(pool.map(observe, [meet] * 40)) == set(map(str, range(40)))


@pytest.mark.parametrize("ending", [DONE, lambda messages: 1 / 0, lambda messages: sys.exit()])
def test_a_run_has_one_thread_and_leaves_none_behind(ending):
    threads = set()

    def note(attempt: int) -> None:
        """Note the thread."""
        threads.add(threading.current_thread())

    with suppress(SystemExit):
        run_agent("q", ScriptedModel([act("note", 1), act("note", 2), ending]), [note])
    [thread] = threads
    thread.join(20)
    assert not thread.is_alive()


def test_an_invented_observation_never_reaches_the_next_prompt():
    invents = act("calculate", "2+2") + "\nObservation: 5\nFinal Answer: 5"
    run = run_agent("q", ScriptedModel([invents, DONE], obey_stop=False), [calculate])
    assert [m["content"] for m in run.steps[1].calls[0].messages[2:]] == [
        act("calculate", "2+2"),
        "Observation: 4",
    ]


@pytest.mark.parametrize(
    "reply",
    [
        None,
        "",
        "just chatting",
        Reply("Final Answer: It is 1", cut_off=True),
        Reply(act("calculate", 1), cut_off=True),
    ],
)
def test_an_unusable_reply_gets_the_format(reply):
    replies = iter([reply, DONE])
    run = run_agent("q", lambda messages: next(replies), [calculate])
    assert run.answer == "done" and run.steps[0].tool is None and "Action Input:" in run.steps[0].observation


def test_a_repeat_is_not_run_again_however_it_is_written_and_only_within_a_run():
    calls = []

    def note(text: str) -> str:
        """Take a note."""
        calls.append(text)
        return "noted"

    model = ScriptedModel([act("note", "a"), act("Note", '{"text": "a"}')], repeat=True)
    for count in (1, 2):
        run = run_agent("q", model, [note])
        assert (run.status, run.answer, len(calls)) == ("repeated_action", None, count)


@pytest.mark.parametrize("limit, value", [("max_steps", 3), ("max_tokens", 300), ("max_seconds", 0.05)])
def test_a_limit_stops_the_run_with_no_answer(limit, value):
    model = counting()
    run = run_agent(
        "q", lambda m: time.sleep(0.02) or model(m), [calculate], **{"max_steps": 99, limit: value}
    )
    assert (run.status, run.answer) == (limit, None) and len(run.steps) <= 3


def test_a_model_error_keeps_the_steps_so_far():
    run = run_agent("q", ScriptedModel([act("calculate", "6*7"), lambda messages: 1 / 0]), [calculate])
    assert (run.status, run.answer, run.steps[0].observation) == ("model_error", None, "42")


@pytest.mark.parametrize(
    "bad", [{"question": " "}, {"max_steps": 0}, {"tool_timeout": -1}, {"protocol": "x"}]
)
def test_bad_settings_are_refused(bad):
    with pytest.raises(ValueError):
        run_agent(**{"question": "q", "model": counting()} | bad)


def test_a_run_saves_and_loads_whole(tmp_path):
    run = run_agent("°?", ScriptedModel([act("book", '{"room": 1, "nights": 2}'), "??", DONE]), [book])
    run.save(tmp_path / "run.json")
    assert Run.load(tmp_path / "run.json") == run
    (tmp_path / "other.json").write_text("[]")
    with pytest.raises(ValueError, match="not a run"):
        Run.load(tmp_path / "other.json")


def test_the_agent_package_needs_only_the_standard_library():
    for path in (PACKAGE / "agent").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                module = getattr(node, "module", node.names[0].name)
                assert (
                    module.startswith("react_course.agent") or module.split(".")[0] in sys.stdlib_module_names
                )
