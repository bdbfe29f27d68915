"""Lesson 13, retrieval."""

from copy import deepcopy

from react_course.practice.authoring import Answer, Trial, blank, choice, exercise, matching


@exercise(
    "13.windows",
    hints=[
        "With a size of 4 and an overlap of 1, the passages start at words 0, 3, 6 and so on.",
        "Each passage starts `size - overlap` words after the last. Stop once one has reached the last word.",
        "A passage is `words[start : ____]`, and it is the last one if that end is at least `len(____)`.",
    ],
)
def windows(t: Trial, answer: Answer) -> None:
    cases = [
        (4, 2, 0, [(0, 2), (2, 4)]),
        (8, 4, 1, [(0, 4), (3, 7), (6, 8)]),
        (7, 4, 1, [(0, 4), (3, 7)]),
        (5, 3, 2, [(0, 3), (1, 4), (2, 5)]),
        (3, 4, 2, [(0, 3)]),
        (2, t.number(5, 9), 3, [(0, 2)]),
        (0, 3, 1, []),
    ]
    for count, size, overlap, spans in cases:
        words = t.words(count)
        wanted = [" ".join(words[start:end]) for start, end in spans]
        got = t.call(answer, " ".join(words), size, overlap)
        found = got if isinstance(got, list) else []
        t.expect(
            got,
            wanted,
            wrong_size=(found[:1] != wanted[:1], "A passage has `size` words, unless the text ends first."),
            needless_tail=(found[: len(wanted)] == wanted, "Stop when a passage has reached the last word."),
            wrong_step=(found[1:2] != wanted[1:2], "Each passage repeats `overlap` words of the one before."),
        )


@exercise(
    "13.inverted_index",
    hints=[
        "`enumerate(passages)` gives each passage with its number.",
        "Go through each passage's words, and add its number to each word's list. A `set` has no repeats.",
        "For each `word in set(____)`, use `index.setdefault(word, []).append(____)`.",
    ],
)
def inverted_index(t: Trial, answer: Answer) -> None:
    a, b, c = (word.lower() for word in t.words(3))
    cases: list[tuple[list[str], dict[str, list[int]], str, str]] = [
        (
            [f"{a} {b}"],
            {a: [0], b: [0]},
            "wrong_entry",
            "Each word maps to a list of numbers, counted from 0.",
        ),
        (
            [a, f"{b} {a}", c],
            {a: [0, 1], b: [1], c: [2]},
            "lost_a_passage",
            "List every passage with the word.",
        ),
        ([b, f"{a} {b} {a}"], {a: [1], b: [0, 1]}, "listed_twice", "List a passage only once for each word."),
        ([f"{c.upper()} {c}", c.title()], {c: [0, 1]}, "kept_capitals", "Put the words in lower case first."),
        (["", f" {b}  {c}\n{a}"], {a: [1], b: [1], c: [1]}, "empty_word", "Use `split()`, with no argument."),
        ([], {}, "not_empty", "With no passages, the index is an empty dict."),
    ]
    for passages, wanted, mistake, advice in cases:
        t.expect(t.call(answer, passages), wanted, **{mistake: (True, advice)})


@exercise(
    "13.recall_at_k",
    hints=[
        "Work out one share for each question, and then take the mean of the shares.",
        "A question's share is how many of its needed passages are in `search(question)[:k]`, over how many "
        "it needs.",
        "With sets, that is `len(set(needed) & set(____)) / len(____)`.",
    ],
)
def recall_at_k(t: Trial, answer: Answer) -> None:
    easy, hard, lost, a, b, c, d = t.words(7)
    rankings = {easy: [a, b, c], hard: [b, b, d, c], lost: []}
    cases = [
        ({easy: [a]}, 1, 1.0, "wrong_share", "The one needed passage came first, so the recall is 1."),
        ({easy: [b]}, 1, 0.0, "looked_past_k", "Only the first `k` results count."),
        ({easy: [c]}, 3, 1.0, "measured_precision", "Divide by the number needed, and not by `k`."),
        ({hard: [d, c]}, 3, 0.5, "all_or_nothing", "Finding one of two needed passages counts as a half."),
        ({hard: [b, c]}, 2, 0.5, "counted_twice", "A passage that is returned twice is found only once."),
        ({easy: [a], hard: [d, c]}, 3, 0.75, "wrong_mean", "Take the mean of the questions' own shares."),
        ({lost: [a], easy: [b]}, 2, 0.5, "skipped_a_miss", "A search that finds nothing has a share of 0."),
    ]
    many = t.words(16)  # a power of two, so that every share is exact
    rankings[a], hits = many, t.number(1, 15)
    cases.append(({a: many}, hits, hits / 16, "wrong_share", "Divide the number found by the number needed."))
    for needs, k, wanted, mistake, advice in cases:
        t.given(f"needs={needs}, k={k}, and a search whose results are {rankings}")
        got = t.call(answer, lambda question: list(rankings[question]), deepcopy(needs), k)
        t.expect(got, wanted, **{mistake: (True, advice)})


@exercise(
    "13.unretrieved",
    hints=[
        "`in` on a string finds its text anywhere: inside a longer name, or in the middle of a passage.",
        "Collect the names that were really retrieved. Each stands in brackets at the start of a line.",
        'Split each observation into lines, and ask whether any `line.startswith(f"____")`.',
    ],
    find_the_bug=True,
)
def unretrieved(t: Trial, answer: Answer) -> None:
    a, b, c = (f"{word}.md" for word in t.words(3))
    text = t.word()
    cases: list[tuple[list[str], list[str], list[str], str, str]] = [
        ([a, b], [f"[{a}] {text}"], [b], "wrong_names", "Return the cited names that no search returned."),
        ([b], [f"[{a}] {text}\n[{b}] {text}"], [], "first_line_only", "Each line is a passage of its own."),
        (
            [a, c],
            [f"[{a}] {text}", f"[{c}] {text}"],
            [],
            "one_search_only",
            "Every search of the run counts.",
        ),
        ([a], [f"[old_{a}] {text}", f"[{a}.txt] {text}"], [a], "part_of_a_name", "Compare whole names."),
        (
            [b],
            [f"[{a}] See [{b}] for {text}."],
            [b],
            "only_mentioned",
            "That file was mentioned, not returned.",
        ),
        ([c, a], [], [c, a], "no_searches", "With no searches, return every cited name, in the same order."),
    ]
    for names, observations, wanted, mistake, advice in cases:
        t.expect(t.call(answer, list(names), observations), wanted, **{mistake: (True, advice)})


@exercise(
    "13.fuse",
    hints=[
        "Keep a dict from each passage to its total, and go through the rankings one at a time.",
        "`enumerate(ranking, 1)` counts places from 1. To sort by two things, have the key return a pair.",
        "Add `1 / (k + place)` to the total. Then sort with `key=lambda name: (-____, ____)`.",
    ],
)
def fuse(t: Trial, answer: Answer) -> None:
    a, b, c, d, e = sorted(t.words(5))
    cases: list[tuple[list[list[str]], int, list[str], str, str]] = [
        ([[c, a, b]], 60, [c, a, b], "wrong_order", "The highest total comes first."),
        ([[a, c], [b, c]], 60, [c, a, b], "did_not_add", "Add up what a passage gets from every ranking."),
        ([[d], [], [b]], 60, [b, d], "unsettled_tie", "Put equal totals in alphabetical order."),
        ([[b, c, a], [d, e, a]], 0, [b, d, a, c, e], "ignored_k", "Use the `k` that you are given."),
        ([[a, c], [b, c]], 0, [a, b, c], "wrong_places", "Places count from 1."),
        ([[c, b], [a, b]], 0, [a, b, c], "wrong_places", "Places count from 1."),
        ([], 60, [], "not_empty", "With no rankings, return an empty list."),
    ]
    for rankings, k, wanted, mistake, advice in cases:
        got = t.attempt(answer, rankings, k)
        t.expect(
            got,
            wanted,
            counted_from_zero=(isinstance(got, ZeroDivisionError), "The first place is 1, and not 0."),
            **{mistake: (not isinstance(got, Exception), advice)},
        )


choice(
    "13.headings",
    "Why does `chunk` repeat the headings at the start of every passage?",
    right=(
        "A passage is found and read without its neighbours",
        'Without its heading, "it carries six people" cannot be found by the boat\'s name, or tied to it.',
    ),
    wrong={
        "It makes the passages about the same length": "`pack` limits the length. Headings only add to it.",
        "A model can only read text that is laid out as Markdown": "It reads any text. The `#` is gone.",
        "The headings say which file to cite": "The file's name is kept separately, beside the passage.",
    },
)
choice(
    "13.rare_words",
    'The query is "the ferry". Of these passages, all of one length, which does BM25 put first?',
    right=(
        'One that has "ferry" once, and never "the"',
        'Few passages have "ferry", so one mention outweighs any number of a word that nearly all have.',
    ),
    wrong={
        'One that has "the" six times, and never "ferry"': "A common word counts for almost nothing.",
        'One that has "the" once, and "boat" twice': "BM25 knows nothing of meaning. A boat is not a ferry.",
        "Whichever comes first in its file": "A passage's place in its file is no part of the score.",
    },
)
choice(
    "13.two_hops",
    "Which question is most likely to need a second search, written after reading the first?",
    right=(
        "Where is the plankton boat moored?",
        "One passage names the boat. Only then do you know the word that finds its mooring.",
    ),
    wrong={
        "Where is Fulmar moored?": "The question names the boat, so one search finds its passage.",
        "Does Petrel carry more than Skua?": "It needs two passages, but both names are there to search for.",
        "On which days does the ferry leave the mainland?": "One passage has both the words and the answer.",
    },
)
blank(
    "13.citation",
    "An answer passes `citation_problem`. That proves only that each file that it cites was `____`.",
    answers=["retrieved", "returned", "found", "returned by a search", "fetched"],
    why="A search returned a passage of that file. The answer may still misread it, or ignore it.",
    wrong={
        "correct": "The check compares names. It never reads what the passage or the answer says.",
        "relevant": "A search returns its best passages, whether or not they are relevant.",
        "used": "The model can name a file and take nothing from it.",
    },
    nudge="The check compares the cited names with `run.sources`. How does a name get in there?",
)
matching(
    "13.faults",
    "Match each fault with the change that is most likely to fix it.",
    pairs={
        '"Boats" does not find "boat"': ("stemming", "The two words have one root."),
        '"Vessel" does not find "boat"': ("embeddings", "The words differ, and only their meaning is alike."),
        'Passages that are full of "the" come first': (
            "IDF weights",
            "A common word should count for little.",
        ),
        "The name to search for is in another passage": (
            "a second search",
            "The query cannot be written until the first passage has been read.",
        ),
    },
)
