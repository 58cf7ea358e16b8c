// Draws a panel for each player.

import { html, redraw } from "./dom.js";
import { card, fact, icon, seatTint, token, zoneCards } from "./pieces.js";
import { withTip } from "./tip.js";

const MOST_BACKS = 8;

function title(model, seat) {
  return model.role("title").map((display) => model.reading(display, seat)).filter(Boolean).map((reading) => {
    const entry = model.rules.isEntry(reading.type) && model.rules.entries.get(reading.value);
    const element = html("span", {}, entry && icon(entry), model.named(reading.text));
    return entry ? withTip(element, () => [entry.name, entry.text]) : element;
  });
}

function zone(model, held) {
  const all = model.cardsIn(held);
  const backs = all.filter((each) => !each.card.face && !each.option);
  const shown = all.filter((each) => !backs.includes(each));
  return html("div", { class: "fact things zone", ...model.choosing(model.optionFor("zone", "id", held.id)) },
    html("span", { class: "label" }, held.label),
    shown.map((each) => card(model, each, "strip")),
    backs.length > 0 && html("span", { class: "backs" },
      backs.slice(0, MOST_BACKS).map((each) => card(model, each, "mini")), html("b", {}, `×${backs.length}`)));
}

function standing(model, seat) {
  const { view, scene } = model;
  const sitter = scene.seats[seat];
  if (view.outcome?.winners.includes(seat)) return "★ winner";
  if (!sitter.bot && !sitter.here) return "away";
  return seat === model.seat ? "you" : sitter.bot && "bot";
}

function panel(model, seat) {
  const [scoring, ...otherScores] = model.role("score");
  const score = scoring && model.reading(scoring, seat);
  const goal = model.role("goal")[0]?.value;
  const readings = [...otherScores, ...model.plain("player")].map((display) => model.reading(display, seat)).filter(Boolean);
  const isOnTurn = model.turn === seat;
  const note = standing(model, seat);
  return html("article", {
    class: `player${isOnTurn ? " on-turn" : ""}`, "data-seat": seat, ...seatTint(seat),
    ...model.choosing(model.optionFor("player", "seat", seat)),
  },
  html("div", { class: "player-head" },
    token(seat),
    html("div", { class: "who" },
      html("h2", {}, html("bdi", {}, model.name(seat)), note && html("small", {}, note), isOnTurn && html("small", { class: "turn" }, "▶ turn")),
      html("p", {}, title(model, seat))),
    score && html("div", { class: "score" }, html("b", {}, score.text),
      html("small", {}, goal ? `of ${goal.toLocaleString("en")}` : score.label))),
  score && goal > 0 && html("div", { class: "progress", "--part": Math.max(0, Math.min(1, score.value / goal)) }),
  html("div", { class: "facts" },
    readings.map((reading) => fact(model, reading)),
    model.zonesOf(seat).filter((held) => held.cards.length && seat !== model.seat).map((held) => zone(model, held))));
}

export function drawPlayers(element, model) {
  const { view, scene } = model;
  const isTarget = model.options.some(({ refers_to: target }) => ["player", "card", "zone"].includes(target?.kind));
  const own = [...model.role("score", "title"), ...model.plain("player")];
  const facts = [own, model.role("goal"), scene.seats.map((_, seat) => model.zonesOf(seat)), view.outcome, scene.seats, model.turn, isTarget && scene.ticket];
  if (redraw(element, facts, () => scene.seats.map((_, seat) => panel(model, seat)))) fitPlayers(element);
}

// Gives up words for icons, a step at a time, until every player is in sight.
export function fitPlayers(element) {
  element.className = "";
  for (const step of ["snug", "tight", "tighter"]) {
    if (element.scrollHeight > element.clientHeight) element.classList.add(step);
  }
}

// On a phone the panels lie below the board, and this line above it.
export function drawTally(element, model) {
  const scores = model.role("score")[0]?.text;
  redraw(element, [scores, model.turn], () => model.scene.seats.map((_, seat) =>
    html("span", { class: model.turn === seat && "on-turn", ...seatTint(seat) },
      token(seat), html("bdi", {}, model.name(seat)), scores && html("b", {}, scores[seat]))));
}

export function drawHand(element, model) {
  const zones = model.zonesOf(model.seat);
  const held = zones.filter((each) => each.cards.length);
  element.hidden = !zones.length;
  redraw(element, [held, held.map((each) => model.cardsIn(each).map(({ option, isPicked }) => [option && model.scene.ticket, isPicked]))], () => {
    if (!held.length) return html("p", { class: "empty" }, "You hold no cards.");
    return held.map((each) => html("div", { class: "held", "--count": each.cards.length },
      html("h2", { class: "label" }, each.label),
      html("div", { class: "fan" }, zoneCards(model, each, "full"))));
  });
}
