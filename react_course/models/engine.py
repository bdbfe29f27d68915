"""llama.cpp, running inside this process and listening on a port, with its prompt cache on disk."""

import hashlib
import json
import os
import secrets
import threading
from functools import cache
from pathlib import Path
from typing import Any

from react_course.agent.errors import RunStopped
from react_course.agent.model import Message
from react_course.folders import cache_folder

CONTEXT = 4096  # tokens
SAVED_PROMPTS = 16  # each takes about 0.2 MB a token


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:24]


class Server:
    """A llama.cpp server, here or across the room."""

    def __init__(self, url: str, key: str) -> None:
        self.url, self.key = url.rstrip("/").removesuffix("/v1") + "/v1", key.strip()

    def post(self, path: str, body: dict[str, Any], timeout: float | None = None) -> Any:
        import requests

        address, headers = self.url.removesuffix("/v1") + path, {"Authorization": f"Bearer {self.key}"}
        try:
            with requests.Session() as session:
                session.trust_env = False  # a proxy for the internet cannot reach this server
                response = session.post(address, json=body, headers=headers, timeout=timeout)
        except requests.RequestException as error:
            problem = type(error).__name__
            raise RunStopped(f"The model server at {self.url} gave no reply ({problem}).") from None
        if response.status_code == 401:
            raise RunStopped("The model server refused the key. Set REACT_MODEL_KEY to the one it printed.")
        try:
            if response.ok:
                return response.json()
            problem = response.json()["error"]["message"][:200]
        except (ValueError, LookupError, TypeError):
            raise RunStopped(f"{self.url} did not reply as a model server does. Check the address.") from None
        raise RunStopped(f"The model server refused the request: {problem}")

    def chat(self, request: dict[str, Any], shared: int, timeout: float | None) -> Any:
        return self.post("/v1/chat/completions", request, timeout)


class Engine(Server):
    """A server of our own. Reading a prompt is the slow part, so the shared start of each is saved."""

    def __init__(
        self, weights: Path, host: str = "127.0.0.1", port: int = 0, key: str = "", cache_mib: int = 512
    ) -> None:
        # Threads that spin while they wait halve the speed as soon as anything else runs.
        os.environ.setdefault("OMP_WAIT_POLICY", "passive")
        import xllamacpp

        key = key or secrets.token_urlsafe()
        self.folder = cache_folder() / "prompts"
        self.folder.mkdir(exist_ok=True)
        self.identity = [weights.name, weights.stat().st_size, weights.stat().st_mtime, xllamacpp.__version__]
        self.turn, self.loaded = threading.Lock(), ""

        params = xllamacpp.CommonParams()
        params.model.path, params.hostnames, params.port, params.api_keys = str(weights), [host], port, [key]
        params.n_ctx, params.n_parallel, params.cache_ram_mib = CONTEXT, 1, cache_mib
        params.flash_attn_type = xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
        # Most of a reply repeats the prompt, so the engine guesses a few tokens on and checks them at once.
        params.speculative.types = [xllamacpp.common_speculative_type.COMMON_SPECULATIVE_TYPE_NGRAM_SIMPLE]
        params.speculative.ngram_simple.size_n, params.speculative.ngram_simple.size_m = 4, 6
        params.slot_save_path = f"{self.folder}{os.sep}"
        params.ui, params.warmup, params.fit_params, params.verbosity = False, False, False, -1
        try:
            self.process = xllamacpp.Server(params)
        except RuntimeError:
            raise RunStopped(f"llama.cpp could not serve {weights.name}. Is it a whole GGUF file?") from None
        super().__init__(self.process.listening_address, key)

    def chat(self, request: dict[str, Any], shared: int, timeout: float | None) -> Any:
        with self.turn:
            if shared:
                self.load_prompt(request["messages"][:shared], timeout)
            else:
                self.loaded = ""
            return super().chat(request, shared, timeout)

    def load_prompt(self, messages: list[Message], timeout: float | None) -> None:
        """Have the model in the state of having read these messages."""
        family = digest([self.identity, messages[0]])
        name = f"{family}-{digest(messages)}.bin"
        if name == self.loaded:
            return
        self.loaded = ""
        if not self.restore(self.folder / name):
            # A prompt that begins in the same way saves most of the reading.
            any(map(self.restore, self.folder.glob(f"{family}-*.bin")))
            super().chat(
                {"messages": [*messages, {"role": "user", "content": ""}], "max_tokens": 1}, 0, timeout
            )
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
