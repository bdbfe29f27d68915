"""Checks, hints and quiz items for lesson 08, evaluation."""

from itertools import pairwise

from react_course.evaluation.questions import Question
from react_course.evaluation.scoring import NotFound, Number, judge, written_numbers
from react_course.practice.authoring import Answer, Trial, blank, choice, exercise, matching, ordering


@exercise(
    "08.rate",
    hints=[
        "A list has a method that says how many times it holds a value.",
        "Count the outcomes equal to `wanted`, and divide by the number of *all* outcomes.",
        "`outcomes.count(____)`, divided by `len(____)`.",
    ],
)
def rate(t: Trial, answer: Answer) -> None:
    for wanted in ("right", "wrong", "declined"):
        counts = {"right": t.number(6, 9), "wrong": t.number(1, 2), "declined": t.number(3, 5)}
        outcomes = [outcome for outcome, count in counts.items() for _ in range(count)]
        t.random.shuffle(outcomes)
        got, answered = t.call(answer, outcomes, wanted), len(outcomes) - counts["declined"]
        t.expect(
            got,
            counts[wanted] / len(outcomes),
            skips_declined=(got == counts[wanted] / answered, "A declined question was still asked."),
            always_right=(got == counts["right"] / len(outcomes), "Count the outcome that `wanted` names."),
        )


@exercise(
    "08.scorer",
    hints=[
        "Deal with `None` first. Then find the numbers, with the lesson's regex.",
        "Turn each number into a float, and ask whether `any` is within 0.05 of the value.",
        '`re.findall(r"-?\\d+\\.?\\d*", answer)` finds them, and `abs(float(n) - value) <= ____` tests one.',
    ],
    finished=[judge, written_numbers],
)
def scorer(t: Trial, answer: Answer) -> None:
    for _ in range(3):
        value, whole = t.number(11, 40) + 0.5, t.number(2, 9)
        said = f"It is {value} degrees."
        t.expect(t.call(answer, said, value), "right")
        advice = "This number is far too small. A difference can be negative, so take its `abs`."
        got = t.call(answer, f"It is {whole}.5 degrees.", value + 900)
        t.expect(got, "wrong", no_abs=(got == "right", advice))
        cases = [
            (None, value, "declined", "none_is_wrong", "No answer misleads nobody."),
            (
                "I do not know.",
                value,
                "wrong",
                "no_number",
                "Only `None` is declined. This has no right number.",
            ),
            (
                f"It is -{value} degrees.",
                value,
                "wrong",
                "lost_sign",
                "The minus sign is part of the number.",
            ),
            (f"It is 1{value} degrees.", value, "wrong", "piece_of_a_number", "Compare numbers, not text."),
            (f"It is {whole} degrees.", whole, "right", "whole_number", "A number need not have a point."),
            (
                f"3 cities average {value}, from 9 readings.",
                value,
                "right",
                "one_number_only",
                "Try them all.",
            ),
        ]
        for sign in (1, -1):
            cases.append(
                (said, value + sign * 0.04, "right", "too_exact", "Allow a difference of up to 0.05.")
            )
            cases.append((said, value + sign * 0.06, "wrong", "too_loose", "Allow 0.05 either way, no more."))
        for text, true_value, wanted, mistake, advice in t.shuffled(cases):
            got = t.call(answer, text, true_value)
            t.expect(got, wanted, **{mistake: (got in ("right", "wrong", "declined"), advice)})


def evenly_spaced(picked: list[str], order: list[str]) -> bool:
    """Whether these are a run of the list, or every other item of it."""
    return len({b - a for a, b in pairwise(sorted(map(order.index, picked)))}) == 1


@exercise(
    "08.split",
    hints=[
        "Call it on ten questions and look for one that is in both halves.",
        "Each half is drawn from all the questions, so the second draw can pick what the first did.",
        "Shuffle once, with `random.Random(____).sample(questions, len(questions))`, and cut that in two.",
    ],
    find_the_bug=True,
)
def split(t: Trial, answer: Answer) -> None:
    for count in (30, 21):
        questions = [f"{t.word()} {number}?" for number in range(count)]
        t.given(f"{count} different questions")
        given = list(questions)
        dev, test = t.call(answer, given)
        advice = "Shuffle a copy. A second call would start from the new order, and give other halves."
        t.require(given == questions, "changed_the_list", advice, expected="the caller's list left alone")
        both = sorted(set(dev) & set(test))
        advice = "A question that you tuned on proves nothing in the test half."
        t.require(not both, "leak", advice, expected="no question in both halves", actual=f"in both: {both}")
        whole = sorted([*dev, *test]) == sorted(questions) and abs(len(dev) - len(test)) <= 1
        t.require(whole, "not_halves", "Deal out every question, half to each.", expected="two halves")
        advice = "Questions are often listed kind by kind, or in a pattern, so shuffle them first."
        patterned = evenly_spaced(dev, questions) or evenly_spaced(dev, sorted(questions))
        t.require(not patterned, "not_shuffled", advice, expected="a half that is picked at random")
        t.given("the same questions again")
        again, _ = t.call(answer, list(questions))
        advice = "If the halves change, today's test question is yesterday's practice. Seed the dice."
        t.require(again == dev, "changes", advice, expected="the same halves every time")


@exercise(
    "08.step_limit",
    hints=[
        "For one limit, how many of the runs would have finished? A run of 3 steps fits a limit of 3.",
        "Try limits 1, 2, 3, ... and return the first at which the share that fit is at least `share`.",
        "Inside `for limit in range(1, max(steps) + 1)`: `sum(n ____ limit for n in steps) / len(steps)`.",
    ],
)
def step_limit(t: Trial, answer: Answer) -> None:
    for share, place in ((0.75, 5), (0.5, 3), (1.0, 7), (0.8, 6)):
        steps = sorted(t.random.sample(range(1, 40, 3), 8))
        wanted = steps[place]
        got = t.call(answer, t.random.sample(steps, 8), share)
        t.expect(
            got,
            wanted,
            one_too_many=(got == wanted + 1, "A run that takes exactly `limit` steps does fit."),
            keeps_all=(got == steps[-1], "That keeps every run. Only `share` of them need to fit."),
        )
    few, many = t.number(2, 5), t.number(6, 9)
    for steps, wanted in [([few] * 6 + [many, 20], few), ([1, few] + [many] * 6, many), ([1, 1, 1, many], 1)]:
        advice = "Many runs take the same number of steps, and each of them counts."
        got = t.call(answer, t.shuffled(steps), 0.5)
        t.expect(got, wanted, repeats_dropped=(got in steps, advice))


@exercise(
    "08.own_questions",
    hints=[
        "Loop over `prices.items()`, and put each item's name into a question with an f-string.",
        "`Question(text, Number(value))`, with the value from the price. Then one with `NotFound()`.",
        '`Question(f"What do 3 kg of {item} cost?", Number(____))`. Then try another wording.',
    ],
)
def own_questions(t: Trial, answer: Answer) -> None:
    for _ in range(2):
        prices = {item: t.number(20, 300) for item in t.words(3)}
        dearer = {item: price * (2 + place) for place, (item, price) in enumerate(prices.items())}
        later, questions = t.call(answer, dearer), t.call(answer, dict(prices))
        fits = isinstance(questions, list) and all(isinstance(q, Question) for q in questions)
        t.require(fits, "not_questions", "Return a list of `Question`s.", expected="a list of Questions")
        advice = "A question's second part is a rule, such as `Number(180)`, and not the bare value."
        rules = all(hasattr(q.expected, "met_by") for q in questions)
        t.require(rules, "not_a_rule", advice, expected="Number(...) or NotFound()")
        enough = len({q.text for q in questions}) >= 5
        t.require(enough, "too_few", "Write five or more different questions.", expected="5 or more")
        traps = [q for q in questions if isinstance(q.expected, NotFound)]
        advice = "Ask about something that is not sold, and expect `NotFound()`."
        t.require(bool(traps), "no_trap", advice, expected="a question with no answer")
        sums = [
            (q, again) for q, again in zip(questions, later, strict=False) if isinstance(q.expected, Number)
        ]
        t.require(len(sums) >= 3, "too_few", "At least three should expect a `Number`.", expected="3 or more")
        for question, again in sums:
            named = any(item in question.text.lower() for item in prices)
            advice = "Name an item from `prices`."
            t.require(named, "no_item", advice, expected="an item's name", actual=question.text)
            advice = "This answer stayed the same when the prices changed. Work it out from `prices`."
            moved = question.expected != again.expected
            t.require(moved, "typed_answer", advice, expected="a computed answer", actual=str(question))


choice(
    "08.test_half",
    "You read a test question that the agent got wrong, and add an example to fix it. What is lost?",
    right=("A fair score", "The agent is now fitted to that half, so its score flatters it. Write new ones."),
    wrong={
        "Nothing, if the agent is better": "It may be better, but you can no longer tell by how much.",
        "The development half": "That half is meant for tuning, and is as useful as before.",
        "Some speed, and no more": "The prompt is a little longer, but the damage is to the measurement.",
    },
)
choice(
    "08.overlap",
    "Prompt A gets 9 of 14 right and prompt B gets 10. What can you say?",
    right=("You cannot tell which is better", "One question is well within the luck of so small a set."),
    wrong={
        "B is better, by seven points": "On these 14 it is. On the next 14 it could as easily be behind.",
        "They are exactly as good as each other": "Finding no difference does not show that there is none.",
        "Run the same 14 again to settle it": "You would get the same replies. You need more questions.",
    },
)
matching(
    "08.outcomes",
    "It is 12.4 °C. Match each ending with its outcome.",
    pairs={
        "It is about 12 degrees.": ("right", "Rounding is fair."),
        "It is -12.4 °C.": ("wrong", "The digits match, but someone would dress for frost."),
        "The run hit its step limit.": ("declined", "There is no answer, so nobody is misled."),
    },
)
ordering(
    "08.method",
    "Put an honest evaluation in order.",
    steps={
        "Write questions and a scorer": "There is nothing to split until they exist.",
        "Split them in two": "The split must come before you see any result.",
        "Tune on the development half": "Tuning needs a half that you may look at.",
        "Run the test half, and report it": "It is fair only while you have not tuned to it.",
    },
)
blank(
    "08.baseline",
    "A simpler method that you run on the same questions, to see whether yours earns its cost, is a `____`.",
    answers=["baseline", "base line"],
    why="A score means little until you know what the simple way gets.",
    wrong={
        "benchmark": "That is the set of questions. The word wanted is for the method that you compare with."
    },
    nudge="It is the line that you measure up from.",
)
