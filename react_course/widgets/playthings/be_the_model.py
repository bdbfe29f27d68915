"""`be_the_model`: the learner types the replies, and the real loop does the rest."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from react_course.agent.errors import RunStopped
from react_course.agent.loop import run_agent
from react_course.agent.model import Message, Model, Reply, estimated_reply
from react_course.agent.prompt import system_prompt
from react_course.agent.safeguards import action_key
from react_course.agent.tools import Tool, ToolInput, make_registry, run_tool
from react_course.agent.trace import Run
from react_course.widgets.cards import card, verbatim
from react_course.widgets.playthings.parts import present, reply_box
from react_course.widgets.trace_view import pieces

WAITING = "waiting"
TEMPLATE = "Thought: \nAction: \nAction Input: "


class Typist(Model):
    """Gives the replies typed so far, then stops the run to wait for another."""

    label = "played by you"

    def __init__(self, replies: list[str]) -> None:
        self.replies = iter(replies)

    def __call__(self, messages: list[Message], **options: Any) -> Reply:
        if (reply := next(self.replies, None)) is None:
            raise RunStopped("It is your turn.", WAITING)
        return estimated_reply(messages, reply)


@dataclass
class Game:
    """A widget cannot pause the loop to wait for typing, so each turn runs it again from the start."""

    question: str
    tools: list[Callable[..., Any]]
    replies: list[str] = field(default_factory=list)
    results: dict[tuple[str, str], str | Exception] = field(default_factory=dict)

    def run_once(self, name: str, given: ToolInput, registry: dict[str, Tool]) -> str:
        """Running the loop again must not run its tools again."""
        if (key := action_key(name, given)) not in self.results:
            try:
                self.results[key] = run_tool(name, given, registry)
            except Exception as error:
                self.results[key] = error
        if isinstance(result := self.results[key], Exception):
            raise result
        return result

    def play(self) -> Run:
        # Whoever typed the action has approved it.
        return run_agent(
            self.question,
            Typist(self.replies),
            self.tools,
            tool_runner=self.run_once,
            approve=lambda *_: True,
        )


def be_the_model(question: str, tools: Iterable[Callable[..., Any]]) -> None:
    """Play the model's part: type each reply, and see what the loop sends back."""
    import ipywidgets as widgets

    game = Game(question, list(tools))
    prompt = verbatim(system_prompt(make_registry(game.tools).values()))
    trace, box = widgets.HTML(), reply_box(TEMPLATE)
    send = widgets.Button(description="Send reply", button_style="primary")
    restart = widgets.Button(description="Start again")

    def refresh() -> None:
        run = game.play()
        waiting = run.status == WAITING
        trace.value = "".join(piece.as_html() for piece in pieces(run)[: -1 if waiting else None])
        box.value, box.layout.display, send.disabled = TEMPLATE, None if waiting else "none", not waiting

    def reply(_: Any) -> None:
        game.replies.append(box.value)
        refresh()

    def start_again(_: Any) -> None:
        game.replies.clear()
        game.results.clear()
        refresh()

    send.on_click(reply)
    restart.on_click(start_again)
    refresh()
    briefing = widgets.HTML(card("plain", "You are the model. This is your system prompt:", prompt))
    present("be-the-model", "be the model", briefing, trace, box, widgets.HBox([send, restart]))
