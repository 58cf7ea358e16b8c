// A list to choose from, with a search box, that opens by the control that asked.

import { canHover, capitalised, html, put, targetOf } from "../../../browser/static/dom.js";

const FEWEST_TO_SEARCH = 9;
const MARGIN = 8;
// A word that gamers search for, and those that a ruleset may have in its place.
const KINDRED = new Map(Object.entries({
  again: "takes turn|rolls|extra", extra: "again|takes turn|another", skip: "miss|turn", double: "alike|twice",
  last: "lowest", poorest: "lowest", worst: "lowest", leader: "highest", richest: "highest", best: "highest",
  equal: "same", steal: "takes|hands", give: "hands|pays|receives", get: "gains|receives", move: "goes|walks",
}));

/** Folds case and accents, so that "brennivin" finds "Brennivín". @param {string} text */
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** Whether the text has every word of the query. @param {string} query @param {string} text */
export const matches = (query, text) => folded(query).split(/\s+/).every((word) => folded(text).includes(word));

/** The query, and then what it may also mean, the likeliest first. @param {string} query */
function readings(query) {
  const words = folded(query).trim().split(/\s+/);
  const kindred = words.flatMap((word, place) => KINDRED.get(word)?.split("|").map((other) => words.with(place, other)) ?? []);
  return [words.map((word) => word.replace(/(?<=...)s$/, "")), ...kindred].map((each) => each.join(" "));
}

/**
 * Gives the id that was chosen, or null.
 * @param {HTMLElement} anchor @param {string} title @param {MenuChoice[]} choices
 * @param {{current?: string, isGrid?: boolean}} [options] @returns {Promise<string | null>}
 */
export function pick(anchor, title, choices, { current, isGrid = false } = {}) {
  const list = html("div", { class: isGrid ? "choices grid" : "choices" });
  const search = html("input", { type: "text", placeholder: "Search…", "aria-label": `Search: ${title}`, autocomplete: "off", input: draw });
  // A short list shows its search box only once someone types.
  search.hidden = isGrid || choices.length < FEWEST_TO_SEARCH;
  /** @type {HTMLDialogElement} */
  const dialog = html("dialog", { class: "picker", "aria-label": title, keydown: press, click: (event) => event.target === dialog && dialog.close() },
    html("div", {}, html("h3", {}, title), search, list));
  /** @type {string | null} */
  let chosen = null;

  /** @param {MenuChoice} choice */
  function line({ id, words, hint, icon }) {
    const click = () => {
      chosen = id;
      dialog.close();
    };
    return html("button", { type: "button", click, "aria-current": id === current && "true" },
      html("span", {}, icon && `${icon} `, capitalised(words)), hint && html("small", {}, hint));
  }

  function draw() {
    // Choices that have the words in their own name come before those that only mention them.
    const listed = choices.filter((each) => !each.isTucked || search.value.trim());
    const named = listed.filter((each) => matches(search.value, each.words));
    const related = readings(search.value).flatMap((query) => [
      ...listed.filter((each) => matches(query, each.words)), ...listed.filter((each) => matches(query, `${each.words} ${each.hint ?? ""} ${each.id}`)),
    ]);
    const others = [...new Set(related)].filter((each) => !named.includes(each));
    const groups = new Map();
    for (const each of named) groups.set(each.group, [...groups.get(each.group) ?? [], each]);
    if (others.length) groups.set("Related", others);
    put(list, [...groups].map(([group, members]) => [group && groups.size > 1 && html("h4", { class: "label" }, group), members.map(line)]),
      !groups.size && html("p", { class: "muted" }, "Nothing here has those words. Try one word that the game itself uses, or empty the box to see the whole list."));
    list.scrollTop = 0;
  }

  /** @param {KeyboardEvent} event */
  function press(event) {
    const buttons = [...list.querySelectorAll("button")];
    const place = buttons.findIndex((each) => each === event.target);
    const step = { ArrowDown: 1, ArrowUp: -1, ...(isGrid && { ArrowRight: 1, ArrowLeft: -1 }) }[event.key];
    if (event.key === "Escape") event.stopPropagation();
    if (step) (buttons[place + step] ?? (search.hidden ? targetOf(event) : search)).focus();
    else if (event.key === "Enter" && event.target === search) buttons[0]?.click();
    else if (!isGrid && /^\S$/.test(event.key)) {
      search.hidden = false;
      return search.focus();
    } else return;
    event.preventDefault();
  }

  draw();
  anchor.closest(".menus")?.append(dialog);
  dialog.showModal();
  place(dialog, anchor.getBoundingClientRect());
  // A phone's keyboard would cover the list.
  const isTyping = !search.hidden && canHover();
  const first = /** @type {HTMLElement | null} */ (list.querySelector("[aria-current]") ?? list.querySelector("button"));
  (isTyping ? search : first)?.focus();
  return new Promise((resolve) => dialog.addEventListener("close", () => {
    dialog.remove();
    resolve(chosen);
  }));
}

/** Below the control, or as near to that as fits. @param {HTMLElement} dialog @param {DOMRect} box */
function place(dialog, box) {
  const within = (/** @type {number} */ wanted, /** @type {number} */ most) => `${Math.max(MARGIN, Math.min(wanted, most - MARGIN))}px`;
  dialog.style.setProperty("--left", within(box.left, innerWidth - dialog.offsetWidth));
  dialog.style.setProperty("--top", within(box.bottom + 6, innerHeight - dialog.offsetHeight));
}
