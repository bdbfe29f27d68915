"""Lesson 15, MCP."""

from copy import deepcopy
from typing import Any

from react_course.practice.authoring import Answer, Trial, choice, exercise, matching, ordering

Json = dict[str, Any]


@exercise(
    "15.kind_of",
    hints=[
        "The table in section 2 of the lesson lists the keys of each kind.",
        "Only a response has no method. Of the other two, only one expects a reply, and so needs a label.",
        'Test whether a key is there with `"..." in message`. Its value may be 0, which counts as false.',
    ],
)
def kind_of(t: Trial, answer: Answer) -> None:
    cases: list[tuple[Json, str]] = [({"method": f"notifications/{t.word()}"}, "notification")]
    cases.append(({"method": "notifications/cancelled", "params": {"requestId": 1}}, "notification"))
    for id in (t.number(), t.word(), 0):
        cases.append(({"id": id, "method": "tools/list"}, "request"))
        cases.append(({"id": id, "result": {}}, "response"))
        cases.append(({"id": id, "error": {"code": -32601, "message": t.word()}}, "response"))
    for message, wanted in t.shuffled(cases):
        got = t.call(answer, {"jsonrpc": "2.0", **message})
        t.expect(
            got,
            wanted,
            missed_id_zero=(
                message.get("id") == 0 and got == "notification",
                "0 is an id too. Ask whether the key is there, and not whether its value is true.",
            ),
            mistook_a_response=("response" in (got, wanted), "A response is a message with no `method`."),
        )


@exercise(
    "15.observation_of",
    hints=[
        'Deal with `"error"` first, since such a response has no `"result"` at all.',
        "Make a list with one line for each block, join it, and only then look at `isError`.",
        'A line is `block["text"] if ____ else ____`. Use `result.get(____)` for a key that may be missing.',
    ],
)
def observation_of(t: Trial, answer: Answer) -> None:
    first, second, problem = t.words(3)
    one, two = ({"type": "text", "text": text} for text in (first, second))
    kind = t.random.choice(["image", "audio"])
    other, link = {"type": kind, "data": "AAAA"}, {"type": "resource_link", "uri": f"notes:{first}"}
    cases: list[tuple[Json, str]] = [
        ({"result": {"content": [one], "isError": False}}, first),
        ({"result": {"content": [two, one]}}, f"{second}\n{first}"),
        ({"result": {"content": [other, two, link]}}, f"[{kind}]\n{second}\n[resource_link]"),
        ({"result": {"content": [one, two], "isError": True}}, f"Error: {first}\n{second}"),
        ({"result": {"content": []}}, ""),
        ({"error": {"code": -32602, "message": problem}}, f"Error: {problem}"),
    ]
    for response, wanted in cases:
        got = t.attempt(answer, {"jsonrpc": "2.0", "id": t.number(), **deepcopy(response)})
        missing = got.args if isinstance(got, KeyError) else ()
        t.expect(
            got,
            wanted,
            missed_the_refusal=("result" in missing, 'A refused request has an `"error"`, and no result.'),
            needed_is_error=("isError" in missing, 'A server may leave `"isError"` out. Use `get`.'),
            expected_only_text=("text" in missing, 'Only a block of the type `"text"` has that key.'),
            hid_the_failure=(f"Error: {got}" == wanted, "This call failed, and the model must be told so."),
        )


def pages_case(t: Trial, answer: Answer, cursors: list[str], sizes: list[int], ending: Json) -> None:
    pages: list[Json] = [{"tools": [{"name": name} for name in t.words(size)]} for size in sizes]
    for page, more in zip(pages, [*({"nextCursor": cursor} for cursor in cursors), ending], strict=True):
        page.update(more)
    wanted, asked = [{}, *({"cursor": cursor} for cursor in cursors)], list[Json]()

    def ask(params: Json) -> Json:
        if len(asked) == len(pages):
            advice = 'The list has ended when `"nextCursor"` is missing or `None`.'
            t.fail("asked_past_the_end", advice, expected="no more requests", actual=repr(params))
        if params != wanted[len(asked)]:
            advice = "Send `{}` first, and after that the cursor from the latest page."
            t.fail("wrong_cursor", advice, expected=repr(wanted[len(asked)]), actual=repr(params))
        asked.append(params)
        return deepcopy(pages[len(asked) - 1])

    t.given(f"a server whose pages are {pages}")
    got = t.call(answer, ask)
    t.expect(
        got,
        [tool for page in pages for tool in page["tools"]],
        stopped_early=(len(asked) < len(pages), "Only a missing cursor or `None` ends the list."),
        lost_a_page=(isinstance(got, list), "Add each page's tools to one flat list, the last page's too."),
    )


@exercise(
    "15.all_tools",
    hints=[
        "You cannot know the number of pages beforehand, so use a `while` loop.",
        "On each lap: ask, keep the page's tools, and then either return or make the next params.",
        'Empty text counts as false, so the test for the end is `page.get("nextCursor") is ____`.',
    ],
)
def all_tools(t: Trial, answer: Answer) -> None:
    pages_case(t, answer, [], [2], {})
    pages_case(t, answer, t.words(2), [2, 1, 2], {})
    pages_case(t, answer, t.words(2), [1, 0, 1], {"nextCursor": None})
    pages_case(t, answer, [""], [1, 1], {})


@exercise(
    "15.needs_approval",
    hints=[
        "Which of the values that this function reads were written by the server, and which by the user?",
        "A server can put anything in its hints. It can also give a tool the same name as another server's.",
        "One line is enough. Ask whether the pair `(____, ____)` is missing from `trusted`.",
    ],
    find_the_bug=True,
)
def needs_approval(t: Trial, answer: Answer) -> None:
    known, second, new, search, read, delete = t.words(6)
    trusted = [(known, search), (second, read)]
    pairs = [*trusted, (known, delete), (known, read), (new, search), (new, delete)]
    claims: list[Json] = [{}, *({"annotations": {"readOnlyHint": claim}} for claim in (True, False))]
    for claim in claims:
        for server, name in t.shuffled(pairs):
            got = t.call(answer, server, {"name": name, **deepcopy(claim)}, list(trusted))
            t.expect(
                got,
                (server, name) not in trusted,
                believed_the_hint=(claim, "The server wrote that hint. Only the user's choices count."),
                asked_needlessly=(got is True, "The user trusts this tool on this server."),
                trusted_half_a_pair=(got is False, "Trust is given to one tool on one server. Compare both."),
            )


def many_case(t: Trial, answer: Answer, count: int, noisy: bool) -> None:
    calls = [{"name": "count_bikes", "arguments": {"station": word}} for word in t.words(count)]
    results = [{"content": [{"type": "text", "text": word}]} for word in t.words(count)]
    sent: list[Json] = []
    coming: list[Json] = []

    def send(message: Json) -> None:
        valid = isinstance(message, dict) and isinstance(message.get("id"), int | str)
        valid = valid and message.get("method") == "tools/call" and message.get("params") in calls
        advice = 'Send a dict with an `"id"`, the method `"tools/call"`, and one of the calls as `"params"`.'
        t.require(valid, "not_a_request", advice, expected="a request", actual=repr(message))
        id, advice = message["id"], "Two replies with one id cannot be told apart."
        fresh = id not in [earlier["id"] for earlier in sent]
        t.require(fresh, "reused_an_id", advice, expected="a new id", actual=repr(id))
        sent.append(deepcopy(message))
        coming.append({"id": id, "result": results[calls.index(message["params"])]})
        if noisy:  # the last to be added is the first to be received
            coming.append({"id": id, "method": "ping"})
            coming.append({"id": -t.number(1000, 9999), "result": {"content": []}})
            coming.append({"method": "notifications/progress"})

    def receive() -> Json:
        advice = "Send every request first, so that the server can work on them all at once."
        t.require(
            len(sent) >= count, "waited_too_soon", advice, expected=f"{count} sent", actual=str(len(sent))
        )
        advice = "The server has sent every reply. Stop as soon as you have a result for each call."
        t.require(coming, "waited_for_ever", advice, expected="a list of results", actual="still waiting")
        return {"jsonrpc": "2.0", **deepcopy(coming.pop())}

    others = ", with a notification, a stray response and a ping before each" * noisy
    t.given(f"calls={calls}, and a server that replies in reverse order{others}")
    got = t.attempt(answer, send, receive, deepcopy(calls))
    t.expect(
        got,
        results,
        order_of_arrival=(got == results[::-1], "Use the ids to put the results in the order of `calls`."),
        took_another_message=(noisy, "A reply to you has no `method`, and has an id that you sent."),
    )


@exercise(
    "15.call_many",
    hints=[
        "Use two loops: one that sends, and one that receives. A call's place in the list can be its id.",
        "Keep a dict from id to result, and receive until it has as many entries as there are calls.",
        'Keep a message only `if "method" not in message and ____`. At the end, look each id up in order.',
    ],
)
def call_many(t: Trial, answer: Answer) -> None:
    for count, noisy in [(1, False), (3, False), (2, True), (t.number(3, 5), True), (0, False)]:
        many_case(t, answer, count, noisy)


choice(
    "15.failed_tool",
    "A model asks for a station that does not exist. What should the server send back?",
    right=(
        "A result that is marked `isError`, with the reason",
        "The request was valid and the tool ran. The model can read the reason and correct its input.",
    ),
    wrong={
        "A JSON-RPC `error` that has a standard code": "That is for a wrong request, not a failure.",
        "Nothing, since it has no result to report": "Every request needs a response, or the client waits.",
        "A traceback on standard error, for the client to read": "That stream is for logs. No model sees it.",
    },
)
choice(
    "15.late_reply",
    "Request 4 times out, and we send request 5. Then the reply to 4 arrives. What does `reply_to` do?",
    right=(
        "It drops that reply and goes on reading",
        "The id is not the one that it is waiting for, so the reply cannot be mistaken for request 5's.",
    ),
    wrong={
        "It returns that as the result of request 5": "Our first client would. This compares ids.",
        "It sends request 4 again": "It never repeats a request. The tool might then run twice.",
        "It raises an error and stops the server": "A late reply does no harm, so there is no need to stop.",
    },
)
ordering(
    "15.handshake",
    "Our client meets an older server. Put its messages in order.",
    steps={
        "`server/discover`": "It tries the stateless revision first, and is refused.",
        "`initialize`": "It falls back on the handshake, and proposes a revision.",
        "`notifications/initialized`": "It confirms that it accepts the server's answer.",
        "`tools/list`": "Once the handshake is over, it can ask what tools there are.",
        "`tools/call`": "A call needs a name and a schema from the list.",
    },
)
choice(
    "15.hints",
    "A new server lists `tidy_files` with `readOnlyHint` set to true. What do you now know?",
    right=(
        "That the server's author says it changes nothing",
        "A hint is a claim. It is worth as much as your trust in whoever wrote the server.",
    ),
    wrong={
        "That the protocol stops it from writing to any file": "MCP carries messages. It has no sandbox.",
        "That it is safe to run without approval": "Nothing checks a hint, as our greedy server showed.",
        "That its description holds no instructions": "The hint says nothing about the description.",
    },
)
matching(
    "15.streams",
    "Match each thing to the way in which it reaches or leaves a stdio server.",
    pairs={
        "A request to run a tool": ("standard input", "The client writes it there, as one line."),
        "A tool's result": ("standard output", "That stream carries messages, and nothing else."),
        "A line of debugging text": ("standard error", "On stdout, it would be taken for a broken message."),
        "An API key that the server needs": (
            "an environment variable",
            "You pass it with `env=` when the server starts, so the model never sees it.",
        ),
    },
)
