"""`safeguard_switches`: choose what goes wrong, switch safeguards off, and watch the run."""

from collections.abc import Collection
from typing import Any

from react_course.practice.trial import shown
from react_course.widgets.cards import card, verbatim
from react_course.widgets.playthings.mishaps import MISHAPS, SWITCHES, Mishap, stage
from react_course.widgets.playthings.parts import present
from react_course.widgets.trace_view import pieces


def outcome_as_html(mishap: Mishap, off: Collection[str]) -> str:
    try:
        run = stage(mishap, off)
    except Exception as error:
        return card("bad", "The program crashed, and the run is lost", verbatim(shown(error)))
    return "".join(piece.as_html() for piece in pieces(run))


def safeguard_switches() -> None:
    """Switch each safeguard off, and see the failure that it prevents."""
    import ipywidgets as widgets

    chosen = widgets.Dropdown(options=list(MISHAPS), description="Trouble:", layout={"width": "32em"})
    switches = {
        name: widgets.Checkbox(True, description=label, indent=False, layout={"width": "15em"})
        for name, (label, _, _) in SWITCHES.items()
    }
    tip, view = widgets.HTML(), widgets.HTML()

    def refresh(_: Any = None) -> None:
        mishap = MISHAPS[chosen.value]
        names = ", then ".join(f"<b>{SWITCHES[name][0]}</b>" for name in mishap.switches)
        tip.value = f"Switch off {names}. Watch {mishap.watch}."
        view.value = card("plain", "Running…")
        view.value = outcome_as_html(mishap, [name for name, switch in switches.items() if not switch.value])

    def begin(_: Any) -> None:
        """Each trouble starts with every safeguard on."""
        for switch in switches.values():
            switch.unobserve(refresh, "value")
            switch.value = True
            switch.observe(refresh, "value")
        refresh()

    chosen.observe(begin, "value")
    for switch in switches.values():
        switch.observe(refresh, "value")
    refresh()
    board = widgets.Box(list(switches.values()), layout={"flex_flow": "row wrap", "max_width": "900px"})
    present("safeguard-switches", "switch the safeguards off and on", chosen, tip, board, view)
