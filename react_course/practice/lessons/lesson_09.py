"""Practice for lesson 09, native tool calling."""

import copy
import json
import threading
from contextlib import suppress
from typing import Any

from react_course.agent.errors import ToolError
from react_course.agent.loop import run_agent
from react_course.agent.model import Message, Reply
from react_course.agent.native import read_arguments
from react_course.agent.tools import make_registry
from react_course.practice.authoring import Answer, Trial, blank, choice, exercise, matching, ordering


def call(id: str, name: str, arguments: str) -> dict[str, Any]:
    return {"id": id, "type": "function", "function": {"name": name, "arguments": arguments}}


def result(id: str, content: str) -> Message:
    return {"role": "tool", "tool_call_id": id, "content": content}


@exercise(
    "09.result_message",
    hints=[
        "A result has a role of its own, and must say which call it answers.",
        "Two calls can name the same tool, so the name will not do. Look at the keys of `call`.",
        'The role is `"tool"`, and the other blank is `call[...]` with the key that differs for each call.',
    ],
)
def result_message(t: Trial, answer: Answer) -> None:
    for _ in range(5):
        id, name, content = t.words(3)
        got = t.call(answer, call(f"call_{id}", name, "{}"), content)
        t.expect(
            got,
            result(f"call_{id}", content),
            wrong_role=(lambda got=got: got["role"] != "tool", 'A result is sent with the role `"tool"`.'),
            name_for_id=(name in str(got), "That is the tool's name. A result is matched to its call by id."),
        )


@exercise(
    "09.arguments",
    hints=[
        "There are three ways to go wrong: no text, text that is not JSON, and JSON that is not an object.",
        "Deal with blank text first. Put `json.loads` in a `try`. Then look at the type of what it gave you.",
        "`except ValueError: raise ToolError(...)`, then `if not isinstance(found, ____): raise ...`.",
    ],
    finished=[read_arguments],
    starter_lines=1,
)
def arguments(t: Trial, answer: Answer) -> None:
    for word in t.words(4):
        wanted = {word: t.number(), "exact": True, "note": None}
        t.expect(t.call(answer, call("a", "f", json.dumps(wanted))), wanted)
    for text in ("", "  "):
        got = t.attempt(answer, call("a", "f", text))
        t.expect(got, {}, blank_refused=(True, "A tool with no inputs may be sent blank text. Return `{}`."))
    for text in (f'{{"city": "{t.word()}', "{'city': 'Oslo'}", "Oslo"):
        got = t.attempt(answer, call("a", "f", text))
        advice = "This is not JSON. Catch the `ValueError` from `json.loads`, and raise a `ToolError`."
        t.require(isinstance(got, ToolError), "json_error_escapes", advice, expected="a ToolError")
    for text in (f'["{t.word()}"]', str(t.number()), '"Oslo"'):
        got = t.attempt(answer, call("a", "f", text))
        advice = "This is valid JSON, but not an object, so it names no inputs."
        t.require(isinstance(got, ToolError), "not_an_object", advice, expected="a ToolError")


@exercise(
    "09.unanswered",
    hints=[
        "You need two collections: the ids that were asked, and the ids that were answered.",
        'Calls are in `message.get("tool_calls") or []`. Results have the role `"tool"`, in any order.',
        "Make a list `asked` and a set `answered`, then keep each id of `asked` that is `not in ____`.",
    ],
)
def unanswered(t: Trial, answer: Answer) -> None:
    for done in ([0, 1, 2, 3], [1, 3], [0, 3], [2, 0], []):
        ids = t.words(4)
        messages: list[Message] = [{"role": "user", "content": "Prices?"}]
        for places in ([0, 1, 2], [3]):
            calls = [call(ids[place], "price_lookup", "{}") for place in places]
            messages.append({"role": "assistant", "content": "", "tool_calls": calls})
            messages += [result(ids[place], "60") for place in done if place in places]
        messages.append({"role": "assistant", "content": "Done.", "tool_calls": None})
        got, wanted = t.call(answer, messages), [id for n, id in enumerate(ids) if n not in done]
        t.expect(
            got,
            wanted,
            counted_only=(got == ids[len(done) :], "Any of the calls may be the missing one. Compare ids."),
            reordered=(
                isinstance(got, list) and sorted(map(str, got)) == sorted(wanted),
                "Those are the right ids. Keep them in the order in which the calls were made.",
            ),
            first_call_only=(
                got == [i for i in wanted if i in ids[::3]],
                "One message can hold several calls.",
            ),
        )


@exercise(
    "09.broken_agent",
    hints=[
        "It works when every call succeeds. Follow a reply with three calls, of which the first fails.",
        "How many results does the provider expect for three calls? How many does it get?",
        "One statement leaves the inner loop early. A failed call should be answered like any other.",
    ],
    finished=[run_agent],
    find_the_bug=True,
)
def broken_agent(t: Trial, answer: Answer) -> None:
    stock = {word: t.number() for word in t.words(4)}

    def count(item: str) -> int:
        """Count an item."""
        if item not in stock:
            raise ToolError(f"There is no {item}.")
        return stock[item]

    first, second, third, fourth = stock
    for items in ([first, second], ["dodo", third, fourth], [second, "dodo", first]):
        calls = [call(f"call_{item}", "count", json.dumps({"item": item})) for item in items]
        heard: dict[str, str] = {}

        def model(messages: list[Message], calls: Any = calls, heard: Any = heard, **options: Any) -> Reply:
            if len(messages) == 1:
                return Reply("", tool_calls=calls)
            offered = [schema["function"]["name"] for schema in options.get("tools") or []]
            advice = "Send the tools' schemas with every request."
            t.require(offered == ["count"], "no_tools", advice, expected="['count']", actual=str(offered))
            advice = "A provider refuses results whose calls it cannot see. Keep the model's own message."
            kept = messages[1].get("tool_calls") == calls
            t.require(
                kept, "calls_lost", advice, expected="the calls, then their results", actual=str(messages)
            )
            heard |= {m["tool_call_id"]: m["content"] for m in messages if m["role"] == "tool"}
            return Reply(", ".join(heard.values()))

        t.given(f"a model that calls count for {', '.join(items)} in one reply; there is no dodo")
        got = t.call(answer, "How many?", model, [count])
        t.require(
            list(heard) == [c["id"] for c in calls],
            "call_unanswered",
            "A provider refuses the request unless every call has a result, the failed one included.",
            expected=f"results for {[c['id'] for c in calls]}",
            actual=f"results for {list(heard)}",
        )
        t.expect(
            got,
            ", ".join(str(stock.get(item, "Error: There is no dodo.")) for item in items),
            error_hidden=("dodo" in items and "dodo" not in str(got), "Tell the model what went wrong."),
        )


@exercise(
    "09.at_the_same_time",
    hints=[
        "Write a small function that turns one call into its result message, errors and all.",
        "`ThreadPoolExecutor().map(function, calls)` runs it in threads, and keeps the order of `calls`.",
        "`with ThreadPoolExecutor() as pool:` and then `return list(pool.map(____, ____))`.",
    ],
)
def at_the_same_time(t: Trial, answer: Answer) -> None:
    checker, meeting, last_done = threading.current_thread(), threading.Barrier(3), threading.Event()
    alone = []

    def slow_upper(text: str, last: bool) -> str:
        """Wait for the other calls, and finish in another order than they were made."""
        if threading.current_thread() is checker:
            meeting.abort()
        with suppress(threading.BrokenBarrierError):
            meeting.wait(5)
            last_done.set() if last else last_done.wait(5)
        alone.append(meeting.broken)
        if text == "dodo":
            raise ToolError("There is no dodo.")
        return text.upper()

    for words in (t.words(3), [t.word(), "dodo", t.word()]):
        last_done.clear()
        calls = [call(w, "slow_upper", json.dumps({"text": w, "last": w == words[-1]})) for w in words]
        t.given(f"three calls to a slow tool that puts {', '.join(words)} in capitals; dodo fails")
        got = t.attempt(answer, copy.deepcopy(calls), make_registry([slow_upper]))
        advice = "Each call waited for the one before it. Start them all, each in a thread."
        t.require(
            not any(alone), "one_at_a_time", advice, expected="three calls at once", actual="one by one"
        )
        wanted = [result(w, "Error: There is no dodo." if w == "dodo" else w.upper()) for w in words]
        t.expect(
            got,
            wanted,
            error_escapes=(
                isinstance(got, ToolError),
                "One failure lost every result. Catch it for each call.",
            ),
            wrong_order=(
                isinstance(got, list) and all(message in got for message in wanted),
                "Return the results in the order of the calls, whichever finishes first.",
            ),
        )


choice(
    "09.who_runs",
    "With native tool calling, who runs your `price_lookup` function?",
    right=("Your own program", "The reply is only a request. Your code decides whether to honour it."),
    wrong={
        "The provider's server": "The provider gets a description of the function, and never its code.",
        "The model, as it writes": "A model only ever writes text, even when that text is a call.",
        "litellm, when the reply arrives": "litellm only translates. It runs no tool of yours.",
    },
)
blank(
    "09.pairing",
    "A result says which call it answers in its `____` field.",
    answers=["tool_call_id"],
    why="It holds the `id` of the call, so two calls to one tool cannot be mixed up.",
    wrong={
        "id": "That is the field's name in the call. The result has a longer name for it.",
        "name": "Two calls can name the same tool.",
        "role": "The role says that it is a result, but not whose.",
    },
    nudge="Look at the keys of the two result messages above.",
)
choice(
    "09.one_fails",
    "A reply holds three calls, and the second has broken arguments. What do you send back?",
    right=(
        "Two results and one error",
        "Every id gets an answer, and the error tells the model what to fix.",
    ),
    wrong={
        "The two good results": "The second id would have no answer, and a provider refuses that request.",
        "One error for the whole reply": "That throws away two good calls, and leaves ids with no answer.",
        "Nothing, as the run must stop": "Broken arguments are a slip that the model can fix.",
    },
)
ordering(
    "09.one_round",
    "Put one round of native tool calling in order.",
    steps={
        "Send the messages and the schemas": "The model must be told of the tools in every request.",
        "Receive calls, each with an id": "The calls are the model's reply to that request.",
        "Check the arguments and run each tool": "You can only run what has been asked for.",
        "Send the calls back with their results": "The results go in the next request, after their calls.",
    },
)
matching(
    "09.same_parts",
    "What takes the place of each part of the text protocol?",
    pairs={
        "The prompt's tool list": ("JSON schemas", "They describe the same functions."),
        "Action": ("a call's name", "It says which tool to run."),
        "Action Input": ("a call's arguments", "They arrive as JSON text."),
        "Observation": ("a message with the role tool", "It carries the result and the call's id."),
        "Final Answer": ("a reply with no calls", "Nothing more is asked for, so the run ends."),
    },
)
choice(
    "09.fair_test",
    "The native agent had no aids. Which two rows show best what the protocol itself changes?",
    right=("Native, and text with no aids", "Neither has any help, so only the protocol differs."),
    wrong={
        "Native, and text with aids": "Two things differ there, so you cannot tell which one mattered.",
        "Text with aids, and text with none": "Both use one protocol. That pair measures the aids.",
        "The best row, and the worst row": "Choose a comparison by what differs, and not by its result.",
    },
)
