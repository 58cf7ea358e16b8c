"""Prints traces, and the sections of a `why`, for the commands that share them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from rulecore.frontends.shared.sanitize import sanitize

if TYPE_CHECKING:
    from rulecore.playtest.tracing import Step
    from rulecore.playtest.why.types import Section

_CHANGE_WIDTH = 44


def section_lines(section: Section) -> Iterator[str]:
    place = click.style(sanitize(f"{section['file']}:{section['line']}"), dim=True)
    yield f"{click.style(sanitize(section['title']), bold=True)}.  {place}"
    for step in section["steps"]:
        yield f"  {sanitize(step['text'])}"
        if step["example"]:
            yield f"    {sanitize(step['example'])}"


def echo_step(step: Step) -> None:
    text = sanitize(step.text)
    if step.kind == "change":
        origin = (
            [f"{step.source.span.file}:{step.source.span.line} in {step.source.routine}"]
            if step.source
            else []
        )
        origin += [f"during {step.during}"] if step.during else []
        text = f"    {text:<{_CHANGE_WIDTH}}  {click.style(sanitize(', '.join(origin)), dim=True)}"
    click.echo(click.style(f"> {text}", "cyan") if step.kind == "choice" else text)
