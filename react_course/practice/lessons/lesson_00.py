"""Quiz items for lesson 00, which has no exercises."""

from react_course.practice.authoring import blank, choice, matching

choice(
    "00.who_fetched",
    "In that run, where did the chance of rain come from?",
    right=("A function that the program ran", "The model asked for it, and then read what came back."),
    wrong={
        "The model's own knowledge": "A model cannot know today's weather. Who wrote the Observation?",
        "A web search that the model made itself": "A model only writes text. It can ask, but cannot fetch.",
        "The wording of the question": "The question names a city, and holds no weather at all.",
    },
)
blank(
    "00.name_error",
    "You reopen this lesson tomorrow, and run only the cell `run.answer`. You get a `____`.",
    answers=["NameError"],
    why="A new kernel has no variables, whatever the page shows. Run the cells from the top.",
    wrong={
        "AttributeError": "That would mean that `run` exists but has no `answer`. Does `run` exist yet?",
        "SyntaxError": "The line is good Python. The trouble is that the kernel has never heard of `run`.",
    },
    nudge="The paragraph above names it.",
)
matching(
    "00.models",
    "What is each model best for?",
    pairs={
        "recorded": ("a real model's replies, with no download", "They are stored with the course."),
        "practice": ("an instant answer to a new sum", "Its rules need no download and no waiting."),
        "local": ("any question, with no account", "It is a real model, on your own machine."),
        "a provider's": ("the strongest replies, at a price", "The largest models are too big for a laptop."),
    },
)
