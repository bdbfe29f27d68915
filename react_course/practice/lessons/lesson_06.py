"""Checks, hints and quiz items for lesson 06, real models."""

import re

from react_course.agent.model import Message
from react_course.aids.grounding import numbers_in, objection
from react_course.practice.authoring import Answer, Trial, blank, choice, exercise, matching, ordering


class Queue:
    """A model that gives these replies in turn, and keeps each request."""

    def __init__(self, *replies: str) -> None:
        self.replies = replies
        self.requests: list[tuple[list[Message], dict[str, object]]] = []

    def __call__(self, messages: list[Message], **options: object) -> str:
        self.requests.append((list(messages), options))
        return self.replies[min(len(self.requests), len(self.replies)) - 1]


@exercise(
    "06.cost",
    hints=[
        "Reading and writing have different prices. What is each price *for*?",
        "Multiply each count by its own price. The prices are for a million tokens, not for one.",
        "`reading = read * ____`, the same for writing, and divide their sum by `1_000_000`.",
    ],
)
def cost(t: Trial, answer: Answer) -> None:
    for _ in range(5):
        read, written, price = t.number(1000, 90000), t.number(50, 900), t.number(1, 5)
        got, wanted = t.call(answer, read, written, price, 5 * price), (read + 5 * written) * price / 1e6
        t.require(isinstance(got, int | float), "not_a_number", "Return the cost.", expected=str(wanted))
        t.expect(
            round(got, 9),
            round(wanted, 9),
            per_token=(got > 1000 * wanted, "The prices are for a million tokens."),
            one_price=(abs(got - (read + written) * price / 1e6) < 1e-9, "Writing has a price of its own."),
        )


@exercise(
    "06.example_turns",
    hints=[
        "An example should look exactly like a real run. Who says the question, and who the observation?",
        "Start with the question as a user message. Each step adds an `exchange`. The answer ends it.",
        "In the loop, `turns += exchange(reply, observation)`. Last, a message whose role is `____`.",
    ],
)
def example_turns(t: Trial, answer: Answer) -> None:
    for count in (1, 0, 3):
        question, last = t.word(), f"Final Answer: {t.word()}"
        steps = [(f"Action: {t.word()}", t.word()) for _ in range(count)]
        middle = [
            turn for reply, seen in steps for turn in (("assistant", reply), ("user", f"Observation: {seen}"))
        ]
        pairs = [("user", f"Question: {question}"), *middle, ("assistant", last)]
        got = t.call(answer, question, steps, last)
        t.expect(
            got,
            [{"role": role, "content": content} for role, content in pairs],
            no_label=("Question: " not in str(got), "A real question starts with `Question: `."),
            answer_as_user=(lambda: got[-1]["role"] == "user", "The last reply is the assistant's."),  # noqa: B023
        )


@exercise(
    "06.name_rule",
    hints=[
        'For the names `a` and `b`, the rule is `name ::= "a" | "b"`.',
        "Put double quotes round each name, then join them with the sign for *or*.",
        '`"name ::= " + " | ".join(____ for name in names)`, where the blank is the name in double quotes.',
    ],
)
def name_rule(t: Trial, answer: Answer) -> None:
    for names in (t.words(2), t.words(1), t.words(4)):
        got = t.call(answer, names)
        wanted = "name ::= " + " | ".join(f'"{name}"' for name in names)
        if sorted(re.findall(r"::=|\||[\w\"]+|\S", str(got))) != sorted(wanted.split()):
            t.expect(
                got,
                wanted,
                no_quotes=('"' not in str(got), "Without double quotes, a word is the name of another rule."),
                in_sequence=("|" not in str(got), "Side by side means one *then* the other. *Or* is `|`."),
            )
        shape = re.fullmatch(r'\s*name\s*::=\s*"\w+"(\s*\|\s*"\w+")*\s*', str(got))
        t.require(bool(shape), "out_of_order", "The pieces are right, but not their order.", expected=wanted)


@exercise(
    "06.invented",
    hints=[
        'Try it with the answer "It is 4.5" and the evidence "It is 14.5". Why does 4.5 get through?',
        "`in` on a string finds any piece of it. Compare whole numbers with whole numbers.",
        "Make `known` a list, with the same `re.findall(NUMBER, ____)` that reads the answer.",
    ],
    finished=[numbers_in, objection],
    find_the_bug=True,
)
def invented(t: Trial, answer: Answer) -> None:
    for _ in range(3):
        a, b = f"{t.number(2, 4)}.{t.number(1, 9)}", f"{t.number(50, 90)}.{t.number(1, 9)}"
        t.expect(t.call(answer, f"It is {b} or {a}.", f"We saw {a} today."), [b])
        got = t.call(answer, f"It is {a} now.", f"We saw 1{a} today.")
        t.expect(got, [a], piece_of_a_number=(got == [], f"{a} is a piece of 1{a}, but not the same number."))
        got = t.call(answer, f"It is {b} now.", f"We saw -{b} today.")
        t.expect(got, [b], lost_sign=(got == [], "The minus sign is part of the number."))
        t.expect(t.call(answer, f"It is -{b} now.", f"We saw -{b} today."), [])
        got = t.call(answer, f"It is {b} or {a}.", f"Humidity {b}%, wind {a}.")
        t.expect(
            got, [], punctuation=(bool(got), "A number may have a sign such as % or a full stop after it.")
        )
        whole, other = t.number(10, 49), t.number(50, 99)
        got = t.call(answer, f"Mid-day brings {other}, then {whole}.", f"We saw {whole} today.")
        t.expect(got, [str(other)], whole_numbers=(True, "A number need not have a decimal point."))


@exercise(
    "06.vote",
    hints=[
        "This is a wrapper: define a function of `messages` inside `with_vote`, and return that function.",
        "Collect one reply for each seed in a list. `Counter(replies).most_common(1)` finds the commonest.",
        "`replies = [model(messages, temperature=0.8, seed=seed) for seed in range(____)]`, then count them.",
    ],
)
def vote(t: Trial, answer: Answer) -> None:
    for pattern in ("abb", "bbcab", "acbbd"):
        words = dict(zip("abcd", t.words(4), strict=True))
        model = Queue(*(words[letter] for letter in pattern))
        t.given(f"a model, and votes={len(pattern)}")
        voting = t.call(answer, model, len(pattern))
        t.require(callable(voting), "not_a_model", "Return the inner function itself.", expected="a function")
        t.given(f"a model whose replies will be {list(model.replies)}")
        got = t.call(voting, [{"role": "user", "content": "Question: ?"}])
        options = [options for _, options in model.requests]
        advice = "Ask once for each vote."
        t.require(len(options) == len(pattern), "vote_count", advice, expected=f"{len(pattern)} calls")
        advice = "At temperature 0 every reply is the same."
        t.require(all(o.get("temperature") for o in options), "no_chance", advice, expected="above 0")
        seeds = {o.get("seed") for o in options}
        advice = "Give each call a seed of its own."
        t.require(
            len(seeds) == len(pattern), "same_dice", advice, expected="different seeds", actual=str(seeds)
        )
        t.expect(got, words["b"], not_commonest=(got in model.replies, "Return the reply given most often."))


choice(
    "06.key",
    "Where should your API key be while you work in a notebook?",
    right=("In an environment variable", "It is in memory only, so sharing the notebook does not share it."),
    wrong={
        "In a variable in the first cell": "The cell's text is saved, and goes wherever the notebook goes.",
        "In the system prompt, with the tools": "The model needs no key, and prompts end up in logs.",
        "In a cell that you will delete later": "Checkpoints and version history keep deleted cells.",
    },
)
choice(
    "06.temperature",
    "At temperature 0 a model gives a wrong answer. You ask again. What should you expect?",
    right=(
        "The same wrong answer, or one very much like it",
        "Temperature 0 makes a model repeatable. It does not make it right.",
    ),
    wrong={
        "A right answer, since it has learnt": "A model does not learn from calls. Each starts afresh.",
        "A different answer each time": "That is what a temperature above 0 gives.",
        "An error from the provider": "Asking twice is allowed. You just pay twice.",
    },
)
choice(
    "06.grammar_limit",
    "With a grammar generated from the tools, which of these can still happen?",
    right=("A call for the wrong city", "Any text is a well-formed city. A grammar governs form, not sense."),
    wrong={
        "A call to a made-up tool": "The grammar lists the tools' names, and allows no other.",
        "JSON written with single quotes": "The grammar spells out the double quotes.",
        "An Observation by the model": "The grammar ends after the input, so the model must stop there.",
    },
)
matching(
    "06.which_aid",
    "Which aid is for which failure?",
    pairs={
        "A tool name that does not exist": ("constrained decoding", "The grammar allows only real names."),
        "Trying again and again after a not found": ("few-shot examples", "One of them shows giving up."),
        "A sum done in the model's head": (
            "a grounding check",
            "No tool gave that number, so it is sent back.",
        ),
    },
)
ordering(
    "06.calls",
    "With all three aids on, put in order what happens in one call to the model.",
    steps={
        "The examples are put before the question": "They are part of the prompt, so they come first.",
        "The grammar rules out tokens": "It acts while the reply is being written.",
        "The answer's numbers are checked": "That needs the finished reply.",
        "The loop gets the reply": "It sees only what has passed the check.",
    },
)
blank(
    "06.stop",
    "Some models reject the stop sequence, so our own code also cuts each reply at the word `____`.",
    answers=["Observation"],
    why="Only the program may write an observation, whatever the provider supports.",
    wrong={"Final Answer": "That label is the model's to write. Cutting there would lose the answer."},
    nudge="It is the one label that the model must never write.",
)
