"""`be_the_model`: the learner types the replies, and the real loop does the rest."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from react_course.agent.errors import RunStopped
from react_course.agent.loop import run_agent
from react_course.agent.model import Message, Model, Reply, estimated_reply
from react_course.agent.parser import Action
from react_course.agent.prompt import system_prompt
from react_course.agent.safeguards.actions import action_key
from react_course.agent.tools import Tool, ToolInput, make_registry, run_tool
from react_course.agent.trace import Run
from react_course.widgets.cards import card, verbatim
from react_course.widgets.forms import OUTPUT, Draw, Fields, button, present, reply_box, row
from react_course.widgets.trace_view import pieces

WAITING = "waiting"
RESTART = "Start again"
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
    results: dict[str, str | Exception] = field(default_factory=dict)

    def run_once(self, name: str, given: ToolInput, registry: dict[str, Tool]) -> str:
        """Running the loop again must not run its tools again."""
        if (key := action_key(Action("", name, given), registry)) not in self.results:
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

    def as_html(self) -> str:
        run = self.play()
        *so_far, ending = (piece.as_html() for piece in pieces(run))
        return "".join(so_far) + ("" if run.status == WAITING else ending)

    def respond(self, fields: Fields, draw: Draw) -> None:
        reminder = ""
        if fields["pressed"] == RESTART:
            self.replies.clear()
            self.results.clear()
        elif self.play().status != WAITING:
            reminder = card("plain", f'The run is over. Press "{RESTART}" for another.')
        elif fields["reply"].split() == TEMPLATE.split():
            reminder = card("plain", "Your turn: write the next reply in the box.")
        else:
            self.replies.append(fields["reply"])
        draw(self.as_html() + reminder)


def be_the_model(question: str, tools: Iterable[Callable[..., Any]]) -> None:
    """Play the model's part: type each reply, and see what the loop sends back."""
    game = Game(question, list(tools))
    prompt = verbatim(system_prompt(make_registry(game.tools).values()))
    layout = [
        card("plain", "You are the model. This is your system prompt:", prompt),
        OUTPUT,
        row(reply_box(TEMPLATE, data_after_sending=TEMPLATE)),
        row(button("Send reply", main=True), button(RESTART)),
    ]
    present("be the model", layout, game.respond, game.as_html())
