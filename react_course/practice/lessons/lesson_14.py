"""Lesson 14, memory."""

from copy import deepcopy

from react_course.agent.model import Message
from react_course.agent.prompt import exchange
from react_course.practice.authoring import Answer, Trial, choice, exercise, matching, ordering


def turn_of(t: Trial, results: list[str]) -> list[Message]:
    """A turn in which the tools gave these results."""
    steps = [message for result in results for message in exchange(f"Action: {t.word()}", result)]
    answer = {"role": "assistant", "content": f"Final Answer: {t.word()}"}
    return [{"role": "user", "content": f"Question: {t.word()}?"}, *steps, answer]


@exercise(
    "14.split_turns",
    hints=[
        "Observations have the role `user` too. What else marks a question?",
        "A question adds a new, empty turn. Then every message, question or not, joins the latest turn.",
        "Test the role, and `message['content'].startswith(____)`. The latest turn is `turns[-1]`.",
    ],
)
def split_turns(t: Trial, answer: Answer) -> None:
    echo = turn_of(t, [])
    echo[-1]["content"] = f"Question: {t.word()}? Final Answer: {t.word()}"
    aside = turn_of(t, [])
    aside.insert(1, {"role": "user", "content": f"Questions about {t.word()} can wait."})
    cases = [
        ([turn_of(t, []) for _ in range(t.number(2, 4))], "plain"),
        ([turn_of(t, t.words(2)), turn_of(t, []), turn_of(t, t.words(1))], "tools"),
        ([turn_of(t, [f"Question: {t.word()}"])], "quoted"),
        ([aside], "quoted"),
        ([echo, turn_of(t, [])], "echo"),
        ([], "plain"),
    ]
    for turns, kind in cases:
        t.expect(
            t.call(answer, deepcopy([message for turn in turns for message in turn])),
            turns,
            split_at_a_result=(kind == "tools", "An observation belongs to the turn that is under way."),
            split_at_a_quote=(kind == "quoted", "Only a message that starts with `Question:` is a question."),
            ignored_the_role=(kind == "echo", "A model may repeat the question. Check the role as well."),
        )


@exercise(
    "14.mask_observations",
    hints=[
        "An observation is recent if fewer than `keep` observations come after it.",
        "Walk backwards with `reversed`, and count the observations as you pass them.",
        "For an old one, make a new dict, `{**message, 'content': ____}`. Mind the order of your result.",
    ],
)
def mask_observations(t: Trial, answer: Answer) -> None:
    messages = turn_of(t, t.words(2)) + turn_of(t, t.words(1))
    places = [2, 4, 8]
    for disguised in (False, True):
        if disguised:
            messages[0]["content"] = f"Question: What does Observation: {t.word()} mean?"
            messages[-1]["content"] = f"Observation: {t.word()}"
            messages.append({"role": "user", "content": f"Observations of {t.word()} are rare."})
        for keep in (1, 2, 3, 0, t.number(4, 5)):
            wanted, given = deepcopy(messages), deepcopy(messages)
            for place in places[: max(0, len(places) - keep)]:
                wanted[place]["content"] = "Observation: [removed]"
            got = t.call(answer, given, keep)
            advice = (
                "The caller still needs the full record. Make a new list, and a new dict for each change."
            )
            t.require(given == messages, "changed_the_input", advice, expected="`messages` as it was")
            t.expect(
                got,
                wanted,
                wrong_order=(got == wanted[::-1], "Return the messages in their original order."),
                not_an_observation=(disguised, "Test the role, and the start `Observation:`."),
                kept_all_for_zero=(keep == 0, "With `keep=0`, none is kept. Beware: `[-0:]` is everything."),
                miscounted=(True, "Keep exactly the last `keep` observations, or all if there are fewer."),
            )


@exercise(
    "14.fit",
    hints=[
        "Try it by hand with sizes 10, 10, 500 and 10, and a budget of 40. Which turns are kept?",
        "One fault is in what happens at a turn that is too big. The other is a turn that is never paid for.",
        "Take the first turn's size from `budget` before the loop, and leave the loop with `____`.",
    ],
    find_the_bug=True,
)
def fit(t: Trial, answer: Answer) -> None:
    unit = t.number(5, 40)
    cases = [  # the sizes, the budget, and how many of the latest turns fit beside the first
        ([1, 1, 1], 9, 2),
        ([1, 2, 9, 2, 1], 7, 2),
        ([3, 1, 1, 2], 5, 1),
        ([1, 1, 9], 5, 0),
        ([2, 1, 1, 1], 5, 3),
        ([4, 1], 3, 0),
        ([1], 3, 0),
    ]
    for sizes, budget, count in cases:
        named = zip(t.words(len(sizes)), sizes, strict=True)
        turns = [{"text": text, "tokens": size * unit} for text, size in named]
        for spare in (0, unit - 1):
            got = t.call(answer, deepcopy(turns), budget * unit + spare)
            kept = got if isinstance(got, list) else []
            t.expect(
                got,
                [turns[0], *turns[len(turns) - count :]],
                lost_the_first=(turns[0] not in kept, "The first turn is always kept."),
                left_a_gap=(9 in sizes and len(kept) > count + 1, "Stop at the first turn that is too big."),
                over_budget=(len(kept) > count + 1, "The first turn's tokens count against the budget too."),
                dropped_too_much=(len(kept) <= count, "A turn that uses up the budget exactly still fits."),
            )


@exercise(
    "14.current_facts",
    hints=[
        "A dict holds one value for each key, and a later assignment replaces an earlier one.",
        "Go through the notes from the oldest. Tidy the subject first, and then either set it or remove it.",
        "`facts.pop(key, None)` removes a key that may be missing. Do that only `if value is ____`.",
    ],
)
def current_facts(t: Trial, answer: Answer) -> None:
    day, code, first, second = (word.lower() for word in t.words(4))
    second = second.title()
    cases: list[tuple[str, list[tuple[str, object]], dict[str, object]]] = [
        ("plain", [(day, first), (code, second)], {day: first, code: second}),
        ("changed", [(day, first), (code, first), (day, second)], {day: second, code: first}),
        ("spelling", [(day, first), (f" {day.upper()} ", second)], {day: second}),
        ("forget", [(day, first), (code, second), (day, None)], {code: second}),
        ("forget", [(code, None), (day, None), (day, first)], {day: first}),
        ("zero", [(day, t.number(1, 9)), (day, 0), (code, "")], {day: 0, code: ""}),
        ("plain", [], {}),
    ]
    for kind, notes, wanted in cases:
        t.expect(
            t.call(answer, list(notes)),
            wanted,
            kept_the_old_fact=(kind == "changed", "The latest note on a subject is the true one."),
            two_spellings=(kind == "spelling", "Put each subject in lower case, and strip its spaces."),
            did_not_forget=(kind == "forget", "`None` removes the subject, until a later note sets it."),
            forgot_a_zero=(kind == "zero", "0 and empty text are values. Only `None` means forget."),
        )


@exercise(
    "14.pick_notes",
    hints=[
        "Make a set of words from each text. `a & b` is the set of the words that are in both.",
        "Work with the notes' places in the list: score them, drop the zeros, sort, and take the best.",
        "Sort pairs of `(score, place)` with `reverse=True`, take `[:limit]`, and then sort those by `____`.",
    ],
)
def pick_notes(t: Trial, answer: Answer) -> None:
    a, b, c, d, e = (word.lower() for word in t.words(5))
    question = f"{a} {b} {c}"
    cases = [  # what is tested, the question, the notes, the limit, and the places of the notes to pick
        ("best", question, [f"{a} {b}", f"{c} {d}"], 1, [0]),
        ("unrelated", question, [d, f"{a} {e}", e], 3, [1]),
        ("order", question, [a, d, f"{a} {b} {c}", f"{b} {c}"], 3, [0, 2, 3]),
        ("tie", question, t.shuffled([a, b, c]), 2, [1, 2]),
        ("best", question, [f"{a} {b}", f"{c} {c} {c}"], 1, [0]),
        ("spelling", f"{a.upper()}, {b}?", [f"{a}.", f"({b.title()})", d, f"{a}{e}"], 4, [0, 1]),
        ("best", question, [a, b], 0, []),
        ("best", question, [], 2, []),
    ]
    for kind, asked, notes, limit, places in cases:
        t.expect(
            t.call(answer, asked, list(notes), limit),
            [notes[place] for place in places],
            not_the_best=(
                kind == "best",
                "Take up to `limit` notes, by how many different words they share.",
            ),
            sent_a_stranger=(kind == "unrelated", "Leave out a note that shares no word, even with room."),
            wrong_order=(kind == "order", "Return the chosen notes in their original order, oldest first."),
            preferred_the_older=(kind == "tie", "When scores are equal, the newer note wins."),
            missed_a_word=(kind == "spelling", "Compare whole words, in lower case and without punctuation."),
        )


choice(
    "14.cost",
    "Every turn is the same size, and each request carries all the earlier turns. "
    "About how many tokens do 40 turns read in all, compared with 20?",
    right=(
        "Four times as many",
        "There are twice as many requests, and on average each is about twice as long.",
    ),
    wrong={
        "Twice as many": "That is true of the last request alone. There are also twice as many requests.",
        "The same number": "The model keeps nothing between requests, so each one is sent in full.",
        "Twenty times as many": "The total grows with the square of the turns, and the turns only doubled.",
    },
)
choice(
    "14.whole_turns",
    "Why does `trim` drop whole turns, and never single messages?",
    right=(
        "A result means little without its action",
        "A cut inside a turn leaves an observation or an answer with nothing to say what it is about.",
    ),
    wrong={
        "It is the only way to count their tokens": "`count_tokens` can measure any list of messages.",
        "The system prompt would otherwise be lost": "That is no part of the history. Each run adds it.",
        "It keeps the most important facts": "Trimming goes by age alone, whatever a turn holds.",
    },
)
matching(
    "14.kinds",
    "Match each kind of memory to its weakness.",
    pairs={
        "Sending everything": ("overflows the window", "It loses nothing, until no request fits at all."),
        "Trimming": ("drops every old fact", "It goes by age, and not by importance."),
        "Summarising": ("may garble a fact as it rewrites", "Each summary is a model's copy of the last."),
        "Notes": ("can carry a mistake past a restart", "A note stays until somebody deletes it."),
    },
)
ordering(
    "14.compaction",
    "A chat's turns have outgrown their budget, and a question arrives. Put what `ask` does in order.",
    steps={
        "Divide the turns into old and recent": "`trim` finds those that fit in half the budget.",
        "Ask the model for a summary": "It needs the old turns, so they are still there.",
        "Drop the old turns": "That is safe only once the summary has arrived.",
        "Run the agent on the question": "Its history is the notes, the new summary and the recent turns.",
        "Add the run to the recent turns": "A run is kept only if it was answered.",
    },
)
choice(
    "14.planted",
    "A web page tricks an agent into saving a harmful note. What stops that note from affecting later chats?",
    right=("Deleting it from the file", "A note that is not in the prompt cannot steer the model."),
    wrong={
        "Restarting the program": "Notes are made to survive a restart, and so is this one.",
        "Labelling it as information": "A label may help, but the model is free to ignore it.",
        "Defusing it as it is read": "That stops a forged label. A plain sentence passes through unchanged.",
    },
)
choice(
    "14.workflow",
    "Every morning you need the same three look-ups, and one paragraph about them. What should you build?",
    right=(
        "A workflow that calls the model once",
        "The steps are known in advance, so code can take them. The model is needed only for the writing.",
    ),
    wrong={
        "An agent with all three tools": "It would pay a model to choose steps that you already know.",
        "An agent with a sub-agent for each look-up": "That makes the most calls, with nothing to decide.",
        "An agent that keeps the steps in its notes": "A model may ignore a note. Code cannot.",
    },
)
