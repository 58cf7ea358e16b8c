// Draws what belongs to nobody: the piles, the shared displays, and the card that is being played.

import { byId, html, put, redraw } from "./dom.js";
import { card, dice, fact, person, shownCards, zoneCards } from "./pieces.js";

const SPOTLIGHT_BEATS = 4;

const isPile = (zone) => [zone.deck, `${zone.deck}.discards`].includes(zone.id);

function openPile(model, zone) {
  put(byId("pile-title"), zone.label);
  put(byId("pile-cards"), zone.cards.filter((each) => each.face).reverse().map((each) => card(model, { card: each })));
  byId("pile").showModal();
}

function pile(model, zone) {
  const top = zone.cards.at(-1);
  const option = model.optionFor("zone", "id", zone.id);
  const canBrowse = !option && zone.cards.some((each) => each.face);
  const name = zone.id === zone.deck ? zone.label : "Discards";
  return html(canBrowse ? "button" : "div", {
    class: "pile", role: canBrowse ? null : "group", "aria-label": `${zone.label}: ${zone.cards.length}`,
    ...(canBrowse ? { click: () => openPile(model, zone) } : model.choosing(option)),
  },
  top ? card(model, { card: top }, "tile") : html("div", { class: "card tile gap" }),
  html("span", { class: "count" }, zone.cards.length),
  html("span", { class: "pile-name" }, name));
}

export function drawPiles(element, model) {
  const piles = model.looseZones.filter(isPile);
  const decks = model.rules.decks.map(({ name }) => piles.filter((zone) => zone.deck === name))
    .filter((zones) => zones.some((zone) => zone.cards.length));
  element.hidden = !decks.length;
  redraw(element, [piles, model.options.some((option) => option.refers_to?.kind === "zone") && model.scene.ticket],
    () => decks.map((zones) => html("div", { class: "deck" }, zones.map((zone) => pile(model, zone)))));
}

function perEntry(model, display) {
  const readings = Object.keys(display.value)
    .map((id) => [model.rules.entries.get(id), model.reading(display, id)]).filter(([, reading]) => reading);
  return readings.length > 0 && html("div", { class: "listing" }, html("span", { class: "label" }, display.label),
    readings.map(([entry, reading]) => fact(model, { ...reading, label: entry.name })));
}

export function drawShared(element, model, rolls) {
  const hasBoard = !byId("board").hidden;
  const isAlone = !hasBoard && !model.rows.length;
  const displays = model.plain(null);
  const thrown = hasBoard ? [] : model.role("dice").flatMap((display) => display.value ?? []);
  const zones = model.looseZones.filter((zone) =>
    zone.cards.length && zone.owner?.kind !== "player" && !isPile(zone) && (isAlone || zone.id !== `${zone.deck}.in_play`));
  const size = isAlone ? "full" : "strip";
  element.classList.toggle("alone", isAlone);
  redraw(element, [displays, thrown, thrown.length && rolls, zones, zones.length && model.scene.ticket], () => [
    isAlone && html("div", { class: "motto" }, html("h2", {}, model.rules.title), html("p", {}, model.rules.text)),
    thrown.length > 0 && dice(thrown),
    displays.map((display) => {
      if (display.per) return perEntry(model, display);
      const reading = model.reading(display);
      return reading && fact(model, reading, size);
    }),
    zones.map((zone) => html("div", { class: "fact things", ...model.choosing(model.optionFor("zone", "id", zone.id)) },
      html("span", { class: "label" }, zone.label, zone.owner && ` (${model.rules.entries.get(zone.owner.id).name})`),
      zoneCards(model, zone, size))),
  ]);
}

let fading;

// Over a board, the cards on the stack lie in a fan, and a card just turned up is held out for a moment.
export function drawSpotlight(element, model, news) {
  const show = (cards) => redraw(element, cards, () => cards.map((each, index) =>
    html("div", { "--place": index - (cards.length - 1) / 2 },
      card(model, each), Number.isInteger(each.player) && person(model, each.player))));
  const board = byId("board");
  const stacked = model.view.stack.map(({ fields }) => ({ card: fields.card, player: fields.player }))
    .filter((each) => each.card?.face);
  const turnedUp = news.flatMap((entry) => shownCards(entry.parts)).slice(-1).map((each) => ({ card: each }));
  element.hidden = board.hidden || board.classList.contains("choosing") || Boolean(model.view.outcome);
  if (stacked.length || turnedUp.length) {
    clearTimeout(fading);
    fading = null;
    show(stacked.length ? stacked.slice(-5) : turnedUp);
  }
  if (!stacked.length) {
    fading ??= setTimeout(() => show([]), (turnedUp.length ? SPOTLIGHT_BEATS : 1) * Math.max(0.5, model.scene.beat) * 1000);
  }
}
