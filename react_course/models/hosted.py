"""Any model that litellm can reach: OpenAI, Anthropic, Gemini, Ollama or a compatible server."""

import logging
import os
import re
import time
from functools import cache
from typing import Any

from react_course.agent.errors import RunStopped
from react_course.agent.model import Message, Model, Reply, estimated_reply

TIMEOUT = 120  # seconds, when the caller sets no limit
RETRY_WAITS = (2, 8)  # seconds before each new try, when the provider is busy
DISPENSABLE = ("stop", "temperature")  # many models reject these, and the loop can do without them


@cache
def load_litellm() -> Any:
    """Import litellm, which takes seconds, with its own downloads and its logging off."""
    os.environ.setdefault("LITELLM_OFFLINE_MODE", "true")
    try:
        import litellm
    except UnicodeDecodeError:  # it reads .env as it loads, and PowerShell's > writes UTF-16
        raise RunStopped("The file .env could not be read. Save it again as UTF-8.") from None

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


class HostedModel(Model):
    """A litellm model id, such as "anthropic/claude-haiku-4-5" or "ollama_chat/llama3.2".

    cost      US dollars spent so far, or None while litellm knows no price for the model
    rejected  the options that the model turned down, which are no longer sent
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
        request = {"temperature": options.get("temperature", self.temperature)}
        request |= {name: options[name] for name in ("stop", "max_tokens", "tools") if options.get(name)}
        try:
            response = self.complete(messages, request, key, options.get("timeout") or TIMEOUT)
        except Exception as error:
            problem = self.explain(error, key_name, key)
        else:
            return self.read(response, messages)
        raise RunStopped(problem)  # out here it carries no chained exception, which might hold the key

    def find_key(self) -> tuple[str, str]:
        """Where the key is meant to come from, and the key. It is empty for a provider that needs none."""
        litellm = load_litellm()
        try:
            provider = litellm.get_llm_provider(self.name)[1]
        except litellm.BadRequestError:
            raise RunStopped(
                f"There is no model called {self.name!r}. Use local, recorded, practice, "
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

    def complete(self, messages: list[Message], request: dict[str, Any], key: str, seconds: float) -> Any:
        """Send the request, again without an option that is rejected, and again later if need be."""
        litellm, deadline, waits = load_litellm(), time.monotonic() + seconds, list(RETRY_WAITS)
        while True:
            sent = {name: value for name, value in request.items() if name not in self.rejected}
            try:
                return litellm.completion(
                    self.name,
                    messages=[dict(message) for message in messages],
                    api_base=self.api_base,
                    api_key=key or None,
                    timeout=max(deadline - time.monotonic(), 0.01),
                    max_retries=0,
                    **sent,
                )
            except litellm.BadRequestError as error:
                named = {name for name in DISPENSABLE if name in sent and re.search(rf"\b{name}", str(error))}
                if not named:
                    raise
                self.rejected |= named
            except (litellm.RateLimitError, litellm.ServiceUnavailableError):
                if not waits or time.monotonic() + waits[0] > deadline:
                    raise
                time.sleep(waits.pop(0))

    def explain(self, error: Exception, key_name: str, key: str) -> str:
        """One line that says what to do."""
        litellm = load_litellm()
        advice = {
            litellm.AuthenticationError: f"did not accept the key. Check {key_name}.",
            litellm.PermissionDeniedError: f"is not open to this key. Check {key_name} and its account.",
            litellm.NotFoundError: "was not found. Check its name against the provider's current list.",
            litellm.RateLimitError: "is over its rate limit or out of credit. Wait, or check the account.",
            litellm.ContextWindowExceededError: "cannot read this much. Lower max_observation or max_steps.",
            litellm.Timeout: "did not reply in time. Try again.",
        }
        for kind, sentence in advice.items():
            if isinstance(error, kind):
                return f"{self.name} {sentence}"
        detail = " ".join(redact(str(error), key).split("Traceback")[0].split())
        if re.search(r"(?i)connection (error|refused)|actively refused|cannot connect", detail):
            return f"{self.name} could not be reached. Check the network, or that its server is running."
        return f"{self.name} failed: {detail[:300]}"

    def read(self, response: Any, messages: list[Message]) -> Reply:
        if cost := response._hidden_params.get("response_cost"):
            self.cost = (self.cost or 0) + cost
        if not response.choices:
            return estimated_reply(messages, "")
        choice = response.choices[0]
        if choice.finish_reason == "content_filter":
            raise RunStopped(f"The provider's content filter blocked the reply of {self.name}.")
        text = choice.message.content or ""
        estimate = estimated_reply(messages, text)  # for a server that does not count, lest no limit bite
        return Reply(
            text,
            prompt_tokens=response.usage.prompt_tokens or estimate.prompt_tokens,
            reply_tokens=response.usage.completion_tokens or estimate.reply_tokens,
            cut_off=choice.finish_reason == "length",
            # Whole, because some providers put fields in a call that they expect to get back.
            tool_calls=[call.model_dump(exclude_none=True) for call in choice.message.tool_calls or []],
        )
