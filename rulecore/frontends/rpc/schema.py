"""The JSON Schema of every message, which `rulecore rpc --schema` prints.

Results leave room for more keys, since later versions may add some.
"""

from __future__ import annotations

from rulecore.engine.values import Json
from rulecore.frontends.rpc.methods import SAFE_INTEGER, SEED_DIGITS
from rulecore.frontends.rpc.protocol import BATCH_LENGTH, PARAMETERS

TEXT: Json = {"type": "string"}
WHOLE: Json = {"type": "integer"}
COUNT: Json = {"type": "integer", "minimum": 0}
BOOL: Json = {"type": "boolean"}
NULL: Json = {"type": "null"}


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


def _refers(kinds: str, optional: Json | None = None, /, **required: Json) -> Json:
    return _object(optional, kind={"enum": kinds.split()}, **required)


SEAT, VALUE, PARTS = _ref("Seat"), _ref("Value"), _list(_ref("Part"))
REFERENCE, STATUS = _maybe(_ref("Reference")), _ref("Status")
_LOOKS = {"name": TEXT, "text": TEXT, "icon": TEXT, "tint": TEXT, "fields": _map(VALUE)}
_HEADING = {"name": TEXT, "title": TEXT, "text": TEXT}
_PLAY = _object(id=TEXT, name=TEXT, text=TEXT)
_DISPLAY = {"name": TEXT, "label": TEXT, "role": _maybe(TEXT), "per": _maybe(TEXT), "type": TEXT}
_OUTCOME = {"winners": _list(COUNT), "scores": _list(WHOLE), "reason": TEXT}
_DECISION = {
    "id": TEXT,
    "seat": SEAT,
    "kind": TEXT,
    "prompt": TEXT,
    "stop": BOOL,
    "weights": _maybe(_list(COUNT)),
}
_HAPPENING = {
    "event": _maybe(TEXT),
    "fields": _map(VALUE),
    "cause": _maybe(TEXT),
    "text": TEXT,
    "parts": PARTS,
}

_SHAPES = {
    "Seat": _either(COUNT, {"const": "chance"}),
    "Seed": _either(
        {"type": "integer", "minimum": -SAFE_INTEGER, "maximum": SAFE_INTEGER},
        {"type": "string", "pattern": f"^{SEED_DIGITS}$"},
    ),
    "Value": {
        "description": "A value of the ruleset. A player is a seat, an entry or zone is its id, "
        "a card is a Card, and a record or anything per entry is an object.",
        "type": ["null", "boolean", "integer", "string", "array", "object"],
    },
    "Card": _either(
        _object({"state": _map(VALUE)}, face=NULL, deck=TEXT, name=TEXT),
        _object({"state": _map(VALUE)}, face=TEXT, deck=TEXT, **_LOOKS),
    ),
    "Reference": _either(
        _refers("player", seat=COUNT),
        _refers("number", value=WHOLE),
        _refers("entry", id=TEXT, type=TEXT),
        _refers("face zone", id=TEXT),
        _refers("card", {"zone": TEXT, "index": COUNT}, card=_ref("Card")),
    ),
    "Part": _object(text=TEXT, refers_to=REFERENCE),
    "Option": _object(
        id=TEXT,
        label=TEXT,
        parts=PARTS,
        text=TEXT,
        refers_to=REFERENCE,
        timing={"enum": ["answer", "anytime", None]},
    ),
    "Decision": _object(
        **_DECISION,
        parts=PARTS,
        options=_list(_ref("Option")),
        chosen=_list(TEXT),
        playing=_maybe(_PLAY),
    ),
    "Zone": _object(
        id=TEXT,
        name=TEXT,
        label=TEXT,
        deck=TEXT,
        owner=REFERENCE,
        seen_by=_list(COUNT),
        shuffled=COUNT,
        cards=_list(_ref("Card")),
    ),
    "LogEntry": _object(**_HAPPENING),
    "View": _object(
        seat=_maybe(SEAT),
        players=COUNT,
        state=_map(VALUE),
        zones=_list(_ref("Zone")),
        displays=_list(
            _object(**_DISPLAY, value=VALUE, text=_either(TEXT, _list(TEXT), _map(TEXT)))
        ),
        stack=_list(_object(**_HAPPENING, answerable=BOOL)),
        waiting_for=_list(SEAT),
        decision=_maybe(_ref("Decision")),
        outcome=_maybe(_object(**_OUTCOME, parts=PARTS)),
    ),
    "Status": _object(
        game=TEXT,
        players=COUNT,
        pending=_list(_object(**_DECISION, options=_list(TEXT))),
        outcome=_maybe(_object(**_OUTCOME)),
    ),
    "Description": _object(
        **_HEADING,
        variants=_list(_object(**_HEADING)),
        players=_list(COUNT),
        settings=_list(
            _object(
                name=TEXT,
                label=TEXT,
                type=TEXT,
                value=VALUE,
                range=_maybe(_list(WHOLE)),
                choices=_maybe(_list(TEXT)),
            )
        ),
        types=_map(_list(_object(id=TEXT, type=TEXT, **_LOOKS))),
        decks=_list(
            _object(
                name=TEXT,
                label=TEXT,
                back=TEXT,
                cards=_list(_object(face=TEXT, deck=TEXT, copies=COUNT, **_LOOKS)),
            )
        ),
        actions=_list(_PLAY),
        displays=_list(_object(**_DISPLAY)),
    ),
    "Diagnostic": _object(
        code=TEXT,
        severity=TEXT,
        message=TEXT,
        file=TEXT,
        line=COUNT,
        column=COUNT,
        end_line=COUNT,
        end_column=COUNT,
        hint=_maybe(TEXT),
    ),
    "Error": _object(
        {
            "data": _object(
                {
                    "diagnostics": _list(_ref("Diagnostic")),
                    "message": TEXT,
                    "file": TEXT,
                    "line": COUNT,
                    "column": COUNT,
                    "causes": _list(TEXT),
                },
                type=TEXT,
            )
        },
        code=WHOLE,
        message=TEXT,
    ),
}

# A parameter's name means the same in every method.
_PARAMETER_SHAPES = {
    **dict.fromkeys(("ruleset", "rules", "game", "bot", "handle", "name", "option", "text"), TEXT),
    **dict.fromkeys(("players", "limit", "since", "budget"), COUNT),
    "variants": _list(TEXT),
    "settings": _map({"type": ["boolean", "integer", "string", "array"]}),
    "seed": _ref("Seed"),
    "seat": _maybe(SEAT),
    "chance": {"enum": ["auto", "manual"]},
    "windows": {"enum": ["holders", "everyone"]},
}

_RESULTS = {
    "catalog": _list(
        _object(
            **_HEADING,
            players=_list(COUNT),
            variants=_list(_object(**_HEADING, players=_list(COUNT))),
        )
    ),
    "lint": _list(_ref("Diagnostic")),
    "load": _object(rules=TEXT),
    "describe": _ref("Description"),
    **dict.fromkeys(
        ("new_game", "restore", "status", "choose", "undo", "play_out", "clone", "resample"), STATUS
    ),
    "view": _ref("View"),
    "log": _list(_ref("LogEntry")),
    "score": WHOLE,
    "save": TEXT,
    "bot": _object(bot=TEXT),
    "pick": TEXT,
    "release": NULL,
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
        "Reply": {
            "oneOf": [
                _object(jsonrpc=_VERSION, id=_ID, result={}),
                _object(jsonrpc=_VERSION, id=_ID, error=_ref("Error")),
            ]
        },
        **{f"{method}.params": _params(method) for method in PARAMETERS},
        **{f"{method}.result": _RESULTS[method] for method in PARAMETERS},
        **_SHAPES,
    },
}
