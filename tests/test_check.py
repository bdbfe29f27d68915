"""How an answer is judged, tried on the example in docs/contributing.md."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from react_course.practice import catalog, rehearsal, watchdog
from react_course.practice.checking import check, hint
from react_course.practice.definitions import load, saved_cells
from react_course.practice.judging import judge
from react_course.practice.progress_file import update
from react_course.publishing.stubs import stub_of
from tests.example_practice import SOLUTION

ID = "99.tool_name"
RIGHT = "return line.split(':')[1].strip()"


def written(body, above=""):
    source = f"{above}\ndef tool_name(line):\n" + "".join(f"    {line}\n" for line in body.split("\n"))
    namespace = {"__name__": "__main__"}
    exec(source, namespace)
    return namespace["tool_name"]


def from_cell(source):
    return load([source], "tool_name")["tool_name"]


@pytest.fixture
def short_leash(monkeypatch):
    monkeypatch.setattr(watchdog, "MAX_LINES", 5_000)


def test_the_documented_example_works_as_documented():
    assert judge(ID, from_cell(SOLUTION)).passed
    assert judge(ID, from_cell(stub_of(SOLUTION))).status == "not attempted"
    assert judge(ID, from_cell(SOLUTION.replace(".strip()", ""))).mistake == "kept_spaces"


@pytest.mark.parametrize("body", [RIGHT, "print(line)\nreturn line.split()[-1]"])
def test_any_right_answer_passes_in_silence(body, capsys):
    assert judge(ID, written(body)).passed
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("body", ["return ____", "return [____ for c in line]", "raise NotImplementedError"])
def test_a_stub_is_not_attempted(body):
    assert judge(ID, written(body)).status == "not attempted"


@pytest.mark.parametrize(
    "body, mistake",
    [
        ("return 'search'", "wrong_result"),
        ("line.strip()", "returned_none"),
        ("from unittest.mock import ANY\nreturn ANY", "equals_anything"),
        ("from unittest.mock import ANY\nreturn [{'name': ANY}]", "equals_anything"),
        ("return line[99]", "raised_IndexError"),
        ("return ValueError(line)", "returned_an_error"),
        ("raise SystemExit", "raised_SystemExit"),
        ("return tool_name(line)", "raised_RecursionError"),
        ("return line\nraise NotImplementedError", "wrong_result"),
        ("try: return line\nexcept NotImplementedError: pass", "wrong_result"),
    ],
)
def test_a_wrong_answer_is_named_and_shown_with_its_input(body, mistake):
    result = judge(ID, written(body))
    assert (result.status, result.mistake) == ("failed", mistake)
    assert result.input.startswith("tool_name('Action: ")


def test_a_crash_quotes_the_learners_line():
    assert "return line[99]" in judge(ID, from_cell("def tool_name(line):\n    return line[99]")).advice


def test_assigning_to_an_outer_variable_is_not_blamed_on_spelling():
    advice = judge(ID, written("count = 0\ndef inner():\n    count += 1\ninner()")).advice
    assert "nonlocal" in advice and "spelling" not in advice


def test_a_result_in_place_of_a_function_is_explained():
    assert judge(ID, "search").mistake == "not_a_function"


@pytest.mark.parametrize(
    "above",
    [
        "from helpers import parse as mine",
        "import helpers\nmine = lambda text: helpers.parse(text)",
        "import functools, helpers\nmine = functools.partial(helpers.parse)",
        "import helpers\nmine = helpers.run_agent.__kwdefaults__['parser']",
    ],
)
def test_the_finished_version_earns_nothing_under_any_name(above):
    answer = written("return mine(line + '\\nAction Input: x').tool", above)
    assert answer("Action: search") == "search"
    assert judge(ID, answer).mistake == "used_finished_version"


@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        "while True:\n try: line.strip()\n except: pass",
        "while True:\n try:\n  while True: pass\n except: continue",
        "kept = []\nwhile True:\n try: line.strip()\n except BaseException as error: kept.append(error)",
        "while True:\n try: line.strip()\n finally: continue",
        "def ones():\n while True: yield 1\nreturn sum(ones())",
        f"try:\n while True: pass\nexcept: {RIGHT}",
    ],
)
def test_an_endless_loop_is_stopped(body, short_leash):
    before = sys.gettrace()
    assert judge(ID, written(body)).mistake == "endless_loop"
    assert sys.gettrace() is before
    assert judge(ID, written(RIGHT)).passed


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
def test_an_endless_loop_in_a_thread_leaves_nothing_spinning(short_leash):
    spin = "import threading\ndef spin():\n while True:\n  try: len('')\n  except: pass"
    answer = written(
        "thread = threading.Thread(target=spin, name='spin')\nthread.start()\nthread.join()", spin
    )
    assert judge(ID, answer).mistake == "endless_loop"
    for thread in threading.enumerate():
        if thread.name == "spin":
            thread.join(30)  # it is stopped at its next line, which may come just after the verdict
    assert "spin" not in [thread.name for thread in threading.enumerate()]


def test_a_pool_that_began_in_a_stopped_check_still_works(short_leash):
    answer = written("pool.submit(len, '').result()\nwhile True: pass")
    with ThreadPoolExecutor(1) as pool:
        answer.__globals__["pool"] = pool
        assert judge(ID, answer).mistake == "endless_loop"
        assert pool.submit(written(RIGHT), "Action: search").result() == "search"


def test_waiting_is_not_counted_as_work(monkeypatch):
    monkeypatch.setattr(watchdog, "MAX_CPU_SECONDS", 0.2)
    assert judge(ID, written(f"time.sleep(0.04)\n{RIGHT}", "import time")).passed
    assert judge(ID, written("while True: sum(range(100_000))")).mistake == "endless_loop"


def test_a_loop_that_sleeps_is_stopped_by_the_clock(monkeypatch):
    monkeypatch.setattr(watchdog, "MAX_SECONDS", 0.1)
    assert judge(ID, written("while True: time.sleep(0.05)", "import time")).mistake == "endless_loop"


def test_a_loop_that_doubles_its_memory_is_stopped(monkeypatch):
    monkeypatch.setattr(watchdog, "MAX_GROWTH", 5_000_000)
    answer = written(
        "for _ in range(24):\n line += line\n time.sleep(0.03 * (len(line) > 1e6))", "import time"
    )
    assert judge(ID, answer).mistake == "runaway_memory"


def test_check_saves_a_pass_and_keeps_the_learners_text_as_text(capsys):
    check(ID, written("return '<script>'"))
    shown = capsys.readouterr().out
    assert "&lt;script&gt;" in shown
    assert update({})[0]["exercises"] == {ID: "tried"}
    check(ID, written(RIGHT))
    assert update({})[0]["exercises"] == {ID: "passed"}


def test_running_the_solutions_is_not_progress(tmp_path, monkeypatch):
    (tmp_path / "solutions").mkdir()
    monkeypatch.chdir(tmp_path / "solutions")
    check(ID, written(RIGHT))
    assert update({})[0]["exercises"] == {}


def test_a_mistyped_id_suggests_the_right_one():
    with pytest.raises(catalog.UnknownItem, match="Did you mean '99.tool_name'"):
        hint("99.toolname")


def test_a_real_attempt_that_keeps_the_stubs_last_line_keeps_its_diagnosis():
    last = "\nraise NotImplementedError"
    assert judge(ID, written(f"if line: return line.split(':')[1]{last}")).mistake == "kept_spaces"
    result = judge(ID, written(f"name = line.split(':')[1].strip(){last}"))
    assert (result.status, result.mistake) == ("failed", "reached_the_stub") and result.input
    assert judge(ID, written(f'"""A docstring is not an attempt."""{last}')).status == "not attempted"


RUNAWAY = r"r'((?:.*\s*)*)(.*)*Final Answer:'"


@pytest.mark.parametrize(
    "body",
    [
        f"return re.search({RUNAWAY}, line * 9)",
        "line *= 9\nreturn PATTERNS[0].match(line)",
        f"try: list(re.finditer({RUNAWAY}, line * 9))\nexcept: pass\n{RIGHT}",
    ],
)
def test_a_regular_expression_that_runs_away_is_stopped_and_named(body, monkeypatch):
    monkeypatch.setattr(rehearsal, "MAX_SECONDS", 0.2)
    children = psutil.Process().children()
    result = judge(ID, written(body, f"import re\nPATTERNS = [re.compile({RUNAWAY})]"))
    assert result.mistake == "slow_pattern"
    assert "did not finish" in result.advice and "(.*)*Final Answer" in result.advice
    assert psutil.Process().children() == children and sys.getprofile() is None


def test_a_repeated_group_that_ends_is_no_fault():
    assert judge(ID, written(r"return re.search(r': ((?:\w)+)', line)[1]", "import re")).passed


def test_another_seed_gives_other_inputs():
    first, again, other = (judge(ID, written("return 'search'"), seed).input for seed in "aab")
    assert first == again != other


@pytest.mark.parametrize(
    "id, name, old, typo",
    [
        ("03.tool_runner", "my_run_tool", "{tool.required[0]: given}", "{tool.requierd[0]: given}"),
        ("04.loop", "my_loop", "{decision.message}", "{decision.mesage}"),
        ("04.loop", "my_loop", 'observation = f"Error: {error}"', 'observation = f"Error: {eror}"'),
    ],
)
def test_a_typo_is_shown_with_its_line_whatever_the_input_was_meant_to_test(id, name, old, typo):
    cells = [cell.replace(old, typo) for cell in saved_cells(catalog.notebooks("solutions")[id[:2]])]
    advice = judge(id, load(cells, name)[name]).advice
    assert advice.startswith("Your code raised an error at this line") and typo in advice


@pytest.mark.parametrize("order", ["questions", "questions[::-1]", "sorted(questions)"])
@pytest.mark.parametrize("halves", ["q[::2], q[1::2]", "q[len(q) // 2 :], q[: len(q) // 2]"])
def test_no_split_without_a_shuffle_passes(order, halves):
    split = load([f"def split(questions):\n    q = {order}\n    return {halves}"], "split")["split"]
    assert judge("08.split", split).mistake == "not_shuffled"
