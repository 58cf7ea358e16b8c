// Draws zones as piles with a count, and lets the open ones be leafed through.

import { byId, dialogById, html, put, redraw } from "./dom.js";
import { card } from "./pieces.js";
import { withTip } from "./tip.js";
import { say, sayCounted } from "./words.js";

/** Whether a zone is a deck's own draw pile or discards. @param {Zone} zone */
export const isStock = (zone) => [zone.deck, `${zone.deck}.discards`].includes(zone.id);

/** @param {Model} model @param {Zone} zone */
function openPile(model, zone) {
  put(byId("pile-title"), zone.label);
  put(byId("pile-cards"), model.cardsIn(zone).filter((each) => each.card.face).reverse().map((each) => card(model, { card: each.card })));
  dialogById("pile").showModal();
}

/** @param {Model} model @param {Zone} zone */
export function pile(model, zone, name = zone.label) {
  const top = zone.cards.at(-1);
  const option = model.optionFor("zone", zone.id);
  const canBrowse = !option && zone.cards.some((each) => each.face);
  const count = sayCounted("{count} card", "{count} cards", { count: zone.cards.length });
  const faceDown = top ? say("{cards}, face down.", { cards: count }) : `${count}.`;
  const picture = top ? card(model, { card: top }, "tile") : html("div", { class: "card tile gap" });
  picture.inert = true;
  const element = html(canBrowse ? "button" : "div", {
    class: "pile", role: canBrowse ? null : "group", "aria-label": `${zone.label}: ${zone.cards.length}`,
    ...(canBrowse ? { click: () => openPile(model, zone) } : model.choosing(option)),
  }, picture, html("span", { class: "count" }, zone.cards.length), html("span", { class: "pile-name" }, name));
  return withTip(element, () => [zone.label, top?.face ? say("{cards}. On top: {name}", { cards: count, name: top.name }) : faceDown, top?.face ? top.text : ""]);
}

/** @param {HTMLElement} element @param {Model} model */
export function drawPiles(element, model) {
  const piles = model.looseZones.filter(isStock);
  const decks = model.rules.decks.map(({ name }) => piles.filter((zone) => zone.deck === name))
    .filter((zones) => zones.some((zone) => zone.cards.length));
  element.hidden = !decks.length;
  redraw(element, [piles, model.options.some((option) => option.refers_to?.kind === "zone") && model.scene.ticket],
    () => decks.map((zones) => html("div", { class: "deck" }, zones.map((zone) => pile(model, zone, zone.id === zone.deck ? zone.label : say("Discards"))))));
}
