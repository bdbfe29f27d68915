"""The models that the course can run on, chosen by name."""

import os
from difflib import get_close_matches
from typing import Any

from react_course.agent.errors import RunStopped
from react_course.agent.model import Model


def chosen_name(default: str = "recorded") -> str:
    """The model that REACT_MODEL names, for the whole course."""
    return os.environ.get("REACT_MODEL", "").strip() or default


def get_model(name: str | None = None, **settings: Any) -> Model:
    """The model with this name, or the one that REACT_MODEL names, or `recorded`.

    recorded         real replies of the local model, replayed
    local            a real model on this CPU; local:FILE.gguf for another, local:URL for the room's server
    practice         rules, not a language model
    anything else    a litellm model id, which may take api_base and api_key

    Each takes a temperature, which is 0 unless given.
    """
    name = (name or "").strip() or chosen_name()
    kind, _, where = name.partition(":")
    if name.lower() == "recorded":
        from react_course.models.recorded import RecordedModel

        return RecordedModel(**settings)
    if kind.lower() == "local":
        from react_course.models.local import LocalModel

        return LocalModel(where, **settings)
    if name.lower() == "practice":
        from react_course.models.practice import PracticeModel

        settings.pop("temperature", None)  # rules leave nothing to chance
        return PracticeModel(**settings)
    if meant := get_close_matches(kind.lower(), ("recorded", "local", "practice"), cutoff=0.8):
        raise RunStopped(f"There is no model called {name!r}. Did you mean {meant[0]!r}?")
    from react_course.models.hosted import HostedModel

    return HostedModel(name, **settings)
