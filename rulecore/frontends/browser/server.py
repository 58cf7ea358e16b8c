"""Listens on a port until it is stopped."""

from __future__ import annotations

import contextlib
import ipaddress
import socket
import sys
from pathlib import Path

import click
import uvicorn

from rulecore.frontends.browser.catalog import Catalog
from rulecore.frontends.browser.registry import TableRegistry
from rulecore.frontends.browser.routes import make_app
from rulecore.frontends.browser.store import TableStore, usual_store
from rulecore.frontends.shared.sanitize import sanitize_lines

# A click waits this long for a thinking bot's thread, each time that it needs the interpreter.
SWITCH_SECONDS = 0.0005


class _Server(uvicorn.Server):
    registry: TableRegistry

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Streams never end by themselves, and uvicorn would wait for them.
        self.registry.close()
        await super().shutdown(sockets)


def serve(
    catalog: Catalog, host: str, port: int, folder: Path | None, public_url: str | None = None
) -> None:
    sys.setswitchinterval(SWITCH_SECONDS)
    with _listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        store = TableStore(folder) if folder else usual_store(port)
        registry = TableRegistry(catalog, store, _say)
        machine = socket.gethostname()
        app = make_app(registry, [host, machine, f"{machine}.local"], public_url)
        config = uvicorn.Config(
            app, log_level="warning", lifespan="off", ws="none", timeout_graceful_shutdown=2
        )
        server = _Server(config)
        server.registry = registry

        bound = ipaddress.ip_address(address)
        name = machine if bound.is_unspecified else f"[{host}]" if ":" in host else host
        _say(f"The table is ready at http://{name}:{port}/")
        if public_url:
            _say(f"Links use {public_url}/. Anyone who can reach that address can start games.")
        if not bound.is_loopback:
            _say("Anyone who can reach this address can start games, and nothing is encrypted.")
        earlier = f" Links to the {len(registry)} there still work." if len(registry) else ""
        _say(f"Games are kept in {store.folder}.{earlier} Ctrl-C stops the server.")
        with contextlib.closing(store), contextlib.suppress(KeyboardInterrupt):
            server.run([listener])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, ValueError, TypeError) as error:
        reason = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise click.ClickException(
            f"cannot listen on {host!r}, port {port}: {reason}. Try another --port or --host."
        ) from None


def _say(text: str) -> None:
    # A console that has gone away must not take the games with it.
    with contextlib.suppress(OSError):
        click.echo(sanitize_lines(text))
