"""Lesson 11, serving and tracing."""

import asyncio
from threading import Semaphore
from types import SimpleNamespace
from typing import Any

from react_course.agent.trace import Run
from react_course.practice.authoring import Answer, Trial, blank, choice, exercise, matching, ordering


@exercise(
    "11.text_to_show",
    hints=[
        "Two things can fail: the request, told by `code`, and the run, told by a field of `body`.",
        "Fault 3 in the lesson gives the code for too busy. `result_of` shows the keys of the body.",
        'Compare `body["status"]` with the one status that means success, and end with `body[____]`.',
    ],
)
def text_to_show(t: Trial, answer: Answer) -> None:
    for code in (503, 500, 422):
        got = t.call(answer, code, {"detail": t.word()})
        wanted = "Busy. Please try again." if code == 503 else "Something went wrong."
        t.expect(got, wanted, wrong_busy_code=(True, "Only one code means too busy, and it is 503."))
    for status in ("max_steps", "no_network", "model_error"):
        got = t.call(answer, 200, {"answer": None, "status": status})
        advice = 'A run can stop in many ways, and still come with 200. Only `"answered"` has an answer.'
        t.expect(got, f"No answer: {status}", missed_a_stop=(got is None, advice))
    for text in t.words(3):
        got = t.call(answer, 200, {"answer": text, "status": "answered"})
        advice = 'This run succeeded. The status of such a run is `"answered"`.'
        t.expect(got, text, wrong_status_word=(got == "No answer: answered", advice))


def patient_client_case(t: Trial, answer: Answer, codes: list[int], tries: int) -> None:
    waits = [t.number(1, 30) for _ in codes]
    responses = [
        SimpleNamespace(status_code=code, headers={"Retry-After": str(wait)} if code == 503 else {})
        for code, wait in zip(codes, waits, strict=True)
    ]
    sent: list[Any] = []
    slept: list[Any] = []

    def send() -> Any:
        if sent and sent[-1].status_code != 503:
            advice = f"Asking again cannot improve on a {sent[-1].status_code}. Try again only after a 503."
            t.fail("retried_needlessly", advice, expected="no more requests", actual="another request")
        if len(sent) == len(responses):
            advice = "`tries` counts every request, the first one too."
            t.fail("too_many_tries", advice, expected=f"{tries} requests", actual=f"{tries + 1} requests")
        sent.append(responses[len(sent)])
        return sent[-1]

    t.given(f"tries={tries}, and the server replies {codes}, with Retry-After {waits} on each 503")
    got = t.call(answer, send, slept.append, tries)
    advice = "Keep asking while the server is busy and you have tries left."
    t.require(
        len(sent) == len(codes), "gave_up", advice, expected=f"{len(codes)} requests", actual=str(len(sent))
    )
    t.expect(
        slept,
        waits[:-1],
        slept_on_text=(any(isinstance(s, str) for s in slept), "A header is text. Turn it into a number."),
        slept_at_the_end=(slept == waits, "After the last try there is nothing to wait for."),
        ignored_the_header=(True, "These are the waits. Each should be its response's `Retry-After`."),
    )
    t.require(got is sent[-1], "wrong_response", "Return the response itself.", expected="the last response")


@exercise(
    "11.ask_patiently",
    hints=[
        "There are two reasons to stop: the response is not a 503, or that was the last try.",
        "Send once. Then, up to `tries - 1` times: stop unless it was busy, sleep, and send again.",
        "Inside the loop: `if response.status_code != 503: break`, then `sleep(int(____))`, then `____`.",
    ],
)
def ask_patiently(t: Trial, answer: Answer) -> None:
    cases = [([200], 3), ([503, 503, 200], 5), ([422], 3), ([503, 500], 3), ([503] * 4, 4), ([503], 1)]
    for codes, tries in cases:
        patient_client_case(t, answer, codes, tries)


@exercise(
    "11.seconds_by_operation",
    hints=[
        "Go through the spans once, keeping a dict of running totals.",
        "Skip the span with no parent. `split()` gives a name's words, and `get(key, 0)` starts a total.",
        "For each other span: `totals[operation] = totals.get(____, 0) + ____`.",
    ],
)
def seconds_by_operation(t: Trial, answer: Answer) -> None:
    for chats in (2, 1, 4):
        times = {"chat": [t.number() for _ in range(chats)], "execute_tool": [t.number(1, 5)] * (chats - 1)}
        wanted = {operation: sum(seconds) for operation, seconds in times.items() if seconds}
        spans = [{"name": "invoke_agent react", "id": "a1", "parent": None, "seconds": sum(wanted.values())}]
        for operation, seconds in times.items():
            spans += [
                {"name": f"{operation} {t.word()}", "id": t.word(), "parent": "a1", "seconds": s}
                for s in seconds
            ]
        t.random.shuffle(spans)
        got = t.call(answer, spans)
        keys = set(got) if isinstance(got, dict) else set()
        t.expect(
            got,
            wanted,
            kept_whole_name=(any(" " in str(key) for key in keys), "Use only the first word of each name."),
            counted_the_run=("invoke_agent" in keys, "The span with no parent covers the others. Skip it."),
            not_added_up=(keys == set(wanted), "An operation can occur many times. Add to its total."),
        )


class Places(Semaphore):
    """A semaphore that fails the check where a real one would wait for ever."""

    def __init__(self, t: Trial, free: int) -> None:
        super().__init__(free)
        self.t = t

    @property
    def free(self) -> int:
        return self._value

    def acquire(self, blocking: bool = True, timeout: float | None = None) -> bool:
        if blocking and not self.free:
            advice = "With no place free, this waits in a queue. Keep `blocking=False`."
            self.t.fail("waited", advice, expected="'busy'", actual="still waiting")
        return super().acquire(blocking=False)

    __enter__ = acquire


def place_case(t: Trial, answer: Answer, free: int, crashes: bool) -> None:
    places, question, error, during = Places(t, free), t.word(), OSError("the model is down"), []

    def agent(asked: str) -> str:
        during.append(places.free)
        if crashes:
            raise error
        return asked.upper()

    t.given(f"free places: {free}; the agent {'crashes' if crashes else f'answers {question.upper()!r}'}")
    got = t.attempt(answer, agent, question, places)
    if crashes:
        advice = "Let the error reach the caller, or nobody will know that the run failed."
        t.require(got is error, "hid_the_error", advice, expected="the agent's OSError is raised")
    else:
        t.expect(got, question.upper() if free else "busy")
    counts = {"expected": f"free places afterwards: {free}", "actual": f"free places: {places.free}"}
    t.require(places.free >= free, "lost_a_place", "A place was taken and never given back.", **counts)
    t.require(places.free == free, "invented_a_place", "Give a place back once, if you took one.", **counts)
    advice = "The agent should run only while it holds a place."
    t.require(during == [free - 1] * bool(free), "ran_without_a_place", advice, expected="one place held")


@exercise(
    "11.run_if_free",
    hints=[
        "In a week of service, some runs will crash. Which lines run then?",
        "An error skips the rest of the function. One kind of block runs whether or not there was an error.",
        "Put the call to the agent under `try:`, and give the place back under `____:`.",
    ],
    find_the_bug=True,
)
def run_if_free(t: Trial, answer: Answer) -> None:
    for free, crashes in [(2, False), (1, False), (0, False), (1, True), (3, True)]:
        place_case(t, answer, free, crashes)


@exercise(
    "11.make_handler",
    hints=[
        "Two users have arrived. How many lists of questions exist?",
        "`a = b` does not copy a list. It gives the same list a second name.",
        "A new user needs a list that is made at that moment: `histories[user] = ____`.",
    ],
    find_the_bug=True,
)
def make_handler(t: Trial, answer: Answer) -> None:
    for _ in range(2):
        users, before, shown = t.words(3), list[tuple[str, str]](), list[list[str]]()
        t.given("an agent that notes the earlier questions that it is given")
        handle = t.call(answer, lambda question, earlier, shown=shown: shown.append(list(earlier)))
        for user, question in zip([*users, *reversed(users)], t.words(6), strict=True):
            own = [asked for who, asked in before if who == user]
            t.given(f"handle({user!r}, {question!r}) after {before}, showing the agent's `earlier`")
            t.call(handle, user, question)
            t.require(shown, "agent_not_called", "`handle` must call the agent.", expected="one call")
            got = shown.pop()
            t.expect(
                got,
                own,
                shared_history=(set(got) - {*own, question}, "The agent saw another user's question."),
                forgot_history=(got == [], "The agent needs this user's earlier questions."),
            )
            before.append((user, question))


def on_event_loop() -> bool:
    try:
        return bool(asyncio.get_running_loop())
    except RuntimeError:
        return False


def lock_case(t: Trial, answer: Answer, key: str) -> None:
    from fastapi import FastAPI
    from fastapi.testclient import TestClient

    blocked: list[bool] = []  # for each run, whether it held up the event loop

    def agent(question: str) -> Run:
        blocked.append(on_event_loop())
        return Run(question, "a stand-in", "answered", question.upper())

    app = t.call(answer, agent, key)
    t.require(isinstance(app, FastAPI), "no_app", "End with `return app`.", expected="a FastAPI app")
    client, question = TestClient(app), t.word()
    t.given("GET / with no key")
    health = t.call(client.get, "/")
    advice = "`GET /` must answer anyone, or the host will take the server for dead."
    t.expect((health.status_code, health.json()), (200, {"status": "ok"}), no_health_check=(True, advice))
    for sent in (t.word(), key[:-1], None, key):
        t.given(f"POST /query with {f'X-API-Key: {sent}' if sent else 'no key'}, when the key is {key}")
        headers = {"X-API-Key": sent} if sent else {}
        response = t.call(client.post, "/query", json={"question": question}, headers=headers)
        if sent != key:
            advice = "Check the whole key first. A run costs money even if you hide its answer."
            t.require(not blocked, "let_in", advice, expected="the agent does not run", actual="it ran")
            advice = 'Refuse with `raise HTTPException(401, ...)`. A missing header needs `default=""`.'
            t.expect(response.status_code, 401, wrong_refusal=(True, advice))
    t.expect(
        (response.status_code, response.json()),
        (200, {"answer": question.upper()}),
        locked_out=(response.status_code == 401, "This key is right. Compare the header with `key`."),
    )
    advice = "The agent ran on the event loop, where it holds up every other request. Use plain `def`."
    t.require(not any(blocked), "blocks_the_server", advice, expected="a thread", actual="the event loop")


@exercise(
    "11.locked_app",
    hints=[
        "Start from `third_app` in the lesson. It too refuses some requests before the agent runs.",
        "Make the app, define both endpoints inside your function, and return the app. Test the key first.",
        'Begin with `def query(body: Query, x_api_key: str = Header(default="")):`, '
        'then `if ____: raise HTTPException(____, "Wrong key.")`.',
    ],
)
def locked_app(t: Trial, answer: Answer) -> None:
    for key in t.words(2):
        lock_case(t, answer, key)


choice(
    "11.stopped_run",
    "A valid question reaches the step limit. What does our server send back?",
    right=(
        "200, a null answer, and the status `max_steps`",
        "The request was handled, so it is 200. The client reads `status` to learn how the run ended.",
    ),
    wrong={
        "500, because the agent failed to give an answer": "Nothing crashed. A safeguard did its job.",
        "422, because the question was too hard": "422 is for a body that fails the checks. This one passed.",
        "200, with the model's last thought as the answer": "A stopped run must never look like an answer.",
    },
)
choice(
    "11.blocked",
    "Why did the health check get no reply?",
    right=(
        "The run was holding the one thread that serves `async` endpoints",
        "The event loop moves on only at an `await`, and our agent has none.",
    ),
    wrong={
        "The run was using all of the processor's time": "It was only waiting, which takes none.",
        "The health check has to ask the agent whether it is well": "It never calls the agent: see its code.",
        "HTTP allows a server to handle only one request at a time": "A server can hold thousands open.",
    },
)
matching(
    "11.codes",
    "Match each status code to what the client should do.",
    pairs={
        "200": ("read the run's status and answer", "The request was handled, and the body holds the run."),
        "422": ("fix the request before resending", "The same body would fail the same checks again."),
        "503": (
            "wait, then send the same request",
            "Nothing is wrong with it. The server has no place free.",
        ),
        "500": ("report a fault in the server", "The server crashed, and only its owner can fix that."),
    },
)
choice(
    "11.leak",
    "A tool's crash may quote a password. Which change keeps it from the client?",
    right=(
        "Replace the error's text before the model reads it",
        "What the model never reads, it cannot repeat. The full text goes to the log.",
    ),
    wrong={
        "Leave the steps out of the response": "We did, and the model repeated the error in its answer.",
        "Tell the model in the prompt never to repeat a password": "A prompt is a request, not a guarantee.",
        "Send the same response, but with the status code 500": "A client can read the body of a 500 too.",
    },
)
ordering(
    "11.span_order",
    "An agent calls one tool. Put these events in order.",
    steps={
        "The agent's span starts": "The outer `with` block is entered first.",
        "The tool's span starts": "It takes the span that is already open as its parent.",
        "The tool's span is exported": "A span is exported when it ends, and the inner block ends first.",
        "The agent's span is exported": "It ends only when the whole run has.",
    },
)
blank(
    "11.span_word",
    "A call to the model becomes one span, and its token counts are stored as that span's `____`.",
    answers=["attributes", "attribute"],
    why="Attributes are a span's labelled values, such as `gen_ai.usage.input_tokens`.",
    wrong={
        "trace": "The trace is the whole tree of spans, not a part of one.",
        "headers": "Headers are the labelled values of an HTTP message. A span's have another name.",
        "parent": "The parent is the span that this one sits inside.",
    },
    nudge="It is the key that we looked up in `spans[1]`.",
)
matching(
    "11.framework",
    "Match each part of LangChain's agent to the part that you wrote.",
    pairs={
        "The state": ("the list of messages", "It is what grows from one step to the next."),
        "The `tools` node": ("the tool runner", "It finds the tool, checks the input and calls it."),
        "The edge out of `model`": ("the test for a final answer", "It chooses between acting and ending."),
        "`recursion_limit`": ("the step limit", "It ends a run that would go round for ever."),
    },
)
