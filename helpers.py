"""Every name that the notebooks import. The code is in react_course/, and `name??` in a cell shows it."""

# The agent: run_agent(question, model=..., tools=[...]) returns a Run, which is made of Steps.
from react_course.agent.loop import loop, run_agent
from react_course.agent.trace import Call, Run, Step
from react_course.agent.errors import RunStopped, ToolError
from react_course.agent.safeguards import Safeguards, safe_model
from react_course.agent.safeguards.actions import action_key, catching, shorten
from react_course.agent.time_limit import call_with_timeout
from react_course.agent.observation import Observation
from react_course.weather.agent import WEATHER_TOOLS, ask_weather, weather_model
from react_course.weather.agent import WEATHER_INSTRUCTIONS, weather_tools
from react_course.weather.chat import WeatherChat

# The format: parse(text) returns an Action, a FinalAnswer or a FormatError, and never raises.
from react_course.agent.parser import Action, FinalAnswer, FormatError, parse
from react_course.agent.parser import Decision, first_step
from react_course.agent.parser.debris import drop_debris
from react_course.agent.parser.buried import unfold
from react_course.agent.parser.sections import split_sections
from react_course.parser_cases import parser_cases, score_parser
from react_course.agent.prompt import FORMAT, describe, exchange, opening, system_prompt, input_text

# Models: get_model(name), or any function from a list of chat messages to a string.
from react_course.agent.model import Model, Reply, ModelFunction, as_model, Message
from react_course.models import get_model
from react_course.models.practice import PracticeModel
from react_course.models.scripted import ScriptedModel, observations

# Tools: any function with type hints and a docstring.
from react_course.agent.tools import Tool, ToolInput, as_tool, make_registry, run_tool, side_effects
from react_course.agent.tools import Act, has_side_effects, usage, using
from react_course.agent.results import as_text
from react_course.agent.schema import Schema, convert
from react_course.tools.calculator import calculate
from react_course.tools.small import GLOSSARY, PRICES, get_date, lookup, price_lookup
from react_course.tools.wikipedia import search
from react_course.weather.reports import geocode_city, get_current_weather, get_weather
from react_course.weather.comparison import compare_weather
from react_course.weather.units import convert_units
from react_course.tools.samples import go_offline, sample_data, using_samples

# In notebooks: show(run) draws a finished run, and run_agent(..., watch=narrate) draws one as it goes.
from react_course.widgets.trace_view import narrate, show

# Practice: check(id, answer) and hint(id) for an exercise, quiz(id) for a quiz item.
from react_course.practice.checking import check, hint
from react_course.practice.quizzes import quiz
from react_course.practice.progress_view import progress
from react_course.practice.own_agent import my_parts
from react_course.practice.my_work import restore_work, save_work

# Things to play with.
from react_course.widgets.playthings.be_the_model import be_the_model
from react_course.widgets.playthings.parser_playground import parser_playground
from react_course.widgets.playthings.safeguard_switches import safeguard_switches
from react_course.widgets.playthings.step_through import step_through

# Serving and tracing: make_app(agent) is the HTTP API, and export_run(run) sends OpenTelemetry spans.
from react_course.serving.api import make_app
from react_course.serving.background import serving
from react_course.serving.collector import collecting
from react_course.serving.spans import export_run, spans_of

# Retrieval: search_folder(path) is a tool whose passages name their files.
from react_course.tools.retrieval.tool import search_folder
from react_course.tools.retrieval.citations import citation_problem

# MCP: `with mcp_tools(command) as tools:` uses a server's tools, and serve_tools(functions) is a server.
from react_course.tools.mcp.client import mcp_tools
from react_course.tools.mcp.server import serve_tools

# Memory: Chat(agent, model) holds a conversation of any length, and notes outlive it.
from react_course.memory.chat import Chat
from react_course.memory.notes import delete_note, note_tool, read_notes, recall_notes
from react_course.memory.window import Windowed

# Aids for a small model: each takes a model and returns a better one.
from react_course.aids import Aids
from react_course.aids.examples import EXAMPLES, with_examples
from react_course.aids.grammar import step_grammar
from react_course.aids.grounding import with_grounding

# Further on: native tool calls, untrusted text, second attempts, follow-up questions, and export.
from react_course.agent.native import NativeProtocol, tool_schema
from react_course.agent.reflection import reflect, with_note
from react_course.agent.conversation import as_history
from react_course.agent.prompt import action_text
from react_course.models.chat_format import as_plain_chat, as_prompt
from react_course.models.loopback import model_server
from react_course.export import export_agent
from react_course.export.workspace import measure, reimport, work_in
from react_course.agent.tools import check_input, find_tool
from react_course.agent.safeguards.untrusted import defuse, defused, with_approval

# Evaluation: judge(answer, question.expected) is "right", "wrong" or "declined".
from react_course.evaluation.questions import question_set
from react_course.evaluation.scoring import NotFound, Number, Question, Words, YesNo, judge
from react_course.evaluation.methods import tools_for
from react_course.evaluation.running import Result, evaluate, score_run, summary, wilson

# Getting started and going live: a set-up check, what the live cells run on, and a box to ask in.
from react_course.setup_check import setup_check
from react_course.widgets.live import live_model, sample_service, weather_urls
from react_course.widgets.ask_box import ask_box
