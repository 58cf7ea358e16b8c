// One seat's page: listens to the table, draws each scene, and sends the seat's choices.

import { Board } from "./board.js";
import { drawPiles, drawShared, drawSpotlight } from "./common.js";
import { byId, html, put, redraw } from "./dom.js";
import { linkOptions, watchKeys } from "./keys.js";
import { Model, Rules } from "./model.js";
import { person } from "./pieces.js";
import { drawHand, drawPlayers, drawTally, fitPlayers } from "./players.js";
import { drawPrompt } from "./prompt.js";
import { drawRows } from "./rows.js";
import { Refusal, explain, offerBeats, request } from "./server.js";
import { drawStack, extendLog } from "./story.js";
import { dropStaleTip, watchForTips } from "./tip.js";

const API = `/api${location.pathname}`;
const DOUBLE_CLICK_MILLISECONDS = 700;
const RETRY_MILLISECONDS = 1000;
// A click this soon after the clock ran out was meant for the decision that has just gone.
const SETTLING_MILLISECONDS = 450;

const board = new Board(byId("board"));
let rules;
let model;
let isArriving = true;
let rolls = 0;
let sentTicket = null;
let chosenTicket = null;
let chosenAt = -Infinity;
let noticeTimer;

function notify(text, milliseconds) {
  clearTimeout(noticeTimer);
  put(byId("notice"), text);
  if (milliseconds) noticeTimer = setTimeout(() => notify(model?.scene.trouble), milliseconds);
}

async function send(verb, body) {
  try {
    await request(`${API}/${verb}`, body);
  } catch (error) {
    notify(explain(error), 4000);
  }
}

const act = {
  async choose(ticket, option, event) {
    event.stopPropagation();
    // The second half of a double click may land on the next decision's button.
    const isRepeat = event.detail > 1 && event.timeStamp - chosenAt < DOUBLE_CLICK_MILLISECONDS;
    if (isRepeat || ticket === sentTicket || byId("action").ariaDisabled) return;
    [sentTicket, chosenTicket, chosenAt] = [ticket, ticket, event.timeStamp];
    await send("choose", { ticket, option });
    if (sentTicket === ticket) sentTicket = null;
  },
  hold: (ticket) => send("hold", { ticket }),
};

function prefer() {
  return send("prefer", { every_window: byId("every-window").checked, beat: Number(byId("beat").value) });
}

function settle(before, scene) {
  if (!before?.clock || !before.ticket || before.ticket === scene.ticket || before.ticket === chosenTicket) return;
  byId("action").ariaDisabled = "true";
  setTimeout(() => { byId("action").ariaDisabled = null; }, SETTLING_MILLISECONDS);
}

function drawHeader() {
  const { scene, seat } = model;
  redraw(byId("me"), [scene.seats[seat]?.name, scene.every_window], () => [
    scene.every_window && html("span", { class: "chip flag" }, "Stopping at every window"),
    seat === null ? "Watching" : person(model, seat),
  ]);
  byId("preferences").hidden = seat === null;
  byId("every-window").checked = scene.every_window;
  offerBeats(byId("beat"), scene.beat);
}

function drawScene(scene) {
  const before = model;
  model = new Model(rules, scene, act);
  const thrown = model.role("dice").map((display) => ` ${display.text}.`);
  // The same numbers may come up twice running, and then only the log tells of a new throw.
  const isRetold = scene.log.some((entry) => thrown.some((words) => entry.text.endsWith(words)));
  rolls += Number(isRetold);
  document.querySelector("main").hidden = false;
  if (isArriving || before.scene.trouble !== scene.trouble) notify(scene.trouble);
  if (isArriving) put(byId("lines"));
  settle(before?.scene, scene);
  drawHeader();
  drawStack(byId("stack"), model);
  const isAsked = drawPrompt(model);
  extendLog(byId("lines"), model, scene.log);
  drawPlayers(byId("players"), model);
  drawTally(byId("tally"), model);
  drawHand(byId("hand"), model);
  drawPiles(byId("piles"), model);
  drawRows(byId("rows"), model);
  board.draw(model, rolls);
  drawShared(byId("shared"), model, rolls);
  drawSpotlight(byId("spotlight"), model, isArriving ? [] : scene.log);
  dropStaleTip();
  document.title = `${isAsked ? "● Your move · " : ""}${rules.title}`;
  isArriving = false;
}

function drawRules(described) {
  rules = new Rules(described);
  isArriving = true;
  put(byId("title"), rules.title, html("small", {}, rules.variants.map((variant) => variant.title).join(" · ")));
  put(byId("about"), html("p", {}, rules.text),
    rules.variants.map((variant) => html("p", {}, html("b", {}, `${variant.title}. `), variant.text)));
}

function listen() {
  const source = new EventSource(`${API}/events`);
  const on = (event, handle) => source.addEventListener(event, ({ data }) => handle(JSON.parse(data)));
  on("rules", drawRules);
  on("scene", drawScene);
  on("trouble", ({ trouble }) => notify(trouble));
  source.addEventListener("error", async () => {
    source.close();
    try {
      await request(API);
    } catch (error) {
      if (error instanceof Refusal) return notify(error.message);
    }
    notify("The connection is lost. Trying again; the game is safe.");
    setTimeout(listen, RETRY_MILLISECONDS);
  });
}

const openHelp = () => byId("help").showModal();

byId("open-help").addEventListener("click", openHelp);
byId("close-help").addEventListener("click", () => byId("help").close());
byId("close-pile").addEventListener("click", () => byId("pile").close());
byId("preferences").addEventListener("change", prefer);
watchKeys({ "?": openHelp, b: () => board.focus(), s: () => model?.seat !== null && byId("every-window").click() });
addEventListener("resize", () => fitPlayers(byId("players")));
watchForTips();
linkOptions();
listen();
