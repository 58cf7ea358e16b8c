// Draws a panel for each player, and the seat's own cards.

import { html, redraw } from "./dom.js";
import { card, fact, icon, seatTint, token, zoneCards } from "./pieces.js";
import { pile } from "./piles.js";
import { withTip } from "./tip.js";
import { say } from "./words.js";

const MOST_BACKS = 8;

/** @param {Model} model @param {number} seat */
function title(model, seat) {
  return model.readings(model.role("title"), seat).map((reading) => {
    const entry = model.rules.isEntry(reading.type) && model.rules.entry(reading.value);
    const element = html("span", {}, entry && icon(entry), model.named(reading.text));
    return entry ? withTip(element, (now) => now.describe(entry)) : element;
  });
}

/** @param {Model} model @param {Zone} held */
function zone(model, held) {
  if (model.isPiled(held)) return pile(model, held);
  const all = model.cardsIn(held);
  const backs = all.filter((each) => !each.card.face && !each.option && !each.isPicked && !model.stateOf(each.card));
  const shown = all.filter((each) => !backs.includes(each));
  return html("div", { class: "fact things zone", ...model.choosing(model.optionFor("zone", held.id)) },
    html("span", { class: "label" }, held.label),
    shown.map((each) => card(model, each, "strip")),
    backs.length > 0 && withTip(
      html("span", { class: "backs" }, backs.slice(0, MOST_BACKS).map((each) => card(model, each, "mini")), html("b", {}, `×${backs.length}`)),
      () => [held.label, say("{count} that you have not seen.", { count: backs.length })]));
}

/** @param {Model} model @param {number} seat */
function standing(model, seat) {
  const sitter = model.scene.seats[seat];
  if (model.view.outcome?.winners.includes(seat)) return `★ ${say("winner")}`;
  if (!sitter.bot && !sitter.here) return sitter.has_stand_in ? say("away, bot") : say("away");
  return seat === model.seat ? say("you") : sitter.bot && say("bot");
}

/** @param {Model} model @param {number} seat */
function panel(model, seat) {
  const [scoring, ...otherScores] = model.role("score");
  const score = scoring && model.reading(scoring, seat);
  const goal = model.role("goal")[0]?.value;
  const isOnTurn = model.turn === seat;
  const note = standing(model, seat);
  return html("article", {
    class: `player${isOnTurn ? " on-turn" : ""}`, "data-seat": seat, ...seatTint(seat),
    ...model.choosing(model.optionFor("player", seat)),
  },
  html("div", { class: "player-head" },
    token(seat),
    html("div", { class: "who" },
      html("h2", {}, html("bdi", {}, model.name(seat)), note && html("small", {}, note), isOnTurn && html("small", { class: "turn" }, `▶ ${say("turn")}`)),
      html("p", {}, title(model, seat))),
    score && withTip(
      html("div", { class: "score" }, html("b", {}, score.text), html("small", {}, goal ? say("of {goal}", { goal }) : score.label)),
      () => [`${score.label}: ${score.text}`, model.rules.goal])),
  score && goal > 0 && html("div", { class: "progress", "--part": Math.max(0, Math.min(1, score.value / goal)) }),
  html("div", { class: "facts" },
    model.readings([...otherScores, ...model.plain("player")], seat).map((reading) => fact(model, reading)),
    model.zonesOf(seat).filter((held) => held.cards.length && seat !== model.seat && !model.isInMiddle(held)).map((held) => zone(model, held))));
}

/** @param {HTMLElement} element @param {Model} model */
export function drawPlayers(element, model) {
  const { view, scene } = model;
  const isTarget = model.options.some(({ refers_to: target }) => ["player", "card", "zone"].includes(target?.kind ?? ""));
  const own = [...model.role("score", "title"), ...model.plain("player")];
  const facts = [own, model.role("goal"), model.seats.map((seat) => model.zonesOf(seat)), view.outcome, scene.seats, model.turn, isTarget && scene.ticket, scene.picks];
  if (redraw(element, facts, () => model.seats.map((seat) => panel(model, seat)))) fitPlayers(element);
}

/** Gives up words for icons, a step at a time, until every player is in sight. @param {HTMLElement} element */
export function fitPlayers(element) {
  element.className = "";
  for (const step of ["snug", "tight", "tighter"]) {
    if (element.scrollHeight > element.clientHeight) element.classList.add(step);
  }
}

/** On a phone the panels lie below the board, and this line above it. @param {HTMLElement} element @param {Model} model */
export function drawTally(element, model) {
  const scores = model.seats.map((seat) => model.readings(model.role("score"), seat)[0]?.text);
  redraw(element, [scores, model.turn], () => model.seats.map((seat) =>
    html("span", { class: model.turn === seat && "on-turn", ...seatTint(seat) },
      token(seat), html("bdi", {}, model.name(seat)), scores[seat] && html("b", {}, scores[seat]))));
}

/** @param {HTMLElement} element @param {Model} model */
export function drawHand(element, model) {
  const zones = model.zonesOf(model.seat).filter((each) => !model.isInMiddle(each));
  const held = zones.filter((each) => each.cards.length);
  element.hidden = !zones.length;
  const isNew = redraw(element, [held, held.map((each) => model.cardsIn(each).map(({ option, isPicked }) => [option && model.scene.ticket, isPicked]))], () => {
    if (!held.length) return html("p", { class: "empty" }, say("You hold no cards."));
    return held.map((each) => (model.isPiled(each) ? pile(model, each) : html("div", { class: "held", ...model.choosing(model.optionFor("zone", each.id)) },
      html("h2", { class: "label" }, each.label),
      html("div", { class: "fan" }, zoneCards(model, each, "full")))));
  });
  if (isNew) fitHand(element);
}

/** Narrows the cards until all are in sight. Cards too narrow for their text leave it to their tips. @param {HTMLElement} element */
export function fitHand(element) {
  element.className = "";
  /** @param {Element} fan */
  const spills = (fan) => (fan.lastElementChild ?? fan).getBoundingClientRect().right > fan.getBoundingClientRect().right + 1;
  const isCut = () => element.scrollWidth > element.clientWidth || [...element.querySelectorAll(".fan")].some(spills)
    || [...element.querySelectorAll(".card-text, .card-name")].some((each) => each.scrollHeight > each.clientHeight + 1 || each.scrollWidth > each.clientWidth + 1);
  for (const step of ["narrow", "wordless", "stacked"]) if (isCut()) element.classList.add(step);
}
