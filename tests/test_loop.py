"""The loop and its safeguards, with scripted replies."""

import ast
import json
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import ContextVar
from itertools import cycle
from pathlib import Path

import pytest

from helpers import PRICES, Reply, Run, ScriptedModel, calculate, price_lookup, run_agent, side_effects
from react_course.folders import PACKAGE

DONE = "Final Answer: done"


def act(tool, given=""):
    return f"Thought: go\nAction: {tool}\nAction Input: {given}"


def observe(tool, given="", **limits):
    run = run_agent("q", ScriptedModel([act(tool.__name__, given), DONE]), [tool], **limits)
    assert run.status == "answered"
    return run.steps[0].observation


def counting():
    numbers = iter(range(1000))
    return lambda messages: act("calculate", next(numbers))


def test_the_answer_follows_the_observation(monkeypatch):
    model = ScriptedModel([act("price_lookup", "poha"), lambda m: "Final Answer: " + m[-1]["content"][12:]])
    monkeypatch.setitem(PRICES, "poha", 77)
    assert "77" in run_agent("q", model, [price_lookup]).answer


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


def test_away_from_the_main_thread_a_hung_tool_is_abandoned_and_its_late_result_dropped():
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
    with ThreadPoolExecutor() as pool:
        slow, fast, _ = pool.submit(run_agent, "q", model, [race], tool_timeout=1).result().steps
    assert "timed out" in slow.observation and fast.observation == "fast"


def test_a_tool_that_swallows_errors_is_still_stopped_and_ctrl_c_is_given_back():
    def stubborn() -> None:
        """Retry for ever."""
        while True:
            with suppress(Exception):
                time.sleep(60)

    usual, threads = signal.getsignal(signal.SIGINT), threading.active_count()
    assert "timed out" in observe(stubborn, tool_timeout=0.05)
    assert signal.getsignal(signal.SIGINT) is usual and threading.active_count() <= threads


def test_an_agent_that_is_a_tool_is_stopped_by_the_outer_time_limit():
    finished = []

    def nap() -> None:
        """Sleep."""
        time.sleep(60)

    def delegate() -> None:
        """Ask another agent."""
        finished.append(observe(nap, tool_timeout=50))

    assert "within 0.5 seconds" in observe(delegate, tool_timeout=0.5) and not finished


def test_a_slow_tool_with_side_effects_is_waited_for():
    @side_effects
    def pay() -> str:
        """Pay."""
        time.sleep(0.1)
        return "paid"

    assert observe(pay, tool_timeout=0.01, approve=lambda *_: True) == "paid"


@pytest.mark.parametrize("where", ["tool", "model"])
def test_an_interrupt_stops_the_program_and_keeps_the_steps(where, request):
    # A process that a shell started in the background ignores Ctrl+C.
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, usual))

    def stop(*_) -> None:
        """Press the stop button."""
        signal.raise_signal(signal.SIGINT)

    model = ScriptedModel([act("calculate", "6*7"), act("stop", "[]") if where == "tool" else stop])
    seen = []
    with pytest.raises(KeyboardInterrupt) as caught:
        run_agent("q", model, [calculate, stop], watch=lambda run: seen.append(run.status))
    run = caught.value.run
    assert (seen[-1], run.answer, run.steps[0].observation) == ("interrupted", None, "42")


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


@pytest.mark.parametrize("mark", [side_effects, lambda tool: tool])
def test_an_action_is_run_again_once_something_else_has_happened(mark):
    basket = []

    def view() -> list:
        """View the basket."""
        return basket

    @mark
    def add(item: str) -> None:
        """Add to the basket."""
        basket.append(item)

    model = ScriptedModel([act("view"), act("add", "tea"), act("view"), DONE])
    run = run_agent("q", model, [view, add], approve=lambda *_: True)
    assert run.steps[2].observation == '["tea"]'


def test_an_action_with_side_effects_is_never_run_twice():
    paid = []

    @side_effects
    def pay() -> None:
        """Pay."""
        paid.append(1)
        raise ConnectionError("no receipt came")

    model = ScriptedModel([act("pay"), act("pay"), act("calculate", "1+1"), act("pay"), DONE])
    run_agent("q", model, [pay, calculate], approve=lambda *_: True)
    assert paid == [1]


@pytest.mark.parametrize("failures, status, tries", [(2, "answered", 3), (99, "repeated_action", 4)])
def test_a_failed_action_is_retried_within_a_limit(failures, status, tries):
    calls = []

    def fetch() -> str:
        """Fetch."""
        calls.append(1)
        if len(calls) <= failures:
            raise ConnectionError("429")
        return "fetched"

    run = run_agent("q", lambda m: DONE if "fetched" in m[-1]["content"] else act("fetch"), [fetch])
    assert (run.status, len(calls)) == (status, tries)


def test_going_back_and_forth_between_two_actions_is_stopped():
    turns = cycle([act("calculate", "1+1"), act("calculate", "2+2")])
    assert run_agent("q", lambda m: next(turns), [calculate], max_steps=99).status == "repeated_action"


@pytest.mark.parametrize("protocol", ["text", "native"])
def test_instructions_reach_the_system_prompt(protocol):
    run = run_agent("q", ScriptedModel([DONE]), instructions="Answer in French.", protocol=protocol)
    assert run.steps[0].calls[0].messages[0]["content"].endswith("Answer in French.")


def test_an_unknown_keyword_gets_a_plain_error():
    with pytest.raises(TypeError, match="no setting called system_prompt.*instructions"):
        run_agent("q", counting(), system_prompt="Be brief.")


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
    run = run_agent("°?", ScriptedModel([act("calculate", '{"expression": "1+2"}'), "??", DONE]), [calculate])
    run.save(tmp_path / "run.json")
    assert Run.load(tmp_path / "run.json") == run
    (tmp_path / "other.json").write_text("[]")
    with pytest.raises(ValueError, match="not a run"):
        Run.load(tmp_path / "other.json")


def test_a_run_saved_in_format_1_opens_whole():
    path = Path(__file__).with_name("saved_run_1.json")
    run, saved = Run.load(path), json.loads(path.read_bytes())
    assert [step.failed for step in run.steps] == [True, False, False]
    for old, new in zip(saved["steps"], run.to_dict()["steps"], strict=True):
        assert old.pop("calls")[0].items() <= new["calls"][0].items() and old.items() <= new.items()


def test_a_full_disk_leaves_the_earlier_file(tmp_path, monkeypatch):
    def fill(path, text, encoding):
        path.write_bytes(text[:9].encode())
        raise OSError("No space left on device")

    Run("first", "m").save(tmp_path / "run.json")
    monkeypatch.setattr(Path, "write_text", fill)
    with pytest.raises(OSError):
        Run("second", "m").save(tmp_path / "run.json")
    assert [Run.load(path).question for path in tmp_path.iterdir()] == ["first"]


def test_the_agent_package_imports_nothing_else_of_ours():
    for path in (PACKAGE / "agent").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                module = getattr(node, "module", node.names[0].name)
                assert module.startswith("react_course.agent") or not module.startswith("react_course")
