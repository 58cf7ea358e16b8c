"""Secrets that reach those who may not see them, or that bots are left to read.

Each routine is judged alone. A card counts as hidden if it comes from a zone that somebody cannot
see, and the routine does nothing that might show that card.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from rulecore import kinds as k
from rulecore.diagnostics import Span
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.ir.callgraph import with_callers
from rulecore.ir.signatures import READS_FACE, READS_SEEN, SHOWS
from rulecore.lint.flow import Flow, state_of
from rulecore.lint.reporter import Finding
from rulecore.lint.subject import Subject
from rulecore.lint.taint import NOWHERE, Origin, Origins, Taint, of_result, union

NEEDS_WHOLE_GAME = True


class Leak(NamedTuple):
    span: Span
    origins: set[Origin]
    why: str
    hint: str | None = None


_LOG = "everyone can see the log"
_ASKED = "the player who is asked may not have seen it"
_WHO_IS_ASKED = "everyone can see who is asked"
_IN_A_TEXT = "; a whole card in a text is named only to those who have seen it"
_SECRETLY = "ask everyone who might qualify, with `ask ... secretly` and the test in its `where`"
_KEEP_IN_STATE = "work it out after the question, or keep it in state that is `seen by` some"
_ASKING = (ops.CHOOSE, ops.CHOOSE_SEVERAL)
# The operations that pick cards out, each with the place of the argument that they pick from.
_PICKING = {ops.CHOOSE: 1, ops.CHOOSE_SEVERAL: 1, ops.RANDOM: 0, ops.DRAW: 1}


def check(subject: Subject) -> Iterator[Finding]:
    is_topmost, elsewhere = subject.reporter.is_topmost, dict[s.Routine, Leak]()
    for leak in _leaks(subject):
        # A variant that makes a secret of what its game shows is told so once, in its own file.
        for origin in [] if is_topmost(leak.span) else [*leak.origins]:
            if origin.state and (viewers := origin.state.viewers) and is_topmost(viewers.span):
                elsewhere.setdefault(viewers, leak)
                leak.origins.remove(origin)
        if leak.origins:
            yield _finding(leak)
    for viewers, leak in elsewhere.items():
        yield Finding(viewers.span, f"the rules give this away at {leak.span}: {leak.why}")
    for state, stores in subject.secrets.derived.items():
        if state.viewers and not state.guesses:
            message = f"bots cannot guess `{state.name}`, which is worked out at {stores[0].span}"
            hint = "add `guess from` and its likely values; until then they assume its first value"
            yield Finding(state.viewers.span, message, hint)
    for routine, flow in subject.flows.items():
        if flow.uses(*_ASKING) and flow.uses(ops.DIE, ops.RANDOM):
            yield from _unshown_rolls(routine)


def _finding(leak: Leak) -> Finding:
    origin = min(leak.origins, key=lambda each: each.name)
    if origin.state:
        hint = "write `disclose(...)` round it, if everyone may know"
        return Finding(leak.span, f"this gives away `{origin.name}`: {leak.why}", leak.hint or hint)
    hint = "`reveal` the card first, if everyone may know it"
    hint += _IN_A_TEXT if leak.why in (_LOG, _ASKED) else ""
    message = f"this gives away a hidden card of `{origin.name}`: {leak.why}"
    return Finding(leak.span, message, leak.hint or hint)


def _leaks(subject: Subject) -> Iterator[Leak]:
    ruleset, flows = subject.ruleset, subject.flows
    hidden = frozenset(
        zone.name
        for program in subject.programs
        for zone in program.zones
        if zone and ~zone.viewers & ((1 << program.players) - 1)
    )
    reading = with_callers(ruleset.routines, (x for x, flow in flows.items() if _reads(flow)))
    revealing = with_callers(ruleset.routines, (x for x, flow in flows.items() if flow.has(SHOWS)))
    displays = {x.read for x in ruleset.readouts if x.word == "display" and not x.viewers}
    plays = {
        code: play for play in ruleset.events for code in (play.cost, play.body) if play.targets
    }
    results: dict[s.Routine, Origins] = {}
    for routine, flow in flows.items():
        if routine not in reading:
            continue
        is_careful = flow.has(READS_SEEN) or not revealing.isdisjoint(routine.calls)
        taint = Taint(frozenset() if is_careful else hidden, results)
        if routine.mode == "procedure" or routine in displays:
            tracker = _Tracker(taint, plays.get(routine), is_display=routine in displays)
            tracker.follow(routine.body, NOWHERE)
            yield from tracker.leaks
        else:
            results[routine] = of_result(routine, taint)


def _reads(flow: Flow) -> bool:
    states = map(state_of, flow.uses(ops.STATE))
    is_about_cards = flow.has(READS_FACE) or bool(flow.uses(ops.BURY))
    return is_about_cards or any(state and state.viewers for state in states)


class _Tracker:
    def __init__(self, taint: Taint, play: s.Event | None, *, is_display: bool) -> None:
        self._taint = taint
        self._is_display = is_display
        self._exposed: set[str] = set()
        self._has_shown = False
        # The `let`s that hold a secret, and those of them that were held while someone was asked.
        self._held: dict[ir.Variable, Origins] = {}
        self._stale: dict[ir.Variable, Origins] = {}
        # The lists of what passes a secret test, and the loops over players who do.
        self._filtered: dict[ir.Variable, Origins] = {}
        self.leaks: list[Leak] = []
        if play:
            for field, target in zip(play.parameters[2:], play.targets, strict=True):
                if candidates := target.candidates.formula:
                    taint.sources[field.name] = taint.source(candidates)

    def follow(self, block: ir.Block, guards: Origins) -> None:
        """`guards` are the secrets that decide whether the block runs."""
        taint = self._taint
        for node in block:
            self._notice_stale(node)
            inner = guards
            match node:
                case ir.Assign(target=ir.Local(variable=variable)):
                    taint.bind(variable, node.value)
                    taint.aliases[variable] = taint.who(node.value)
                    if isinstance(node.value, ir.Query) and not node.value.summary:
                        self._filtered[variable] = taint.depends(node.value.condition)
                    if variable.is_from_let:
                        self._held[variable] = taint.shown(node.value)
                case ir.Assign(target=ir.State(subject=state)) if not state.viewers:
                    self._store(state, node.value)
                case ir.For():
                    inner |= self._loop(node)
                case ir.If():
                    inner |= taint.depends(node.condition)
                case ir.Run():
                    self._run(node.action, node.result, guards)
                case ir.Return(value=value) if value and self._is_display:
                    self._publish(value, "everyone can see a display")
            for each in ir.blocks(node):
                self.follow(each, inner)

    def _loop(self, loop: ir.For) -> Origins:
        self._taint.bind(loop.variable, loop.source)
        if isinstance(loop.source, ir.Query) and loop.source.condition:
            self._taint.pick(loop.variable, loop.source)
        if loop.variable.type is t.PLAYER:
            self._filtered[loop.variable] = self._taint.depends(loop.source)
        return self._filtered.get(loop.variable, NOWHERE)

    def _store(self, state: s.StateVariable, value: ir.Expr) -> None:
        if not state.name.startswith("_"):
            self._publish(value, f"everyone can see `{state.name}`")
        elif not state.guesses:
            hint = "give it a `guess from` line with its likely values"
            self._leak(value.span, self._taint.shown(value), f"bots read `{state.name}`", hint)

    def _notice_stale(self, statement: ir.Statement) -> None:
        own = (each for each in ir.children(statement) if isinstance(each, ir.Expr))
        for part in ir.walk(*own) if self._stale else ():
            if isinstance(part, ir.Local) and (origins := self._stale.pop(part.variable, None)):
                why = "bots read a `let` that is held while they are asked"
                self._leak(part.variable.span, origins, why, _KEEP_IN_STATE)

    def _publish(self, value: ir.Expr, why: str) -> None:
        looped = self._filtered.get(value.variable) if isinstance(value, ir.Local) else None
        self._leak(value.span, looped or self._taint.shown(value), why)

    def _leak(self, span: Span, origins: Origins, why: str, hint: str | None = None) -> None:
        if hidden := {each for each in origins if each.state or each.name not in self._exposed}:
            self.leaks.append(Leak(span, hidden, why, hint))

    def _expose(self, origins: Origins) -> None:
        """A card may be named just before it is shown, but showing another does not excuse that."""
        for shown in origins:
            self._exposed.add(shown.name)
            for leak in self.leaks:
                if leak.why != _WHO_IS_ASKED:
                    excused = [x for x in leak.origins if shown.pick in (None, x.pick)]
                    leak.origins.difference_update(x for x in excused if x.name == shown.name)

    def _ask(self, action: ir.Choose, guards: Origins) -> None:
        taint, (seat, offered, *wording) = self._taint, action.arguments
        asked = taint.who(seat)

        def others(origins: Origins) -> Origins:
            return frozenset(each for each in origins if each.owner not in (None, asked))

        if not action.subject.is_secret:
            # Nobody is asked if a `where` leaves no candidates.
            filters = (
                self._filtered.get(offered.variable) if isinstance(offered, ir.Local) else None
            )
            self._leak(action.span, guards | (filters or NOWHERE), _WHO_IS_ASKED, _SECRETLY)
        for variable, origins in self._held.items():
            if unknown := frozenset(x for x in origins if x.owner is None or x.owner != asked):
                self._stale[variable] = unknown
        for part in ir.walk(*wording):
            if isinstance(part, ir.Query):
                taint.bind(part.variable, part.source)
            elif isinstance(part, ir.Phrase):
                for hole in part.arguments:
                    self._leak(hole.span, others(taint.shown(hole)), _ASKED)

    def _run(self, action: ir.Applied, result: ir.Variable | None, guards: Origins) -> None:
        taint, operation, given = self._taint, action.operation, action.arguments
        is_from_the_open = operation is ops.DRAW and not taint.source(given[0])
        if result and operation in _PICKING and not is_from_the_open:
            taint.pick(result, given[_PICKING[operation]])
        if result and operation is ops.RANDOM:
            taint.pick_by_chance(result, given[0])
        if operation is ops.BURY and given[3:] and isinstance(depth := given[2], ir.Local):
            taint.hide_in(depth.variable, given[1])
        self._has_shown |= operation is ops.SHOW
        if isinstance(action, ir.Choose) and not self._has_shown:
            self._ask(action, guards)
        elif operation is ops.LOG and isinstance(given[0], ir.Phrase):
            for hole in given[0].arguments:
                self._publish(hole, _LOG)
        elif operation in (ops.PUT, ops.DRAW):
            if not taint.source(given[1]):
                self._expose(taint.source(given[0]))
            elif isinstance(given[0], ir.Local) and operation is ops.PUT and taint.source(given[0]):
                taint.pick(given[0].variable, given[1])
        elif operation in (ops.REVEAL, ops.PLAY, ops.RUN, ops.RAISE) or _shows_all(action):
            self._expose(union(taint.source(x) for x in given if x.type.mentions(k.CARD)))
        if isinstance(action, ir.NewEvent):
            for field, value in zip(action.subject.parameters, given, strict=False):
                if not field.name.startswith("_"):
                    self._publish(value, f"everyone can see the fields of `{action.subject.name}`")


def _shows_all(action: ir.Applied) -> bool:
    viewers = action.arguments[1] if action.operation is ops.SHOW else None
    return ir.is_op(viewers, ops.PLAYERS, ops.CALL)


def _unshown_rolls(routine: s.Routine) -> Iterator[Finding]:
    """A die or random pick that is kept in a `let`, and first used after someone is asked."""
    fresh: dict[ir.Variable, None] = {}
    stale: dict[ir.Variable, None] = {}
    target: ir.Node | None = None
    for node in ir.walk(*routine.body):
        match node:
            case ir.Run(
                result=ir.Variable() as result, action=ir.Op(operation=ops.DIE | ops.RANDOM)
            ):
                if not result.type.mentions(k.CARD):
                    fresh[result] = None
            case ir.Assign(target=ir.Local(variable=name), value=ir.Local(variable=source)):
                if source in fresh:
                    fresh[name], target = None, node.target
            case ir.Choose():
                used = {x.variable for x in ir.walk(node) if isinstance(x, ir.Local)}
                stale.update(dict.fromkeys(each for each in fresh if each not in used))
                fresh.clear()
            case ir.Local(variable=name) if name in stale:
                del stale[name]
                message = f"bots can read `{name.name}` while they are asked, and people cannot"
                hint = "`log` it, or roll after the question, or keep it in state `seen by nobody`"
                yield Finding(name.span, message, hint)
            case ir.Local(variable=name) if node is not target:
                fresh.pop(name, None)
