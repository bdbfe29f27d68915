"""Quizzes and playthings are HTML forms: the browser sends every field at once, and Python draws a reply.

ipywidgets' own controls send a value apart from the click that submits it, so a busy kernel sees the click
first. They also let Jupyter take the keys that are pressed in a menu. form.js does neither.
"""

import html
from collections.abc import Callable, Mapping

from react_course.widgets.cards import display_html

Fields = dict[str, str]  # by name; a box that is not ticked, or a button that was not pressed, is absent
Draw = Callable[[str], None]  # puts HTML where the layout has OUTPUT
Respond = Callable[[Fields, Draw], None]

OUTPUT = '<div class="react-output" aria-live="polite"></div>'
# A saved notebook outlives its widgets, and JupyterLab then writes an error in the place of each.
ORPHAN = ".jp-OutputArea:has(style.react-orphan) .jp-OutputArea-output.lm-Panel:not(:has(*))"
IN_PLACE_OF_AN_ORPHAN = (
    f'<style class="react-orphan">{ORPHAN}{{visibility:hidden}}'
    f'{ORPHAN}::before{{content:"Run this cell to use it.";visibility:visible}}</style>'
)


def tag(element: str, inside: str = "", **attributes: str | bool) -> str:
    """An element around some HTML. `data_fills="x"` is written data-fills="x", and False is left out."""
    written = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{"" if value is True else html.escape(value)}"'
        for name, value in attributes.items()
        if value is not False
    )
    return f"<{element}{written}>" + ("" if element == "input" else f"{inside}</{element}>")


def row(*controls: str, **attributes: str) -> str:
    return tag("div", "".join(controls), class_="react-row", **attributes)


def button(label: str, main: bool = False) -> str:
    """Sends the form, with its label as the field "pressed". Enter presses a form's first button."""
    return tag("button", html.escape(label), name="pressed", value=label, class_=main and "react-main")


def labelled(label: str, control: str) -> str:
    return tag("label", tag("span", html.escape(label)) + control)


def text_box(name: str, label: str, value: str = "", **attributes: str) -> str:
    return labelled(label, tag("input", type="text", name=name, value=value, **attributes))


def reply_box(text: str, **attributes: str) -> str:
    # HTML drops a line break that comes straight after <textarea>, so give it one to drop.
    inside = "\n" + html.escape(text)
    return tag(
        "textarea", inside, name="reply", rows="5", aria_label="Reply", spellcheck="false", **attributes
    )


def menu(name: str, label: str, options: Mapping[str, str], **attributes: str | bool) -> str:
    """`options` maps what is shown to what is sent."""
    items = "".join(tag("option", html.escape(shown), value=sent) for shown, sent in options.items())
    return labelled(label, tag("select", items, name=name, **attributes))


def tick_box(name: str, label: str, ticked: bool) -> str:
    return tag("label", f"{tag('input', type='checkbox', name=name, checked=ticked)} {html.escape(label)}")


def present(purpose: str, layout: list[str], respond: Respond, output: str = "", live: bool = False) -> None:
    """Show a form. A live one is sent at every change, and any other when a button or Enter is pressed."""
    from IPython.display import display

    from react_course.widgets.form_widget import FormWidget

    widget = FormWidget(respond, layout_html="".join(layout), output=output, live=live)
    data, metadata = widget._repr_mimebundle_() or ({}, {})
    display(data | {"text/plain": f"Run this cell to {purpose}."}, metadata=metadata, raw=True)
    display_html(IN_PLACE_OF_AN_ORPHAN, "")
