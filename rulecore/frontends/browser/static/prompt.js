// Draws the seat's decision, or what the table is waiting for, or how the game ended.

import { byId, capitalised, html, put, redraw, tinted } from "./dom.js";
import { icon, person, sentence, token } from "./pieces.js";
import { withTip } from "./tip.js";

const PASS = "pass";
const MOST_NUMBER_BUTTONS = 9;

const isWindow = (decision) =>
  decision.kind === "reaction" && decision.options.every((option) => option.id === PASS || option.timing);

const isAnswer = (option) => option.timing === "answer";

const hotkey = (key) => html("kbd", { "aria-hidden": "true" }, key);

function listed(model, seats) {
  return seats.map((seat, index) => [index > 0 && (index === seats.length - 1 ? " and " : ", "), person(model, seat)]);
}

function ending(model) {
  const { winners, scores, parts } = model.view.outcome;
  const headline = winners.length === 1 && winners[0] === model.seat ? "You win!"
    : winners.length ? [listed(model, winners), winners.length > 1 ? " win!" : " wins!"] : "Nobody wins";
  const ranked = scores.map((score, seat) => ({ score, seat })).sort((one, other) => other.score - one.score);
  return html("div", { class: "ending" },
    html("h2", {}, winners.length > 0 && "🏆 ", headline), html("p", {}, sentence(model, parts)),
    html("ol", {}, ranked.map(({ score, seat }) => html("li", {}, person(model, seat), html("b", {}, score.toLocaleString("en"))))));
}

function waiting(model) {
  const { view, scene } = model;
  if (scene.answer && scene.answer !== PASS) return "Your answer is in.";
  const others = view.waiting_for.filter((seat) => seat !== model.seat);
  if (others.length > 0 && others.length < view.waiting_for.length) return "Your choice is sealed. Waiting for the others.";
  if (others.length) return ["Waiting for ", listed(model, others)];
  const away = scene.seats.flatMap(({ bot, here }, seat) => (bot || here ? [] : [seat]));
  return away.length ? ["Waiting for the table. Not here: ", listed(model, away)] : "Waiting for the table…";
}

function question(model) {
  const { decision } = model;
  if (!isWindow(decision)) {
    return [
      decision.playing && html("p", { class: "label" }, decision.playing.name),
      html("h2", {}, decision.parts.length ? sentence(model, decision.parts) : "Your move."),
      decision.chosen.length > 0 && html("p", {}, `Picked so far: ${model.named(decision.chosen.join(", "))}`),
    ];
  }
  const canAnswer = decision.options.some(isAnswer);
  const words = canAnswer ? "You can answer this!" : decision.options.length > 1 ? "Play something first?" : "You have nothing to play.";
  return html("h2", { class: !canAnswer && "calm" }, words);
}

function looksOf(model, { refers_to: target }) {
  return target?.card ?? (target?.kind === "entry" ? model.rules.entries.get(target.id) : {});
}

function optionButton(model, option, index, isBrief) {
  const looks = looksOf(model, option);
  const isPlayer = option.refers_to?.kind === "player";
  const button = html("button", {
    class: option.timing === "anytime" ? "option anytime" : "option", ...tinted(looks.tint), ...model.choosing(option),
    "aria-keyshortcuts": index < 9 && String(index + 1),
  },
  isPlayer ? token(option.refers_to.seat) : icon(looks),
  html("span", { class: "option-words" },
    html("b", {}, capitalised(model.named(option.label))), !isBrief && option.text && html("small", {}, option.text)),
  index < 9 && hotkey(index + 1));
  return isBrief && option.text ? withTip(button, () => [model.named(option.label), option.text]) : button;
}

// A long run of numbers is one slider, which steps through just those on offer.
function numberPicker(model, options) {
  const values = options.map((option) => option.refers_to.value);
  const current = () => options[slider.valueAsNumber];
  const confirm = (event) => model.act.choose(model.scene.ticket, current().id, event);
  const show = () => {
    put(button, `Choose ${model.named(current().label)}`);
    slider.setAttribute("aria-valuetext", current().label);
  };
  const slide = () => {
    typed.value = values[slider.valueAsNumber];
    show();
  };
  const type = () => {
    const gaps = values.map((value) => Math.abs(value - typed.valueAsNumber));
    slider.value = gaps.reduce((best, gap, index) => (gap < gaps[best] ? index : best), 0);
    show();
  };
  const keydown = (event) => event.key === "Enter" && confirm(event);
  const slider = html("input", { type: "range", min: 0, max: options.length - 1, value: 0, "aria-label": "Amount", input: slide, keydown });
  const typed = html("input", {
    type: "number", min: values[0], max: values.at(-1), step: Math.abs(values[1] - values[0]), "aria-label": "Exact amount",
    input: type, change: slide, keydown,
  });
  const button = html("button", { class: "primary", click: confirm });
  slide();
  return html("div", { class: "numbers" }, slider, typed, button);
}

function optionList(model, options) {
  const isNumbers = options.length > MOST_NUMBER_BUTTONS && options.every((option) => option.refers_to?.kind === "number");
  if (isNumbers) return numberPicker(model, options);
  // Cards that lie on the table can be read there.
  const isOnTable = options.length > 3 && options.every((option) => option.refers_to?.kind === "card");
  const isBrief = options.length > 10 || isOnTable || options.every((option) => !option.text);
  return html("div", { class: `option-list${isBrief && options.length > 3 ? " brief" : ""}` },
    options.map((option, index) => optionButton(model, option, index, isBrief)));
}

function footer(model, only) {
  const { decision, scene, act } = model;
  const pass = model.options.find((option) => option.id === PASS);
  if (model.view.outcome) return html("a", { class: "button primary", href: "/" }, "New game");
  if (only) {
    return html("button", { class: "primary", "aria-keyshortcuts": "1", ...model.choosing(only) }, model.named(only.label), hotkey("Enter"));
  }
  if (!pass) return null;
  const isQuiet = isWindow(decision) && !scene.clock && !model.options.some(isAnswer);
  return [
    scene.clock && html("button", { "aria-keyshortcuts": "h", click: () => act.hold(scene.ticket) }, "Hold on", hotkey("H")),
    html("button", { class: isQuiet && "primary", "aria-keyshortcuts": "p", ...model.choosing(pass) },
      isQuiet ? "Carry on" : model.named(pass.label), hotkey("P")),
  ];
}

export function drawPrompt(model) {
  const { decision, scene, view } = model;
  const options = model.options.filter((option) => option.id !== PASS).sort((one, other) => isAnswer(other) - isAnswer(one));
  const only = model.options.length === 1 && !options[0]?.text && options[0];
  const panel = byId("action");
  const isUrgent = decision && (!scene.clock || options.some(isAnswer));
  const hadFocus = panel.contains(document.activeElement) || document.activeElement === document.body;
  panel.classList.toggle("asked", Boolean(isUrgent));
  panel.dataset.ticket = scene.ticket ?? "";
  redraw(byId("prompt"), [decision, view.outcome, !decision && [view.waiting_for, scene.seats, scene.answer]], () => {
    if (view.outcome) return ending(model);
    return decision ? question(model) : html("p", { class: "waiting" }, waiting(model));
  });
  redraw(byId("options"), scene.ticket, () => !only && options.length > 0 && optionList(model, options));
  redraw(byId("clock"), scene.clock, () => scene.clock && html("div", { "--seconds": `${scene.clock.seconds}s` }));
  redraw(byId("buttons"), [scene.ticket, Boolean(scene.clock), view.outcome], () => footer(model, only));
  // Enter takes only the obvious way on, so that drumming on it neither spends nor forgoes anything.
  if (decision && hadFocus && matchMedia("(hover: hover)").matches && [panel, document.body].includes(document.activeElement)) {
    (panel.querySelector("#buttons .primary[data-option]") ?? panel).focus({ preventScroll: true });
  }
  return Boolean(isUrgent);
}
