"""Writes the RPC schema, and from it the TypeScript types. Those need `npm ci` first.

Results are generated from the types that the RPC methods are declared to give. They leave room for
more keys, since later versions may add some.
"""

import json
import subprocess
from pathlib import Path
from typing import Any, get_type_hints

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from rulecore.api import types
from rulecore.frontends.rpc import results
from rulecore.frontends.rpc.methods import SAFE_INTEGER, SEED_DIGITS, Methods
from rulecore.frontends.rpc.protocol import BATCH_LENGTH, PARAMETERS

ROOT = Path(__file__).resolve().parent.parent
Json = dict[str, Any]

TEXT: Json = {"type": "string"}
COUNT: Json = {"type": "integer", "minimum": 0}
NULL: Json = {"type": "null"}
_UNIONS = ("Seat", "Card", "Reference")


def _ref(name: str) -> Json:
    return {"$ref": f"#/$defs/{name}"}


def _either(*choices: Json) -> Json:
    return {"anyOf": list(choices)}


def _maybe(schema: Json) -> Json:
    return _either(schema, NULL)


def _list(item: Json) -> Json:
    return {"type": "array", "items": item}


def _map(value: Json) -> Json:
    return {"type": "object", "additionalProperties": value}


def _object(optional: Json | None = None, /, **required: Json) -> Json:
    properties = {**required, **(optional or {})}
    return {"type": "object", "properties": properties, "required": list(required)}


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def _generated() -> Json:
    named = {
        **{
            f"{name}.result": get_type_hints(getattr(Methods, name))["return"]
            for name in PARAMETERS
        },
        **{name: getattr(types, name) for name in _UNIONS},
        "Error": results.Error,
    }
    adapters = [(name, "serialization", TypeAdapter(each)) for name, each in named.items()]
    roots, shared = TypeAdapter.json_schemas(adapters, schema_generator=_Untitled)
    found = {name: schema for (name, _), schema in roots.items()} | shared["$defs"]
    # The generator spells out a union wherever it is used, which would leave these names unused.
    unions = {name: found[name]["anyOf"] for name in _UNIONS}
    return {name: each if name in unions else _named(each, unions) for name, each in found.items()}


def _named(schema: Any, unions: dict[str, list[Json]]) -> Any:
    if isinstance(schema, list):
        return [_named(each, unions) for each in schema]
    if not isinstance(schema, dict):
        return schema
    for name, choices in unions.items():
        if schema.get("anyOf") in (choices, [*choices, NULL]):
            return _maybe(_ref(name)) if NULL in schema["anyOf"] else _ref(name)
    named = {key: _named(value, unions) for key, value in schema.items()}
    # Only a ruleset's values are typed `Any`.
    if named.get("additionalProperties") is True:
        named["additionalProperties"] = _ref("Value")
    return named or _ref("Value")


_WRITTEN = {
    "Seed": _either(
        {"type": "integer", "minimum": -SAFE_INTEGER, "maximum": SAFE_INTEGER},
        {"type": "string", "pattern": f"^{SEED_DIGITS}$"},
    ),
    "Value": {
        "description": "A value of the ruleset. A player is a seat, an entry or zone is its id, "
        "a card is a Card, and a record or anything per entry is an object.",
        **_either(
            {"type": ["null", "boolean", "integer", "string"]},
            _list(_ref("Value")),
            _map(_ref("Value")),
        ),
    },
}

# A parameter's name means the same in every method.
_PARAMETER_SHAPES = {
    **dict.fromkeys(("ruleset", "rules", "game", "bot", "handle", "name", "option", "text"), TEXT),
    **dict.fromkeys(("players", "limit", "since", "budget"), COUNT),
    "time_limit": {"type": "number", "exclusiveMinimum": 0},
    **dict.fromkeys(("decision", "only", "base", "variant", "language"), TEXT),
    "games": COUNT,
    "bots": _list(TEXT),
    "rotate": {"type": "boolean"},
    "files": _map(TEXT),
    "variants": _list(TEXT),
    "settings": _map({"type": ["null", "boolean", "integer", "string", "array"]}),
    "seed": _ref("Seed"),
    "seat": _maybe(_ref("Seat")),
    "chance": {"enum": ["auto", "manual"]},
    "windows": {"enum": ["holders", "everyone"]},
}


def _params(method: str) -> Json:
    wanted = PARAMETERS[method].items()
    optional = {name: _maybe(_PARAMETER_SHAPES[name]) for name, needed in wanted if not needed}
    required = {name: _PARAMETER_SHAPES[name] for name, needed in wanted if needed}
    return {**_object(optional, **required), "additionalProperties": False}


def _batch(name: str) -> Json:
    return {**_list(_ref(name)), "minItems": 1, "maxItems": BATCH_LENGTH}


_VERSION: Json = {"const": "2.0"}
_ID: Json = {"type": ["string", "number", "null"]}


def _request(method: str) -> Json:
    params = {"params": _ref(f"{method}.params")}
    is_needed = any(PARAMETERS[method].values())
    return _object(
        {"id": _ID, **params},
        jsonrpc=_VERSION,
        method={"const": method},
        **params if is_needed else {},
    )


SCHEMA: Json = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "title": "A line of `rulecore rpc`",
    "description": "Each method has its METHOD.params and METHOD.result under $defs.",
    **_either(_ref("Request"), _ref("Reply"), _batch("Request"), _batch("Reply")),
    "$defs": {
        "Request": _either(*map(_request, PARAMETERS)),
        "Result": _either(*(_ref(f"{method}.result") for method in PARAMETERS)),
        "Reply": {
            "oneOf": [
                _object(jsonrpc=_VERSION, id=_ID, result=_ref("Result")),
                _object(jsonrpc=_VERSION, id=_ID, error=_ref("Error")),
            ]
        },
        **{f"{method}.params": _params(method) for method in PARAMETERS},
        **_generated(),
        **_WRITTEN,
    },
}


def typescript() -> str:
    methods = {
        name: _object(params=_ref(f"{name}.params"), result=_ref(f"{name}.result"))
        for name in PARAMETERS
    }
    shapes = {**SCHEMA["$defs"], "Methods": _object(**methods)}
    schema = {
        "title": "Api",
        **_object(methods=_ref("Methods"), request=_ref("Request"), reply=_ref("Reply")),
        "$defs": shapes,
    }
    # The generator knows tuples only by their older keyword.
    spelt = json.dumps(schema).replace('"prefixItems"', '"items"')
    command = ["node", str(ROOT / "tools/rpc_types.mjs")]
    return subprocess.check_output(command, input=spelt, encoding="utf-8")


def _write(file: str, text: str) -> None:
    (ROOT / file).write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    _write("docs/rpc.schema.json", json.dumps(SCHEMA, indent=2) + "\n")
    if not (ROOT / "node_modules").is_dir():
        raise SystemExit("To write the TypeScript types too, run `npm ci` and then this again.")
    _write("rulecore/rpc.d.ts", typescript())
