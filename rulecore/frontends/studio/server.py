"""The local host: the page, the folder's files, and a process for each worker that the page opens.

It listens on loopback alone, and every address starts with a token that is new at each start.
"""

from __future__ import annotations

import asyncio
import contextlib
import hashlib
import os
import secrets
import socket
import sys
import tempfile
from collections.abc import Callable
from subprocess import PIPE
from typing import Any

import uvicorn
from attrs import frozen
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from rulecore import RulecoreError
from rulecore.frontends.browser.actions import structure
from rulecore.frontends.shared.files import ChangedError
from rulecore.frontends.studio import pages
from rulecore.frontends.studio.folder import Folder

MOST_MESSAGE_BYTES = 64 * 1024 * 1024
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Frame-Options": "DENY",
}
_LOST = "This is not the studio's whole address. Use the link that `rulecore studio` printed."


@frozen
class _Write:
    name: str
    text: str | None
    over: str | None


def make_app(folder: Folder, opening: dict[str, Any], token: str) -> Starlette:
    """`opening` says what the page opens first."""
    host = {
        "folder": str(folder.root),
        "id": hashlib.blake2b(os.fsencode(folder.root), digest_size=8).hexdigest(),
        "cores": os.cpu_count() or 1,
        **opening,
    }
    page, folder_lock = pages.local_page(host), asyncio.Lock()

    async def studio(request: Request) -> Response:
        return HTMLResponse(page, headers=_HEADERS)

    async def scan(request: Request) -> Response:
        known = structure(await request.json(), dict[str, str])
        async with folder_lock:
            return JSONResponse(await asyncio.to_thread(folder.scan, known))

    async def write(request: Request) -> Response:
        asked = structure(await request.json(), _Write)
        async with folder_lock:
            return JSONResponse(
                await asyncio.to_thread(folder.write, asked.name, asked.text, asked.over)
            )

    async def blank(request: Request) -> Response:
        return PlainTextResponse(await asyncio.to_thread(pages.published_page, None))

    routes = [
        Route("/", studio),
        Route("/scan", scan, methods=["POST"]),
        Route("/write", write, methods=["POST"]),
        Route("/blank", blank, methods=["POST"]),
        WebSocketRoute("/worker", _worker),
    ]
    return Starlette(
        routes=[Mount(f"/{token}", routes=routes)],
        middleware=[Middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])],
        exception_handlers={
            RulecoreError: _refuse,
            ValueError: _refuse,
            404: lambda request, error: PlainTextResponse(_LOST, 404),
        },
    )


async def _refuse(request: Request, error: Exception) -> Response:
    return JSONResponse({"error": str(error)}, 409 if isinstance(error, ChangedError) else 400)


async def _worker(page: WebSocket) -> None:
    """The process lasts as long as the socket, so closing that stops any work at once."""
    await page.accept()
    with tempfile.TemporaryDirectory(prefix="rulecore-") as scratch:
        # -P keeps a stranger's folder, which may be the current one, from supplying modules.
        command = [sys.executable, "-P", "-m", f"{__package__}.worker", scratch]
        process = await asyncio.create_subprocess_exec(
            *command, stdin=PIPE, stdout=PIPE, limit=MOST_MESSAGE_BYTES, start_new_session=True
        )
        if "background" in page.query_params and hasattr(os, "setpriority"):
            os.setpriority(os.PRIO_PROCESS, process.pid, 5)

        async def relay_replies() -> None:
            assert process.stdout
            with contextlib.suppress(WebSocketDisconnect, ValueError):
                async for line in process.stdout:
                    await page.send_text(line.decode())
                await page.close()

        replies = asyncio.create_task(relay_replies())
        try:
            assert process.stdin
            async for line in page.iter_text():
                process.stdin.write(f"{line}\n".encode(errors="replace"))
        finally:
            replies.cancel()
            with contextlib.suppress(ProcessLookupError):
                process.kill()
            await process.wait()


def serve(
    folder: Folder,
    opening: dict[str, Any],
    listener: socket.socket,
    announce: Callable[[str], None],
) -> None:
    """`announce` is given the studio's address once it can be opened."""
    token = secrets.token_urlsafe(18)
    config = uvicorn.Config(
        make_app(folder, opening, token),
        log_level="warning",
        lifespan="off",
        ws="wsproto",
        ws_max_size=MOST_MESSAGE_BYTES,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=2,
    )
    announce(f"http://127.0.0.1:{listener.getsockname()[1]}/{token}/")
    with contextlib.suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
