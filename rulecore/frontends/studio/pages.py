"""The studio's HTML, for the local host and for a published file.

Rules enter a page only as JSON in an inert element, and the page's policy lets no script run but
the two that are built here. A published file can reach no network at all.
"""

from __future__ import annotations

import base64
import hashlib
import json
import re
from collections.abc import Mapping

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from rulecore.frontends.studio import building
from rulecore.resources import bundled_folder

_STATIC = building.WEB.parents[1] / "browser" / "static"
_POLICY = (
    "default-src 'none'; script-src {hashes} 'wasm-unsafe-eval'; style-src 'unsafe-inline'; "
    "img-src data:; worker-src data:; connect-src {connect}; base-uri 'none'; form-action 'none'"
)


def local_page(host: Mapping[str, object]) -> str:
    return _page("'self'", host, None, pack=None)


def published_page(project: Mapping[str, object] | None) -> str:
    """With no project it is a blank, which the page fills in to save a copy."""
    pack = base64.b64encode(building.runtime().read_bytes()).decode()
    return _page("data:", None, project, pack=pack, credits=building.credits_text())


def _page(connect: str, host: object, project: object, **values: object) -> str:
    def built(name: str) -> str:
        return (building_folder / name).read_text(encoding="utf-8")

    building_folder = building.scripts()
    script, frame_script = (_inline(built(name)) for name in ("studio.js", "frame.js"))
    hashes = " ".join(map(_hash, (script, frame_script)))
    seat = (_STATIC / "seat.html").read_text(encoding="utf-8")
    own_head = f'<style>{built("frame.css")}</style><script type="module">{frame_script}</script>'
    frame = re.sub(r"(?s)<link.*</script>", lambda _: own_head, seat, count=1)
    grammar = bundled_folder("grammar") / "rules.tmLanguage.json"
    templates = Environment(
        loader=FileSystemLoader(building.WEB), autoescape=True, undefined=StrictUndefined
    )
    return templates.get_template("studio.html").render(
        policy=_POLICY.format(hashes=hashes, connect=connect),
        icon=base64.b64encode((_STATIC / "icon.svg").read_bytes()).decode(),
        # Both are our own build's output.
        style=Markup(built("studio.css")),  # noqa: S704
        script=Markup(script),  # noqa: S704
        project=project,
        data={
            "host": host,
            "project": project,
            "frame": frame,
            "gallery": json.loads(built("gallery.json")),
            "grammar": json.loads(grammar.read_bytes()),
        },
        **values,
    )


def _inline(script: str) -> str:
    """esbuild keeps `</script` out of its output, but `<!--` would confuse an HTML parser too."""
    return script.replace("<!--", r"\x3c!--")


def _hash(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
