"""What holds for every exercise. For one lesson: pytest tests/test_exercises.py -k lesson_02"""

import functools
import html
import re

import pytest

from react_course.practice import catalog
from react_course.practice.definitions import checked_name, load
from react_course.practice.judging import judge
from react_course.publishing.build import fresh_exercises, read
from tests.wrong_answers import edited, wrong_answers

SOLUTIONS = catalog.notebooks("solutions")
EXERCISES = [exercise for lesson in SOLUTIONS for exercise in catalog.exercises(lesson)]
GENERAL_MISTAKES = {"wrong_result", "unusable_result", "returned_none"}

every_lesson = pytest.mark.parametrize("lesson", SOLUTIONS, ids=lambda lesson: f"lesson_{lesson}")
every_exercise = pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: f"lesson_{exercise.id}")


@functools.cache
def cells(lesson, stubs=False):
    notebook = fresh_exercises(SOLUTIONS[lesson]) if stubs else read(SOLUTIONS[lesson])
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]


def answer(exercise, sources):
    name = checked_name(sources, exercise.id)
    assert name, f'the notebook has no check("{exercise.id}", NAME)'
    namespace = load(sources, name)
    assert name in namespace, f"{name} could not be defined"
    return namespace[name]


def own_cell(exercise):
    """The place of the cell that defines the answer."""
    sources = cells(exercise.id[:2])
    definition = re.compile(rf"^(def|class) {checked_name(sources, exercise.id)}\b", re.M)
    return max(i for i, source in enumerate(sources) if definition.search(source))


@every_lesson
def test_the_notebook_checks_and_hints_every_exercise_once(lesson):
    ids, source = [exercise.id for exercise in catalog.exercises(lesson)], "\n".join(cells(lesson))
    assert len(ids) >= 5
    assert re.findall(r'^check\("(.+?)"', source, re.M) == ids, "the two files must use the same order"
    assert re.findall(r'^hint\("(.+?)"', source, re.M) == ids


@every_exercise
def test_the_solution_passes(exercise):
    result = judge(exercise.id, answer(exercise, cells(exercise.id[:2])))
    assert result.passed, result


@every_exercise
def test_the_stub_does_not_pass(exercise):
    result = judge(exercise.id, answer(exercise, cells(exercise.id[:2], stubs=True)))
    assert result.status == ("failed" if exercise.find_the_bug else "not attempted"), result


@every_exercise
def test_typical_wrong_answers_are_named(exercise):
    assert len(wrong_answers(exercise.id).keys() - GENERAL_MISTAKES) >= 2
    for mistake, edits in wrong_answers(exercise.id).items():
        sources, place = list(cells(exercise.id[:2])), own_cell(exercise)
        sources[place] = edited(sources[place], edits)
        result = judge(exercise.id, answer(exercise, sources))
        assert (result.status, result.mistake) == ("failed", mistake), result
        assert result.advice


@every_exercise
def test_a_hard_coded_answer_fails(exercise):
    solution, results = answer(exercise, cells(exercise.id[:2])), []

    @functools.wraps(solution, updated=())
    def always_the_first_result(*args, **keywords):
        if not results:
            results.append(solution(*args, **keywords))
        return results[0]

    assert exercise.fixed_answer or not judge(exercise.id, always_the_first_result).passed


@every_exercise
def test_the_finished_version_earns_nothing(exercise):
    for finished in exercise.finished:
        assert judge(exercise.id, finished).mistake == "used_finished_version"


@every_exercise
def test_no_solution_text_reaches_the_exercises(exercise):
    lesson, place = exercise.id[:2], own_cell(exercise)
    solution, stub = cells(lesson)[place], cells(lesson, stubs=True)[place]
    hidden = [line.strip() for line in solution.split("\n") if line.strip() not in stub]
    hidden = [line for line in hidden if not line.startswith("#")]
    assert hidden, "the stub hides nothing"
    given = [cell.source for cell in fresh_exercises(SOLUTIONS[lesson]).cells] + list(exercise.hints)
    for text in map(html.unescape, given):
        # A broken agent may lack one plain line that another exercise shows, so other code may share a line.
        if text in cells(lesson, stubs=True) and len(hidden) < 3:
            continue
        assert not all(line in text for line in hidden), f"the whole answer is given away in: {text}"


@every_exercise
def test_there_are_three_different_hints(exercise):
    assert len(set(exercise.hints)) == len(exercise.hints) == 3
