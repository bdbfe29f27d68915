"""`react-course share-model`: run the local model on one machine, for the whole room or for one program."""

import argparse
import os
import secrets
import shutil
import socket
import subprocess
import time
from pathlib import Path
from urllib.parse import urlsplit

from react_course.commands.listening import listen
from react_course.models.engine import Engine, load_llama_cpp
from react_course.models.server import Server
from react_course.models.weights import ensure_weights

PROMPT_CACHE_MIB = 4096  # learners take turns, and a prompt that has been dropped must be read again


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--host", default="127.0.0.1", help="this machine's address on the room's network (default: loopback)"
    )
    add("--port", type=int, help="default: 8090, or any free port for a COMMAND")
    add("--weights", type=Path, metavar="FILE.gguf", help="default: the course's own model")
    add(
        "command",
        nargs=argparse.REMAINDER,
        metavar="COMMAND",
        help="serve only while this runs, as in: react-course share-model python agent.py",
    )
    parser.epilog = "The key is REACT_MODEL_KEY if that is set, and otherwise a new one is made and shown."


def instructions(host: str, port: int, key: str) -> str:
    reach = "Only this machine can reach it; see --host.\n" if host in ("127.0.0.1", "localhost") else ""
    host = socket.gethostname() if host == "0.0.0.0" else host
    return (
        f"The model is ready. Ctrl-C stops it.\n{reach}Each learner runs this at the top of a notebook:\n\n"
        "import os\n"
        f'os.environ["REACT_MODEL"] = "local:http://{host}:{port}"\n'
        f'os.environ["REACT_MODEL_KEY"] = "{key}"\n'
    )


def environment_for(server: Server) -> dict[str, str]:
    """Variables under which a program that uses litellm, or OpenAI's client, talks to this server."""
    direct = os.environ.get("no_proxy") or os.environ.get("NO_PROXY", "")  # noqa: SIM112
    return os.environ | {
        "MODEL": "openai/local",
        "OPENAI_BASE_URL": server.url,
        "OPENAI_API_KEY": server.key,
        "LITELLM_OFFLINE_MODE": "true",
        "no_proxy": f"{direct},{urlsplit(server.url).hostname}".lstrip(","),
    }


def run(args: argparse.Namespace) -> int:
    if args.command and not shutil.which(args.command[0]):
        raise ValueError(f"There is no program called {args.command[0]}. Try: python agent.py")
    if args.port is None:
        args.port = 0 if args.command else 8090
    if args.weights and not args.weights.expanduser().is_file():
        raise ValueError(f"There is no model file at {args.weights}.")
    listen(args.host, args.port).close()  # llama.cpp would give no reason, and only after the download
    load_llama_cpp()  # before the download, which would be no use without it
    given = os.environ.get("REACT_MODEL_KEY", "").strip()
    key = given or "-".join(secrets.token_hex(2) for _ in range(4))  # short enough to copy from a board
    weights = args.weights.expanduser() if args.weights else ensure_weights()
    engine = Engine(weights, args.host, args.port, key, cache_mib=PROMPT_CACHE_MIB)
    if args.command:  # without `which`, Windows would look beside its own Python before it tried the PATH
        program = shutil.which(args.command[0]) or args.command[0]
        return subprocess.call([program, *args.command[1:]], env=environment_for(engine))
    port = int(engine.url.removesuffix("/v1").rpartition(":")[2])
    print(instructions(args.host, port, "the key that you set" if given else key), flush=True)
    try:
        while True:
            time.sleep(3600)
    except KeyboardInterrupt:
        print("\nInterrupted.", flush=True)
        os._exit(130)  # llama.cpp's own shutdown hangs while a client is waiting for a reply
