"""`safeguard_switches`: choose what goes wrong, switch safeguards off, and watch the run."""

from collections.abc import Collection

from react_course.practice.trial import shown
from react_course.widgets.cards import card, verbatim
from react_course.widgets.forms import OUTPUT, Draw, Fields, menu, present, row, tick_box
from react_course.widgets.playthings.mishaps import MISHAPS, SWITCHES, Mishap, stage
from react_course.widgets.trace_view import pieces


def outcome_as_html(mishap: Mishap, off: Collection[str]) -> str:
    try:
        run = stage(mishap, off)
    except Exception as error:
        return card("bad", "The program crashed, and the run is lost", verbatim(shown(error)))
    return "".join(piece.as_html() for piece in pieces(run))


def tip(mishap: Mishap) -> str:
    names = ", then ".join(f"<b>{SWITCHES[name][0]}</b>" for name in mishap.switches)
    return f"<p>Switch off {names}. Watch {mishap.watch}.</p>"


def respond(fields: Fields, draw: Draw) -> None:
    mishap = MISHAPS[fields["trouble"]]
    draw(tip(mishap) + card("plain", "Running…"))
    draw(tip(mishap) + outcome_as_html(mishap, [name for name in SWITCHES if name not in fields]))


def safeguard_switches() -> None:
    """Switch each safeguard off, and see the failure that it prevents."""
    troubles = menu("trouble", "Trouble", {name: name for name in MISHAPS}, data_ticks_all=True)
    switches = [tick_box(name, label, True) for name, (label, _, _) in SWITCHES.items()]
    first = next(iter(MISHAPS.values()))
    layout, output = [row(troubles), row(*switches), OUTPUT], tip(first) + outcome_as_html(first, [])
    present("switch the safeguards off and on", layout, respond, output, live=True)
