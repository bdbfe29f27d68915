"""llama.cpp, running inside this process and listening on a port, with its prompt cache on disk."""

import hashlib
import json
import os
import secrets
import threading
import time
from functools import cache
from pathlib import Path
from typing import Any

import psutil

from react_course.agent.errors import RunStopped
from react_course.agent.model import Message
from react_course.folders import cache_folder
from react_course.models.chat_format import template_for
from react_course.models.replies import Completion, OnText
from react_course.models.server import CHAT, Server
from react_course.models.weights import INSTALL

CONTEXT = 8192  # tokens
BATCH = 64  # tokens read at a time; an interrupt takes effect between batches
SAVED_PROMPTS = 32  # each takes 74 kB a token


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:24]


def load_llama_cpp() -> Any:
    # Threads that wait by spinning for long halve the speed as soon as anything else runs, and threads that
    # sleep at once lose a fifth of it.
    os.environ.setdefault("GOMP_SPINCOUNT", "5000")
    try:
        import xllamacpp
    except ImportError as error:
        raise RunStopped(
            f"The local model needs the package xllamacpp, which could not be loaded ({error}). {INSTALL} "
            "If it has no build for this machine, use the model `recorded`, a shared server (local:URL), "
            "or Ollama (ollama_chat/NAME)."
        ) from None
    return xllamacpp


def thread_count() -> int:
    """One thread for each core that this process may use, or -1 to let llama.cpp choose among them all."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    if not allowed or allowed == os.cpu_count():
        return -1
    return min(allowed, psutil.cpu_count(logical=False) or allowed)


class Engine(Server):
    """A server of our own. Reading a prompt is the slow part, so the shared start of each is saved."""

    def __init__(
        self, weights: Path, host: str = "127.0.0.1", port: int = 0, key: str = "", cache_mib: int = 512
    ) -> None:
        llama = load_llama_cpp()
        key, template, file = key or secrets.token_urlsafe(), template_for(weights), weights.stat()
        self.folder = cache_folder() / "prompts"
        self.folder.mkdir(exist_ok=True)
        self.identity = [weights.name, file.st_size, file.st_mtime, template, llama.__version__]
        self.turn, self.loaded = threading.Lock(), ""

        params = llama.CommonParams()
        params.model.path, params.hostnames, params.port, params.api_keys = str(weights), [host], port, [key]
        params.chat_template, params.sampling.temp = template, 0
        params.n_ctx, params.n_parallel, params.cache_ram_mib = CONTEXT, 1, cache_mib
        params.n_batch = params.n_ubatch = BATCH
        params.cpuparams.n_threads = params.cpuparams_batch.n_threads = thread_count()
        params.flash_attn_type = llama.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
        params.slot_save_path = f"{self.folder}{os.sep}"
        params.ui, params.warmup, params.fit_params, params.verbosity = False, False, False, -1
        try:
            self.process = llama.Server(params)
        except RuntimeError:
            raise RunStopped(f"llama.cpp could not serve {weights.name}. Is it a whole GGUF file?") from None
        super().__init__(self.process.listening_address, key)

    def chat(
        self,
        request: dict[str, Any],
        shared: int = 0,
        timeout: float | None = None,
        on_text: OnText | None = None,
    ) -> Completion:
        began = time.monotonic()
        with self.turn:
            if shared:
                self.load_prompt(request["messages"][:shared], request.get("tools", []), timeout)
            else:
                self.loaded = ""
            left = timeout and max(timeout - (time.monotonic() - began), 0.01)
            return super().chat(request, shared, left, on_text)

    def load_prompt(self, messages: list[Message], tools: list[Any], timeout: float | None) -> None:
        """Have the model in the state of having read these messages and tools."""
        family = digest([self.identity, messages[0]])
        name = f"{family}-{digest([messages, tools])}.bin"
        if name == self.loaded:
            return
        self.loaded = ""
        if not self.restore(self.folder / name):
            # A prompt that begins in the same way saves most of the reading.
            any(map(self.restore, self.folder.glob(f"{family}-*.bin")))
            opening = [*messages, {"role": "user", "content": ""}]
            self.post(CHAT, {"messages": opening, "tools": tools, "max_tokens": 1}, timeout)
            partial = f"{secrets.token_hex(8)}.partial"
            self.post("/slots/0?action=save", {"filename": partial})
            (self.folder / partial).replace(self.folder / name)
            for old in sorted(self.folder.iterdir(), key=os.path.getmtime)[:-SAVED_PROMPTS]:
                old.unlink(missing_ok=True)
        self.loaded = name

    def restore(self, saved: Path) -> bool:
        try:
            os.utime(saved)
            self.post("/slots/0?action=restore", {"filename": saved.name})
        except (OSError, RunStopped):  # missing or damaged: the prompt is read again
            return False
        return True


_starting = threading.Lock()
_engines = cache(Engine)


def engine_for(weights: Path) -> Engine:
    """One engine for each model file, however many threads ask."""
    with _starting:
        return _engines(weights)
