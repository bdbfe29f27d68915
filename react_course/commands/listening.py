"""Take a port, for the commands that start a server."""

import socket


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port))
    except (OSError, OverflowError) as error:
        raise ValueError(f"Cannot listen on {host}:{port} ({error}). Change --host or --port.") from None
