"""`why`, for the command line and for embedders."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping

from rulecore.api import save_format
from rulecore.api.analysis.meanings import sort_of
from rulecore.api.analysis.owners import variant_rules
from rulecore.api.arguments import as_count, as_seed, shown
from rulecore.api.game import Game, restore_translated
from rulecore.api.loading import Build, Ruleset, build
from rulecore.api.rules import Rules, build_of
from rulecore.errors import UsageError
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.link.given_files import Files
from rulecore.link.translations import as_record
from rulecore.playtest import bots, scenarios
from rulecore.playtest.why.adjustments import DoesItAdjust
from rulecore.playtest.why.fates import DoesItHappen
from rulecore.playtest.why.offers import CanItAnswer, CanItBeChosen
from rulecore.playtest.why.playing import Session
from rulecore.playtest.why.rules import DoesItFire
from rulecore.playtest.why.types import Explanation, Section
from rulecore.playtest.why.watcher import Question, Watcher
from rulecore.wording import counted, with_article

GAMES = 100
# After this many games that do not end, more would only waste time.
_PATIENCE = 2
_MOST_QUESTIONS = 20


def why(
    ruleset: Ruleset,
    name: str,
    *,
    variants: Iterable[Ruleset] = (),
    settings: Mapping[str, object] | None = None,
    files: Files | None = None,
    language: Ruleset | None = None,
    scenario: str | None = None,
    save: str | None = None,
    games: int = GAMES,
    players: int | None = None,
    bot: str = "random",
    seed: int = 0,
    moment: bool = False,
    progress: Callable[[int], object] | None = None,
) -> Explanation:
    """Why a rule, card, action or event does or does not apply. The answer tells every secret.

    It is watched in the scenarios with `scenario` in their title, or in the game that the text
    `save` holds, or else in trial games. `progress` is told how many of those have been played, and
    a true answer stops them. `moment` asks for a save from just before it first applies.
    """
    if not (isinstance(name, str) and isinstance(scenario, str | None)):
        raise UsageError("a name and a scenario's title are text")
    if scenario is not None and save is not None:
        raise UsageError("give a scenario or a save, not both")
    built = build(
        ruleset,
        variants,
        settings,
        scenarios="none" if scenario is None else "all",
        files=files,
        language=language,
    )
    built.sound()
    saved = None if save is None else restore_translated(save, as_record(built.translation))
    is_as_saved = saved is not None and _has_same_rules(built, saved)
    watcher = Watcher(build_of(saved.rules) if saved and is_as_saved else built)
    watcher.questions = _questions(watcher, name)
    session = Session(watcher)
    if scenario is not None:
        played = _run_scenarios(session, built, scenario)
    elif saved and save:
        Rules(built).describe(saved.players)
        if not is_as_saved:
            session.note("The save has other rules. Its seed and choices were played by these.")
        session.replay(saved, save_format.loads(save))
        played = "the saved game"
    else:
        counts = built.sound().ruleset.player_counts
        if players is not None:
            Rules(built).describe(players)
            counts = (players,)
        first, made = as_seed(seed), 0
        for made in range(1, as_count("games", games, least=1) + 1):
            number = as_seed(first + made - 1)
            session.trial(counts[(made - 1) % len(counts)], number, bots.bot(bot, seed=number))
            if session.unfinished == _PATIENCE or (progress and progress(made)):
                break
        played = f"{counted(made, 'trial game')} between {bot} bots"
    sections = [question.section() for question in watcher.questions]
    nearest = session.moment() if moment else None
    return {
        "name": name,
        "played": played,
        "sections": sections,
        "notes": session.notes,
        "moment": nearest,
    }


def _has_same_rules(built: Build, saved: Game) -> bool:
    """If so, the save's own are used, which keep its settings and its semantics."""
    own = build_of(saved.rules)
    has_same_texts = sorted(own.loader.texts.values()) == sorted(built.loader.texts.values())
    return has_same_texts and built.settings in ({}, own.settings)


def _run_scenarios(session: Session, built: Build, words: str) -> str:
    results = list(scenarios.run_scenarios(built, words))
    chosen = [each for each in results if each.title.lower() == words.lower()] or results
    if not chosen:
        raise UsageError(f"no scenario has {shown(words)} in its title")
    for result in chosen:
        session.scenario(result)
    return f'the scenario "{chosen[0].title}"' if len(chosen) == 1 else f"{len(chosen):,} scenarios"


def variant_rules_in(built: Build, result: scenarios.Result) -> list[Section]:
    """What each of the variants' own rules did in a scenario, the latest variant's first."""
    watcher = Watcher(built)
    rules = variant_rules(built)[:_MOST_QUESTIONS] if result.repeatable else []
    watcher.questions = [DoesItFire(watcher, rule) for rule in rules]
    if rules:
        Session(watcher).scenario(result)
    return [question.section() for question in watcher.questions]


def _questions(watcher: Watcher, name: str) -> list[Question]:
    """A card or procedure is also asked about the rules and adjustments that it puts in force."""
    ruleset = watcher.ruleset
    symbols = watcher.owners.symbols_called(name)
    names = {symbol.name for symbol in symbols}
    questions: list[Question] = []
    for symbol in symbols:
        event = symbol.play if isinstance(symbol, s.Entry) else symbol
        if isinstance(symbol, s.Rule):
            questions.append(DoesItFire(watcher, symbol))
        elif isinstance(event, s.Event):
            offers: list[Question] = [CanItAnswer(watcher, event, x) for x in event.answers]
            if event.is_playable and _may_be_asked_for(watcher, event):
                offers.append(CanItBeChosen(watcher, event))
            questions += [*offers, DoesItHappen(watcher, event, is_main=not offers)]
    lasting = (rule for rule in ruleset.all(s.Rule) if rule.rows and rule.name in names)
    questions += [DoesItFire(watcher, rule) for rule in lasting]
    for each in watcher.owners.adjustments():
        if each.function in symbols or each.code.name in names:
            questions.append(DoesItAdjust(watcher, each))
    if not questions:
        sort = with_article(sort_of(symbols[0]))
        raise UsageError(
            f"`{name}` is {sort}, and `why` is for a rule, card, action or event; "
            "`show` says what uses it"
        )
    return questions[:_MOST_QUESTIONS]


def _may_be_asked_for(watcher: Watcher, play: s.Event) -> bool:
    zones = watcher.ruleset.all(s.Zone)
    can_be_held = not play.face or any(x.is_playable and x.deck is play.deck for x in zones)
    return can_be_held and ops.ASK_TO_PLAY in watcher.ruleset.actions
