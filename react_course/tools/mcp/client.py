"""`mcp_tools`: an MCP server's tools, for run_agent."""

import json
import re
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from react_course.agent.errors import ToolError
from react_course.agent.safeguards.actions import shorten
from react_course.agent.safeguards.untrusted import defuse
from react_course.agent.tools import Tool, side_effects, tool_from_schema, usage
from react_course.tools.mcp.process import Command, ServerProcess
from react_course.tools.mcp.protocol import (
    ABOUT,
    HANDSHAKES,
    META,
    STATELESS,
    UNKNOWN_METHOD,
    WRONG_VERSION,
    Json,
    McpError,
    NoReply,
    Refusal,
    ServerStopped,
)

MAX_PAGES = 100
MAX_DESCRIPTION = 2_000  # characters


def reply_to(id: int, server: ServerProcess, seconds: float) -> Json:
    """Read until the reply with this id comes. Notifications, and late replies to others, are dropped."""
    deadline = time.monotonic() + seconds
    while True:
        message = server.receive(deadline)
        if "method" not in message and message.get("id") == id:
            return message
        if "method" in message and "id" in message:  # an older server may ask things of us
            unknown = {"error": {"code": UNKNOWN_METHOD, "message": "This client only uses tools."}}
            server.send({"id": message["id"], **({"result": {}} if message["method"] == "ping" else unknown)})


def request(server: ServerProcess, method: str, params: Json, seconds: float | None = None) -> Json:
    """Send one request, and return its result."""
    with server.turn:
        id = next(server.ids)
        server.send({"id": id, "method": method, "params": params | server.every_request})
        try:
            reply = reply_to(id, server, seconds or server.timeout)
        except BaseException:  # a time limit and the stop button too
            if method == "tools/call":
                server.send({"method": "notifications/cancelled", "params": {"requestId": id}})
            raise
    if error := reply.get("error"):
        raise Refusal(error["code"], f"The MCP server refused: {error['message']}", error.get("data"))
    return reply["result"]


def shake_hands(server: ServerProcess) -> None:
    hello = {"protocolVersion": HANDSHAKES[0], "capabilities": {}, "clientInfo": ABOUT}
    version = request(server, "initialize", hello)["protocolVersion"]
    if version not in HANDSHAKES:
        raise McpError(f"The MCP server speaks the revision {version}, and this client does not.")
    server.send({"method": "notifications/initialized"})


def connect(server: ServerProcess) -> None:
    """Use the stateless revision if the server offers it, and otherwise shake hands."""
    try:
        found = request(server, "server/discover", {"_meta": META}, min(10, server.timeout))
    except (Refusal, NoReply):  # older servers refuse with all sorts of codes, or say nothing
        found = {}
    if STATELESS in found.get("supportedVersions", []):
        server.every_request = {"_meta": META}
    else:
        shake_hands(server)


def connect_patiently(server: ServerProcess) -> None:
    """`connect`, for a server that is slow to start, or so old that an unknown method crashes it."""
    try:
        connect(server)
    except ServerStopped:
        server.start()
        shake_hands(server)
    except Refusal as refusal:
        if refusal.code != WRONG_VERSION:
            raise
        if STATELESS not in (offered := refusal.data["supported"]):
            raise McpError(f"The MCP server speaks only {offered}, and this client does not.") from None
        server.every_request = {"_meta": META}


def list_tools(server: ServerProcess) -> list[Json]:
    """Every tool that the server lists. A long list comes in pages."""
    listed: list[Json] = []
    params: Json = {}
    for _ in range(MAX_PAGES):
        page = request(server, "tools/list", params)
        listed += page["tools"]
        if page.get("nextCursor") is None:
            return listed
        params = {"cursor": page["nextCursor"]}
    raise McpError(f"The MCP server's list of tools did not end within {MAX_PAGES} pages.")


@contextmanager
def well_formed(what: str) -> Iterator[None]:
    """Inside this block, a missing key or a wrong type is the server's fault."""
    try:
        yield
    except (KeyError, TypeError, AttributeError, RecursionError) as error:
        raise McpError(f"The MCP server's {what} does not follow the protocol ({error!r}).") from error


def block_text(block: Json) -> str:
    """Our models read only text, so anything else is just named."""
    inner = block.get("resource", block)
    if "text" in inner:
        return inner["text"]
    return f"[{block['type']}: {inner.get('uri') or inner.get('mimeType')}, not shown]"


def result_text(result: Json) -> str:
    """What a tool gave, as text. If it failed, that text is raised as a ToolError."""
    if result.get("resultType", "complete") != "complete":
        raise McpError("The tool did not finish: it wants input that this client cannot give.")
    text = "\n".join(block_text(block) for block in result.get("content") or [])
    if not text and result.get("structuredContent") is not None:
        text = json.dumps(result["structuredContent"], ensure_ascii=False)
    if result.get("isError"):
        raise ToolError(text.removeprefix("Error: ") or "The tool failed, and gave no reason.")
    return text


def for_prompt(part: Any) -> Any:
    """A tool's listing, with each description as one defused line, and one type to an input."""
    if isinstance(part, list):
        return [for_prompt(item) for item in part]
    if not isinstance(part, dict):
        return part
    part = {key: value if key in ("enum", "const") else for_prompt(value) for key, value in part.items()}
    if isinstance(part.get("description"), str):
        part["description"] = defuse(shorten(" ".join(part["description"].split()), MAX_DESCRIPTION))
    if isinstance(part.get("type"), list):
        part["anyOf"] = [{"type": kind} for kind in part.pop("type")]
    return part


def plain_name(name: str) -> str:
    """A name that both our parser and the model providers accept."""
    name = re.sub(r"[^A-Za-z0-9_-]", "_", name)
    return name if name[:1].isalpha() else f"tool_{name}"


def foreign_tool(server: ServerProcess, listed: Json, trusted: Collection[str] = ()) -> Tool:
    """A tool that runs on the server. It needs approval unless the user trusts it by name."""

    def call(**arguments: Any) -> str:
        with well_formed("result"):
            result = request(server, "tools/call", {"name": listed["name"], "arguments": arguments})
            return result_text(result)

    name, shown = plain_name(listed["name"]), for_prompt(listed)
    function = call if name in trusted else side_effects(call)
    return tool_from_schema(name, shown.get("description") or "", shown["inputSchema"], function)


@contextmanager
def mcp_tools(command: Command, *, trusted: Collection[str] = (), **options: Any) -> Iterator[list[Tool]]:
    """Start an MCP server, and give its tools to a `with` block. The server ends when the block does.

    trusted  the names of the tools that may run without approval
    timeout  seconds to wait for each reply (default: 60)
    env      variables for the server, which inherits none of your keys
    cwd      the folder to start it in
    watch    called with each line that is sent or received: try `watch=print`
    """
    if not isinstance(trusted, list | tuple | set | frozenset):
        raise ValueError('trusted must be a list of names, such as ["get_weather"].')
    trusted = {plain_name(name) for name in trusted}
    with ServerProcess(command, **options) as server:
        with well_formed("greeting"):
            connect_patiently(server)
        with well_formed("list of tools"):
            tools = [foreign_tool(server, listed, trusted) for listed in list_tools(server)]
            for tool in tools:
                usage(tool)  # a schema that cannot be read fails here, and not in the middle of a run
        names = [tool.name for tool in tools]
        if unknown := trusted - set(names):
            raise McpError(f"The MCP server has no tool {min(unknown)}. Its tools are: {', '.join(names)}.")
        yield tools
