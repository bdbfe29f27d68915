"""Our client, against the official time server. .ci/mcp gives it that server's Python, and its style."""

import sys

from helpers import ScriptedModel, mcp_tools, run_agent

python, style = sys.argv[1:]
noon = '{"source_timezone": "UTC", "time": "12:00", "target_timezone": "Asia/Tokyo"}'
replies = [
    f"Action: convert_time\nAction Input: {noon}",
    "Action: get_current_time\nAction Input: Mars/Olympus",
]
wire = []
with mcp_tools([python, "-m", "mcp_server_time", "--local-timezone", "UTC"], watch=wire.append) as tools:
    assert [tool.name for tool in tools if tool.side_effects] == ["get_current_time", "convert_time"]
    run = run_agent("Time?", ScriptedModel([*replies, "Final Answer: Done."]), tools, approve=lambda *_: True)
converted, unknown, _ = run.steps
assert "T21:00:00+09:00" in converted.observation, converted
assert unknown.failed and "Mars/Olympus" in unknown.observation, unknown
assert any('"initialize"' in line for line in wire) == (style == "handshake"), wire
print(f"Our client used the time server, in the {style} style.")
