import ast
import json
import re
import runpy
import shutil

import pytest
from support import ROOT, run

from rulecore.api import explanations
from rulecore.playtest.probing import firings

REPORTERS = {"CompileError", "Diagnostic", "error", "warning"}


def codes_in_source():
    yield from (
        file.stem.replace("_", "-") for file in (ROOT / "rulecore/lint/warnings").glob("[a-z]*.py")
    )
    yield firings.CODE
    for file in (ROOT / "rulecore").rglob("*.py"):
        for call in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if not (isinstance(call, ast.Call) and call.args):
                continue
            name = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
            if name in REPORTERS:
                texts = [x.value for x in ast.walk(call.args[0]) if isinstance(x, ast.Constant)]
                yield from (x for x in texts if re.fullmatch(r"[a-z]+(-[a-z]+)*", str(x)))


def lint_example(code, text, folder):
    """A block that opens with a comment naming a file is that file. The last block is linted."""
    shutil.copy(explanations.EXAMPLE_GAME, folder)
    for block in re.findall(r"^```\w*\n(.*?)^```$", text, re.MULTILINE | re.DOTALL):
        named = re.match(r"# ([\w/]+\.(?:rules|toml|po))\n", block)
        encoding = re.match(r"# Saved as (.*)", block)
        file = folder / (named[1] if named else "mine.rules")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(block, encoding=encoding[1] if encoding else "utf-8")
    games = 1 if "in play" in explanations.headline(code)[0] else 0
    more = "".join(re.findall("^# With (.*)", text, re.MULTILINE)).split()
    return json.loads(run("lint", file, "--format", "json", "--play", games, *more).stdout)


def test_every_code_has_a_page_and_every_page_a_code():
    # A failed scenario is annotated as a diagnostic is, but explains itself.
    assert sorted(set(codes_in_source()) - {"scenario"}) == explanations.codes()


@pytest.mark.parametrize("code", explanations.codes())
def test_the_mistake_gives_its_code_and_the_mended_form_is_clean(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    _, mistake, mended = re.split(r"^(?:Mistake|Mended):$", explanations.page(code), flags=re.M)
    severity = explanations.headline(code)[0].split()[0]
    found = lint_example(code, mistake, tmp_path)
    assert {(each["code"], each["severity"]) for each in found} == {(code, severity)}
    assert lint_example(code, mended, tmp_path) == []


def test_the_docs_page_is_current():
    tool = runpy.run_path(str(ROOT / "tools" / "diagnostics_page.py"))
    written = tool["PAGE"].read_text(encoding="utf-8")
    assert written == tool["render"](), "run: python tools/diagnostics_page.py"


@pytest.mark.parametrize("typed", ["unread-state", "warning[unread-state]:", "Unread-State"])
def test_explain_shows_a_page(typed):
    result = run("explain", typed)
    assert result.exit_code == 0
    assert result.stdout.startswith("unread-state\n\nWarning: state is never read.")
    assert "\n    extends race\n" in result.stdout
    assert "```" not in result.stdout


def test_explain_alone_lists_the_codes():
    assert [line.split()[0] for line in run("explain").stdout.splitlines()] == explanations.codes()


@pytest.mark.parametrize(
    ("typed", "said"), [("unread-stat", "did you mean `unread-state`?"), ("../x", "lists them")]
)
def test_an_unknown_code_is_wrong_usage(typed, said):
    result = run("explain", typed)
    assert result.exit_code == 2
    assert said in result.stderr
