// Draws the seat's decision, or what the table is waiting for.
//
// The panel grows upwards from its last row of buttons, which is always there. So whatever comes
// and goes within one decision lies above the options, and moves none of them.

import { byId, canHover, capitalised, hotkey, html, inWords, redraw } from "./dom.js";
import { ending, waysOn } from "./ending.js";
import { PASS } from "./model.js";
import { isAnswer, optionList, slotsOf } from "./options.js";
import { fact, people, person, sentence } from "./pieces.js";
import { arrange, say } from "./words.js";

/** @param {Decision} decision */
const isWindow = (decision) =>
  decision.kind === "reaction" && decision.options.every((option) => option.id === PASS || option.timing);

/** @param {Model} model */
const picked = (model) => inWords(model.scene.picks.map((pick) => html("b", {}, capitalised(model.named(pick.label)))));

/** @param {Model} model */
function waiting(model) {
  const { view, scene } = model;
  const others = model.seats.filter((seat) => seat !== model.seat && view.waiting_for.includes(seat));
  const isSealed = others.length > 0 && others.length < view.waiting_for.length;
  if (isSealed) return [scene.answer ? arrange("You have sealed {picks}.", { picks: picked(model) }) : say("Your choice is sealed."), " ", say("Waiting for the others.")];
  if (scene.answer) return scene.answer === PASS ? say("You have passed.") : arrange("Your answer is in: {picks}", { picks: picked(model) });
  return others.length ? arrange("Waiting for {players}", { players: people(model, others) }) : say("Waiting for the table…");
}

/** @param {Model} model @param {Decision} decision */
function question(model, decision) {
  if (!isWindow(decision)) {
    const aim = decision.playing && [decision.playing.name, ...decision.chosen].map((words) => model.named(words)).join(" · ");
    // Picks that can still be taken back are ticked on their buttons instead.
    const fixed = decision.playing || model.scene.picks.length ? "" : decision.chosen.join(", ");
    const heading = aim || (fixed && say("Picked so far: {picks}", { picks: model.named(fixed) }));
    return [heading && html("p", { class: "label" }, heading), html("h2", {}, decision.parts.length ? sentence(model, decision.parts) : say("Your move."))];
  }
  const canAnswer = decision.options.some(isAnswer);
  const invitation = model.alert ? say("This is your last chance to play.") : say("Play something first?");
  const words = canAnswer ? say("You can answer this!") : decision.options.length > 1 ? invitation : say("You have nothing to play.");
  return html("h2", { class: !canAnswer && !model.alert && "calm" }, words);
}

/** The left-hand button never makes a move. @param {Model} model */
function leftButton(model) {
  const { scene, act } = model;
  const last = scene.picks.at(-1);
  if (last) {
    return html("button", { "aria-keyshortcuts": "u", click: (event) => act("take-back", { ticket: last.ticket }, event) }, say("Take back"), hotkey("U"));
  }
  if (scene.is_holding) return html("button", { disabled: true }, say("Holding"));
  return scene.ticket && scene.clock
    && html("button", { "aria-keyshortcuts": "h", click: (event) => act("hold", { ticket: scene.ticket }, event) }, say("Hold on"), hotkey("H"));
}

/** @param {Model} model @param {Option | undefined} only The one move that there is, if it needs no reading. */
function footer(model, only) {
  const { decision, scene } = model;
  if (model.view.outcome) return waysOn(model);
  const left = leftButton(model);
  const pass = model.options.find((option) => option.id === PASS);
  if (only) {
    return [left, html("button", { class: "primary", "aria-keyshortcuts": "1", ...model.choosing(only, { isRead: true }) }, model.named(only.label), hotkey("Enter"))];
  }
  if (!decision || !pass) {
    const advice = decision && (canHover() ? say("Click an option, or press its number.") : say("Tap a card or square to read it, and again to choose it."));
    return [left, html("p", { class: "muted" }, !left && advice)];
  }
  const isQuiet = isWindow(decision) && !scene.is_timed && !model.options.some(isAnswer) && !model.alert;
  return [
    // A clock that stands still for someone who is away leaves the place of say("Hold on") empty.
    left || (isWindow(decision) && scene.is_timed && html("p")),
    html("button", { class: isQuiet && "primary", "aria-keyshortcuts": "p", ...model.choosing(pass, { isRead: true }) },
      isQuiet ? say("Carry on") : model.named(pass.label), hotkey("P")),
  ];
}

/** Everyone who is away is named, asked or not, so that this gives away no secret. @param {Model} model */
function absences(model) {
  if (model.view.outcome) return null;
  return model.scene.seats.map((each, seat) => !each.bot && !each.here && html("p", {},
    html("span", {}, each.has_stand_in
      ? arrange("{player} is away, so a bot is playing.", { player: person(model, seat) })
      : arrange("{player} is away.", { player: person(model, seat) })),
    each.is_overdue && !each.has_stand_in && model.seat !== null && html("button", {
      class: "quiet", "aria-label": say("Let a bot play for {name}", { name: each.name }), click: (event) => model.act("stand-in", { seat }, event),
    }, say("Let a bot play"))));
}

/** A phone has the player's own panel out of sight, so its numbers are repeated by the decision. @param {Model} model */
function drawPurse(model) {
  const numbers = model.plain("player").filter((display) => display.type === "number");
  const readings = model.seat === null || model.view.outcome ? [] : model.readings(numbers, model.seat);
  redraw(byId("purse"), readings, () => readings.map((reading) => fact(model, reading)));
}

/** Gives whether the seat should be called to the table. @param {Model} model */
export function drawPrompt(model) {
  const { decision, scene, view } = model;
  const slots = slotsOf(model);
  const only = model.options.length === 1 && slots.length === 1 && !slots[0].option.text ? slots[0].option : undefined;
  const panel = byId("action");
  const isCalled = Boolean(decision && (!scene.clock || model.options.some(isAnswer)));
  const hadFocus = panel.contains(document.activeElement) || document.activeElement === document.body;
  panel.classList.toggle("asked", isCalled);
  panel.classList.toggle("urgent", Boolean(model.alert));
  panel.dataset.ticket = scene.ticket ?? "";
  redraw(byId("absent"), [scene.seats, Boolean(view.outcome)], () => absences(model));
  redraw(byId("alert"), model.alert, () => model.named(model.alert));
  redraw(byId("overtaken"), scene.overtaken, () =>
    scene.overtaken && arrange("Another answer came before yours, so {answer} was not played.", { answer: html("b", {}, scene.overtaken) }));
  drawPurse(model);
  redraw(byId("prompt"), [decision, view.outcome, model.alert, !decision && [view.waiting_for, scene.picks]], () => {
    if (view.outcome) return ending(model, view.outcome);
    return decision ? question(model, decision) : html("p", { class: "waiting" }, waiting(model));
  });
  const { scrollTop } = byId("options");
  redraw(byId("options"), scene.ticket, () => !only && slots.length > 0 && optionList(model, slots));
  if (decision?.chosen.length && !decision.playing) byId("options").scrollTop = scrollTop;
  redraw(byId("clock"), scene.clock, () => scene.clock && html("div", { "--seconds": `${scene.clock.seconds}s` }));
  redraw(byId("buttons"), [scene.ticket, scene.picks, Boolean(scene.clock), scene.is_holding, scene.is_timed, view.outcome && scene.seats], () => footer(model, only));
  // Enter takes only the obvious way on, so that drumming on it neither spends nor forgoes anything.
  const isAdrift = document.activeElement === panel || document.activeElement === document.body;
  // In the studio's frame, the keys may be in use in the editor.
  if (decision && hadFocus && isAdrift && canHover() && (parent === window || document.hasFocus())) {
    (/** @type {HTMLElement} */ (panel.querySelector("#buttons .primary[data-option]") ?? panel)).focus({ preventScroll: true });
  }
  return isCalled;
}
