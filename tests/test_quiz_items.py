"""What holds for every quiz item. For one lesson: pytest tests/test_quiz_items.py -k lesson_02"""

import re
from collections import Counter

import pytest

from react_course.practice import catalog
from react_course.practice.questions import Blank, Choice, Matching, Ordering
from react_course.publishing.build import read

LESSONS = catalog.notebooks("notebooks")
every_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: f"lesson_{lesson}")


def every(*kinds):
    items = [item for item in catalog.questions() if isinstance(item, kinds)]
    return pytest.mark.parametrize("item", items, ids=lambda item: f"lesson_{item.id}")


def choices(lesson=None):
    return [item for item in catalog.questions(lesson) if isinstance(item, Choice)]


@every_lesson
def test_the_lesson_asks_each_of_its_items_once(lesson):
    items, notebook = catalog.questions(lesson), read(LESSONS[lesson])
    if "version" in notebook.metadata.get("language_info", {}):
        pytest.skip("saved from Jupyter, so a learner may have changed its cells")
    source = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    assert sorted(re.findall(r'^quiz\("(.+?)"', source, re.M)) == sorted(item.id for item in items)
    if lesson != "00":
        assert len(items) >= 5
        assert len({type(item) for item in items}) >= 3


@every(Choice)
def test_every_choice_has_its_own_explanation(item):
    markings = [item.mark(option) for option in item.options]
    assert [right for right, _ in markings].count(True) == 1
    assert len({why for _, why in markings if why.strip()}) == len(markings) >= 3


@every(Matching, Ordering)
def test_only_the_right_arrangement_passes_and_each_slip_is_explained(item):
    right = list(item.steps) if isinstance(item, Ordering) else [match for match, _ in item.pairs.values()]
    reasons = item.steps.values() if isinstance(item, Ordering) else [why for _, why in item.pairs.values()]
    assert item.mark(right)[0]
    assert not item.mark(item.options)[0]
    assert len({why for why in reasons if why.strip()}) == len(right)


@every(Blank)
def test_a_typed_answer_is_forgiven_its_form_and_slips_are_explained(item):
    assert "____" in item.question
    assert all(item.mark(f" “{answer.swapcase()}” ")[0] for answer in item.answers)
    assert item.wrong
    for slip, why in item.wrong.items():
        assert item.mark(slip) == (False, why)


@every(Blank)
def test_a_typed_answer_may_bring_an_article_or_the_words_around_the_blank(item):
    answer = item.answers[0]
    for typed in (f"the {answer}", f"{answer}!", item.question.replace("____", answer)):
        assert item.mark(typed)[0], typed
    for typed in (f"not {answer}", f"{answer} or {next(iter(item.wrong))}", "the"):
        assert not item.mark(typed)[0], typed


@pytest.mark.parametrize(
    "typed, why",
    [("12 messages", "yes"), ("Sent 12 messages.", "yes"), ("7 messages", "slip")]
    + [(typed, "nudge") for typed in ("120", "-12", "1.2", "12 calls", "messages", "7 or 12")],
)
def test_a_number_is_read_with_its_unit_and_nothing_more(typed, why):
    item = Blank("99.sent", "The call is sent `____` messages.", ["12"], "yes", {"7": "slip"}, "nudge")
    assert item.mark(typed) == (why == "yes", why)


@every(Choice)
def test_the_right_choice_does_not_stand_out_by_length(item):
    lengths = [len(option) for option in item.wrong]
    assert 0.7 * min(lengths) - 5 <= len(item.right[0]) <= 1.3 * max(lengths) + 5


@every_lesson
def test_picking_the_longest_or_shortest_does_not_work(lesson):
    items = choices(lesson)
    longest = [item.id for item in items if len(item.right[0]) > max(map(len, item.wrong))]
    shortest = [item.id for item in items if len(item.right[0]) < min(map(len, item.wrong))]
    assert len(longest) <= max(1, len(items) / 3), longest
    assert len(shortest) <= max(1, len(items) / 3), shortest


def test_no_place_or_length_is_a_good_guess_over_the_whole_course():
    items = choices()
    places = Counter(item.options.index(item.right[0]) for item in items)
    ranks = Counter(sorted(item.options, key=len).index(item.right[0]) for item in items)
    assert max([0, *places.values(), *ranks.values()]) <= len(items) / 3 + 5, (places, ranks)
