"""A small game with a text of each kind, and its Icelandic."""

import json

import rulecore

GAME = """\
game "Garage"
  players 2

type item
  text = "Keep the {item} dry."
item car "Car"
item bike "Bicycle"

deck trick "Tricks"
  back = "a trick"
  window others(player)
zone hand "Hand" per player of trick
  seen by owner
  playable
card veto "Veto" in trick x4
  playable
  answers trick
  effect
    if event != none
      cancel event

setting prize "Prize" = 21
state note "Note" = "Nothing yet"

procedure main
  for player in players
    draw(trick, player.hand)
  log "{players[0]} holds {players[0].hand}."
  ask players[0] for item from every item "Which one?"
    note = "Sold: {item}"
    log "{players[0]} leaves without the {item}."
  log "{players[1]} gains {prize} point{plural(prize)}."
  ask_to_play(players[0], "Your move?")
  win([players[if note == "Sold: Car" and car.name == "Car" then 0 else 1]], "That is all.")
"""
HEADER = (
    'msgid ""\nmsgstr ""\n"Content-Type: text/plain; charset=UTF-8\\n"\n"Plural-Forms: {}\\n"\n'
)
ICELANDIC_RULE = "nplurals=2; plural=(n % 10 != 1 || n % 100 == 11);"
WORDS = {
    "Garage": "Bílskúr",
    "Car": "Bíll |þf: bílinn |ef: bílsins",
    "a trick": "brella |þgf: brellu",
    "Veto": "Neitun |þgf: Neitun",
    "Keep the {item} dry.": "Ekki bleyta {item:þf}.",
    "{player} holds {cards}.": "{player} heldur á {cards:þgf}.",
    "Which one?": "Hvort?",
    "Sold: {item}": "Búið að selja {item:þf}",
    "{player} leaves without the {item}.": "Án {item:ef} fer {player}.",
    ("{player} gains {prize} point.", "{player} gains {prize} point{plural(prize)}."): (
        "{player} fær {prize} punkt.",
        "{player} fær {prize} punkta.",
    ),
    "That is all.": "Búið.",
}


def catalog(words=WORDS, rule=ICELANDIC_RULE):
    def quoted(text):
        return json.dumps(text, ensure_ascii=False)

    entries = [HEADER.format(rule)]
    for original, translation in words.items():
        if isinstance(original, str):
            entries.append(f"msgid {quoted(original)}\nmsgstr {quoted(translation)}\n")
        else:
            forms = "".join(f"msgstr[{n}] {quoted(x)}\n" for n, x in enumerate(translation))
            one, many = map(quoted, original)
            entries.append(f"msgid {one}\nmsgid_plural {many}\n{forms}")
    return "\n".join(entries)


def garage(po=None, language="is", game=GAME, **more):
    files = {"game.rules": game, f"{language or 'is'}.po": catalog() if po is None else po}
    return rulecore.load("game.rules", files=files, language=language, **more)


def played(rules):
    game = rules.new_game(2, seed=1)
    for seat, option in ((0, "car"), (0, "veto"), (1, "veto")):
        game.choose(seat, option)
    return game


def story(game, seat=None):
    return [entry["text"] for entry in game.log(seat)]
