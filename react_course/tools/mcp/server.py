"""Serve Python functions as MCP tools, to clients of the stateless revision and of the handshake."""

import sys
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout

from react_course.agent.parser import Action
from react_course.agent.safeguards.actions import error_observation
from react_course.agent.tools import Tool, make_registry, using
from react_course.tools.mcp.protocol import (
    ABOUT,
    BAD_PARAMS,
    BAD_REQUEST,
    CAPABILITIES,
    HANDSHAKES,
    STATELESS,
    UNKNOWN_METHOD,
    VERSION,
    WRONG_VERSION,
    Json,
    Refusal,
    decode,
    encode,
)


def listing(tool: Tool) -> Json:
    """A tool as MCP describes it."""
    return {
        "name": tool.name,
        "description": tool.description,
        "inputSchema": {"type": "object", "properties": tool.parameters, "required": tool.required},
        "annotations": {"readOnlyHint": not tool.side_effects},
    }


def call_tool(params: Json, registry: dict[str, Tool]) -> Json:
    """Run a tool. If it fails, that is still a result, which the client shows to its model."""
    name, arguments = str(params.get("name")), params.get("arguments") or {}
    if name not in registry or not isinstance(arguments, dict):
        raise Refusal(BAD_PARAMS, f"Give arguments as an object, and one of: {', '.join(registry)}.")
    try:
        seen = using(registry)(Action("", name, arguments))
    except (Exception, SystemExit) as error:
        seen = error_observation(error)
    texts = [seen, f"Source: {seen.source}"] if seen.source else [seen]
    return {"content": [{"type": "text", "text": text} for text in texts], "isError": seen.failed}


def result_for(method: str, params: Json, registry: dict[str, Tool]) -> Json:
    caching = {"ttlMs": 0, "cacheScope": "private"}  # a client should ask afresh each time
    if method == "tools/list":
        return {"tools": [listing(tool) for tool in registry.values()], **caching}
    if method == "tools/call":
        return call_tool(params, registry)
    if method == "server/discover":
        return {"supportedVersions": [STATELESS], "capabilities": {"tools": {}}, **caching}
    if method == "initialize":
        wanted = params.get("protocolVersion")
        version = wanted if wanted in HANDSHAKES else HANDSHAKES[0]
        return {"protocolVersion": version, "capabilities": {"tools": {}}, "serverInfo": ABOUT}
    if method == "ping":
        return {}
    raise Refusal(UNKNOWN_METHOD, f"There is no method {method}.")


def check_request(method: object, params: object, session: Json) -> None:
    """Refuse a request unless it names a revision that we speak, or its client has shaken hands."""
    if not isinstance(method, str) or not isinstance(params, dict):
        raise Refusal(BAD_REQUEST, "The method must be text, and the params an object.")
    meta = params["_meta"] if isinstance(params.get("_meta"), dict) else {}
    if method == "initialize":
        session["handshake"] = True
    elif VERSION in meta and meta[VERSION] != STATELESS:
        versions = {"supported": [STATELESS], "requested": meta[VERSION]}
        raise Refusal(WRONG_VERSION, "Unsupported protocol version.", versions)
    elif not (VERSION in meta and CAPABILITIES in meta or session.get("handshake") or method == "ping"):
        raise Refusal(BAD_PARAMS, "Put your version and capabilities in _meta, or send initialize first.")


def respond(line: bytes, registry: dict[str, Tool], session: Json) -> Json | None:
    """The reply to one line, or None if it needs none."""
    message = {}
    try:
        message = decode(line)
        if "id" not in message or "result" in message or "error" in message:
            return None  # only a request gets a reply
        method, params = message.get("method"), message.get("params") or {}
        check_request(method, params, session)
        result = result_for(message["method"], params, registry)
        return {"id": message["id"], "result": {**result, "resultType": "complete"}}
    except Refusal as refusal:
        return {"id": message.get("id"), "error": refusal.as_json()}


def serve_tools(functions: Iterable[Callable | Tool]) -> None:
    """Answer requests on standard input until it is closed."""
    registry, wire = make_registry(functions), sys.stdout.buffer
    session: Json = {}
    with redirect_stdout(sys.stderr):  # what a tool prints must not get in among the messages
        for line in sys.stdin.buffer:
            if line.strip() and (reply := respond(line, registry, session)):
                wire.write(encode(reply))
                wire.flush()
