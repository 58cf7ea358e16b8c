// The start page: picks a game, its variants and settings, and who sits where.

import { offerBeats } from "./beats.js";
import { byId, html, inputById, redraw } from "./dom.js";
import { drawEarlier, drawLinks } from "./links.js";
import { rememberTable } from "./memory.js";
import { token } from "./pieces.js";
import { SettingsForm } from "./settings.js";
import { asRefusal, request } from "./transport.js";
import { language, languageName, playerName, say, sayCounted, useWords } from "./words.js";

const BOT_NAMES = ["Ada", "Bruno", "Cleo", "Dex", "Edda", "Finn", "Greta", "Hugo", "Ida", "Jonas", "Kira"];
// While a file has a mistake in it, it is read again this often.
const MENDING_MILLISECONDS = 2000;

const settings = new SettingsForm(byId("settings"), refresh);
/** @type {Menu} */
let menu;
/** @type {{game: string, variants: string[], players?: number, language: string}} */
let choice;
let asked = 0;
/** @type {number | undefined} */
let mendingTimer;
/** @type {{name: string, bot: string | null}[]} */
const guests = [];

const order = () => ({ ...choice, settings: settings.entered });
const origin = () => menu.public_url ?? location.origin;
const game = () => menu.games.find((each) => each.name === choice.game) ?? menu.games[0];
const languages = () => [...new Set(["en", ...game().languages, menu.first.language])];
const seats = () => Array.from({ length: choice.players ?? 0 }, (_, seat) => seat);
/** @param {number} seat */
const guest = (seat) => (guests[seat] ??= { name: "", bot: seat ? menu.bot : null });
/** @param {number} seat */
const stockName = (seat) => (guest(seat).bot && BOT_NAMES[seat - 1]) || playerName(seat);

/** @param {string} name @param {boolean} checked @param {() => void} change @param {unknown[]} children */
function radio(name, checked, change, ...children) {
  return html("label", {}, html("input", { type: "radio", name, checked, change }), html("span", {}, children));
}

/** @param {string} name */
function pickGame(name) {
  const preset = name === menu.first.game ? menu.first : { variants: [], settings: {} };
  const spoken = choice?.language ?? menu.first.language;
  choice = { game: name, variants: [...preset.variants], language: spoken };
  settings.reset(preset.settings);
  drawVariants();
  drawLanguages();
  if (languages().includes(spoken)) refresh();
  else pickLanguage("en");
}

/** @param {string} code */
async function pickLanguage(code) {
  choice.language = code;
  await followEdits();
  await drawEarlier(origin());
}

function drawLanguages() {
  byId("language-field").hidden = languages().length < 2;
  redraw(byId("language"), [languages(), choice.language], () =>
    languages().map((code) => html("option", { value: code, selected: code === choice.language }, languageName(code))));
}

function drawWords() {
  useWords(menu.words);
  document.title = `${say("New game")} · rulecore`;
  offerBeats(byId("beat"), Number(inputById("beat").value || 0.8));
}

function drawGames() {
  redraw(byId("games"), [menu.games, language()], () => menu.games.map((each) => {
    const [fewest, most] = [each.players[0], each.players[each.players.length - 1]];
    return radio("game", each.name === choice.game, () => pickGame(each.name),
      html("b", {}, each.title), html("small", {}, fewest === most ? sayCounted("{count} player", "{count} players", { count: most }) : say("{fewest} to {most} players", { fewest, most })),
      html("span", {}, each.text));
  }));
}

function drawVariants() {
  /** @param {{name: string}} variant */
  const isTicked = ({ name }) => choice.variants.includes(name);
  const { variants } = game();
  byId("variants-panel").hidden = !variants.length;
  redraw(byId("variants"), game(), () => [...variants].sort((one, other) => Number(isTicked(other)) - Number(isTicked(one))).map((variant) => {
    const change = () => {
      choice.variants = choice.variants.filter((name) => name !== variant.name).concat(box.checked ? [variant.name] : []);
      refresh();
    };
    const box = html("input", { type: "checkbox", value: variant.name, checked: isTicked(variant), change });
    return html("label", { class: "check" }, box, html("span", {}, html("b", {}, variant.title), html("small", {}, variant.text)));
  }));
}

function drawSeats() {
  /** @type {[string | null, string][]} */
  const kinds = [[null, say("Person")], [menu.bot, say("Bot")], ["random", say("Easy bot")], ["search", say("Searching bot")]];
  const showPause = () => { byId("pause-field").hidden = seats().filter((seat) => !guest(seat).bot).length < 2; };
  redraw(byId("seats"), [choice.players, language()], () => seats().map((seat) => {
    const name = html("input", {
      type: "text", maxlength: 24, value: guest(seat).name, placeholder: stockName(seat), "aria-label": say("Name of player {seat}", { seat: seat + 1 }),
      input: () => { guest(seat).name = name.value; },
    });
    const change = () => {
      guest(seat).bot = kinds[kind.selectedIndex][0];
      name.placeholder = stockName(seat);
      showPause();
    };
    const kind = html("select", { "aria-label": say("Who plays seat {seat}", { seat: seat + 1 }), change },
      kinds.map(([bot, words]) => html("option", { selected: bot === guest(seat).bot }, words)));
    return html("div", { class: "seat" }, token(seat), name, kind);
  }));
  showPause();
}

/** @param {number[]} counts */
function drawCounts(counts) {
  /** @param {number} count */
  const pick = (count) => () => {
    choice.players = count;
    drawSeats();
    refresh();
  };
  redraw(byId("counts"), [choice.game, counts], () => counts.map((count) => radio("count", count === choice.players, pick(count), count)));
  for (const [place, input] of byId("counts").querySelectorAll("input").entries()) input.checked = counts[place] === choice.players;
}

/** @param {Problem[]} problems */
function drawProblems(problems) {
  redraw(byId("problem"), problems, () => problems.map(({ place, message, excerpt, hint }) => html("div", {},
    place && html("b", {}, place), html("p", {}, message),
    excerpt && html("pre", {}, excerpt.before, html("mark", {}, excerpt.marked || " "), excerpt.after),
    hint && html("p", {}, hint))));
  settings.mark(problems);
  for (const box of byId("variants").querySelectorAll("input")) {
    box.ariaInvalid = problems.some(({ variants }) => variants?.includes(box.value)) ? "true" : null;
  }
  clearTimeout(mendingTimer);
  if (problems.some(({ place }) => place)) mendingTimer = setTimeout(followEdits, MENDING_MILLISECONDS);
}

/** Loads the rules as they stand, since variants bring their own settings and player counts. Gives whether they load. */
async function refresh() {
  const turn = ++asked;
  /** @type {Problem[]} */
  let problems = [];
  /** @type {Preview | null} */
  let preview = await request("/api/preview", order()).catch((error) => {
    problems = asRefusal(error).problems;
    return null;
  });
  if (!preview && Object.keys(settings.entered).length) preview = await request("/api/preview", choice).catch(() => null);
  if (turn !== asked) return !problems.length;
  if (preview) {
    const names = preview.settings.map(({ name }) => name);
    // A setting that came with a variant must go when the variant does.
    const orphans = Object.keys(settings.entered).filter((name) => problems.length && !names.includes(name));
    for (const name of orphans) delete settings.entered[name];
    if (orphans.length) return refresh();
    choice.players = preview.players;
    drawSeats();
    drawCounts(preview.counts);
    byId("settings-panel").hidden = !names.length;
    settings.update(preview.settings);
  }
  drawProblems(problems);
  return !problems.length;
}

// The host's own files may have been edited since the page was drawn.
async function followEdits() {
  const wanted = choice.language;
  const latest = await request(`/api/menu?language=${wanted}`).catch(() => menu);
  if (wanted === choice.language) menu = latest;
  drawWords();
  drawLanguages();
  drawGames();
  drawVariants();
  return refresh();
}

/** @param {Event} event */
async function start(event) {
  event.preventDefault();
  inputById("start").disabled = true;
  try {
    if (!(await followEdits())) return byId("problem").scrollIntoView({ block: "nearest" });
    const named = seats().map((seat) => ({ bot: guest(seat).bot, name: guest(seat).name.trim() || stockName(seat) }));
    /** @type {{links: Link[]}} */
    const { links } = await request("/api/tables", { rules: order(), seats: named, beat: Number(inputById("beat").value), pause: Number(inputById("pause").value) });
    links.sort((one, other) => (one.seat ?? Infinity) - (other.seat ?? Infinity));
    rememberTable(game().title, links);
    if (links.length <= 2) return location.assign(links[0].path);
    drawLinks(links, origin());
    await drawEarlier(origin());
  } catch (error) {
    drawProblems(asRefusal(error).problems);
  } finally {
    inputById("start").disabled = false;
  }
}

offerBeats(byId("beat"));
try {
  menu = await request("/api/menu");
  drawWords();
  pickGame(menu.first.game);
  byId("language").addEventListener("change", () => pickLanguage(inputById("language").value));
  drawGames();
  byId("settings-panel").toggleAttribute("open", Object.keys(menu.first.settings).length > 0);
  byId("booking").addEventListener("submit", start);
  addEventListener("focus", followEdits);
  await drawEarlier(origin());
} catch (error) {
  drawProblems(asRefusal(error).problems);
}
