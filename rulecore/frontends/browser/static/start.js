// The start page: picks a game, its variants and settings, and who sits where.

import { byId, html, put, redraw } from "./dom.js";
import { token } from "./pieces.js";
import { explain, offerBeats, request } from "./server.js";

const BOT_NAMES = ["Ada", "Bruno", "Cleo", "Dex", "Edda", "Finn", "Greta", "Hugo"];
const REMEMBERED = "rulecore tables";
const MOST_REMEMBERED = 8;

let menu;
let order;
let preview;
let refreshing;
let asked = 0;
const guests = [];

const game = () => menu.games.find((each) => each.name === order.game);
const guest = (seat) => (guests[seat] ??= { name: "", bot: seat ? menu.bot : null });
const stockName = (seat) => (guest(seat).bot && BOT_NAMES[seat - 1]) || `Player ${seat + 1}`;

function radio(name, checked, change, ...children) {
  return html("label", {}, html("input", { type: "radio", name, checked, change }), html("span", {}, children));
}

function drawGames() {
  put(byId("games"), menu.games.map((each) => {
    const [fewest, most] = [each.players[0], each.players.at(-1)];
    const pick = () => {
      order = each.name === menu.first.game ? structuredClone(menu.first) : { game: each.name, variants: [], settings: {} };
      drawVariants();
      refresh();
    };
    return radio("game", each.name === order.game, pick,
      html("b", {}, each.title), html("small", {}, fewest === most ? `${most} players` : `${fewest} to ${most} players`), html("span", {}, each.text));
  }));
}

function drawVariants() {
  const isTicked = ({ name }) => order.variants.includes(name);
  const { variants } = game();
  byId("variants-panel").hidden = !variants.length;
  put(byId("variants"), [...variants].sort((one, other) => isTicked(other) - isTicked(one)).map((variant) => {
    const change = ({ target }) => {
      order.variants = order.variants.filter((name) => name !== variant.name).concat(target.checked ? [variant.name] : []);
      refresh();
    };
    return html("label", { class: "check" }, html("input", { type: "checkbox", checked: isTicked(variant), change }),
      html("span", {}, html("b", {}, variant.title), html("small", {}, variant.text)));
  }));
}

function settingInput({ name, type, value, range, choices }) {
  const change = ({ target }) => {
    if (type === "bool") order.settings[name] = String(target.checked);
    else if (target.value === "") delete order.settings[name];
    else order.settings[name] = target.value;
    refresh();
  };
  if (type === "bool") return html("input", { type: "checkbox", name, checked: value, change });
  if (choices.length) {
    return html("select", { name, change }, choices.map(([id, words]) => html("option", { value: id, selected: id === value }, words)));
  }
  const shown = typeof value === "object" ? JSON.stringify(value) : value;
  return html("input", { type: type === "number" ? "number" : "text", name, value: shown, min: range?.[0], max: range?.[1], change });
}

function drawSettings() {
  const focused = byId("settings").contains(document.activeElement) && document.activeElement.name;
  byId("settings-panel").hidden = !preview.settings.length;
  // What the visitor has typed is already on the page, so it is no reason to draw again.
  const facts = preview.settings.map((each) => (Object.hasOwn(order.settings, each.name) ? { ...each, value: null } : each));
  redraw(byId("settings"), [order.game, facts], () =>
    preview.settings.map((setting) => html("label", { class: "field" }, setting.label, settingInput(setting))));
  if (focused) byId("booking").elements.namedItem(focused)?.focus();
}

function drawSeats() {
  const seats = Array.from({ length: order.players }, (_, seat) => seat);
  const kinds = [[null, "Person"], [menu.bot, "Bot"], ["random", "Easy bot"], ["search", "Searching bot"]];
  const showPause = () => { byId("pause-field").hidden = seats.filter((seat) => !guest(seat).bot).length < 2; };
  put(byId("seats"), seats.map((seat) => {
    const name = html("input", {
      type: "text", maxlength: 24, value: guest(seat).name, placeholder: stockName(seat), "aria-label": `Name of player ${seat + 1}`,
      input: () => { guest(seat).name = name.value; },
    });
    const change = ({ target }) => {
      guest(seat).bot = kinds[target.selectedIndex][0];
      name.placeholder = stockName(seat);
      showPause();
    };
    const chosen = kinds.findIndex(([bot]) => bot === guest(seat).bot);
    return html("div", { class: "seat" }, token(seat), name,
      html("select", { "aria-label": `Who plays seat ${seat + 1}`, change }, kinds.map(([, words], index) => html("option", { selected: index === chosen }, words))));
  }));
  showPause();
}

function drawCounts() {
  const pick = (count) => () => {
    order.players = count;
    drawSeats();
    refresh();
  };
  redraw(byId("counts"), [order.game, preview.counts], () =>
    preview.counts.map((count) => radio("count", count === order.players, pick(count), count)));
}

function refresh() {
  refreshing = loadPreview();
}

// Loads the rules as they stand, since variants bring their own settings and player counts.
async function loadPreview() {
  const turn = ++asked;
  const answer = await request("/api/preview", order).catch((error) => ({ error }));
  if (turn !== asked) return;
  put(byId("problem"), answer.error && explain(answer.error));
  if (answer.error) return forgetOrphans();
  preview = answer;
  if (order.players !== preview.players) {
    order.players = preview.players;
    drawSeats();
  }
  drawCounts();
  drawSettings();
}

// A setting that came with a variant must go when the variant does.
async function forgetOrphans() {
  const plain = await request("/api/preview", { ...order, settings: {} }).catch(() => null);
  const orphans = Object.keys(order.settings).filter((name) => plain && !plain.settings.some((each) => each.name === name));
  for (const name of orphans) delete order.settings[name];
  if (orphans.length) refresh();
}

function remembered() {
  try {
    return JSON.parse(localStorage.getItem(REMEMBERED)) ?? [];
  } catch {
    return [];
  }
}

function remember(table) {
  try {
    localStorage.setItem(REMEMBERED, JSON.stringify([table, ...remembered()].slice(0, MOST_REMEMBERED)));
  } catch {
    // The links are on the host's console too.
  }
}

function drawEarlier() {
  byId("earlier").hidden = !remembered().length;
  put(byId("tables"), remembered().map(({ title, when, links }) => html("div", { class: "earlier" },
    html("b", {}, title), html("small", {}, new Date(when).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })),
    links.map(({ name, path }) => html("a", { href: path }, name)))));
}

function drawLinks(links) {
  put(byId("links"), links.map(({ seat, name, path }) => {
    const address = html("input", { type: "text", readonly: true, value: location.origin + path, "aria-label": `Link for ${name}`, focus: () => address.select() });
    const copy = async ({ target }) => {
      address.select();
      // Browsers keep the clipboard interface from pages that are neither local nor encrypted.
      await (navigator.clipboard?.writeText(address.value) ?? document.execCommand("copy"));
      put(target, "Copied");
    };
    return html("div", { class: "link" }, html("b", {}, seat !== null && token(seat), html("bdi", {}, name)), address,
      html("button", { click: copy }, "Copy"), html("a", { class: "button primary", href: path, target: "_blank" }, "Open"));
  }));
  byId("only-here").hidden = !["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  byId("invitation").hidden = false;
  byId("invitation").querySelector("h2").focus();
}

async function start(event) {
  event.preventDefault();
  byId("start").disabled = true;
  try {
    await refreshing;
    if (!order.players) return;
    const seats = Array.from({ length: order.players }, (_, seat) => ({ bot: guest(seat).bot, name: guest(seat).name.trim() || stockName(seat) }));
    const reply = await request("/api/tables", { rules: order, seats, beat: Number(byId("beat").value), pause: Number(byId("pause").value) });
    const links = reply.links.sort((one, other) => (one.seat ?? Infinity) - (other.seat ?? Infinity));
    remember({ title: game().title, when: Date.now(), links });
    drawEarlier();
    if (links.length > 2) drawLinks(links);
    else location.assign(links[0].path);
  } catch (error) {
    put(byId("problem"), explain(error));
  } finally {
    byId("start").disabled = false;
  }
}

offerBeats(byId("beat"));
drawEarlier();
byId("booking").addEventListener("submit", start);
menu = await request("/api/menu");
order = structuredClone(menu.first);
byId("settings-panel").open = Object.keys(order.settings).length > 0;
drawGames();
drawVariants();
refresh();
