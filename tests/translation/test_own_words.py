"""rulecore's Icelandic catalog is also the list of its own words, so it must have them all."""

import ast
import json
import re
from html.parser import HTMLParser

import polib
from support import ROOT

from rulecore.translation.catalogs import PoFile, english_of, holes_left_out, read_catalog

CATALOG = ROOT / "rulecore/translation/is.po"
SOURCE = ROOT / "rulecore"
BROWSER = SOURCE / "frontends/browser"
STRING = r'"(?:[^"\\]|\\.)*"'
CALL = re.compile(rf"\b(?:say|arrange|sayCounted)\(({STRING})(?:, ({STRING}))?")
SAYING = {"say", ".say", "._say", "say_counted", ".say_counted", ".sentence"}
# Pages look these up as they arrive, from the table or from transport.js.
NOTICES = re.compile(rf"(?:StaleError\(|_FAILED = |MOVED_ON = |trouble: |Refusal\()({STRING})")


def nodes(folder, mentioning):
    for file in folder.rglob("*.py"):
        if re.search(mentioning, text := file.read_text(encoding="utf-8")):
            yield from ast.walk(ast.parse(text))


def called(node):
    """A method's name starts with a dot."""
    if isinstance(node, ast.Call):
        return getattr(node.func, "id", None) or f".{getattr(node.func, 'attr', '')}"


class Page(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.words, self.tag = [], ""
        self.feed(file.read_text(encoding="utf-8").partition("<body")[2].partition(">")[2])

    def handle_starttag(self, tag, attributes):
        self.tag = tag
        self.words += [value for name, value in attributes if name in ("aria-label", "title")]

    def handle_endtag(self, tag):
        self.tag = ""

    def handle_data(self, data):
        if self.tag not in ("kbd", "code", "noscript") and re.search("[A-Za-z]", data):
            self.words.append(data.strip())


def interface_words():
    """Each text, or its singular and plural."""
    for node in nodes(SOURCE, r"say\w*\(|sentence\(\s*\""):
        if called(node) in SAYING and node.args and isinstance(node.args[0], ast.Constant):
            yield tuple(argument.value for argument in node.args)
    for file in [*BROWSER.glob("static/*.js"), *SOURCE.glob("frontends/rulebook/*/*.html")]:
        for found in CALL.findall(file.read_text(encoding="utf-8")):
            yield tuple(json.loads(each) for each in found if each)
    for file in (BROWSER / "table.py", BROWSER / "static/transport.js"):
        yield from ((json.loads(x),) for x in NOTICES.findall(file.read_text(encoding="utf-8")))
    for file in BROWSER.glob("static/*.html"):
        yield from ((words,) for words in Page(file).words if words != "rulecore")


def test_the_catalog_has_just_the_words_that_the_tables_and_the_rulebook_say():
    said = {words[-1] for words in interface_words()}
    listed = {english_of(x) for x in polib.pofile(CATALOG) if x.msgctxt == "interface"}
    assert said - listed == set(), f"add these to {CATALOG}"
    assert listed - said == set(), f"take these out of {CATALOG}"


def test_the_catalog_has_the_engines_sentences():
    catalog = read_catalog(PoFile("is.po", CATALOG.read_text(encoding="utf-8")))
    templates = [
        node.args[0] for node in nodes(SOURCE / "engine", "Template") if called(node) == "Template"
    ]
    fixed = [x for x in templates if all(isinstance(piece, ast.Constant) for piece in x.elts)]
    sentences = {x for x in map(ast.literal_eval, fixed) if re.search("[a-z]", "".join(x))}
    assert len(sentences) > 4
    assert sentences - catalog.texts.keys() == set()


def test_every_entry_is_sound():
    catalog = read_catalog(PoFile("is.po", CATALOG.read_text(encoding="utf-8")))
    assert catalog.flaws == []
    assert len(catalog.placed) == len(polib.pofile(CATALOG))
    assert [span.line for span, message in catalog.placed if holes_left_out(message)] == []
