"""The look that checks, hints, quizzes and playthings share. It follows the notebook's theme."""

from react_course.widgets.trace_view import escape

COLOURS = {"good": "#2e9e5b", "bad": "#e0602f", "plain": "#8a8f98", "ask": "#3b82f6", "new": "#d98c14"}
CODE = "font-family:var(--jp-code-font-family,monospace);font-size:var(--jp-code-font-size,13px)"


def from_markdown(text: str) -> str:
    """Markdown as HTML. Any HTML in it stays text."""
    import mistune

    html = str(mistune.create_markdown(escape=True)(text)).strip()
    html = html.replace("<p>", '<p style="margin:.3em 0">').replace("<pre>", '<pre style="margin:.4em 1em">')
    return html.replace("<code>", f'<code style="{CODE};background:#8882;padding:0 .2em;border-radius:3px">')


def verbatim(text: str) -> str:
    style = f"{CODE};display:block;white-space:pre-wrap;min-width:0;overflow-wrap:break-word"
    return f'<span style="{style}">{escape(text)}</span>'


def rows(fields: dict[str, str], exact: bool = True) -> str:
    """Labels on the left, and on the right exact text or prose."""
    draw = verbatim if exact else escape
    return "".join(
        '<div style="display:flex;align-items:baseline;margin:.25em 0">'
        f'<span style="min-width:6.5em;opacity:.75">{escape(label)} </span>{draw(text)}</div>'
        for label, text in fields.items()
        if text
    )


def card(tone: str, title: str, body: str = "") -> str:
    """A tinted box. The title is text and the body is HTML."""
    colour = COLOURS[tone]
    return (
        f'<div class="react-card tex2jax_ignore mathjax_ignore" style="border-left:4px solid {colour};'
        f"background:{colour}1a;padding:.5em .9em;margin:.2em 0;border-radius:4px;max-width:52em;"
        f'line-height:1.5"><b>{escape(title)}</b>{body}</div>'
    )


def display_html(html: str, text: str) -> None:
    from IPython.display import display

    display({"text/html": html, "text/plain": text}, raw=True)
