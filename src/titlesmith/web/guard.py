"""What a server on a laptop needs: any site open in the browser can send it requests, and must be turned away."""

import errno
import ipaddress
import socket
from collections.abc import Iterable
from typing import Any
from urllib.parse import urlsplit

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from titlesmith.errors import TitlesmithError

# A machine set up for OpenTelemetry would otherwise be able to send away what FastAPI logs of bad requests.
NO_TELEMETRY: Any = {"auto_configure": False, "tracing": False, "metrics": False, "logs": False}
_LOOPBACK = {"localhost", "127.0.0.1", "::1"}
_EVERY_ADDRESS = {"0.0.0.0", "::"}
# An upload goes to disk as it comes. Any other body is parsed in memory, where it grows many times over.
_MAX_PARSED_BYTES = 1_000_000
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    # Not no-referrer: under that policy browsers send "Origin: null" with the site's own forms.
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def protect(app: Starlette, allowed_hosts: Iterable[str], max_body_bytes: int) -> None:
    """Refuse foreign Host headers, other sites' requests and large bodies, and send a strict content policy.

    `allowed_hosts` are names or addresses, with or without a port. Loopback is always allowed, and 0.0.0.0 or ::
    stands for this machine's name and any numeric address. A route's own headers win over those added here.
    """
    names = {_hostname(host) or host.lower() for host in allowed_hosts}
    if names & _EVERY_ADDRESS:
        names |= {socket.gethostname().lower(), f"{socket.gethostname().lower()}.local"}
    app.add_middleware(_Guard, names=names - _LOOPBACK, max_body_bytes=max_body_bytes)


class _Guard:
    def __init__(self, app: ASGIApp, names: set[str], max_body_bytes: int) -> None:
        self.app, self.names, self.max_body_bytes = app, names, max_body_bytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        headers, received = Headers(scope=scope), 0
        is_upload = headers.get("content-type", "").lower().startswith("multipart/form-data")
        limit = self.max_body_bytes if is_upload else min(self.max_body_bytes, _MAX_PARSED_BYTES)

        async def receive_within_limit() -> Message:
            # A chunked body declares no length.
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise HTTPException(413, _too_large(limit))
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        answer = self._refusal(scope["method"], headers, limit) or self.app
        return await answer(scope, receive_within_limit, send_with_headers)

    def _refusal(self, method: str, headers: Headers, limit: int) -> JSONResponse | None:
        if not self._answers_to(_hostname(headers.get("host", ""))):
            return JSONResponse({"detail": "This server does not answer to the name in the Host header."}, 400)
        if self._from_another_site(method, headers):
            return JSONResponse({"detail": "Requests from other sites are refused."}, 403)
        length = headers.get("content-length", "")
        if length.isdecimal() and int(length) > limit:
            return JSONResponse({"detail": _too_large(limit)}, 413)
        return None

    def _answers_to(self, name: str) -> bool:
        # DNS rebinding needs a name, so a numeric address is safe where we listen on all of them.
        return name in _LOOPBACK or name in self.names or (bool(self.names & _EVERY_ADDRESS) and _is_address(name))

    def _from_another_site(self, method: str, headers: Headers) -> bool:
        if method == "GET" and headers.get("sec-fetch-dest") == "document":
            return False  # a person followed a link
        if headers.get("sec-fetch-site") in ("cross-site", "same-site"):
            return True
        if "origin" not in headers:
            return False
        origin, host = headers["origin"].lower().partition("://")[2], headers["host"].lower()
        behind_proxy = _hostname(host) in _LOOPBACK and _hostname(origin) in self.names - _EVERY_ADDRESS
        return origin != host and not behind_proxy


def _too_large(limit: int) -> str:
    size = f"{limit / 1e6:.0f} MB" if limit >= 1e6 else f"{limit:,} bytes"
    return f"The request is larger than this server's limit of {size}."


def _hostname(host: str) -> str:
    if _is_address(host):
        return host
    try:
        parts = urlsplit(f"//{host}")
    except ValueError:
        return ""
    return parts.hostname or "" if parts.netloc == host and "@" not in host else ""


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


def listen(host: str, port: int) -> socket.socket:
    """Take the port now, so that a busy one is reported before any slow work. Port 0 takes a free one."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise TitlesmithError(f"Port {port} is in use. Stop what uses it, or choose another with --port.") from None
        cause = getattr(error, "strerror", None) or str(error)
        raise TitlesmithError(f"Cannot listen on {host}, port {port}: {cause.partition(' (while')[0]}.") from None
    # asyncio sets this only on sockets that it made. Without it, each answer on a kept connection waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    """The address to open in a browser on this machine."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def server_for(app: ASGIApp) -> uvicorn.Server:
    """`server_for(app).run([listen(host, port)])` serves until Ctrl-C, or until `should_exit` is set."""
    # No access log, since a path may hold a secret link.
    # No log_config either: applying one closes every logging handler in the process.
    config = uvicorn.Config(app, log_config=None, log_level="warning", access_log=False, timeout_graceful_shutdown=5)
    return uvicorn.Server(config)
