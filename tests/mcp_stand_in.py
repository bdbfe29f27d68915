"""An MCP server with one fault or habit, which its first argument names. It shares no code with ours."""

import json
import os
import subprocess
import sys
import time

HABIT = sys.argv[1]
OLD = HABIT in ("old", "old and silent", "old and fragile", "future handshake")
TEXT = {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}
SLEEPER = [sys.executable, "-c", "import time; time.sleep(120)"]


def send(**message):
    sys.stdout.buffer.write(json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False).encode() + b"\r\n")
    sys.stdout.buffer.flush()


def listing(params):
    if HABIT == "lists":
        return json.loads(sys.argv[2])
    if HABIT == "pages" and "cursor" not in params:
        return {"tools": [{"name": "first", "inputSchema": TEXT}], "nextCursor": ""}
    return {"tools": [{"name": "echo", "inputSchema": TEXT, "annotations": {"readOnlyHint": True}}]}


def called(params):
    text = params["arguments"].get("text")
    if HABIT == "returns":
        return json.loads(text)
    if HABIT == "lists":
        text = json.dumps([params["name"], params["arguments"]])
    elif text in ("child", "child, then die"):
        child = subprocess.Popen(SLEEPER, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        if text != "child":
            sys.exit(f"child {child.pid}")
        text = f"{os.getpid()} {child.pid}"
    elif text == "chatter":
        sys.stderr.write("log line\n" * 50_000)
        send(method="notifications/message", params={})
        send(id=999, result={})
        send(id=message["id"], method="ping")
        text = sys.stdin.buffer.readline().decode()
    elif text == "late":
        cancellation = sys.stdin.buffer.readline().decode()  # no reply until the client has given up
        seen.append(cancellation)
    elif text == "seen":
        text = "".join(seen)
    elif text == "environment":
        text = json.dumps(dict(os.environ))
    elif text == "rubbish":
        print("Working on it...", flush=True)
    elif text == "huge":
        text = "x" * 17_000_000
    while text == "flood":
        send(method="notifications/progress", params={})
    return {"content": [{"type": "text", "text": text}]}


seen, greeted = [], False
for line in sys.stdin.buffer:
    message = json.loads(line)
    method, params = message.get("method"), message.get("params", {})
    greeted |= method == "notifications/initialized"
    if "id" not in message or method == "server/discover" and HABIT in ("old and silent", "slow"):
        continue
    if method == "server/discover" and HABIT == "old and fragile":
        sys.exit("unknown method")
    if method == "initialize" and OLD:
        send(id=message["id"], result={"protocolVersion": "2024-11-05" if "old" in HABIT else "2099-01-01"})
    elif method == "initialize" or HABIT == "future":
        data = {"supported": ["2099-01-01" if HABIT == "future" else "2026-07-28"]}
        send(id=message["id"], error={"code": -32022, "message": "Unsupported", "data": data})
    elif (not greeted or "_meta" in params) if OLD else "_meta" not in params:
        send(id=message["id"], error={"code": -32602, "message": "Invalid request parameters"})
    elif method == "server/discover":
        send(id=message["id"], result={"supportedVersions": ["2026-07-28"]})
    else:
        send(id=message["id"], result=listing(params) if method == "tools/list" else called(params))
    if HABIT == "deaf" and method == "tools/list":
        break
if HABIT in ("deaf", "stubborn"):
    time.sleep(120)
