"""An agent behind HTTP: GET / for health, POST /query for a run, and /docs to try both."""

import json
import logging
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from react_course.agent.errors import RunStopped, ToolError
from react_course.agent.tools import Tool, ToolInput, run_tool
from react_course.agent.trace import Run

if TYPE_CHECKING:
    from fastapi import FastAPI

    from react_course.serving.bodies import Query

MAX_BODY = 32_000  # bytes: room for 1,000 characters, however they are escaped
LOOPBACK = ("127.0.0.1", "localhost")
NOT_JSON = 'Send JSON such as {"question": "..."}, with the header Content-Type: application/json.'
log = logging.getLogger("react_course.serve")


def never(tool: str, given: ToolInput) -> bool:
    """A server has nobody to ask, so a tool with side effects is never approved."""
    return False


def run_tool_discreetly(name: str, given: ToolInput, registry: dict[str, Tool]) -> str:
    """Send a crash's text to the log. The model must not read it, or it could repeat it to the client."""
    try:
        return run_tool(name, given, registry)
    except (ToolError, RunStopped):
        raise
    except (Exception, SystemExit):
        log.exception("The tool %r crashed.", name)
        raise ToolError(f"{name} failed.") from None


def make_app(
    agent: Callable[..., Run],
    max_runs: int = 16,
    hosts: Sequence[str] = LOOPBACK,
    query_type: "type[Query] | None" = None,
) -> "FastAPI":
    """Serve `agent(question, **keywords of run_agent)`, such as ask_weather, to `max_runs` at a time.

    A `query_type` adds fields to the request. Those that a client fills in reach the agent as keywords.
    """
    from anyio import CapacityLimiter, to_thread
    from fastapi import HTTPException, Request, Response
    from fastapi.exceptions import RequestValidationError
    from fastapi.middleware.trustedhost import TrustedHostMiddleware
    from fastapi_offline import FastAPIOffline

    from react_course.serving.bodies import Query, Result, result_of

    if max_runs < 1:
        raise ValueError(f"The server must allow at least 1 run at a time, not {max_runs}.")
    app = FastAPIOffline(title="ReAct agent", version="1", redoc_url=None, max_body_size=MAX_BODY)
    # Otherwise a web page could reach this server by pointing its own domain name at 127.0.0.1.
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=hosts)
    ask = partial(agent, approve=never, tool_runner=run_tool_discreetly)
    threads = CapacityLimiter(max_runs)
    running = 0  # only the event loop touches it, so it needs no lock

    def as_json(content: Any, status: int = 200) -> Response:
        """In ASCII, since half an emoji from a model cannot be encoded as UTF-8."""
        plain = json.loads(json.dumps(content), parse_constant=str)  # NaN is not JSON
        return Response(json.dumps(plain), status, media_type="application/json")

    @app.get("/")
    async def health() -> dict[str, str | int]:
        """Whether the server is up, and how busy it is."""
        return {"status": "ok", "running": running, "max_runs": max_runs}

    async def query(body: Query) -> Response:
        """Put one question to the agent."""
        nonlocal running
        if running >= max_runs:
            raise HTTPException(503, "Too many questions at once. Try again.", {"Retry-After": "5"})
        settings = body.model_dump(exclude={"question", "verbose"}, exclude_none=True)
        running += 1
        try:
            run = await to_thread.run_sync(partial(ask, **settings), body.question, limiter=threads)
        except Exception:
            log.exception("A run crashed.")
            raise HTTPException(500, "The agent failed. The server's log says why.") from None
        finally:
            running -= 1
        if run.status != "answered":
            log.warning("A run stopped with %s: %r", run.status, run.reason)
        return as_json(result_of(run, body.verbose))

    query.__annotations__["body"] = query_type or Query  # FastAPI reads the request's shape from this hint
    app.post("/query", response_model=Result, responses={503: {"description": "Too busy: try again"}})(query)

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        """Say what is wrong without quoting the input back."""
        problems = [
            {"type": p["type"], "loc": p["loc"], "msg": NOT_JSON if p["loc"] == ("body",) else p["msg"]}
            for p in error.errors()
        ]
        return as_json({"detail": problems}, 422)

    return app
