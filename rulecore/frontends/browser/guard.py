"""Keeps other web sites away from the table, and the table's pages away from other sites."""

from __future__ import annotations

import ipaddress
from collections.abc import Iterable
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

PROXY = "Behind a proxy, start the server with --public-url and the address that people use."

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    # A seat's address is its key.
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp, names: Iterable[str], public_url: str | None = None) -> None:
        self._app = app
        self._names = {"localhost", *(name.lower() for name in names)}
        self._public_url = public_url
        if public_url:
            self._names.add(urlsplit(public_url).hostname or "")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        refusal = self._refusal(scope)
        app = PlainTextResponse(refusal, 403) if refusal else self._app
        await app(scope, receive, send_guarded)

    def _refusal(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if not self._answers_to(host):
            return f"This table does not answer to that name. Use the link that it printed. {PROXY}"
        if scope["method"] in ("GET", "HEAD") and not scope["path"].startswith("/api/"):
            return None
        origin = headers.get("origin", f"://{host}")
        is_own = origin == self._public_url or origin.partition("://")[2] == host
        if not is_own or headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
            return f"Requests from other sites are refused. {PROXY}"
        # No other site's form can send this type, and its scripts would have to ask first.
        is_json = headers.get("content-type", "").partition(";")[0].strip() == "application/json"
        return "Requests are sent as JSON." if scope["method"] == "POST" and not is_json else None

    def _answers_to(self, host: str) -> bool:
        """Another site can point a name of its own at this machine, but not a bare address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._names or ipaddress.ip_address(name) is not None
        except ValueError:
            return False
