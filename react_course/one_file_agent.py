"""A ReAct weather agent in one file, for any model that litellm can reach."""

import ast
import inspect
import json
import operator
import os
import re
import sys
from collections.abc import Callable
from datetime import datetime, timedelta

import requests

GEOCODING_URL = "https://geocoding-api.open-meteo.com/v1/search"
FORECAST_URL = "https://api.open-meteo.com/v1/forecast"
WANTED = {"current": "temperature_2m", "hourly": "temperature_2m,precipitation_probability"}
OPERATIONS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}
STOP = "\nObservation:"
FORMAT = "Reply with a Thought line, and then either Action and Action Input lines or a Final Answer line."
EXAMPLES = """Question: What is the average of tomorrow's highs in Tromso and Bodo?
Thought: First Tromso, then Bodo.\nAction: weather\nAction Input: {"city": "Tromso", "day": "tomorrow"}
Observation: Tromso, Norway, tomorrow: high 3 °C.
Thought: Next, Bodo.\nAction: weather\nAction Input: {"city": "Bodo", "day": "tomorrow"}
Observation: Bodo, Norway, tomorrow: high 5 °C.
Thought: Next, the average.\nAction: arithmetic\nAction Input: {"expression": "(3 + 5) / 2"}
Observation: 4.0
Thought: I can answer.\nFinal Answer: Tomorrow's highs in Tromso and Bodo average 4 °C.
Question: How hot is Zerzura on Monday?
Thought: I need the weather.\nAction: weather\nAction Input: {"city": "Zerzura", "day": "Monday"}
Observation: Error: No place called Zerzura was found.
Thought: I will pass that on.\nFinal Answer: I cannot tell. No place called Zerzura was found."""


def fetch(url: str, params: dict) -> dict:
    response = requests.get(url, params=params, timeout=10)
    response.raise_for_status()
    return response.json()


def outlook(forecast: dict, day: str) -> str:
    """One day's hours that are not yet over, in words. A chance of rain is for the hour before its label."""
    now, hourly = datetime.fromisoformat(forecast["current"]["time"]), forecast["hourly"]
    days = {"now": 0, "today": 0, "tomorrow": 1} | {f"{now + timedelta(n):%A}".lower(): n for n in range(7)}
    if (ahead := days.get(day.lower())) is None:
        raise ValueError("I can see only today, tomorrow or a weekday in the coming week.")
    start, end = max(24 * ahead, now.hour), 24 * (ahead + 1)
    degrees, chances = hourly["temperature_2m"][start:end], hourly["precipitation_probability"][1:][start:end]
    heat = "temperature unknown" if None in degrees else f"low {min(degrees)} °C, high {max(degrees)} °C"
    if ahead == 0 and forecast["current"]["temperature_2m"] is not None:
        heat = f"now {forecast['current']['temperature_2m']} °C, {heat}"
    if None in chances:
        return f"{heat}; the chance of rain is unknown"
    verdict = "likely" if max(chances) >= 50 else "possible" if max(chances) >= 30 else "unlikely"
    falls = "rain or snow" if None in degrees or min(degrees) <= 0 else "rain"
    return f"{heat}; {falls} is {verdict} ({max(chances)}% chance)"


def weather(city: str, day: str = "today") -> str:
    """Get a city's temperature and chance of rain. The day is today, tomorrow or a weekday."""
    found = fetch(os.environ.get("OPEN_METEO_GEOCODING_URL", GEOCODING_URL), {"name": city, "count": 1})
    if not found.get("results"):
        raise ValueError(f"No place called {city} was found.")
    place = found["results"][0]
    where = {key: place[key] for key in ("latitude", "longitude")} | {"timezone": "auto", "forecast_days": 8}
    forecast = fetch(os.environ.get("OPEN_METEO_FORECAST_URL", FORECAST_URL), where | WANTED)
    name = ", ".join(place[key] for key in ("name", "admin1", "country") if key in place)
    return f"{name}, {day}: {outlook(forecast, day)}. ({forecast.get('note', 'data by Open-Meteo.com')})"


def value_of(node: ast.expr) -> float:
    if isinstance(node, ast.BinOp) and type(node.op) in OPERATIONS:
        return OPERATIONS[type(node.op)](value_of(node.left), value_of(node.right))
    if re.fullmatch(r"-?[\d.]+", text := ast.unparse(node)):
        return float(text)
    raise ValueError(f"{text} is not allowed. Use only numbers and + - * /.")


def arithmetic(expression: str) -> float:
    """Work out an expression made of numbers, brackets and + - * /."""
    return round(value_of(ast.parse(str(expression).strip(), mode="eval").body), 6)


def opening(question: str, tools: list[Callable]) -> list[dict]:
    listing = "\n".join(f"- {tool.__name__}{inspect.signature(tool)}: {tool.__doc__}" for tool in tools)
    system = f"Answer the question. Never guess what a tool can tell you.\n\nTools:\n{listing}\n\n{FORMAT}"
    messages = [{"role": "system", "content": system}]
    for turn in re.split(r"\n(?=Question:|Thought:|Observation:)", EXAMPLES):
        messages.append({"role": "assistant" if turn.startswith("Thought:") else "user", "content": turn})
    return messages + [{"role": "user", "content": f"Question: {question}"}]


def parse(reply: str) -> tuple[str | None, str]:
    """The first step in a reply: a tool's name and its input, or None and the final answer."""
    if step := re.search(r"(?ms)^Action: *(\w+)\s+Action Input:(.*)|^Final Answer:\s*(\S.*)", reply):
        return step[1], (step[3] or step[2]).strip()
    raise ValueError(FORMAT)


def run_tool(name: str, given: str, tools: list[Callable]) -> str:
    registry = {tool.__name__: tool for tool in tools}
    if name not in registry:
        raise ValueError(f"There is no tool called {name}. The tools are: {', '.join(registry)}.")
    if not re.match(r'\{\s*["}]', given):
        shape = json.dumps(dict.fromkeys(inspect.signature(registry[name]).parameters, "..."))
        raise ValueError(f"The input must be a JSON object like {shape}")
    return str(registry[name](**json.JSONDecoder().raw_decode(given)[0]))[:2000]


def grounded(answer: str, facts: str) -> str:
    known = [float(number) for number in re.findall(r"\d+(?:\.\d+)?", facts)]
    for number in re.findall(r"\d+(?:\.\d+)?", answer):
        if not any(abs(float(number) - value) <= 0.5 for value in known):  # 0.5 allows for rounding
            raise ValueError("Your answer has a number that no observation gave. Use a tool to get it.")
    return answer


def agent(question: str, model: Callable, tools: list[Callable], max_steps: int = 6) -> str | None:
    """Ask, parse, act, remember. Returns the answer, or None if there is none within max_steps."""
    messages, facts = opening(question, tools), question
    for _ in range(max_steps):
        reply = model(messages, stop=[STOP], max_tokens=2000).split(STOP)[0].strip() or "(empty)"
        print(reply)
        try:
            name, text = parse(reply)
            if name is None:
                return grounded(text, facts)
            observation = f"Observation: {run_tool(name, text, tools)}"
        except Exception as error:  # the model reads it, and can try again
            observation = f"Observation: Error: {str(error)[:200]}"
        print(observation, end="\n\n")
        facts += observation
        messages += [{"role": "assistant", "content": reply}, {"role": "user", "content": observation}]
    return None


def ask(messages: list[dict], **options: object) -> str:
    name = os.environ.get("MODEL") or sys.exit("Set MODEL to a litellm id, such as ollama_chat/llama3.2.")
    import litellm  # here, because it takes seconds to load

    try:
        choice = litellm.completion(name, messages, temperature=0, drop_params=True, **options).choices[0]
    except Exception as error:  # its text may quote your key
        sys.exit(f"{name} failed with {type(error).__name__}. Check its name, its key and the network.")
    return "(cut off)" if choice.finish_reason == "length" else choice.message.content or ""


if __name__ == "__main__":
    if agent(" ".join(sys.argv[1:]) or input("Question: "), ask, [weather, arithmetic]) is None:
        sys.exit("No answer within the step limit.")
