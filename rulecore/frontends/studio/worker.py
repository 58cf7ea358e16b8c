"""Answers the studio's requests, a line of JSON each, as JSON-RPC does.

A method is named for its group, as in `editor.check`. Run as a program, this is the local host's
worker, on standard input and output.
"""

from __future__ import annotations

import asyncio
import inspect
import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rulecore import UsageError
from rulecore.frontends.rpc.protocol import call, error_json
from rulecore.frontends.studio.project import Project


class Worker:
    def __init__(self, scratch: str, write: Callable[[str], object]) -> None:
        self._project = Project(Path(scratch))
        self._write = write
        self._groups: dict[str, object] = {}

    async def answer(self, line: str) -> None:
        request = json.loads(line)
        try:
            if update := request.get("project"):
                self._project.update(**update)
            group, _, name = request["method"].partition(".")
            result = call(self._group(group), name, request.get("params"))
            outcome = {"result": await result if inspect.isawaitable(result) else result}
        except Exception as error:
            outcome = {"error": error_json(error)}
        self._send({"id": request["id"], **outcome})

    def _send(self, message: dict[str, Any]) -> None:
        self._write(self._project.without_paths(json.dumps(message, separators=(",", ":"))))

    def _notify(self, event: str, data: object) -> None:
        self._send({"method": event, "params": data})

    def _group(self, name: str) -> object:
        if name not in self._groups:
            self._groups[name] = self._new_group(name)
        return self._groups[name]

    def _new_group(self, name: str) -> object:
        """A worker imports only what it is used for, so that it starts sooner."""
        match name:
            case "editor":
                from rulecore.frontends.studio.editor import EditorMethods

                return EditorMethods(self._project)
            case "menus":
                from rulecore.frontends.studio.menus import MenuMethods

                return MenuMethods(self._project)
            case "playtests":
                from rulecore.frontends.studio.playtests import PlaytestMethods

                return PlaytestMethods(self._project)
            case "table":
                from rulecore.frontends.studio.table import TableMethods

                return TableMethods(self._project, self._notify)
        raise UsageError("there is no such group of methods")


def _print(line: str) -> None:
    try:
        print(line, flush=True)
    except OSError:
        # The server has gone, and a table's task would otherwise play on.
        os._exit(0)


async def _serve(scratch: str) -> None:
    worker = Worker(scratch, _print)
    while line := await asyncio.to_thread(sys.stdin.buffer.readline):
        await worker.answer(line.decode())


if __name__ == "__main__":
    asyncio.run(_serve(sys.argv[1]))
