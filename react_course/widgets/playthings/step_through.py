"""`step_through`: each request of a run, exactly as the model received it."""

import json

from react_course.agent.model import Message
from react_course.agent.trace import Call, Run
from react_course.widgets.cards import card, verbatim
from react_course.widgets.forms import OUTPUT, Draw, Fields, button, present, row
from react_course.widgets.trace_view import count


def message_text(message: Message) -> str:
    extras = {key: value for key, value in message.items() if key not in ("role", "content")}
    parts = [message.get("content"), json.dumps(extras, ensure_ascii=False) if extras else ""]
    return "\n".join(filter(None, parts))


def call_as_html(call: Call, before: list[Message]) -> str:
    """The messages, with those that the call before did not have marked as new, and then the reply."""
    messages = ""
    for place, message in enumerate(call.messages):
        old = before[place : place + 1] == [message]
        title = message["role"] if old or not before else f"{message['role']} (new)"
        messages += card("plain" if old else "new", title, verbatim(message_text(message)))
    # A reversed column starts scrolled to its end, where the new messages are.
    window = "display:flex;flex-direction:column-reverse;max-height:44em;overflow-y:auto;max-width:900px"
    return (
        f"The model reads {count(len(call.messages), 'message')}, {count(call.prompt_tokens, 'token')}:"
        f'<div style="{window}"><div>{messages}</div></div>'
        + card(
            "ask", f"It replies, in {count(call.reply_tokens, 'token')}:", verbatim(call.reply or "(no text)")
        )
    )


def step_through(run: Run) -> None:
    """Walk through a run, one call to the model at a time."""
    if not isinstance(run, Run):
        raise TypeError(f"step_through takes a Run, which run_agent returns, not a {type(run).__name__}.")
    calls = [(number, call) for number, step in enumerate(run.steps, start=1) for call in step.calls]
    if not calls:
        print(f"The model never replied in this run, so there is nothing to step through. {run.reason or ''}")
        return
    place = 0

    def view() -> str:
        number, call = calls[place]
        heading = f"<b>Call {place + 1} of {len(calls)}, in step {number}.</b> "
        return heading + call_as_html(call, calls[place - 1][1].messages if place else [])

    def move(fields: Fields, draw: Draw) -> None:
        nonlocal place
        place = min(place + 1, len(calls) - 1) if fields["pressed"] == "Next" else max(place - 1, 0)
        draw(view())

    present("step through the run", [row(button("Back"), button("Next", main=True)), OUTPUT], move, view())
