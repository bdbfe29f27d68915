import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from react_course.practice import catalog
from react_course.practice.checking import check
from react_course.practice.definitions import checked_name, load, saved_cells
from react_course.practice.progress_file import progress_path, remember, update
from react_course.practice.progress_view import Standing, Tally, next_step, progress
from react_course.publishing.stubs import stub_of


def test_a_pass_is_never_undone():
    for passed in (False, True, False):
        assert remember("quizzes", "01.a", passed) == ""
    assert update({})[0]["quizzes"] == {"01.a": "passed"}


def test_writers_at_the_same_time_lose_nothing():
    ids = [f"01.item_{n}" for n in range(12)]
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda id: remember("exercises", id, True), ids)) == {""}
    assert set(update({})[0]["exercises"]) == set(ids)


@pytest.mark.parametrize("damage", [b"", b'{"version": 1, "exer', b"[]", b"\xff\xfe\x00", b'{"version": 1}'])
def test_a_damaged_file_is_set_aside_each_time(damage):
    for _ in range(2):
        progress_path().write_bytes(damage)
        assert "damaged" in remember("exercises", "01.a", True)
    assert [path.read_bytes() for path in progress_path().parent.glob("*.damaged-*")] == [damage, damage]
    assert update({})[0]["exercises"] == {"01.a": "passed"}


def test_a_file_saved_by_notepad_is_not_damaged():
    saved = {"version": 1, "exercises": {"01.a": "passed"}, "quizzes": {}}
    progress_path().write_text(json.dumps(saved), encoding="utf-8-sig")
    assert update({}) == (saved, "")


def test_a_newer_format_is_left_alone():
    progress_path().write_bytes(b'{"version": 2}')
    assert "newer version" in remember("exercises", "01.a", True)
    assert progress_path().read_bytes() == b'{"version": 2}'


def test_a_place_that_cannot_be_written_does_not_stop_the_check(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("REACT_PROGRESS", str(tmp_path / "file" / "progress.json"))
    assert "not saved" in remember("exercises", "01.a", True)


@pytest.mark.parametrize(
    "passed, advice",
    [
        ("", "start [lesson 01 One]"),
        ("01.q", "solve `01.e`"),
        ("01.e", "answer the quiz `01.q`"),
        ("01.q 01.e", "start [lesson 02 Two]"),
        ("02.q", "solve `02.e`"),
        ("02.q 02.e", "start [lesson 01 One]"),
        ("01.q 01.e 02.q 02.e", "passed every"),
    ],
)
def test_what_to_do_next(passed, advice):
    states = dict.fromkeys(passed.split(), "passed")
    lessons = [
        Standing(Path(f"{name}.ipynb"), Tally([f"{name[:2]}.q"], states), Tally([f"{name[:2]}.e"], states))
        for name in ("01_one", "02_two")
    ]
    assert advice in next_step(lessons)


def test_the_table_counts_what_was_passed(capsys):
    exercises = catalog.exercises("04")
    remember("exercises", exercises[0].id, True)
    remember("exercises", exercises[1].id, False)
    progress()
    assert f"exercises 1 of {len(exercises)}" in capsys.readouterr().out


def test_the_first_quiz_shows_in_the_table_and_the_next_step_is_lesson_01(capsys):
    remember("quizzes", catalog.questions("00")[0].id, True)
    progress()
    shown = capsys.readouterr().out
    assert "00 Start here: quizzes 1 of" in shown
    assert "Next: start [lesson 01" in shown


def test_running_untouched_exercises_records_nothing():
    for lesson, path in catalog.notebooks("solutions").items():
        cells = [stub_of(cell) for cell in saved_cells(path)]
        for exercise in catalog.exercises(lesson):
            name = checked_name(cells, exercise.id)
            check(exercise.id, load(cells, name)[name])
    assert update({})[0]["exercises"] == {}


def test_a_try_far_ahead_does_not_move_the_next_step_and_the_dots_have_a_key(capsys):
    remember("exercises", "01.first_messages", True)
    remember("exercises", "12.broken_retry", False)
    progress()
    shown = capsys.readouterr().out
    assert "in [lesson 01" in shown and "lesson 12" not in shown
    assert "●</span> passed" in shown and "◐</span> tried" in shown and "○</span> to do" in shown
