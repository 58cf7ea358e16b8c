"""The addresses served. Those under /api/ are for the pages alone, and may change."""

from __future__ import annotations

import asyncio
import io
import json
import mimetypes
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import segno
from attrs import asdict, frozen
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from rulecore import RulecoreError, SaveError, UsageError
from rulecore.frontends.browser.actions import perform, structure
from rulecore.frontends.browser.catalog import Order, preview
from rulecore.frontends.browser.connections import Caller, Connections, server_sent_events
from rulecore.frontends.browser.guard import Guard
from rulecore.frontends.browser.problems import OrderError
from rulecore.frontends.browser.registry import Booking, DamagedError, TableRegistry
from rulecore.frontends.browser.table import RULES_FAILED, StaleError, Table
from rulecore.frontends.browser.words import page_words
from rulecore.playtest.bots import DEFAULT_BOT

STATIC = Path(__file__).parent / "static"
MOST_BODY_BYTES = 64_000


@frozen
class Links:
    tokens: tuple[str, ...]


def make_app(
    registry: TableRegistry, names: Iterable[str], public_url: str | None = None
) -> Starlette:
    """`names` are the host names that the server answers to, besides localhost."""
    # Windows may say otherwise, and browsers refuse a module of any other type.
    mimetypes.add_type("text/javascript", ".js")
    refused = (HTTPException, RulecoreError, StaleError, OrderError, DamagedError, ClientDisconnect)
    app = Starlette(
        routes=[
            Route("/", _start_page),
            Route("/seat/{token}", _seat_page),
            Route("/api/menu", _catalog),
            Route("/api/preview", _preview, methods=["POST"]),
            Route("/api/tables", _book, methods=["POST"]),
            Route("/api/summaries", _summaries, methods=["POST"]),
            Route("/api/seat/{token}", _check),
            Route("/api/seat/{token}/qr.svg", _qr_code),
            Route("/api/seat/{token}/events", _events),
            Route("/api/seat/{token}/poll", _poll, methods=["POST"]),
            Route("/api/seat/{token}/alive", _alive, methods=["POST"]),
            Route("/api/seat/{token}/leave", _leave, methods=["POST"]),
            Route("/api/seat/{token}/{verb}", _act, methods=["POST"]),
            Mount("/static", StaticFiles(directory=STATIC)),
        ],
        middleware=[Middleware(Guard, names=names, public_url=public_url)],
        exception_handlers=dict.fromkeys(refused, _refuse),
    )
    app.state.registry = registry
    app.state.connections = Connections()
    app.state.public_url = public_url
    return app


def _registry(request: Request) -> TableRegistry:
    registry: TableRegistry = request.app.state.registry
    return registry


def _connections(request: Request) -> Connections:
    connections: Connections = request.app.state.connections
    return connections


def _origin(request: Request) -> str:
    return request.app.state.public_url or str(request.base_url).rstrip("/")


def _reply(data: dict[str, Any], status: int = 200) -> Response:
    return Response(json.dumps(data), status, media_type="application/json")


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return _reply({"error": error.detail}, error.status_code)
    if isinstance(error, StaleError | DamagedError):
        return _reply({"error": str(error)}, 409 if isinstance(error, StaleError) else 500)
    if isinstance(error, OrderError):
        return _reply({"error": str(error), "problems": [*map(asdict, error.problems)]}, 400)
    if isinstance(error, UsageError | ClientDisconnect):
        return _reply({"error": str(error)}, 400)
    _registry(request).report(str(error))
    unsaved = "The table's file cannot be read or written. The host's console says why."
    return _reply({"error": unsaved if isinstance(error, SaveError) else RULES_FAILED}, 500)


async def _body(request: Request) -> object:
    data = b""
    async for chunk in request.stream():
        data += chunk
        if len(data) > MOST_BODY_BYTES:
            raise HTTPException(413, "This request is too large.")
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        raise UsageError("This request makes no sense: it is not a JSON object") from None


def _token(request: Request) -> str:
    token: str = request.path_params["token"]
    if not _registry(request).knows(token):
        message = "There is no seat at this link. Check that you have all of it."
        if _registry(request).has_lost_links:
            message += " If you do, its table's file may be damaged; the host's console names it."
        raise HTTPException(404, message)
    return token


async def _place(request: Request) -> tuple[Table, int | None]:
    return await _registry(request).find(_token(request))


# ---- The start page


async def _start_page(request: Request) -> Response:
    return FileResponse(STATIC / "start.html")


async def _catalog(request: Request) -> Response:
    catalog = _registry(request).catalog
    language = request.query_params.get("language", catalog.first.language)
    games = await asyncio.to_thread(catalog.games, language)
    words = await asyncio.to_thread(catalog.words, language)
    return _reply(
        {
            "games": games,
            "words": page_words(words),
            "first": asdict(catalog.first),
            "bot": DEFAULT_BOT,
            "public_url": request.app.state.public_url,
        }
    )


async def _preview(request: Request) -> Response:
    order = structure(await _body(request), Order)
    rules = await asyncio.to_thread(_registry(request).catalog.load, order)
    return _reply(preview(rules, order.players))


async def _book(request: Request) -> Response:
    registry = _registry(request)
    record = await registry.book(structure(await _body(request), Booking))
    links = [
        {"seat": seat, "name": "Watch" if seat is None else record.names[seat], "path": path}
        for seat, path in ((seat, f"/seat/{token}") for token, seat in record.tokens.items())
    ]
    lines = [f"  {link['name']}: {_origin(request)}{link['path']}" for link in links]
    registry.report("\n".join([f"Opened table {record.name}", *lines]))
    return _reply({"links": links}, 201)


async def _summaries(request: Request) -> Response:
    """A visitor learns only of the tables that they have a link to."""
    links = structure(await _body(request), Links)
    describe = _registry(request).describe
    return _reply({token: await describe(token) for token in dict.fromkeys(links.tokens)})


async def _qr_code(request: Request) -> Response:
    image = io.BytesIO()
    code = segno.make_qr(f"{_origin(request)}/seat/{_token(request)}")
    code.save(image, kind="svg", scale=8, light="white")
    return Response(image.getvalue(), media_type="image/svg+xml")


# ---- A seat's page


async def _seat_page(request: Request) -> Response:
    is_known = _registry(request).knows(request.path_params["token"])
    return FileResponse(STATIC / "seat.html", 200 if is_known else 404)


async def _check(request: Request) -> Response:
    return _reply({"seat": (await _place(request))[1]})


async def _events(request: Request) -> ASGIApp:
    table, seat = await _place(request)
    token, connections = _token(request), _connections(request)
    try:
        caller = structure(json.loads(request.query_params.get("caller", "{}")), Caller)
    except (ValueError, RecursionError):
        raise UsageError("This request makes no sense: its caller is not understood") from None

    async def respond(scope: Scope, receive: Receive, send: Send) -> None:
        if not connections.has_room_to_stream(caller):
            # This status has a browser give up on the stream quietly. The page then polls.
            return await Response(status_code=204)(scope, receive, send)
        connection = connections.open(token, table, seat, caller, is_polled=False)
        try:
            await StreamingResponse(
                server_sent_events(connection.stream),
                media_type="text/event-stream",
                # Without this, nginx holds events back until it has a buffer full.
                headers={"X-Accel-Buffering": "no"},
            )(scope, receive, send)
        finally:
            connections.close(token, connection)

    return respond


async def _poll(request: Request) -> Response:
    table, seat = await _place(request)
    token, connections = _token(request), _connections(request)
    caller = structure(await _body(request), Caller)
    if not caller.page:
        raise UsageError("This request makes no sense: it names no page")
    connection = connections.hear(token, caller)
    connection = connection or connections.open(token, table, seat, caller, is_polled=True)
    return _reply({"messages": connection.stream.take()})


async def _alive(request: Request) -> Response:
    _connections(request).hear(_token(request), structure(await _body(request), Caller))
    return _reply({})


async def _leave(request: Request) -> Response:
    token, connections = _token(request), _connections(request)
    if connection := connections.hear(token, structure(await _body(request), Caller)):
        connections.close(token, connection)
    return _reply({})


async def _act(request: Request) -> Response:
    table, seat = await _place(request)
    if seat is None:
        raise HTTPException(403, "This link is for watching.")
    await perform(table, seat, request.path_params["verb"], await _body(request))
    return _reply({})
