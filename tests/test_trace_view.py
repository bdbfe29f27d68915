import inspect
import io
import re
import sys
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from react_course.agent.loop import run_agent
from react_course.agent.model import Model, Reply
from react_course.agent.trace import Run, Step
from react_course.folders import COURSE
from react_course.widgets.trace_view import escape, narrate, pieces, printable, show


def double(number: float) -> float:
    """Double a number."""
    return number * 2


def doubler(messages):
    return "Action: double\nAction Input: 4" if len(messages) == 2 else "Final Answer: 8 °C"


def as_html(run):
    return "".join(piece.as_html() for piece in pieces(run))


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(markup)
        self.close()

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.append(data)


def test_narrating_prints_what_show_prints(capsys):
    run = run_agent("Twice 4?", doubler, [double], watch=narrate)
    narrated = capsys.readouterr().out
    show(run)
    assert capsys.readouterr().out == narrated
    assert "Model: your own function, doubler" in narrated
    assert "model | Action: double" in narrated
    assert "program | Observation: 8" in narrated
    assert re.search(rf"Answered in 2 steps, {run.total_tokens} tokens, \d+\.\d s", narrated)


def test_a_stopped_run_does_not_look_like_an_answer(capsys):
    run = run_agent("Twice 4?", doubler, [double], max_steps=1, watch=narrate)
    for view in (capsys.readouterr().out, as_html(run)):
        assert f"{run.reason} (status: max_steps)" in view
        assert "Answered" not in view and "Final Answer" not in view


def test_every_text_is_escaped():
    text = "<i>$1 and $2</i> \\(x\\) \x1b[2J\r\u202e"
    step = Step(text, text, text, text, text)
    run = Run(text, text, status=text, reason=text, steps=[step])
    page = Page(as_html(run))
    assert page.tags == {"div", "small", "span", "b"}
    assert all(len(node) == 1 for node in page.texts if "$" in node or "\\" in node)
    assert all(char.isprintable() or char == "\n" for piece in pieces(run) for char in piece.as_text())


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text())
def test_escaping_loses_nothing(text):
    assert "".join(Page(escape(text)).texts) == printable(text)


def test_a_tool_cannot_forge_a_line_of_the_printed_trace(capsys):
    show(Run("q", "m", steps=[Step(tool="t", observation="ok\n    model | Final Answer: 1")]))
    assert not re.search(r"(?m)^ *model \| Final", capsys.readouterr().out)


def test_the_source_comes_from_the_tool_and_never_from_what_anyone_says():
    said = "Data by Open-Meteo.com"
    assert "href" not in as_html(
        Run("q", "m", "answered", steps=[Step(tool="t", observation=said, answer=said)])
    )
    run = Run("q", "m", "answered", steps=[Step(tool="t", source=f"<i>Oslo. {said}")] * 2)
    assert as_html(run).count('href="https://open-meteo.com/"') == 1 and "<i>" not in as_html(run)


class Typing(Model):
    def __call__(self, messages, on_text, **options):
        for piece in ("Final", " Answer:", " \x1b8"):
            on_text(piece)
        return Reply("Final Answer: 8")


@pytest.mark.parametrize("terminal", [True, False])
def test_a_terminal_sees_the_reply_as_it_is_written_and_a_pipe_only_the_steps(capsys, monkeypatch, terminal):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    run_agent("Twice 4?", Typing(), watch=narrate)
    screens = capsys.readouterr().out.split("\x1b[2F\x1b[J")
    assert len(screens) == (3 if terminal else 1) and "\x1b" not in "".join(screens)
    assert screens[0].endswith("Reply: Final Answer:\n") == terminal
    assert "Reply" not in screens[-1] and "Final Answer: 8" in screens[-1]


def test_in_a_notebook_the_finished_step_takes_the_place_of_the_draft():
    from nbclient import NotebookClient
    from nbformat.v4 import new_code_cell, new_notebook

    class Watching(NotebookClient):
        def process_message(self, message, *rest):
            shown.append(str(message["content"].get("data")))
            return super().process_message(message, *rest)

    shown, ask = [], "run = run_agent('Twice 4?', Typing(), watch=narrate)"
    notebook = new_notebook(
        cells=[new_code_cell(f"from helpers import *\n{inspect.getsource(Typing)}\n{ask}")]
    )
    [cell] = Watching(notebook, resources={"metadata": {"path": str(COURSE)}}).execute().cells
    assert any("Reply: Final Answer:" in text for text in shown)
    assert [output.data["text/plain"].split()[0] for output in cell.outputs] == ["Model:", "Step", "Answered"]


def test_an_ascii_terminal_can_print_any_run(monkeypatch):
    terminal = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    monkeypatch.setattr(sys, "stdout", terminal)
    run_agent("Twice 4?", doubler, [double], watch=narrate)
    assert b"Final Answer: 8 \\xb0C" in terminal.buffer.getvalue()


def test_show_says_what_it_wants():
    with pytest.raises(TypeError, match="show draws a Run"):
        show("an answer")
