"""`quiz`: the question as Markdown, which needs no kernel, and under it the controls."""

from collections.abc import Callable
from string import ascii_uppercase
from typing import Any

from react_course.practice.catalog import find_question
from react_course.practice.progress_file import remember
from react_course.practice.questions import Blank, Choice, Matching, Ordering
from react_course.widgets.cards import card, display_widget, from_markdown

Submit = Callable[[Any], bool]
Remind = Callable[[str], None]


def choice_controls(question: Choice, submit: Submit) -> Any:
    import ipywidgets as widgets

    letters = ascii_uppercase[: len(question.options)]
    buttons = [widgets.Button(description=letter, layout={"width": "4em"}) for letter in letters]

    def choose(pressed: Any) -> None:
        right = submit(question.options[buttons.index(pressed)])
        for button in buttons:
            button.button_style = "" if button is not pressed else "success" if right else "warning"

    for button in buttons:
        button.on_click(choose)
    return widgets.HBox(buttons)


def slot_controls(question: Matching | Ordering, submit: Submit, remind: Remind) -> Any:
    import ipywidgets as widgets

    lettered = zip(ascii_uppercase, question.options, strict=False)
    options = [
        ("Choose…", None),
        *((f"{letter}. {text.replace('`', '')}", text) for letter, text in lettered),
    ]
    labels = [slot.replace("`", "") for slot in question.slots]
    style = {"description_width": f"{min(max(map(len, labels)), 44) + 2}ch"}
    layout = {"width": "98%", "max_width": "52em"}
    menus = [
        widgets.Dropdown(options=options, description=label, style=style, layout=layout) for label in labels
    ]

    def answer(_: Any) -> None:
        chosen = [menu.value for menu in menus]
        if None in chosen or len(set(chosen)) < len(chosen):
            remind("Choose one for every row, and use each letter once.")
        else:
            submit(chosen)

    button = widgets.Button(description="Check", button_style="primary")
    button.on_click(answer)
    return widgets.VBox([*menus, button])


def blank_controls(submit: Submit, remind: Remind) -> Any:
    import ipywidgets as widgets

    box = widgets.Text(placeholder="Your answer")
    button = widgets.Button(description="Check", button_style="primary")

    def answer(_: Any) -> None:
        if box.value.strip():
            submit(box.value)
        else:
            remind("Type your answer first.")

    def on_enter(_: Any, content: dict[str, Any], buffers: Any) -> None:
        if content.get("event") == "submit":
            answer(box)

    button.on_click(answer)
    box.on_msg(on_enter)
    return widgets.HBox([box, button])


def quiz(id: str) -> None:
    """Ask a quiz item."""
    import ipywidgets as widgets
    from IPython.display import display

    question, feedback = find_question(id), widgets.HTML()

    def submit(answer: Any) -> bool:
        right, why = question.mark(answer)
        body = from_markdown(f"{why}\n\n{remember('quizzes', id, right)}")
        feedback.value = card("good", "✓ Right", body) if right else card("bad", "✗ Not quite", body)
        return right

    def remind(reminder: str) -> None:
        feedback.value = card("plain", reminder)

    if isinstance(question, Choice):
        controls = choice_controls(question, submit)
    elif isinstance(question, Blank):
        controls = blank_controls(submit, remind)
    else:
        controls = slot_controls(question, submit, remind)
    text = f"**Quiz.** {question.text()}"
    display({"text/markdown": text, "text/plain": text}, raw=True)
    display_widget(widgets.VBox([controls, feedback]).add_class("react-quiz"), "Run this cell to answer.")
