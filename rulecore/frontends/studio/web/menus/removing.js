// Removes a thing, after asking if others must go with it.

import { html, inWords, put } from "../../../browser/static/dom.js";
import { messageOf } from "./fields.js";

const MOST_NAMED = 5;

/**
 * Any question or refusal is put in `notice`.
 * @param {MenuHost} studio @param {MenuThing} thing @param {HTMLElement} notice @param {() => void} [after]
 */
export async function remove(studio, thing, notice, after) {
  const refuse = (/** @type {unknown} */ error) => put(notice, html("p", { class: "refusal" }, messageOf(error)));
  const isWrapper = thing.origin?.turn !== undefined;
  const go = async () => {
    await (isWrapper ? studio.rewrite("unwrap", { origin: thing.origin }) : studio.rewrite("remove", { name: thing.id }));
    put(notice);
    after?.();
  };
  try {
    /** @type {string[]} */
    const others = isWrapper ? [] : await studio.ask("removed_with", { name: thing.id });
    if (!others.length) return await go();
    const named = [...new Set(others)];
    if (named.length > MOST_NAMED + 1) named.splice(MOST_NAMED, Infinity, `${named.length - MOST_NAMED} more`);
    const agree = html("button", { type: "button", class: "small primary", click: () => go().catch(refuse) }, others.length > 1 ? "Remove them all" : "Remove both");
    put(notice, html("div", { class: "question" },
      html("p", {}, "This is needed by ", inWords(named), `, so ${others.length > 1 ? "those" : "that"} would go too.`),
      html("p", { class: "together" }, agree, html("button", { type: "button", class: "small", click: () => put(notice) }, "Keep it"))));
    agree.focus();
  } catch (error) {
    refuse(error);
  }
}
