import json
import re

from support import ROOT

from rulecore.syntax.grammar import grammar

FOLDER = ROOT / "grammar"
HIGHLIGHTING = json.loads((FOLDER / "rules.tmLanguage.json").read_text(encoding="utf-8"))


def values_of(key, part):
    if isinstance(part, dict):
        yield from [part[key]] if key in part else []
        part = list(part.values())
    for each in part if isinstance(part, list) else ():
        yield from values_of(key, each)


def test_the_highlighted_words_are_the_grammars_keywords():
    lists = re.findall(r"\(([a-z_|]+)\)", " ".join(values_of("match", HIGHLIGHTING)))
    highlighted = {word for listed in lists for word in listed.split("|")}
    keywords = {word for word in grammar().terminals if word.isalpha()}
    assert highlighted - {"me", "player_count"} == keywords


def test_every_pattern_compiles_and_every_part_is_used():
    for key in ("match", "begin", "end"):
        assert all(map(re.compile, values_of(key, HIGHLIGHTING)))
    included = {name.removeprefix("#") for name in values_of("include", HIGHLIGHTING)}
    assert included == set(HIGHLIGHTING["repository"])


def test_the_extension_names_files_that_exist():
    extension = ROOT / "editors" / "vscode"
    parts = json.loads((extension / "package.json").read_text(encoding="utf-8"))["contributes"]
    (grammar,), (language,) = parts["grammars"], parts["languages"]
    assert json.loads((FOLDER / grammar["path"]).read_text())["scopeName"] == grammar["scopeName"]
    assert json.loads((extension / language["configuration"]).read_text())["comments"]
