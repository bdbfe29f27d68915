"""What holds for every exercise. For one lesson: pytest tests/test_exercises.py -k lesson_02"""

import ast
import functools
import html
import inspect
import json
import re
from pathlib import Path

import pytest

import helpers
from react_course.practice import catalog, watchdog
from react_course.practice.definitions import checked_name, load, saved_cells, statements
from react_course.practice.judging import judge
from react_course.publishing.build import fresh_exercises, read
from tests.mutation import mutants
from tests.wrong_answers import edited, equivalent_mutants, wrong_answers

SOLUTIONS = catalog.notebooks("solutions")
EXERCISES = [exercise for lesson in SOLUTIONS for exercise in catalog.exercises(lesson)]
GENERAL_MISTAKES = {"wrong_result", "unusable_result", "returned_none"}
RELEASED = json.loads(Path(__file__).with_name("released_answers.json").read_bytes())  # the first release's
SEEDS = ["", *"abcdefghijklmnopqrs"]  # a learner's, and some that stand for a teacher's

every_lesson = pytest.mark.parametrize("lesson", SOLUTIONS, ids=lambda lesson: f"lesson_{lesson}")
every_exercise = pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: f"lesson_{exercise.id}")
every_closed_exercise = pytest.mark.parametrize(  # in the others, the learner chooses what to return
    "exercise", [e for e in EXERCISES if not e.fixed_answer], ids=lambda exercise: f"lesson_{exercise.id}"
)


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
    solution = answer(exercise, cells(exercise.id[:2]))
    for seed in SEEDS:
        result = judge(exercise.id, solution, seed)
        assert result.passed, (seed, result)


@pytest.mark.parametrize("id", re.findall(r'check\("(.+?)"', str(RELEASED)), ids=lambda id: f"lesson_{id}")
def test_a_right_answer_in_a_notebook_of_the_first_release_still_passes(id):
    released = answer(catalog.find_exercise(id), RELEASED[id[:2]])
    for seed in SEEDS:
        result = judge(id, released, seed)
        assert result.passed, (seed, result)


@every_exercise
def test_the_stub_does_not_pass(exercise):
    result = judge(exercise.id, answer(exercise, cells(exercise.id[:2], stubs=True)))
    wanted = "failed" if exercise.find_the_bug else "not attempted"
    assert result.status == wanted, f"{result}; a stub that comes with code needs starter_lines="


@every_exercise
def test_typical_wrong_answers_are_named(exercise):
    assert len(wrong_answers(exercise.id).keys() - GENERAL_MISTAKES) >= 2
    for mistake, edits in wrong_answers(exercise.id).items():
        sources, place = list(cells(exercise.id[:2])), own_cell(exercise)
        sources[place] = edited(sources[place], edits)
        wrong = answer(exercise, sources)
        result = judge(exercise.id, wrong)
        assert (result.status, result.mistake) == ("failed", mistake), result
        assert result.advice
        assert not [seed for seed in SEEDS[1:4] if judge(exercise.id, wrong, seed).passed], mistake


@every_closed_exercise
def test_results_learned_by_heart_fail_on_another_seed(exercise):
    solution, results = answer(exercise, cells(exercise.id[:2])), []

    @functools.wraps(solution, updated=())
    def learn(*args, **keywords):
        results.append(solution(*args, **keywords))
        return results[-1]

    def passes(seed):
        recital = iter(results)
        recite = functools.wraps(solution, updated=())(lambda *args, **keywords: next(recital))
        return judge(exercise.id, recite, seed).passed

    judge(exercise.id, learn)
    assert not all(map(passes, SEEDS[1:3])), "generate the inputs, or shuffle the cases with t.shuffled"


@every_closed_exercise
def test_no_small_change_to_the_solution_passes(exercise, monkeypatch):
    monkeypatch.setattr(watchdog, "MAX_LINES", 50_000)
    sources, place = cells(exercise.id[:2]), own_cell(exercise)
    name = checked_name(sources, exercise.id)
    namespace = load(sources[: place + 1], name)

    def passes(mutant):
        try:
            exec(mutant, changed := dict(namespace))
        except Exception:
            return False
        return judge(exercise.id, changed[name]).passed

    assert passes(sources[place])
    survivors = {change for change, mutant in mutants(sources[place]).items() if passes(mutant)}
    assert survivors == set(equivalent_mutants(exercise.id)), "catch each, or list it as equivalent"


@functools.cache
def taught_functions(lesson):
    """Every function that a lesson defines, as it stands at the end of its cell."""
    sources, found = saved_cells(catalog.notebooks("notebooks")[lesson]), []
    for place, source in enumerate(sources):
        for node, _ in statements([source]):
            if isinstance(node, ast.FunctionDef):
                found.append(load(sources[: place + 1], node.name).get(node.name))
    return [function for function in found if inspect.isfunction(function)]


@every_exercise
@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")  # from the wrong inputs
def test_an_exercise_is_a_warm_up_just_if_code_from_its_lesson_passes(exercise):
    solution = inspect.signature(answer(exercise, cells(exercise.id[:2])))
    required = [
        name for name, parameter in solution.parameters.items() if parameter.default is parameter.empty
    ]

    def fits(function):
        try:
            return bool(inspect.signature(function).bind(*required))
        except TypeError:
            return False

    pasted = filter(fits, taught_functions(exercise.id[:2]))
    passing = [function.__name__ for function in pasted if judge(exercise.id, function).passed]
    assert exercise.warm_up == bool(passing), f"set warm_up={bool(passing)}: the lesson's {passing} pass"


@every_lesson
def test_each_lesson_has_marks_that_take_understanding(lesson):
    assert sum(not exercise.warm_up for exercise in catalog.exercises(lesson)) >= 3


@every_closed_exercise
def test_a_hard_coded_answer_fails(exercise):
    solution, results = answer(exercise, cells(exercise.id[:2])), []

    @functools.wraps(solution, updated=())
    def always_the_first_result(*args, **keywords):
        if not results:
            results.append(solution(*args, **keywords))
        return results[0]

    assert not judge(exercise.id, always_the_first_result).passed


@pytest.mark.parametrize(
    "id, finished",
    [pytest.param(e.id, f, id=f"lesson_{e.id}-{f.__name__}") for e in EXERCISES for f in e.finished],
)
def test_the_finished_version_earns_nothing(id, finished):
    assert judge(id, finished).mistake == "used_finished_version"


@every_exercise
def test_a_hint_names_nothing_that_the_notebook_has_not_imported(exercise):
    classes_and_calls = re.findall(r"`([A-Z]\w+)`|(?<![\w.])(\w+)\(", " ".join(exercise.hints))
    named = {"".join(groups) for groups in classes_and_calls} & set(vars(helpers))
    assert not named - set(re.findall(r"\w+", "\n".join(cells(exercise.id[:2], stubs=True))))


@every_lesson
def test_the_notebook_ends_with_the_learners_progress(lesson):
    assert cells(lesson)[-1] == "from helpers import progress\n\nprogress()"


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
