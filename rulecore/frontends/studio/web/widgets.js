// Small pieces that several parts of the page use.

import { byId, dialogById, html, put } from "../../browser/static/dom.js";

const TOAST_MILLISECONDS = 6000;

/** What Python put in the page, by its element's id. @param {string} id */
export const given = (id) => JSON.parse(byId(id).textContent ?? "null");

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** A message from Python, with its `quoted` names set as code. @param {string} text */
export const prose = (text) => text.split("`").map((part, index) => (index % 2 ? html("code", {}, part) : part));

/** @param {string} label @param {(event: MouseEvent) => unknown} click @param {Attributes} [attributes] */
export const button = (label, click, attributes = {}) => html("button", { type: "button", click: guarded(click), ...attributes }, label);

/** @type {number | undefined} */
let toastTimer;

/** @param {string} text */
export function notify(text) {
  const toast = byId("toast");
  put(toast, prose(text));
  // A popover lies above any open dialog.
  toast.togglePopover(false);
  toast.togglePopover(true);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => toast.togglePopover(false), TOAST_MILLISECONDS);
}

/** Has a failure of the action shown to the user. @template {unknown[]} A @param {(...values: A) => unknown} action */
export const guarded = (action) => async (/** @type {A} */ ...values) => {
  try {
    await action(...values);
  } catch (error) {
    notify(error instanceof Error ? error.message : String(error));
  }
};

/**
 * Shows a dialog. With `submit`, it is a form, which stays open if that throws.
 * @param {string} title @param {unknown} content @param {{label: string, run: () => unknown}} [submit]
 */
export function openDialog(title, content, submit) {
  const dialog = dialogById("dialog");
  const refusal = html("p", { class: "refusal", role: "alert" });
  /** @param {Event} event */
  const submitted = async (event) => {
    event.preventDefault();
    try {
      await submit?.run();
      dialog.close();
    } catch (error) {
      put(refusal, prose(error instanceof Error ? error.message : String(error)));
    }
  };
  put(dialog, html("form", { submit: submitted },
    html("h2", { id: "dialog-title" }, title), content, refusal,
    html("p", { class: "actions" }, button(submit ? "Cancel" : "Close", () => dialog.close()), submit && html("button", { class: "primary" }, submit.label))));
  if (!dialog.open) dialog.showModal();
  if (submit) /** @type {HTMLInputElement | null} */ (dialog.querySelector("input:focus"))?.select();
}

/** @param {string} label @param {HTMLElement} control */
export const field = (label, control) => html("label", { class: "stacked" }, html("span", { class: "label" }, label), control);

/** @param {[string | number, string][]} choices @param {string | number} chosen @param {Attributes} [attributes] */
export const select = (choices, chosen, attributes = {}) =>
  html("select", attributes, choices.map(([value, label]) => html("option", { value, selected: value === chosen }, label)));

/** @param {string} name @param {string} text */
export function download(name, text) {
  // Excel takes a file for UTF-8 only if it has a byte-order mark.
  const mark = /\.[ct]sv$/i.test(name) && !text.startsWith("\ufeff") ? "\ufeff" : "";
  const address = URL.createObjectURL(new Blob([mark, text], { type: "application/octet-stream" }));
  html("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

/** @param {Uint8Array} bytes */
export const toBase64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

/** @param {string} text */
export const asSource = (text) => `"${text.replace(/[\\"{]/g, "\\$&").replace(/\s/g, " ")}"`;
