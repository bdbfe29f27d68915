"""What the client and the server agree on: the revisions, and one JSON-RPC message to a line."""

import json
from typing import Any

from react_course.agent.errors import ToolError

Json = dict[str, Any]

STATELESS = "2026-07-28"
HANDSHAKES = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"]
VERSION = "io.modelcontextprotocol/protocolVersion"
CAPABILITIES = "io.modelcontextprotocol/clientCapabilities"
ABOUT = {"name": "react-course", "version": "1"}
META = {VERSION: STATELESS, CAPABILITIES: {}, "io.modelcontextprotocol/clientInfo": ABOUT}

NOT_JSON, BAD_REQUEST, UNKNOWN_METHOD, BAD_PARAMS, WRONG_VERSION = -32700, -32600, -32601, -32602, -32022


class McpError(ToolError):
    """Trouble with an MCP server. During a run, it becomes an observation."""


class NoReply(McpError):
    """The server is running, and did not answer in time."""


class ServerStopped(McpError):
    """The server's process has ended."""


class Refusal(McpError):
    """A JSON-RPC error: the request itself was wrong, so no tool ran."""

    def __init__(self, code: int, message: str, data: Any = None) -> None:
        super().__init__(message)
        self.code, self.data = code, data

    def as_json(self) -> Json:
        return {"code": self.code, "message": str(self)} | ({"data": self.data} if self.data else {})


def encode(message: Json) -> bytes:
    """JSON writes a line break inside text as \\n, so a message is always one line."""
    return json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n"


def decode(line: bytes) -> Json:
    try:
        message = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        raise Refusal(NOT_JSON, "That line is not JSON in UTF-8.") from None
    if not isinstance(message, dict) or message.get("jsonrpc") != "2.0":
        raise Refusal(BAD_REQUEST, 'A message is one JSON object with "jsonrpc": "2.0".')
    return message
