// Draws how the game ended, and the way to another.

import { html } from "./dom.js";
import { people, person, sentence } from "./pieces.js";
import { arrange, conjunction, number, say } from "./words.js";

/** Partners are players who see into each other's hands, while others do not. @param {Model} model */
function teamsOf(model) {
  /** @param {number} seat @param {number} other */
  const shows = (seat, other) => model.zonesOf(seat).some(({ seen_by: viewers }) =>
    viewers.length < model.seats.length && viewers.includes(seat) && viewers.includes(other));
  const teams = model.seats.map((seat) => model.seats.filter((other) => other === seat || (shows(seat, other) && shows(other, seat))));
  const isSound = teams.every((team) => team.every((seat) => String(teams[seat]) === String(team)));
  return isSound ? teams.filter((team, seat) => team[0] === seat) : model.seats.map((seat) => [seat]);
}

/** @param {Model} model @param {NonNullable<View["outcome"]>} outcome */
export function ending(model, { winners, scores, parts }) {
  const verdict = winners.length > 1 ? arrange("{winners} win!", { winners: people(model, winners) }) : arrange("{winner} wins!", { winner: people(model, winners) });
  const headline = winners.length === 1 && winners[0] === model.seat ? say("You win!")
    : winners.length ? verdict : say("Nobody wins");
  // The outcome's own scores may be no more than 1 for a win and -1 for a loss.
  const [scoring] = model.role("score");
  const isBare = scores.every((score, seat) => score === (winners.includes(seat) ? 1 : -1)) || scores.every((score) => !score);
  /** @param {number} seat */
  const figure = (seat) => (scoring && model.reading(scoring, seat)) ?? { value: scores[seat], text: isBare ? "" : number(scores[seat]) };
  /** @param {number[]} team */
  const total = (team) => team.reduce((sum, seat) => sum + figure(seat).value, 0);
  /** @param {number[]} one @param {number[]} other */
  const byRank = (one, other) =>
    Number(winners.includes(other[0])) - Number(winners.includes(one[0])) || (one.length === 1 && scores[other[0]] - scores[one[0]]) || total(other) - total(one);
  /** @param {number} seat */
  const line = (seat) => html("li", {},
    html("span", {}, person(model, seat), model.readings(model.role("title"), seat).map(({ text }) => html("small", {}, model.named(text)))),
    html("b", {}, figure(seat).text || (winners.includes(seat) && "★")));
  return html("div", { class: "ending" },
    html("h2", {}, winners.length > 0 && "🏆 ", headline), html("p", {}, sentence(model, parts)),
    scoring && html("p", { class: "label" }, scoring.label),
    teamsOf(model).sort(byRank).map((team) => [
      team.length > 1 && html("h3", { class: "team" }, html("span", {}, say("Team {names}", { names: team.map((seat) => model.name(seat)).join(` ${conjunction()} `) })), scoring && html("b", {}, number(total(team)))),
      html("ol", {}, team.map(line)),
    ]));
}

/** @param {Model} model */
export function waysOn(model) {
  const { seats } = model.scene;
  const here = seats.filter((each) => each.here);
  const ready = here.filter((each) => each.wants_rematch).length;
  return [
    html("a", { class: "button", href: "/" }, say("New game")),
    model.seat !== null && html("button", {
      class: "primary", disabled: seats[model.seat].wants_rematch, click: (event) => model.act("rematch", {}, event),
    }, ready ? say("Rematch ({ready} of {present})", { ready, present: here.length }) : say("Rematch")),
  ];
}
