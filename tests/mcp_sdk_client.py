"""The official SDK's client, against the server whose command follows. .ci/mcp runs it in the SDK's venv."""

import asyncio
import sys
from importlib.metadata import version

import mcp


async def use(client, revision):
    names = [tool.name for tool in (await client.list_tools()).tools]
    assert {"get_weather", "calculate"} <= set(names), names
    weather = (await client.call_tool("get_weather", {"city": "Tokyo"})).model_dump(by_alias=True)
    assert not weather["isError"] and "°C" in weather["content"][0]["text"], weather
    failure = (await client.call_tool("calculate", {"expression": "1 / 0"})).model_dump(by_alias=True)
    assert failure["isError"], failure
    print(f"The client of mcp {version('mcp')} used our server, in revision {revision}.")


async def main():
    server = mcp.StdioServerParameters(command=sys.argv[1], args=sys.argv[2:])
    if version("mcp").startswith("1."):
        async with mcp.stdio_client(server) as pipes, mcp.ClientSession(*pipes) as session:
            await use(session, (await session.initialize()).protocolVersion)
        return
    for mode, revision in [("auto", "2026-07-28"), ("legacy", "2025-11-25")]:
        async with mcp.Client(server, mode=mode) as client:
            assert client.protocol_version == revision, client.protocol_version
            await use(client, revision)


asyncio.run(asyncio.wait_for(main(), 120))
