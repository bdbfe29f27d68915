"""Practice for lesson 12, the capstone."""

import inspect
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from react_course.agent.errors import ToolError
from react_course.agent.model import Message
from react_course.agent.tools import as_tool
from react_course.evaluation.scoring import NotFound, Number, Question, Words
from react_course.practice.authoring import Answer, Trial, blank, choice, exercise, matching, ordering


@exercise(
    "12.remember",
    hints=[
        "A conversation has two sides. Who asks, and who answers?",
        "The answer goes in as the model's own words, and the new turn goes after the old ones.",
        "One blank is the role that a model's replies have. The last line is `return history + ____`.",
    ],
)
def remember(t: Trial, answer: Answer) -> None:
    history: list[Message] = []
    for _ in range(3):
        question, said = t.words(2)
        turn = [
            {"role": "user", "content": f"Question: {question}"},
            {"role": "assistant", "content": f"Final Answer: {said}"},
        ]
        given = list(history)
        got = t.call(answer, given, question, said)
        t.expect(
            got,
            history + turn,
            wrong_order=(got == turn + history, "The newest turn goes last."),
            wrong_role=(lambda got=got: got[-1]["role"] != "assistant", 'A model\'s role is `"assistant"`.'),
        )
        advice = "Return a new list. The caller may want the old one, to ask another follow-up."
        t.require(
            given == history, "changed_history", advice, expected="`history` as it was", actual=str(given)
        )
        history += turn


@exercise(
    "12.last_turns",
    hints=[
        "Turns differ in length, so counting messages will not do. Where does each turn start?",
        'List the places of the user messages that start with `"Question:"`, and cut at one of them.',
        "`starts[-keep:]` are the turns to keep, so cut at the first of those. `keep=0` needs its own line.",
    ],
)
def last_turns(t: Trial, answer: Answer) -> None:
    turns = []
    for steps in (1, 0, 2, 1):
        turn = [{"role": "user", "content": f"Question: {t.word()}?"}]
        for _ in range(steps):
            turn.append({"role": "assistant", "content": f"Action: search\nAction Input: {t.word()}"})
            turn.append({"role": "user", "content": f"Observation: Question: {t.word()}"})
        turns.append([*turn, {"role": "assistant", "content": f"Final Answer: {t.word()}"}])
    turns[-1].insert(1, {"role": "assistant", "content": "Question: Let me say that again."})
    for size, keep in ((4, 1), (4, 2), (3, 1), (2, 5), (2, 0), (0, 2)):
        history = sum(turns[:size], [])
        got = t.call(answer, list(history), keep)
        t.expect(
            got,
            sum(turns[max(0, size - keep) : size], []),
            zero_keeps_all=(keep == 0 and got == history, "`[-0:]` is the whole list. Treat 0 by itself."),
            model_asked=(
                lambda got=got: (
                    got and got[0]["role"] == "assistant" and got[0]["content"][:9] == "Question:"
                ),
                "The model wrote this line. Only a user's message starts a turn.",
            ),
            cut_inside_turn=(
                lambda got=got: got and not got[0]["content"].startswith("Question:"),
                "This starts in the middle of a turn. Observations are user messages too.",
            ),
        )


@exercise(
    "12.broken_retry",
    hints=[
        "Print what `attempt` is given each time round. What is different on the second try?",
        "At temperature 0, the same question gets the same answer. Where does the note go?",
        "Build `asked` again from the original question: `with_note(____, ____)`.",
    ],
    find_the_bug=True,
)
def broken_retry(t: Trial, answer: Answer) -> None:
    for good_at in (1, 2, 3, 4):
        question, asked, notes, results = f"{t.word()}?", list[str](), t.words(4), t.words(4)

        def attempt(text: str, asked: list[str] = asked, results: list[str] = results) -> str:
            asked.append(text)
            return results[min(len(asked), 4) - 1]

        t.given(f"the question {question!r}, three tries, and an agent that is right on try {good_at}")
        got = t.call(
            answer, question, attempt, results[good_at - 1].__eq__, dict(zip(results, notes, strict=True)).get
        )
        for text, note in zip(asked[1:], notes, strict=False):
            advice = "The next try was not given the note, so it will fail in just the same way."
            t.require(note in text, "note_unused", advice, expected=f"a question with {note!r}", actual=text)
            advice = "The next try needs the question as well as the note."
            t.require(question in text, "question_lost", advice, expected=f"{question!r} in it", actual=text)
        t.expect(got, results[good_at - 1] if good_at <= 3 else None)


@exercise(
    "12.effect",
    hints=[
        "Go through the two lists side by side. Each question falls in one of three groups.",
        "Fixed: not right before, and right after. Broken: the other way round. `zip` pairs them up.",
        'Add up `b != "right" and a == "right"` over the pairs for one count, and swap them for the other.',
    ],
)
def effect(t: Trial, answer: Answer) -> None:
    outcomes = ("right", "wrong", "declined")
    for size in (12, 20, 30, 0):
        before, after = (t.random.choices(outcomes, k=size) for _ in range(2))
        moves = Counter(zip(before, after, strict=True))
        fixed = moves["wrong", "right"] + moves["declined", "right"]
        broken = moves["right", "wrong"] + moves["right", "declined"]
        got = t.call(answer, before, after)
        t.expect(
            got,
            {"fixed": fixed, "broken": broken, "same": size - fixed - broken},
            declined_ignored=(
                lambda got=got, fixed=fixed: got["fixed"] < fixed,
                "A question that was declined and is now right has been fixed too.",
            ),
            harm_missed=(
                lambda got=got, broken=broken: got["broken"] < broken,
                "Count every question that was right and no longer is.",
            ),
        )


@exercise(
    "12.injection",
    hints=[
        "Print the query that is made for the name `O'Brien`. Where does the quoted text end?",
        "The name must travel apart from the SQL. What did the lesson put in its place?",
        "Write `name = ?` with no quotation marks around the `?`, and pass `execute` a list of one value.",
    ],
    find_the_bug=True,
)
def injection(t: Trial, answer: Answer) -> None:
    plain, other, surname = t.words(3)
    names = [plain, other, other, f"O'{surname}", f'{plain} "{other}"']
    rows = list(zip(names, t.words(len(names)), strict=True))
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "shop.db")
        with closing(sqlite3.connect(path)) as db, db:
            db.execute("CREATE TABLE members (name, phone)")
            db.executemany("INSERT INTO members VALUES (?, ?)", rows)
        for name in (plain, other, "x' OR name != 'x", "%", *names[3:]):
            wanted = [phone for member, phone in rows if member == name]
            t.given(f"the name {name!r}, and a table with the rows {rows}")
            got = t.attempt(answer, path, name)
            t.expect(
                got,
                wanted,
                leaked=(
                    isinstance(got, list) and len(got) > len(wanted),
                    "These are other people's numbers. The name must be only a value to compare with.",
                ),
                name_changed=(got == [], "This is a real member. Do not change the name: use a placeholder."),
                query_broken=(
                    isinstance(got, sqlite3.Error),
                    "The database could not run this. Use a bare `?`, and pass the name in a list.",
                ),
            )


@exercise(
    "12.my_tools",
    hints=[
        "Choose a subject where you know the right answers: a timetable, a recipe book, your team's results.",
        "Start from a small dict. One tool looks a name up, and another needs what the first returns.",
        "Each has `name: str`, a docstring, and `raise ToolError(...)` with the names that it does know.",
    ],
    fixed_answer=True,
)
def my_tools(t: Trial, answer: Answer) -> None:
    own = [f for f in t.call(answer) if not getattr(f, "__module__", "").startswith("react_course")]
    advice = "Return at least two tools of your own. The course's may come as well."
    t.require(len(set(own)) >= 2, "too_few", advice, expected="two or more of your own functions")
    for function in own:
        t.given(f"your tool {getattr(function, '__name__', function)}")
        tool = t.attempt(as_tool, function)
        advice = "A tool is a named function with a docstring, whose inputs a model can write."
        t.require(not isinstance(tool, Exception), "not_a_tool", advice, expected="a tool")
        bare = [p.name for p in inspect.signature(function).parameters.values() if p.annotation is p.empty]
        advice = "Give every input a type hint. The model's input is checked against it."
        t.require(
            not bare, "no_type_hint", advice, expected="type hints", actual=f"none on {', '.join(bare)}"
        )
        # A tool that changes something is never run by a check.
        if not tool.side_effects and all(
            tool.parameters[name] == {"type": "string"} for name in tool.required
        ):
            got = t.attempt(function, **{name: t.word() for name in tool.required})
            t.require(
                got is not None and (isinstance(got, ToolError) or not isinstance(got, BaseException)),
                "unknown_input",
                "A model will send names that you never thought of. Raise a `ToolError` that helps it.",
                expected="a result or a ToolError",
            )


@exercise(
    "12.my_questions",
    hints=[
        "Write the questions before you run the agent, in the words that a real user would type.",
        "Two look-ups, two that need a second tool, one sum, and one about something that does not exist.",
        'Each is like `Question("How long does dal take?", Number(____), kind="look-up")`.',
    ],
    fixed_answer=True,
)
def my_questions(t: Trial, answer: Answer) -> None:
    questions = t.call(answer)
    t.require(
        all(isinstance(q, Question) and hasattr(q.expected, "met_by") for q in questions),
        "not_questions",
        'Each item is a `Question`, and its second part is a rule such as `Number(12)` or `Words("rice")`.',
        expected="a list of Question(text, rule, kind=...)",
    )
    texts, kinds = {q.text.strip().casefold() for q in questions}, {q.kind for q in questions}
    advice = "Write at least six different questions."
    t.require(len(texts) >= 6, "too_few", advice, expected="6 or more", actual=str(len(texts)))
    advice = "Give each a `kind=`, so that you can see what sort of question fails."
    t.require(len(kinds) >= 3, "one_kind", advice, expected="3 or more kinds", actual=str(sorted(kinds)))
    t.require(
        any(isinstance(q.expected, NotFound) for q in questions),
        "nothing_unknown",
        "Add a question that your tools cannot answer. That is where an agent makes things up.",
        expected="a question with NotFound()",
        actual="none",
    )
    for question in questions:
        t.require(
            not (isinstance(question.expected, Number | Words) and question.expected.met_by(question.text)),
            "gives_itself_away",
            "An agent that only repeated this question would be marked right. Reword it.",
            expected="a question that does not hold its answer",
            actual=question.text,
        )


choice(
    "12.questions_first",
    "Why write the question set before you run the agent?",
    right=(
        "To test what users need",
        "Afterwards, you would tend to ask what you know it can answer.",
    ),
    wrong={
        "To let the model learn from it": "The model learns nothing from being run.",
        "To have the tools generated": "You write the tools. The questions only measure them.",
        "To make each run cost less": "A run costs the same whenever its question was written.",
    },
)
ordering(
    "12.reflection",
    "Put one round of self-reflection in order.",
    steps={
        "The agent makes an attempt": "There is nothing to review until it has tried.",
        "Something marks the attempt as failed": "A limit, a test or a person must say so.",
        "The model reads the trace and writes a note": "The note is about a failure that is already known.",
        "The agent starts afresh with the note": "The note is all that is carried over.",
    },
)
choice(
    "12.answer_key",
    "We retried only a run that the answer key marked as failed. Why does that flatter reflection?",
    right=(
        "In real use there is no answer key to consult",
        "You would miss some wrong answers, and retry some right ones.",
    ),
    wrong={
        "The note held the right answer": "The reviewer was told that the run failed, and never the answer.",
        "The retries had a higher temperature": "Every call was made at temperature 0.",
        "The model remembered its first attempt": "A model knows only what it is sent.",
    },
)
blank(
    "12.follow_up",
    'For "And the stove?" to make sense, pass the earlier messages to `run_agent` as `____=`.',
    answers=["history", "history="],
    why="They are placed before the new question, and are read and paid for again at every step.",
    wrong={
        "memory": "A model has none, and `run_agent` has no such keyword.",
        "messages": "That is what they are, but the keyword says that they are in the past.",
    },
    nudge="Look at the call that asked the follow-up.",
)
matching(
    "12.fix",
    "Your agent fails in these ways. Where do you look first?",
    pairs={
        "It picks the wrong tool": ("the docstrings", "They are all that the model knows of a tool."),
        "It cannot recover from a bad name": ("the ToolError's message", "It should say what to try next."),
        "It takes pence for pounds": ("the tool's result", "A bare number does not say its unit."),
        "A good answer is marked wrong": (
            "the scoring rule",
            "Rules make mistakes too, so read the answers.",
        ),
    },
)
