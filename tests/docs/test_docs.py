"""Runs the examples in the README and the docs, and follows their links.

A `rules` block is a whole ruleset and a `python` block a whole program. On the pages that are read
at a terminal, the `console` blocks are run in order, in one folder: a block marked `file=NAME` is
saved there, or applied if it is a `diff`, and `...` in an answer stands for anything.
"""

import re
import shlex
import subprocess
import sys
import textwrap
from typing import NamedTuple
from urllib.parse import unquote

import pytest
from support import ROOT, run

from rulecore.api.linting import examine
from rulecore.playtest.scenarios import run_scenarios

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# Its examples are wrong on purpose, and are tested where the page is generated.
GENERATED = ROOT / "docs/diagnostics.md"
FENCE = re.compile(r"^( *)(`{3,})(\w*)(?: file=(\S+))?.*\n((?:.*\n)*?)\1\2$", re.MULTILINE)


class Block(NamedTuple):
    place: str
    language: str
    file: str | None
    text: str


def blocks(page):
    text = page.read_text(encoding="utf-8")
    for found in FENCE.finditer(text):
        line = text.count("\n", 0, found.start()) + 1
        body = textwrap.dedent(found[5]) if found[1] else found[5]
        yield Block(f"{page.name}:{line}", found[3], found[4], body)


def examples(language):
    return [
        pytest.param(block, id=block.place)
        for page in PAGES
        for block in blocks(page)
        if block.language == language and page != GENERATED
    ]


@pytest.mark.parametrize("block", examples("rules"))
def test_a_rules_example_lints_clean_and_passes_its_scenarios(block, write):
    built = examine(write(block.text, "example.rules"))
    assert [str(each) for each in built.report.diagnostics] == []
    assert [result for result in run_scenarios(built) if result.failure] == []


@pytest.mark.parametrize("block", examples("python"))
def test_a_python_example_runs(block, write, tmp_path):
    command = [sys.executable, "-X", "utf8", write(block.text, "example.py")]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, input=b"", timeout=300)
    assert result.returncode == 0, result.stderr.decode(errors="replace")


def patched(text, diff):
    """Lines that a diff only adds go at the end."""
    old, new = (
        "".join(line[1:] for line in diff.splitlines(keepends=True) if line[0] == sign)
        for sign in "-+"
    )
    assert not old or text.count(old) == 1
    return text.replace(old, new) if old else text + new


def check_commands(block):
    for step in re.split(r"^\$ ", block.text, flags=re.MULTILINE)[1:]:
        command, _, answer = step.partition("\n")
        program, *arguments = shlex.split(command)
        assert program == "rulecore"
        result = run(*arguments, input="")
        report = f"{block.place}: {command}\n{result.output}"
        assert result.exit_code == int(answer.startswith("error")), report
        parts = (re.escape(part.strip()) for part in (answer or "...").split("..."))
        assert re.fullmatch(".*".join(parts), result.output.strip(), re.DOTALL), report


@pytest.mark.parametrize("name", ["tutorial.md", "authoring.md", "translation.md"])
def test_a_reader_who_follows_the_page_sees_what_it_shows(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Leaving a game saves it, which must not touch the real home folder.
    for variable in ("HOME", "USERPROFILE", "XDG_DATA_HOME", "XDG_STATE_HOME"):
        monkeypatch.setenv(variable, str(tmp_path))
    steps = [b for b in blocks(ROOT / "docs" / name) if b.file or b.language == "console"]
    assert steps
    for block in steps:
        if not block.file:
            check_commands(block)
            continue
        file, text = tmp_path / block.file, block.text
        if block.language == "diff":
            text = patched(file.read_text(encoding="utf-8"), text)
        file.write_text(text, encoding="utf-8")


def prose(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    without_code = re.sub(r"`[^`\n]*`", "code", prose(page))
    for target in re.findall(r'(?:\]\(|src=")([^)\s"]+)', without_code):
        if not re.match(r"[a-z]+:", target):
            path, _, anchor = unquote(target).partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    broken = [
        f"{path.name}#{anchor}".rstrip("#")
        for path, anchor in links(page)
        if not path.exists() or (anchor and path.suffix == ".md" and anchor not in anchors(path))
    ]
    assert broken == []


def test_the_readme_links_to_every_page():
    readme, *others = PAGES
    assert set(others) - {path for path, _ in links(readme)} == set()
