"""`quiz`: the question as Markdown, which needs no kernel, and under it the controls."""

from string import ascii_uppercase

from react_course.practice.catalog import find_question
from react_course.practice.progress_file import remember
from react_course.practice.questions import Blank, Choice, Question
from react_course.widgets.cards import card, from_markdown
from react_course.widgets.forms import OUTPUT, Fields, button, menu, present, row, text_box

CHECK = button("Check", main=True)


def controls(question: Question) -> list[str]:
    if isinstance(question, Blank):
        return [row(text_box("typed", "Your answer"), CHECK, style="max-width:32em")]
    lettered = dict(zip(ascii_uppercase, question.options, strict=False))
    if isinstance(question, Choice):
        return [row(*map(button, lettered))]
    # The first entry starts with no letter, so that pressing one always picks its option.
    options = {"…": ""} | {f"{letter}. {text.replace('`', '')}": letter for letter, text in lettered.items()}
    labels = [slot.replace("`", "") for slot in question.slots]
    style = f"--label-width:{min(max(map(len, labels)), 44) + 2}ch"
    menus = [row(menu(f"row{place}", label, options), style=style) for place, label in enumerate(labels)]
    return [*menus, row(CHECK)]


def feedback(question: Question, fields: Fields) -> str:
    """Mark an answer and save the result. The verdict says which answer it is about."""
    if isinstance(question, Blank):
        if not (given := fields["typed"].strip()):
            return card("plain", "Type your answer first.")
        right, why = question.mark(given)
    elif isinstance(question, Choice):
        given = fields["pressed"]
        right, why = question.mark(question.options[ascii_uppercase.index(given)])
    else:
        letters = [fields[f"row{place}"] for place in range(len(question.slots))]
        if "" in letters or len(set(letters)) < len(letters):
            return card("plain", "Choose one for every row, and use each letter once.")
        given = ", ".join(letters)
        right, why = question.mark([question.options[ascii_uppercase.index(letter)] for letter in letters])
    body = from_markdown(f"{why}\n\n{remember('quizzes', question.id, right)}")
    return card("good", f"✓ Right: {given}", body) if right else card("bad", f"✗ Not quite: {given}", body)


def quiz(id: str) -> None:
    """Ask a quiz item."""
    from IPython.display import display

    question = find_question(id)
    text = f"**Quiz.** {question.text()}"
    display({"text/markdown": text, "text/plain": text}, raw=True)
    present("answer", [*controls(question), OUTPUT], lambda fields, draw: draw(feedback(question, fields)))
