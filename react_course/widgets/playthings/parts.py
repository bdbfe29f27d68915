"""What the playthings share."""

from typing import Any

from react_course.widgets.cards import CODE, display_widget


def reply_box(text: str, placeholder: str = "") -> Any:
    import ipywidgets as widgets

    box = widgets.Textarea(
        text, placeholder=placeholder, rows=5, layout={"width": "98%", "max_width": "900px"}
    )
    return box.add_class("react-reply")


def present(name: str, purpose: str, *children: Any) -> None:
    """Show the children one above the other."""
    import ipywidgets as widgets

    style = widgets.HTML(f"<style>.react-reply textarea {{{CODE}}}</style>", layout={"display": "none"})
    panel = widgets.VBox([*children, style]).add_class(f"react-{name}")
    display_widget(panel, f"Run this cell to {purpose}.")
