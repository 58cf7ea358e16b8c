"""Every case in corpus/ gives exactly the errors that it is marked with. See support/corpus.py."""

from pathlib import Path

import pytest
from support import advanced, run
from support.corpus import cases, untyped

import rulecore
from rulecore.api.loading import build

CASES = list(cases())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(case, tmp_path):
    entry, variants = case.write(tmp_path)
    built = build(entry, variants, case.settings, scenarios="all")
    found = built.report.diagnostics
    problems = []
    for file, line, code, at, words in case.expected:
        source = case.files[file][line - 1]
        matching = [
            each
            for each in found
            if (Path(each.file), each.line, each.code) == (tmp_path / file, line, code)
            and source[each.column - 1 :].startswith(at or "")
            and all(part in str(each).partition("]: ")[2] for part in (words or "").split(" ... "))
        ]
        if matching:
            found.remove(matching[0])
        else:
            problems.append(f"missing: {file}:{line}: {code} @{at}: {words}")
    problems += [f"surplus: {each}".replace(f"{tmp_path}/", "") for each in found]
    assert not problems, "\n".join(problems)
    if not case.expected:
        _plays(built, entry, variants)


def _plays(built, entry, variants):
    assert untyped(built) == []
    game = rulecore.load(entry, variants=variants).new_game(2, seed=1)
    assert advanced(game, 1, 100).outcome
    if built.checked.ruleset.scenarios:
        result = run("test", entry, *(part for each in variants for part in ("--with", each)))
        assert result.exit_code == 0, result.output
