// Says whether the work is safe, and asks what to do when someone else has changed a file too.

import { byId, html, redraw } from "../../browser/static/dom.js";
import { button, notify } from "./widgets.js";

/** @param {Studio} studio */
export function mountSaving({ project: { files, host } }) {
  const elsewhere = host.isLocal ? "by another program" : "in another tab";

  /** @param {string} name @param {boolean} isMineKept */
  const settle = (name, isMineKept) => notify(`The other version is kept as \`${files.settle(name, isMineKept)}\`.`);

  files.addEventListener("status", () => {
    const { conflicts, trouble, isSaved } = files;
    byId("saved").textContent = isSaved ? "Saved" : trouble || conflicts.length ? "Not saved" : "Saving…";
    byId("saved").title = `Your files are kept in ${host.place}.`;
    const isAtRisk = trouble && !isSaved && !conflicts.length;
    const advice = host.isLocal ? "This browser keeps your changes, and writes them as soon as it can." : "Use Share to download your rules before you close this page.";
    redraw(byId("warnings"), [conflicts, isAtRisk && trouble], () => [
      isAtRisk && html("p", {}, `${trouble.replace(/\.?$/, ".")} ${advice}`),
      conflicts.map((name) => html("p", {}, html("span", {}, `${name} was changed ${elsewhere} while you were editing it.`),
        button("Keep mine", () => settle(name, true), { class: "small" }), button("Use theirs", () => settle(name, false), { class: "small" }))),
    ]);
  });
  files.addEventListener("change", (event) => {
    const { name, isFromOutside } = /** @type {CustomEvent} */ (event).detail;
    if (isFromOutside) notify(`\`${name}\` was ${files.get(name) === undefined ? "removed" : "changed"} ${elsewhere}.`);
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    files.sync().then(() => files.isSaved && notify(`Your files are saved as you type, in ${host.place}.`));
  });
}
