// Draws what belongs to nobody: the shared displays and zones, and the card that is being played.

import { byId, html, redraw } from "./dom.js";
import { card, dice, fact, person, shownCards, zoneCards } from "./pieces.js";
import { isStock, pile } from "./piles.js";

const SPOTLIGHT_BEATS = 4;

/** @param {Model} model @param {Display} display */
function perEntry(model, display) {
  const facts = Object.keys(display.value ?? {}).flatMap((id) =>
    model.readings([display], id).map((reading) => fact(model, { ...reading, label: model.rules.entries.get(id)?.name ?? id })));
  return facts.length > 0 && html("div", { class: "listing" }, html("span", { class: "label" }, display.label), facts);
}

/** @param {Model} model @param {Zone} zone @param {"full" | "strip"} size */
function sharedZone(model, zone, size) {
  const name = zone.owner?.kind === "entry" ? `${zone.label} (${model.rules.entry(zone.owner.id).name})` : zone.label;
  if (model.isPiled(zone)) return pile(model, zone, name);
  const owner = zone.owner?.kind === "player" && person(model, zone.owner.seat);
  return html("div", { class: owner ? "fact things owned" : "fact things", ...model.choosing(model.optionFor("zone", zone.id)) },
    html("span", { class: "label" }, owner && [owner, " · "], name), zoneCards(model, zone, size));
}

/** @param {HTMLElement} element @param {Model} model @param {number} rolls */
export function drawShared(element, model, rolls) {
  const hasBoard = !byId("board").hidden;
  const isAlone = !hasBoard && !model.rows.length;
  const displays = model.plain(null);
  const thrown = hasBoard ? [] : model.role("dice").flatMap((display) => display.value ?? []);
  const zones = model.looseZones.filter((zone) =>
    zone.cards.length && (zone.owner?.kind !== "player" || model.isInMiddle(zone)) && !isStock(zone) && (isAlone || zone.id !== `${zone.deck}.in_play`));
  // The seat's own cards lie nearest to it, and its rival's farthest.
  /** @param {Zone} zone */
  const nearness = ({ owner }) => (owner?.kind !== "player" ? 0 : owner.seat === (model.seat ?? 0) ? 1 : -1);
  zones.sort((one, other) => nearness(one) - nearness(other));
  const size = isAlone ? "full" : "strip";
  element.classList.toggle("alone", isAlone);
  redraw(element, [displays, thrown, thrown.length && rolls, zones, zones.length && [model.scene.ticket, model.scene.picks]], () => [
    isAlone && !zones.length && html("div", { class: "motto" }, html("h2", {}, model.rules.title), html("p", {}, model.rules.text)),
    thrown.length > 0 && dice(thrown),
    displays.map((display) => (display.per ? perEntry(model, display) : model.readings([display], "").map((reading) => fact(model, reading, size)))),
    zones.map((zone) => sharedZone(model, zone, size)),
  ]);
}

/** @type {number | undefined} */
let fading;

/**
 * Over a board, the cards on the stack lie in a fan, and a card just turned up is held out for a moment.
 * @param {HTMLElement} element @param {Model} model @param {LogEntry[]} news
 */
export function drawSpotlight(element, model, news) {
  /** @param {{card: Card, player?: unknown}[]} cards */
  const show = (cards) => redraw(element, cards, () => cards.map((each, index) =>
    html("div", { "--place": index - (cards.length - 1) / 2 },
      card(model, each), typeof each.player === "number" && person(model, each.player))));
  const board = byId("board");
  const stacked = model.view.stack.map(({ fields }) => ({ card: fields.card, player: fields.player }))
    .filter((each) => each.card?.face);
  const turnedUp = news.flatMap((entry) => shownCards(entry.parts)).slice(-1).map((each) => ({ card: each }));
  element.hidden = board.hidden || board.classList.contains("choosing") || Boolean(model.view.outcome);
  if (stacked.length || turnedUp.length) {
    clearTimeout(fading);
    fading = undefined;
    show(stacked.length ? stacked.slice(-5) : turnedUp);
  }
  if (!stacked.length) {
    fading ??= setTimeout(() => show([]), (turnedUp.length ? SPOTLIGHT_BEATS : 1) * Math.max(0.5, model.scene.beat) * 1000);
  }
}
