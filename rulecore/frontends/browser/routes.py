"""The addresses served. Those under /api/ are for the pages alone, and may change."""

from __future__ import annotations

import asyncio
import json
import mimetypes
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

import cattrs
from attrs import asdict, field, frozen
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from rulecore import RulecoreError, RulesetError, SaveError, UsageError
from rulecore.frontends.browser.catalog import Order, preview
from rulecore.frontends.browser.guard import Guard
from rulecore.frontends.browser.registry import BEAT_RANGE, Booking, TableRegistry
from rulecore.frontends.browser.table import RULES_FAILED, StaleError, Table
from rulecore.playtest.bots import DEFAULT_BOT

STATIC = Path(__file__).parent / "static"
MOST_BODY_BYTES = 64_000

Body = TypeVar("Body")


@frozen
class Click:
    ticket: str
    option: str = ""


@frozen
class Preferences:
    every_window: bool
    beat: float = field(validator=BEAT_RANGE)


def make_app(registry: TableRegistry, names: Iterable[str]) -> Starlette:
    """`names` are the host names that the server answers to, besides localhost."""
    # Windows may say otherwise, and browsers refuse a module of any other type.
    mimetypes.add_type("text/javascript", ".js")
    app = Starlette(
        routes=[
            Route("/", _start_page),
            Route("/seat/{token}", _seat_page),
            Route("/api/menu", _catalog),
            Route("/api/preview", _preview, methods=["POST"]),
            Route("/api/tables", _book, methods=["POST"]),
            Route("/api/seat/{token}", _check),
            Route("/api/seat/{token}/events", _events),
            Route("/api/seat/{token}/choose", _choose, methods=["POST"]),
            Route("/api/seat/{token}/hold", _hold, methods=["POST"]),
            Route("/api/seat/{token}/prefer", _prefer, methods=["POST"]),
            Mount("/static", StaticFiles(directory=STATIC)),
        ],
        middleware=[Middleware(Guard, names=names)],
        exception_handlers=dict.fromkeys(
            (HTTPException, RulecoreError, StaleError, ClientDisconnect), _refuse
        ),
    )
    app.state.registry = registry
    return app


def _registry(request: Request) -> TableRegistry:
    registry: TableRegistry = request.app.state.registry
    return registry


def _reply(data: dict[str, Any], status: int = 200) -> Response:
    return Response(json.dumps(data), status, media_type="application/json")


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return _reply({"error": error.detail}, error.status_code)
    if isinstance(error, StaleError):
        return _reply({"error": str(error)}, 409)
    if isinstance(error, RulesetError):
        # The messages alone, since their positions are paths on the host's disk.
        return _reply({"error": "\n".join(each.message for each in error.diagnostics)}, 400)
    if isinstance(error, UsageError | ClientDisconnect):
        return _reply({"error": str(error)}, 400)
    _registry(request).report(str(error))
    unsaved = "The table's file cannot be read or written. The host's console says why."
    return _reply({"error": unsaved if isinstance(error, SaveError) else RULES_FAILED}, 500)


def _exactly(value: object, wanted: type) -> object:
    if type(value) is not wanted and (type(value), wanted) != (int, float):
        raise TypeError(f"expected {wanted.__name__}")
    return value


_converter = cattrs.Converter(forbid_extra_keys=True)
for _plain in (bool, int, float, str):
    _converter.register_structure_hook(_plain, _exactly)


async def _body(request: Request, shape: type[Body]) -> Body:
    data = b""
    async for chunk in request.stream():
        data += chunk
        if len(data) > MOST_BODY_BYTES:
            raise HTTPException(413, "This request is too large.")
    try:
        return _converter.structure(json.loads(data), shape)
    except cattrs.BaseValidationError as error:
        reason = cattrs.transform_error(error)[0]
    except (ValueError, TypeError, AttributeError, RecursionError):
        reason = "it is not a JSON object"
    raise HTTPException(400, f"This request makes no sense: {reason}")


async def _place(request: Request) -> tuple[Table, int | None]:
    token = request.path_params["token"]
    if not _registry(request).knows(token):
        raise HTTPException(404, "There is no seat at this link. Check that you have all of it.")
    return await _registry(request).find(token)


async def _seat(request: Request) -> tuple[Table, int]:
    table, seat = await _place(request)
    if seat is None:
        raise HTTPException(403, "This link is for watching.")
    return table, seat


async def _start_page(request: Request) -> Response:
    return FileResponse(STATIC / "start.html")


async def _seat_page(request: Request) -> Response:
    is_known = _registry(request).knows(request.path_params["token"])
    return FileResponse(STATIC / "seat.html", 200 if is_known else 404)


async def _catalog(request: Request) -> Response:
    catalog = _registry(request).catalog
    return _reply({"games": catalog.games, "first": asdict(catalog.first), "bot": DEFAULT_BOT})


async def _preview(request: Request) -> Response:
    order = await _body(request, Order)
    rules = await asyncio.to_thread(_registry(request).catalog.load, order)
    return _reply(preview(rules, order.players))


async def _book(request: Request) -> Response:
    registry = _registry(request)
    record = await registry.book(await _body(request, Booking))
    links = [
        {"seat": seat, "name": "Watch" if seat is None else record.sitters[seat].name, "path": path}
        for seat, path in ((seat, f"/seat/{token}") for token, seat in record.tokens.items())
    ]
    origin = str(request.base_url).rstrip("/")
    lines = [f"  {link['name']}: {origin}{link['path']}" for link in links]
    registry.report("\n".join([f"Opened table {record.name}", *lines]))
    return _reply({"links": links}, 201)


async def _check(request: Request) -> Response:
    """Tells a page why its stream will not open, which the stream itself cannot."""
    return _reply({"seat": (await _place(request))[1]})


async def _events(request: Request) -> ASGIApp:
    table, seat = await _place(request)

    async def respond(scope: Scope, receive: Receive, send: Send) -> None:
        stream = table.join(seat)
        try:
            response = StreamingResponse(stream.events(), media_type="text/event-stream")
            await response(scope, receive, send)
        finally:
            table.leave(stream)

    return respond


async def _choose(request: Request) -> Response:
    table, seat = await _seat(request)
    click = await _body(request, Click)
    await table.choose(seat, click.ticket, click.option)
    return _reply({})


async def _hold(request: Request) -> Response:
    table, seat = await _seat(request)
    table.hold(seat, (await _body(request, Click)).ticket)
    return _reply({})


async def _prefer(request: Request) -> Response:
    table, seat = await _seat(request)
    preferences = await _body(request, Preferences)
    await table.prefer(seat, preferences.every_window, preferences.beat)
    return _reply({})
