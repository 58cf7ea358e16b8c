// One seat's page: listens to the table, draws each scene, and sends the seat's choices.

import { offerBeats } from "./beats.js";
import { Board } from "./board.js";
import { drawShared, drawSpotlight } from "./common.js";
import { byId, dialogById, forgetDrawn, html, inputById, put, redraw } from "./dom.js";
import { linkOptions, watchKeys } from "./keys.js";
import { Model, Rules } from "./model.js";
import { person } from "./pieces.js";
import { drawPiles } from "./piles.js";
import { drawHand, drawPlayers, drawTally, fitHand, fitPlayers } from "./players.js";
import { drawPrompt } from "./prompt.js";
import { drawRows } from "./rows.js";
import { drawReveal, drawStack, extendLog } from "./story.js";
import { disarm, isUsingTouch, settle, spend, watchTaps } from "./taps.js";
import { dropStaleTip, watchForTips } from "./tip.js";
import { say, useWords } from "./words.js";

const NOTICE_MILLISECONDS = 4000;
// A result is worth reading before anything on it can be pressed.
const ENDING_MILLISECONDS = 1200;

const board = new Board(byId("board"));
/** @type {Connection} */
let connection;
/** @type {Rules} */
let rules;
/** @type {Model} */
let model;
let isArriving = true;
let rolls = 0;
let isSending = false;
/** The last ticket that this page answered. @type {string | null} */
let answered = null;
/** @type {number | undefined} */
let noticeTimer;

function notify(text = "", milliseconds = 0) {
  clearTimeout(noticeTimer);
  put(byId("notice"), text && say(text));
  if (milliseconds) noticeTimer = setTimeout(() => notify(model?.scene.trouble), milliseconds);
}

/** @type {Act} */
async function act(verb, body, event) {
  event?.stopPropagation();
  if (verb === "choose" && isSending && answered === model.scene.ticket) return;
  if (event) spend(event);
  [isSending, answered] = [true, model.scene.ticket];
  await connection.perform(verb, body).catch((error) => notify(error.message, NOTICE_MILLISECONDS));
  isSending = false;
}

/** A press that comes just after the buttons have changed was meant for the old ones. @param {Model} before */
function guardAgainstLatePresses(before) {
  if (model.view.outcome && !before.view.outcome) settle({ milliseconds: ENDING_MILLISECONDS });
  if (before.scene.ticket === model.scene.ticket) return;
  disarm();
  const wasTakenAway = before.scene.ticket !== null && before.scene.ticket !== answered;
  const isAlarming = Boolean(model.alert && !before.alert);
  if (wasTakenAway || isAlarming) settle({ keysToo: true });
  else if (isUsingTouch() && model.scene.ticket) settle();
}

function drawHeader() {
  const { scene, seat } = model;
  redraw(byId("me"), [seat !== null && model.name(seat), scene.every_window], () => [
    scene.every_window && html("span", { class: "chip flag" }, say("Stopping at every window")),
    seat === null ? say("Watching") : person(model, seat),
  ]);
  byId("preferences").hidden = seat === null;
  inputById("every-window").checked = scene.every_window;
  offerBeats(byId("beat"), scene.beat);
}

/** @param {Scene} scene */
function drawScene(scene) {
  const before = model;
  model = new Model(rules, scene, act);
  const news = isArriving ? [] : scene.log;
  const thrown = model.role("dice").map((display) => ` ${display.text}.`);
  // The same numbers may come up twice running, and then only the log tells of a new throw.
  rolls += Number(news.some((entry) => thrown.some((words) => entry.text.endsWith(words))));
  byId("table").hidden = false;
  if (isArriving || before.scene.trouble !== scene.trouble) notify(scene.trouble);
  if (before) guardAgainstLatePresses(before);
  else connection.arrived?.(model);
  drawHeader();
  drawStack(byId("stack"), model);
  const isCalled = drawPrompt(model);
  extendLog(byId("lines"), model);
  drawPlayers(byId("players"), model);
  drawTally(byId("tally"), model);
  drawPiles(byId("piles"), model);
  drawHand(byId("hand"), model);
  drawReveal(byId("reveal"), model);
  drawRows(byId("rows"), model);
  board.draw(model, rolls);
  drawShared(byId("shared"), model, rolls);
  drawSpotlight(byId("spotlight"), model, news);
  dropStaleTip();
  document.title = `${isCalled ? `● ${model.alert || say("Your move")} · ` : ""}${rules.title}`;
  isArriving = false;
}

/** @param {Description & {words: Words}} described */
function drawRules(described) {
  useWords(described.words);
  forgetDrawn();
  rules = new Rules(described);
  isArriving = true;
  /** @param {string} heading @param {string} text */
  const section = (heading, text) => [html("h3", {}, heading), html("p", {}, text)];
  put(byId("title"), rules.title, html("small", {}, rules.variants.map((variant) => variant.title).join(" · ")));
  put(byId("goal"), rules.goal);
  byId("goal").dataset.label = say("Goal:");
  put(byId("guide-text"), html("p", { class: "muted" }, rules.text),
    rules.guide.map(({ name, text }) => section(name, text)),
    rules.variants.map(({ title, text }) => section(say("Variant: {title}", { title }), text)));
}

/** @param {string} id */
const opener = (id) => () => dialogById(id).showModal();

for (const id of ["open-guide", "goal"]) byId(id).addEventListener("click", opener("guide"));
byId("open-help").addEventListener("click", opener("help"));
for (const button of document.querySelectorAll("dialog .close")) button.addEventListener("click", () => button.closest("dialog")?.close());
byId("preferences").addEventListener("change", () =>
  act("prefer", { every_window: inputById("every-window").checked, beat: Number(inputById("beat").value) }));
watchKeys({
  "?": opener("help"),
  g: opener("guide"),
  b: () => board.focus(),
  l: () => byId("log").focus(),
  s: () => model?.seat !== null && byId("every-window").click(),
});
addEventListener("resize", () => {
  fitPlayers(byId("players"));
  fitHand(byId("hand"));
});
watchTaps();
watchForTips(() => model);
linkOptions();

/** @param {Connection} to */
export function takeSeat(to) {
  connection = to;
  connection.listen({
    hear(event, data) {
      if (event === "rules") drawRules(data);
      else if (event === "scene") drawScene(data);
      else notify(data.trouble);
    },
    progress: () => ({ rematches: model?.scene.rematches ?? 0, logged: byId("lines").childElementCount }),
  });
}
