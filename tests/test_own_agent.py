import json
import shutil
from functools import partial

import pytest

from helpers import (
    WEATHER_TOOLS,
    PracticeModel,
    ask_weather,
    calculate,
    get_model,
    my_parts,
    parse,
    price_lookup,
    run_tool,
    sample_data,
)
from react_course.folders import COURSE
from react_course.practice import rehearsal
from react_course.practice.definitions import checked_name, load
from react_course.practice.own_agent import PARTS

QUESTION = "What is the temperature in Tokyo?"
needs_solutions = pytest.mark.skipif(
    not (COURSE / "solutions").is_dir(), reason="this copy has no solutions/"
)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("REACT_EXERCISES", str(tmp_path))
    return tmp_path


def solve(folder, *parts):
    for part in parts:
        shutil.copy(COURSE / "solutions" / PARTS[part][1], folder)


def add_cell(path, source):
    notebook = json.loads(path.read_bytes())
    notebook["cells"].append({"cell_type": "code", "source": source})
    path.write_text(json.dumps(notebook), encoding="utf-8-sig")


def test_only_what_the_answer_needs_is_run(tmp_path):
    mark = repr(str(tmp_path / "ran"))
    cells = [
        "%time import re\nimport re\n!echo hello",
        "def broken(:",
        f"text = open({mark}, 'w')\nopen({mark}, 'w')",
        "LABELS = {}\nLABELS['a'] = re.compile('a')\nLABELS.update(b=2)",
        "def mine(text):\n    return 'first try'",
        "def mine(text):\n    return helper(text)\nprint(mine(1))",
        "def helper(text):\n    return text, sorted(LABELS)",
        'check("02.parser", mine)',
    ]
    assert checked_name(cells, "02.parser") == "mine"
    assert load(cells, "mine")["mine"]("x") == ("x", ["a", "b"])
    assert not (tmp_path / "ran").exists()


def test_with_nothing_done_the_courses_parts_stand_in_and_say_so(folder, capsys):
    (folder / PARTS["Parser"][1]).write_bytes(b"not a notebook")
    mine = my_parts()
    said = capsys.readouterr().out
    assert "cannot be read" in said and "04.loop is not done yet" in said
    assert (mine.parser, mine.tool_runner, mine.yours) == (parse, run_tool, [])
    with sample_data():
        assert "°C" in mine.loop(QUESTION, PracticeModel(), WEATHER_TOOLS)


@needs_solutions
def test_a_learners_three_parts_run_the_weather_agent(folder):
    solve(folder, *PARTS)
    mine = my_parts()
    assert mine.yours == [id for id, _ in PARTS.values()]
    used = list(mine.loop.__globals__.values())
    assert mine.parser in used and mine.tool_runner in used and parse not in used
    with sample_data():
        assert "°C" in mine.loop(QUESTION, PracticeModel(), WEATHER_TOOLS, max_steps=8)
        assert (
            "°C"
            in ask_weather(QUESTION, PracticeModel(), parser=mine.parser, tool_runner=mine.tool_runner).answer
        )


@needs_solutions
def test_a_part_that_fails_its_check_falls_back_alone(folder, capsys):
    solve(folder, "Parser", "Loop")
    add_cell(folder / PARTS["Parser"][1], 'def second(text):\n    return text\ncheck("02.parser", second)')
    assert my_parts().yours == ["04.loop"]
    assert "02.parser does not pass its check" in capsys.readouterr().out


def rewrite(path, *edits):
    notebook = json.loads(path.read_bytes())
    for old, new in edits:
        [cell] = [cell for cell in notebook["cells"] if old in "".join(cell["source"])]
        cell["source"] = "".join(cell["source"]).replace(old, new)
    path.write_text(json.dumps(notebook), encoding="utf-8")


DEFINITION = "def my_parse(text):"


@needs_solutions
@pytest.mark.parametrize(
    "edits",
    [
        [(DEFINITION, f"%%time\n{DEFINITION}")],
        [('check("02.parser", my_parse)', '%time check("02.parser", answer=my_parse)')],
        [
            ('label == "Thought"', "label == LABEL"),
            (DEFINITION, f'LABEL = "Thought"\n{DEFINITION}'),
            ("def parse_brackets(", 'LABEL = "Action"\ndef parse_brackets('),
        ],
        [
            ('label == "Thought"', "label == LABEL"),
            ("def parse_brackets(", 'LABEL = "Thought"\ndef parse_brackets('),
        ],
    ],
    ids=["cell magic", "line magic and keyword", "name reused below", "name defined below"],
)
def test_a_parser_that_passes_in_its_notebook_is_used(folder, edits):
    solve(folder, "Parser")
    rewrite(folder / PARTS["Parser"][1], *edits)
    assert my_parts().yours == ["02.parser"]


@needs_solutions
def test_a_parser_that_hangs_is_left_out(folder, capsys, monkeypatch):
    monkeypatch.setattr(rehearsal, "MAX_SECONDS", 0.5)
    solve(folder, "Parser")
    runaway = r're.search(r"Thought:((?:.*\s*)*)Final Answer:(.*)", text)'
    rewrite(folder / PARTS["Parser"][1], (DEFINITION, f"{DEFINITION}\n    {runaway}"))
    assert my_parts().parser is parse
    assert "02.parser did not finish" in capsys.readouterr().out


@needs_solutions
def test_a_loop_that_never_calls_the_learners_parser_is_not_counted_whole(folder, capsys):
    solve(folder, *PARTS)
    my_parts()
    assert "3 of 3" in capsys.readouterr().out
    rewrite(folder / PARTS["Loop"][1], ("max_steps=8):", "max_steps=8):\n    from helpers import parse"))
    my_parts()
    said = capsys.readouterr().out
    assert "2 of 3" in said and "Parser: yours, but your loop never calls it" in said
    assert "Tool runner: yours, from" in said


@needs_solutions
def test_lesson_04s_recording_replays_for_a_learners_own_parts(monkeypatch):
    monkeypatch.setenv("REACT_EXERCISES", str(COURSE / "solutions"))
    parts, real = my_parts(), get_model("recorded")
    question = "What do 3 kg of poha and 2 kg of sev cost, with 5% GST?"
    answer = parts.loop(question, partial(real, stop=["\nObservation:"]), [price_lookup, calculate])
    assert len(parts.yours) == 3 and answer == "693 rupees"
