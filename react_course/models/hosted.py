"""Any model that litellm can reach: OpenAI, Anthropic, Gemini, Ollama or a compatible server."""

import logging
import os
import re
import time
import warnings
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from copy import deepcopy
from functools import cache
from itertools import chain
from typing import Any

from react_course.agent.errors import RunStopped
from react_course.agent.model import Message, Model, Reply
from react_course.models.replies import Completion, join_chunks, read_completion
from react_course.models.server import SHORTEN

TIMEOUT = 120  # seconds, when the caller sets no limit
RETRY_WAITS = (2, 8)  # seconds before each new try, when the provider is busy
DISPENSABLE = ("stop", "temperature", "stream")  # some models reject these, and the loop can do without them
PASSED_ON = ("stop", "max_tokens", "tools", "tool_choice")
BUSY = (429, 500, 502, 503, 529)
UNREACHABLE = re.compile(r"(?i)connection (error|refused)|actively refused|cannot connect")


@cache
def load_litellm() -> Any:
    """Import litellm, which takes seconds, with its own downloads and its logging off."""
    os.environ.setdefault("LITELLM_OFFLINE_MODE", "true")
    try:
        import litellm
    except UnicodeDecodeError:  # it reads .env as it loads, and PowerShell's > writes UTF-16
        raise RunStopped("The file .env could not be read. Save it again as UTF-8.") from None
    except ImportError as error:
        raise RunStopped(
            f"This model needs litellm, which could not be loaded ({error}). Run `python start.py install`. "
            "On Windows on Arm, install the x64 build of Python first."
        ) from None

    # pydantic complains to the user about litellm's own types.
    warnings.filterwarnings("ignore", "Items? .* on TypedDict class", UserWarning)
    litellm.suppress_debug_info = True
    logging.getLogger("LiteLLM").disabled = True  # its messages can quote a request, key and all
    return litellm


def clean_key(key: str) -> str:
    """A key without the spaces, line end or quotes that get pasted with it."""
    return key.strip().strip("\"'")


def redact(text: str, key: str) -> str:
    """The text without this key, any other in the environment, or anything shaped like one."""
    others = [value for name, value in os.environ.items() if name.endswith(("_KEY", "_TOKEN"))]
    for secret in [key, *(other for other in map(clean_key, others) if len(other) >= 8)]:
        text = text.replace(secret, "[key]") if secret else text
    return re.sub(r"\b(sk-|AIza)[\w*.-]{6,}", "[key]", text)


def is_busy(error: Exception) -> bool:
    """Whether a later try may succeed. litellm also gives the status 500 to a server that is not there."""
    return getattr(error, "status_code", None) in BUSY and not UNREACHABLE.search(str(error))


class HostedModel(Model):
    """A litellm model id, such as "anthropic/claude-haiku-4-5" or "ollama_chat/llama3.2".

    temperature  None leaves it to the provider
    cost         US dollars spent so far, or None while litellm knows no price for the model
    rejected     the options that the model turned down, which are no longer sent
    """

    def __init__(
        self,
        name: str,
        api_base: str | None = None,
        api_key: str | None = None,
        temperature: float | None = 0,
    ) -> None:
        self.name, self.label = name, f"{name}, a real model called through litellm"
        self.api_base, self._api_key = api_base, api_key
        self.temperature = temperature
        self.cost: float | None = None
        self.rejected: set[str] = set()

    def __call__(self, messages: list[Message], **options: Any) -> Reply:
        key_name, key = self.find_key()
        on_text, deadline = options.get("on_text"), time.monotonic() + (options.get("timeout") or TIMEOUT)
        request = {name: options[name] for name in PASSED_ON if options.get(name)}
        if (temperature := options.get("temperature", self.temperature)) is not None:
            request["temperature"] = temperature
        if on_text and "tools" not in request:  # signed reasoning must go back exactly, so it comes whole
            request["stream"] = True

        def attempt(function: Callable[..., Any], *arguments: Any) -> Any:
            try:
                return function(*arguments)
            except Exception as error:
                stopped = self.explain(error, key_name, key)
            raise stopped  # out here it carries no chained exception, which might hold the key

        response = attempt(self.complete, messages, request, key, deadline)
        if on_text and isinstance(response, Generator):
            with closing(response):  # hanging up stops the model
                completion = join_chunks(iter(lambda: attempt(next, response, None), None), on_text)
            return read_completion(completion, messages)
        self.add_cost(response._hidden_params.get("response_cost"))
        reply = read_completion(response.model_dump(exclude_none=True), messages)
        if on_text and reply:
            on_text(str(reply))
        return reply

    def add_cost(self, dollars: float | None) -> None:
        if dollars:
            self.cost = (self.cost or 0) + dollars

    def find_key(self) -> tuple[str, str]:
        """Where the key is meant to come from, and the key. It is empty for a provider that needs none."""
        litellm = load_litellm()
        try:
            provider = litellm.get_llm_provider(self.name)[1]
        except litellm.BadRequestError:
            raise RunStopped(
                f"There is no model called {self.name!r}. Use local, "
                "or a litellm id with its provider, such as ollama_chat/llama3.2."
            ) from None
        if self._api_key or self.api_base:
            # A server that you name yourself is never sent a provider's key from the environment.
            return "api_key", clean_key(self._api_key or "no-key-given")
        name = f"{provider.upper()}_API_KEY"
        if key := clean_key(os.environ.get(name, "")):
            return name, key
        if provider == "openai" and (os.environ.get("OPENAI_API_BASE") or os.environ.get("OPENAI_BASE_URL")):
            return name, "no-key-given"  # a compatible server may need none, but the client insists
        if name in os.environ or name in litellm.validate_environment(self.name)["missing_keys"]:
            raise RunStopped(
                f"{self.name} needs a key. Set {name}, or use the model 'local', which needs none."
            )
        return name, ""

    def complete(self, messages: list[Message], request: dict[str, Any], key: str, deadline: float) -> Any:
        """Send the request, again without an option that is rejected, and again later if need be."""
        litellm, waits = load_litellm(), list(RETRY_WAITS)
        while True:
            sent = {name: value for name, value in request.items() if name not in self.rejected}
            try:
                response = litellm.completion(
                    self.name,
                    messages=deepcopy(messages),
                    api_base=self.api_base,
                    api_key=key or None,
                    timeout=max(deadline - time.monotonic(), 0.01),
                    max_retries=0,
                    **sent | ({"stream_options": {"include_usage": True}} if "stream" in sent else {}),
                )
                # Some providers are not contacted until the first chunk is asked for.
                return self.chunks(next(response), response, deadline) if "stream" in sent else response
            except litellm.BadRequestError as error:
                named = {name for name in DISPENSABLE if name in sent and re.search(rf"\b{name}", str(error))}
                if not named:
                    raise
                self.rejected |= named
            except Exception as error:
                if not is_busy(error) or not waits or time.monotonic() + waits[0] > deadline:
                    raise
                time.sleep(waits.pop(0))

    def chunks(self, first: Any, rest: Any, deadline: float) -> Generator[Completion, None, None]:
        try:
            for chunk in chain([first], rest):
                if time.monotonic() > deadline:
                    raise load_litellm().Timeout("The reply went on for too long.", self.name, "")
                if getattr(chunk, "usage", None):
                    with suppress(Exception):  # litellm knows no price for the model
                        self.add_cost(load_litellm().completion_cost(chunk, model=self.name))
                yield chunk.model_dump(exclude_none=True)
        finally:
            if close := getattr(rest.completion_stream, "close", None):
                close()

    def explain(self, error: Exception, key_name: str, key: str) -> RunStopped:
        """One line that says what to do."""
        litellm = load_litellm()
        error = getattr(error, "original_exception", None) or error  # a stream wraps its errors
        if isinstance(error, litellm.ContextWindowExceededError):
            return RunStopped(f"{self.name} cannot read this much. {SHORTEN}", "context_full")
        advice = {
            litellm.AuthenticationError: f"did not accept the key. Check {key_name}.",
            litellm.PermissionDeniedError: f"is not open to this key. Check {key_name} and its account.",
            litellm.NotFoundError: "was not found. Check its name against the provider's current list.",
            litellm.RateLimitError: "is over its rate limit or out of credit. Wait, or check the account.",
            litellm.Timeout: "did not reply in time. Try again.",
        }
        for kind, sentence in advice.items():
            if isinstance(error, kind):
                return RunStopped(f"{self.name} {sentence}")
        detail = " ".join(redact(str(error), key).split("Traceback")[0].split())
        if UNREACHABLE.search(detail):
            return RunStopped(
                f"{self.name} could not be reached. Check the network, or that its server is running."
            )
        return RunStopped(f"{self.name} failed: {detail[:300]}")
