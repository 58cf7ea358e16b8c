"""Misspells one use of a name in the bundled rulesets at a time, and scores what `lint` says.

    python tools/mutate.py [--count 500] [--seed 1] [--misses]

A use is found from the syntax alone, so a name that the checker overlooks counts against it. Each
use is equally likely, and so is each kind of slip. No mutant is left out: one that happens to spell
another name, or a keyword, is scored like the rest.
"""

import argparse
import random
import string
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from attrs import fields

from rulecore.api.loading import build
from rulecore.diagnostics import Span
from rulecore.link.loaders import DiskLoader
from rulecore.syntax import nodes as n
from rulecore.syntax.parser import parse_file

KEYBOARD = ("1234567890_", "qwertyuiop", "asdfghjkl", "zxcvbnm")
# Where a name is introduced rather than used.
INTRODUCING = (n.Definition, n.Let, n.Option, n.Query, n.Scenario)
APPEARANCE = ("name", "text", "icon", "tint")


class Use(NamedTuple):
    ruleset: str
    span: Span
    name: str


def neighbours(letter):
    for row, keys in enumerate(KEYBOARD):
        if (place := keys.find(letter.lower())) >= 0:
            near = (
                other[max(place - 1, 0) : place + 2]
                for other in KEYBOARD[max(row - 1, 1) : row + 2]
            )
            return "".join(near).replace(letter, "") or string.ascii_lowercase
    return string.ascii_lowercase


def slips(word, at, chance):
    letter, before, after = word[at], word[:at], word[at + 1 :]
    near = chance.choice(neighbours(letter))
    return {
        "dropped letter": before + after,
        "doubled letter": before + letter * 2 + after,
        "swapped letters": before + after[:1] + letter + after[1:],
        "neighbouring key": before + near + after,
        "extra key": before + letter + near + after,
        "capital letter": word[0].upper() + word[1:],
        "plural": word[:-1] if word.endswith("s") else word + "s",
    }


def misspell(word, chance):
    while True:
        kind, typed = chance.choice([*slips(word, chance.randrange(len(word)), chance).items()])
        if typed and typed != word:
            return kind, typed


def introduces(node, part):
    if isinstance(node, n.Parameter):
        # With no type and no default, a parameter is also the name of its type.
        return part == "name" and bool(node.type or node.default)
    if isinstance(node, n.Clause):
        return part == "name" and node.word in (":", "target")
    return isinstance(node, INTRODUCING) and part in ("name", "variable", "seats")


def names_used(root):
    for node in n.walk(root):
        for part in fields(type(node)):
            value = getattr(node, part.name)
            for each in value if type(value) is tuple else (value,):
                if isinstance(each, n.Name) and not introduces(node, part.name):
                    yield each.span, each.text
        if isinstance(node, n.Composite) and node.span.file.endswith(".toml"):
            for clause in node.clauses:
                cells = [cell for cell in n.walk(clause) if isinstance(cell, n.Cell)]
                for cell in cells if clause.name.text not in APPEARANCE else ():
                    if cell.text.isidentifier():
                        yield cell.span._replace(column=cell.span.column + 1), cell.text


def all_uses():
    """Each use once, with the first ruleset that holds it."""
    found = {}
    for ruleset in DiskLoader().bundled():
        built = build(ruleset, scenarios="all")
        if built.report.failed:
            sys.exit(f"{ruleset} has errors already: {built.report.diagnostics[0]}")
        layers = built.linked.layers
        texts = {built.loader.shown_as(key): text for key, text in built.loader.texts.items()}
        roots = [node for layer in layers for node in layer.declarations]
        for file, text in texts.items():
            roots += parse_file(file, text).declarations if file.endswith(".rules") else ()
        lines = {file: text.split("\n") for file, text in texts.items()}
        for root in roots:
            if isinstance(root, n.Scenario) and root not in built.linked.scenarios:
                continue
            # An enum's entries point back at the place where its name is introduced.
            is_enum = lines[root.span.file][root.span.line - 1].startswith("enum ")
            for span, name in () if is_enum else names_used(root):
                # Titles and `x2` stand for fields whose names are not written.
                if lines[span.file][span.line - 1][span.column - 1 :].startswith(name):
                    found.setdefault(span[:3], Use(ruleset, span, name))
    return [found[place] for place in sorted(found)]


def lint_mutant(use, typed):
    path = Path(use.span.file)
    lines = path.read_text(encoding="utf-8").split("\n")
    line, start = lines[use.span.line - 1], use.span.column - 1
    lines[use.span.line - 1] = line[:start] + typed + line[start + len(use.name) :]
    unsaved = {path.resolve(): "\n".join(lines)}
    return build(use.ruleset, scenarios="all", unsaved=unsaved).report.diagnostics


def measure(count, seed, show=lambda line: None):
    chance = random.Random(seed)
    uses = all_uses()
    tally = Counter(uses=len(uses))
    for use in chance.sample(uses, count):
        kind, typed = misspell(use.name, chance)
        errors = lint_mutant(use, typed)
        here = [each for each in errors if (each.file, each.line) == use.span[:2]]
        results = {
            "on the right line": bool(here),
            "with the right suggestion": any(
                f"did you mean `{use.name}`" in (each.hint or "") for each in here
            ),
            "as the only error": len(errors) == len(here) == 1,
        }
        tally.update(results)
        if not all(results.values()):
            show(f"{use.span}: `{use.name}` as `{typed}` ({kind}), {len(errors)} errors")
            for each in (here + errors)[:1] + [each for each in errors if each not in here][:1]:
                show(f"    {each}")
    return tally


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--misses", action="store_true", help="list each mutant that fell short")
    options = parser.parse_args()
    tally = measure(options.count, options.seed, print if options.misses else lambda line: None)
    print(f"{options.count} of {tally.pop('uses'):,} uses misspelt, seed {options.seed}. Reported:")
    for result, count in tally.items():
        print(f"  {count / options.count:6.1%} {result}")


if __name__ == "__main__":
    main()
