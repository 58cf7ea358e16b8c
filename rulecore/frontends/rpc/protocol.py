"""Reads requests and writes replies. Whatever a line holds, the server answers and goes on."""

from __future__ import annotations

import inspect
import json
import math
import traceback
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, BinaryIO, NoReturn, cast

from attrs import asdict

from rulecore import IllegalChoice, RulecoreError, RuleError, RulesetError, SaveError, UsageError
from rulecore.api.arguments import shown
from rulecore.frontends.rpc.methods import SAFE_INTEGER, Methods
from rulecore.spelling import did_you_mean
from rulecore.wording import quoted

Json = dict[str, Any]

# Room for the largest save.
LINE_BYTES = 16 * 1024 * 1024
BATCH_LENGTH = 1_000

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
CODES: dict[type, int] = {
    UsageError: INVALID_PARAMS,
    RulesetError: 1,
    RuleError: 2,
    IllegalChoice: 3,
    SaveError: 4,
}


@cache
def parameters_of(methods: type) -> dict[str, dict[str, bool]]:
    """For each public method of a class, its parameters and whether each is required."""
    return {
        name: {
            each.name: each.default is each.empty
            for each in list(inspect.signature(method).parameters.values())[1:]
        }
        for name, method in vars(methods).items()
        if not name.startswith("_")
    }


PARAMETERS = parameters_of(Methods)


class _ProtocolError(Exception):
    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code


def serve(requests: BinaryIO, replies: BinaryIO) -> None:
    """Runs until the input ends."""
    methods = Methods()
    for line in _lines(requests):
        if reply := respond(methods, line):
            # All in ASCII, so that no client's encoding or idea of a line break matters.
            replies.write(json.dumps(reply, separators=(",", ":")).encode("ascii") + b"\n")
            replies.flush()


def answerer(write: Callable[[str], object]) -> Callable[[str], object]:
    """The server as a function of each line, for a Web Worker, which has no streams."""
    methods = Methods()
    return lambda line: write(json.dumps(respond(methods, line.encode())))


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """Of an oversized line, just enough is kept to show that it is."""
    while line := stream.readline(LINE_BYTES + 2):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = stream.readline(1 << 16)
        if len(line) > LINE_BYTES or line.strip():
            yield line.removesuffix(b"\n").removesuffix(b"\r")


def respond(methods: Methods, line: bytes) -> Json | list[Json] | None:
    """The reply to one line. Notifications have none."""
    try:
        message = _parsed(line)
        if not isinstance(message, list):
            return _reply(methods, message)
        if not 1 <= len(message) <= BATCH_LENGTH:
            raise _ProtocolError(INVALID_REQUEST, f"a batch has 1 to {BATCH_LENGTH:,} requests")
    except _ProtocolError as error:
        return {"jsonrpc": "2.0", "id": None, "error": error_json(error)}
    return [reply for request in message if (reply := _reply(methods, request))] or None


def _parsed(line: bytes) -> Any:
    if len(line) > LINE_BYTES:
        raise _ProtocolError(INVALID_REQUEST, f"a line holds up to {LINE_BYTES:,} bytes")
    try:
        return json.loads(line.decode("utf-8-sig"), parse_float=_number, parse_constant=_no_number)
    except UnicodeDecodeError as error:
        reason = f"byte {error.start + 1} is not UTF-8"
    except json.JSONDecodeError as error:
        reason = f"{error.msg} (column {error.colno})"
    except RecursionError:
        reason = "it is nested too deeply"
    except ValueError:
        reason = "a number in it is too large, or is not one that JSON has"
    raise _ProtocolError(PARSE_ERROR, f"this line is not JSON: {reason}")


def _number(text: str) -> float:
    """Some languages write every number with a point, and JSON says that 2.0 is 2."""
    number = float(text)
    if not math.isfinite(number):
        _no_number(text)
    return int(number) if number.is_integer() and abs(number) <= SAFE_INTEGER else number


def _no_number(text: str) -> NoReturn:
    raise ValueError(text)


def _reply(methods: Methods, request: Any) -> Json | None:
    identity = request.get("id") if isinstance(request, dict) else None
    if flaw := _flaw(request):
        error = error_json(_ProtocolError(INVALID_REQUEST, flaw))
        return {"jsonrpc": "2.0", "id": identity if _is_id(identity) else None, "error": error}
    try:
        outcome = {"result": call(methods, request["method"], request.get("params"))}
    except Exception as error:
        outcome = {"error": error_json(error)}
    return {"jsonrpc": "2.0", "id": identity, **outcome} if "id" in request else None


def _is_id(identity: object) -> bool:
    return identity is None or type(identity) in (str, int, float)


def _flaw(request: Any) -> str | None:
    if not isinstance(request, dict):
        return "a request is a JSON object"
    if request.get("jsonrpc") != "2.0":
        return 'a request has "jsonrpc": "2.0"'
    if not isinstance(request.get("method"), str):
        return "a request has a `method`, which is a string"
    if not _is_id(request.get("id")):
        return "an `id` is a string, a number or null"
    if not isinstance(request.get("params"), dict | list | None):
        return "`params` is an object"
    return None


def call(methods: object, name: str, params: Any) -> Any:
    known = parameters_of(cast("Any", type(methods)))
    if name not in known:
        hint = did_you_mean(name[:100], known) or f"there are {quoted(list(known))}"
        raise _ProtocolError(METHOD_NOT_FOUND, f"no method is called {shown(name)}; {hint}")
    wanted, given = known[name], params or {}
    takes = f"`{name}` takes {quoted(wanted) or 'no parameters'}"
    if isinstance(given, list):
        raise UsageError(f"`params` is an object, by name; {takes}")
    for key in given:
        if key not in wanted:
            raise UsageError(f"{takes}, not {shown(key)}")
    if missing := [key for key, is_required in wanted.items() if is_required and key not in given]:
        raise UsageError(f"`{name}` needs {quoted(missing)}")
    # For an optional parameter, null is the same as leaving it out.
    return getattr(methods, name)(**{k: v for k, v in given.items() if v is not None or wanted[k]})


def error_json(error: Exception) -> Json:
    if isinstance(error, _ProtocolError):
        return {"code": error.code, "message": str(error)}
    if not isinstance(error, RulecoreError):
        traceback.print_exception(error)
        return {"code": INTERNAL_ERROR, "message": f"a bug in rulecore: {type(error).__name__}"}
    sort = next((sort for sort in CODES if isinstance(error, sort)), RulecoreError)
    data: Json = {"type": sort.__name__}
    if isinstance(error, RulesetError):
        data["diagnostics"] = [asdict(diagnostic) for diagnostic in error.diagnostics]
    elif isinstance(error, RuleError):
        data |= {
            key: getattr(error, key) for key in ("message", "file", "line", "column", "causes")
        }
    return {"code": CODES.get(sort, INTERNAL_ERROR), "message": str(error), "data": data}
