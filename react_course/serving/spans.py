"""A run as OpenTelemetry spans, named and labelled by the GenAI conventions."""

import json
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from react_course.agent.errors import ExplainedError
from react_course.agent.model import Message
from react_course.agent.native import read_call
from react_course.agent.prompt import input_text
from react_course.agent.trace import Call, Run, Step
from react_course.models.weights import MODEL_NAME

if TYPE_CHECKING:
    from opentelemetry.sdk.trace import ReadableSpan

Attributes = dict[str, Any]
CONTENT = {
    "gen_ai.input.messages",
    "gen_ai.output.messages",
    "gen_ai.tool.call.arguments",
    "gen_ai.tool.call.result",
}
PROVIDERS = {  # where litellm's name for a provider is not the conventions'
    "azure": "azure.ai.openai",
    "azure_ai": "azure.ai.inference",
    "bedrock": "aws.bedrock",
    "cohere_chat": "cohere",
    "gemini": "gcp.gemini",
    "mistral": "mistral_ai",
    "ollama_chat": "ollama",
    "vertex_ai": "gcp.vertex_ai",
    "watsonx": "ibm.watsonx.ai",
    "xai": "x_ai",
}
BARE_NAMES = {r"gpt-|o\d": "openai", "claude-": "anthropic", "gemini-": "vertex_ai"}  # as litellm routes them


def configured() -> bool:
    """Whether someone has said where spans should go. OpenTelemetry's own default is a guess."""
    return any(os.environ.get(f"OTEL_EXPORTER_OTLP_{name}") for name in ("ENDPOINT", "TRACES_ENDPOINT"))


def provider_and_model(name: str) -> tuple[str, str]:
    """Who serves the model that get_model knows by this name, and what they call it."""
    kind, _, where = name.partition(":")
    if kind == "local":
        return "llama.cpp", Path(where).stem if where.lower().endswith(".gguf") else MODEL_NAME
    provider, _, model = name.partition("/")
    if not model:
        provider = next(
            (maker for start, maker in BARE_NAMES.items() if re.match(start, name)), "react_course"
        )
    return PROVIDERS.get(provider, provider), model or name


def call_part(call: dict[str, Any]) -> dict[str, Any]:
    action = read_call(call)
    return {"type": "tool_call", "id": call.get("id"), "name": action.tool, "arguments": action.input}


def in_parts(message: Message) -> dict[str, Any]:
    text = message.get("content") or ""
    parts: list[dict[str, Any]] = [{"type": "text", "content": text}] if text else []
    if message["role"] == "tool":
        parts = [{"type": "tool_call_response", "id": message["tool_call_id"], "response": text}]
    return {"role": message["role"], "parts": [*parts, *map(call_part, message.get("tool_calls") or [])]}


def conversation(messages: list[Message], reply: Message | None, finish: str = "stop") -> Attributes:
    said = [in_parts({"role": "assistant", **reply}) | {"finish_reason": finish}] if reply else []
    return {
        "gen_ai.input.messages": json.dumps([in_parts(message) for message in messages]),
        "gen_ai.output.messages": json.dumps(said),
    }


def agent_attributes(run: Run) -> Attributes:
    answer = None if run.answer is None else {"content": run.answer}
    return {
        "gen_ai.operation.name": "invoke_agent",
        "gen_ai.agent.name": "react",
        **({} if run.status == "answered" else {"error.type": run.status}),
        **conversation([{"role": "user", "content": run.question}], answer),
    }


def chat_attributes(call: Call, model_name: str) -> Attributes:
    finish = "length" if call.cut_off else "tool_call" if call.tool_calls else "stop"
    return {
        "gen_ai.operation.name": "chat",
        "gen_ai.request.model": model_name,
        "gen_ai.usage.input_tokens": call.prompt_tokens,
        "gen_ai.usage.output_tokens": call.reply_tokens,
        **conversation(call.messages, {"content": call.reply, "tool_calls": call.tool_calls}, finish),
    }


def tool_attributes(step: Step, call_id: str | None) -> Attributes:
    return {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": step.tool,
        "gen_ai.tool.type": "function",
        **({"gen_ai.tool.call.id": call_id} if call_id else {}),
        "gen_ai.tool.call.arguments": input_text(step.input or ""),
        "gen_ai.tool.call.result": step.observation or "",
        **({"error.type": "tool_error"} if step.failed or step.observation is None else {}),
    }


def spans_of(run: Run, content: bool | None = None, model_name: str = "") -> list["ReadableSpan"]:
    """One span for the run, then one for each call to the model or a tool, laid end to end.

    content     whether to include prompts, replies and tool results; by default, only if
                OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT is true
    model_name  the model's id, by which a viewer looks up prices; by default the run's own
    """
    from opentelemetry.context import Context
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace import ReadableSpan, TracerProvider
    from opentelemetry.trace import SpanKind, StatusCode, set_span_in_context

    if content is None:
        content = os.environ.get("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT", "").lower() == "true"
    provider, model = provider_and_model(model_name or run.model_name or run.model)
    resource = Resource.create({"service.name": os.environ.get("OTEL_SERVICE_NAME") or "react-course"})
    tracer = TracerProvider(resource=resource, shutdown_on_exit=False).get_tracer("react_course")

    def span(name: str, attributes: Attributes, start: float, seconds: float, parent: Context) -> Any:
        attributes = {k: v for k, v in attributes.items() if content or k not in CONTENT}
        kind = SpanKind.CLIENT if name.startswith("chat") else SpanKind.INTERNAL
        attributes["gen_ai.provider.name"] = provider
        made = tracer.start_span(name, parent, kind, attributes, start_time=round(start * 1e9))
        made.set_status(StatusCode.ERROR if "error.type" in attributes else StatusCode.UNSET)
        made.end(round((start + seconds) * 1e9))
        return made

    parts = []
    ids: list[str | None] = []  # of a native reply's calls, which become this step and those after it
    for step in run.steps:
        parts += [(f"chat {model}", chat_attributes(call, model), call.seconds) for call in step.calls]
        if step.calls:
            ids = [call.get("id") for call in step.calls[-1].tool_calls]
        if step.tool:
            attributes = tool_attributes(step, ids.pop(0) if ids else None)
            parts.append((f"execute_tool {step.tool}", attributes, step.tool_seconds))
    spans = [span("invoke_agent react", agent_attributes(run), run.started, run.seconds, Context())]
    clock = run.started
    for name, attributes, seconds in parts:
        spans.append(span(name, attributes, clock, seconds, set_span_in_context(spans[0])))
        clock += seconds
    return [made for made in spans if isinstance(made, ReadableSpan)]  # none if sampling left this run out


def export_run(
    run: Run, endpoint: str | None = None, content: bool | None = None, model_name: str = ""
) -> int:
    """Send a run to `endpoint`, or to where the OTEL_EXPORTER_OTLP_ variables say. Returns the spans sent."""
    if not endpoint and not configured():
        return 0
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.trace.export import SpanExportResult

    spans, exporter = spans_of(run, content, model_name), OTLPSpanExporter(endpoint)
    outcome = exporter.export(spans)
    exporter.shutdown()
    if outcome != SpanExportResult.SUCCESS:
        raise ExplainedError(
            "The spans were not accepted. Check the endpoint, and that its server is running."
        )
    return len(spans)
