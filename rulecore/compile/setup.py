"""Works out all that is fixed before play: settings, tables, zones, cards and the first state."""

from __future__ import annotations

from itertools import count, product

from rulecore import limits
from rulecore.compile.instance import Instance
from rulecore.diagnostics import CompileError
from rulecore.engine import program as p
from rulecore.engine.state import EVERYONE, NoHome
from rulecore.engine.values import value_id
from rulecore.engine.zones import viewers_mask
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.ir.layout import ZONES_PER_DECK, too_much_state
from rulecore.ir.ruleset import owner_count, require_in_range
from rulecore.wording import humanised


def set_up(instance: Instance) -> None:
    _Setup(instance).run()


class _Setup:
    def __init__(self, instance: Instance) -> None:
        self._instance = instance
        self._program = instance.program
        self._ruleset = instance.ruleset
        self._layout = instance.compiled.layout
        self._decks: dict[s.Deck | None, p.Deck] = {}

    def run(self) -> None:
        instance, program, ruleset = self._instance, self._program, self._ruleset
        instance.load(instance.compiled.setup)
        program.slots = [0] * self._layout.size
        program.zones = [None] * (self._layout.seats + self._layout.bag_offset)
        program.face_table = instance.table(ruleset.faces)
        self._make_zones()
        for setting in ruleset.all(s.Setting):
            self._settle_setting(setting)
        self._settle_tables()
        self._set_viewers()
        self._make_cards()
        self._make_state()
        # The columns are tuples by now, and the cards exist.
        instance.bind(instance.compiled.setup)
        self._name_events()

    def _count(self, owner: t.Type) -> int:
        return owner_count(owner, self._program.players)

    def _name_events(self) -> None:
        instance, program = self._instance, self._program
        names, texts = (program.face_table.columns[look].values for look in ("name", "text"))
        for event in self._ruleset.events:
            kind = instance.kind(event)
            kind.is_play, kind.label = event.is_play, event.label
            kind.text = instance.evaluate(event.text) if event.text else ""
            if event.face:
                kind.label, kind.text = names[event.face.number], texts[event.face.number]
        program.events = tuple(map(instance.kind, self._ruleset.events))
        faces = self._ruleset.faces.entries
        program.plays = tuple(instance.kind(face.play) for face in faces if face.play)

    def _settle_setting(self, setting: s.Setting) -> None:
        instance = self._instance
        (value,) = instance.settle(setting, 1)
        bounds = instance.evaluate(setting.bounds) if setting.bounds else None
        if bounds:
            span = (instance.overrides.get(setting) or setting.value or setting).span
            require_in_range(setting.name, value, bounds, span)
        value_type = instance.runtime_type(setting.type)
        self._program.settings.append(
            p.Setting(setting.id, setting.label, value_type, value, bounds)
        )

    def _settle_tables(self) -> None:
        instance, types = self._instance, self._ruleset.all(s.EntryType)
        for owner in (self._ruleset.faces, *types):
            for name, field in instance.fields(owner).items():
                instance.table(owner).columns[name].values = instance.settle(
                    field, len(owner.entries)
                )
        self._program.tables = tuple(map(instance.table, types))

    def _add_zone(self, slot: int, zone: p.Zone, per: t.Type | None = None, owner: int = 0) -> None:
        if per:
            zone.owner_type, zone.owner = self._instance.runtime_type(per), owner
            suffix = value_id(self._program, zone.owner_type, owner).removeprefix("seat:")
            zone.id = f"{zone.name}:{suffix}"
        zone.bag = slot + self._layout.bag_offset
        self._program.zones[slot] = zone
        self._program.slots[slot] = ()

    def _make_zones(self) -> None:
        for place, each in enumerate(self._ruleset.all(s.Deck)):
            self._decks[each] = self._make_deck(each, self._layout.destroyed + place)
        self._program.decks = tuple(self._decks.values())
        for declared in self._ruleset.all(s.Zone):
            deck = self._decks[declared.deck]
            is_shared = deck.homes[0].owner is None
            for owner in range(self._count(declared.owner) if declared.owner else 1):
                is_own = not is_shared and declared.owner is t.PLAYER
                home = deck.homes[owner * is_own] if is_shared or is_own else NoHome(declared.name)
                zone = p.Zone(declared.id, declared.id, declared.label, deck, home)
                zone.is_sorted, zone.is_playable = declared.is_sorted, declared.is_playable
                self._add_zone(self._layout.slot[declared] + owner, zone, declared.owner, owner)

    def _make_deck(self, declared: s.Deck, destroyed: int) -> p.Deck:
        name, label, actions = declared.id, declared.label, self._ruleset.actions
        owners = range(self._program.players) if declared.is_per_player else [None]
        firsts = count(self._layout.slot[declared], ZONES_PER_DECK)
        homes = tuple(
            p.Home(x, x + 1, x + 2, owner) for owner, x in zip(owners, firsts, strict=False)
        )
        faces = tuple(face.number for face in declared.entries)
        deck = p.Deck(
            name, label, declared.text, declared.back, tuple(declared.fields), homes, faces
        )
        deck.has_pools = declared.is_per_player
        deck.has_extras = bool(deck.has_pools or self._ruleset.moved or ops.DESTROY in actions)
        deck.has_twins = declared.is_per_player or ops.MAKE in actions
        for home in homes:
            per, owner = (None, 0) if home.owner is None else (t.PLAYER, home.owner)
            self._add_zone(home.pile, p.Zone(name, name, label, deck, home, viewers=0), per, owner)
            for slot, part in ((home.discards, "discards"), (home.in_play, "in_play")):
                zone = p.Zone(
                    f"{name}.{part}", f"{name}.{part}", f"{label} {humanised(part)}", deck, home
                )
                self._add_zone(slot, zone, per, owner)
        if ops.DESTROY in actions:
            deck.destroyed, gone = destroyed, f"{name}.destroyed"
            self._add_zone(
                destroyed, p.Zone(gone, gone, "Out of the game", deck, homes[0], viewers=0)
            )
        return deck

    def _set_viewers(self) -> None:
        program, zones = self._program, self._ruleset.all(s.Zone)
        for declared in (zone for zone in zones if zone.viewers):
            for owner in range(self._count(declared.owner) if declared.owner else 1):
                zone = program.zones[self._layout.slot[declared] + owner]
                zone.viewers = viewers_mask(self._instance.evaluate(declared.viewers, owner))
                is_hand = zone.viewers not in (0, EVERYONE)
                is_blind = declared.owner is t.PLAYER and not zone.viewers >> owner & 1
                zone.is_blind = is_hand and is_blind and program.semantics.has_blind_hands
                zone.is_held = is_hand and not zone.is_blind
                if not zone.viewers:
                    zone.deck.has_pools = zone.deck.has_extras = True
        playable = [self._layout.slot[zone] for zone in zones if zone.is_playable]
        program.playable = program.hands = tuple(
            tuple(slot + seat for slot in playable) for seat in range(program.players)
        )

    def _make_cards(self) -> None:
        program, faces = self._program, self._ruleset.faces
        program.face_decks = tuple(self._decks[face.type.deck] for face in faces.entries)
        cards: list[int] = []
        for face, copies in zip(
            faces.entries, program.face_table.columns["copies"].values, strict=True
        ):
            span = faces.fields["copies"].cells[face.number].span
            if not 0 <= copies <= limits.COPIES:
                message = f"a card has from 0 to {limits.COPIES:,} copies, not {copies:,}"
                raise CompileError("limit", span, message)
            program.face_decks[face.number].has_twins |= copies > 1
            for home in program.face_decks[face.number].homes:
                program.slots[home.pile] += tuple(range(len(cards), len(cards) + copies))
                program.slots[program.zones[home.pile].bag] += copies
                program.where += [home.pile] * copies
                cards += [face.number] * copies
            if len(cards) > limits.CARDS:
                raise CompileError("limit", face.span, f"a game has up to {limits.CARDS:,} cards")
        program.faces, program.pools = tuple(cards), tuple(program.where)
        program.homes = tuple(program.zones[pile].home for pile in program.where)

    def _make_state(self) -> None:
        instance, program, layout = self._instance, self._program, self._layout
        program.card_slots, program.slots_per_card = layout.size, len(layout.marks)
        if layout.size + len(layout.marks) * len(program.faces) > limits.STATE_SLOTS:
            raise too_much_state(layout.marks[-1])
        program.fresh_marks = tuple(instance.evaluate(mark.initial, None) for mark in layout.marks)
        program.slots += program.fresh_marks * len(program.faces)
        for variable in self._ruleset.all(s.StateVariable):
            is_mark = variable in layout.marks
            counts = [len(program.faces)] if is_mark else list(map(self._count, variable.keys))
            slot, strides = layout.slot[variable], layout.strides(variable)
            for owners in () if is_mark else product(*map(range, counts)):
                offset = sum(owner * stride for owner, stride in zip(owners, strides, strict=True))
                program.slots[slot + offset] = instance.evaluate(variable.initial, *owners)
            keys = tuple(
                zip(map(instance.runtime_type, variable.keys), counts, strides, strict=True)
            )
            deck = self._decks[variable.keys[0].deck] if is_mark else None
            value_type = instance.runtime_type(variable.type)
            program.variables.append(
                p.Variable(variable.id, variable.label, value_type, slot, keys, deck)
            )
