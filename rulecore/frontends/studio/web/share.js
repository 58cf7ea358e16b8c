// The Share dialog: a file that plays anywhere, a link, the rules themselves, and things to print.

import { byId, html, put } from "../../browser/static/dom.js";
import { baseName } from "./files.js";
import { linkTo } from "./links.js";
import { button, download, field, guarded, notify, openDialog } from "./widgets.js";

/**
 * A published file is its marked parts, with other rules and another title.
 * @param {Document} page @param {Published} project
 */
function copyOf(page, project) {
  /** @type {Record<string, string>} */
  const changed = { title: project.heading?.title ?? "", project: JSON.stringify(project).replaceAll("<", "\\u003c") };
  const parts = [...page.querySelectorAll("[data-part]")].map((part) => {
    const text = changed[part.getAttribute("data-part") ?? ""];
    return (text === undefined ? part : Object.assign(part.cloneNode(), { textContent: text }));
  });
  return `<!doctype html>\n<html lang="en">\n${parts.map((part) => /** @type {Element} */ (part).outerHTML).join("\n")}\n`;
}

/** @param {Studio} studio */
export function mountShare({ project }) {
  const { host, files } = project;

  /** The ruleset's own files. Those from a link leave behind the folder that they were put in. @returns {Published} */
  function gather() {
    const names = project.report?.files.filter((name) => files.get(name) !== undefined) ?? [];
    /** @param {string} name */
    const plain = (name) => name.replace(/^link-\w+\//, "");
    return {
      entry: plain(project.entry),
      files: Object.fromEntries([project.entry, ...names].map((name) => [plain(name), files.get(name) ?? ""])),
      heading: project.heading && { ...project.heading, language: project.language },
    };
  }

  /** @param {string} title @param {string} text @param {unknown[]} controls */
  const way = (title, text, ...controls) => html("section", { class: "way" }, html("h3", {}, title), html("p", { class: "muted" }, text), controls);

  /** A button that says so while its work goes on. @param {string} label @param {() => Promise<unknown>} work @param {Attributes} [attributes] */
  function slowButton(label, work, attributes) {
    const control = button(label, async () => {
      if (control.ariaBusy) return;
      control.ariaBusy = "true";
      await work().finally(() => (control.ariaBusy = null));
    }, { disabled: !project.isSound, ...attributes });
    return control;
  }

  /** @param {Published} shared */
  function linkControls(shared) {
    const link = html("input", { type: "text", readonly: true, "aria-label": "The link" });
    const copy = button("Copy", async () => {
      link.select();
      await (navigator.clipboard?.writeText(link.value) ?? document.execCommand("copy"));
      put(copy, "Copied");
    });
    const row = html("p", { class: "joined", hidden: true }, link, copy);
    /** @param {string} address */
    const write = async (address) => {
      row.hidden = !/^https?:\/\/\S+$/.test(address);
      link.value = await linkTo(address, shared);
    };
    if (!host.isLocal && location.protocol.startsWith("http")) return void write(location.href), row;
    const address = html("input", { type: "text", value: host.storage.get("address") ?? "", placeholder: "https://…/game.html", inputmode: "url" });
    address.addEventListener("input", () => host.storage.set("address", address.value) && write(address.value.trim()));
    write(address.value.trim());
    return [field("Where such a file is on the web", address), row];
  }

  async function share() {
    await project.settled();
    const shared = gather();
    const name = baseName(shared.entry.replace(/(\/game)?\.rules$/, ""));
    const saveCopy = async () => download(`${name}.html`, copyOf(await host.blank(), shared));
    const saveHandout = async () => download(`${name}-handout.html`, await project.analyst.ask("editor.handout"));
    const saveCards = async () => {
      const { page, summary } = await project.analyst.ask("editor.cards");
      download(`${name}-cards.html`, page);
      notify(summary);
    };
    openDialog("Share", [
      !project.isSound && html("p", { class: "refusal" }, "The rules have a mistake, so only their text can be shared."),
      way("A game to send", "One file that plays these rules on any phone or computer, with no internet. The studio is inside it too.",
        slowButton("Save the game as a file", saveCopy, { class: "primary" })),
      way("For the real table", "The handout says how to play, and what is different tonight. The sheets have the new and changed cards of the decks, to cut out.",
        html("p", { class: "actions start" }, slowButton("Handout", saveHandout), slowButton("Cards to print", saveCards))),
      way("The rules", "Plain text, to keep or to open in another studio.",
        html("p", { class: "actions start" }, Object.entries(shared.files).map(([file, text]) => button(`↓ ${baseName(file)}`, () => download(baseName(file), text), { class: "small" })))),
      project.isSound && way("A link", "Put a game's file on any web site once. Links to it can then carry any house rule, for any game.", linkControls(shared)),
    ]);
  }

  byId("share").addEventListener("click", guarded(share));
}
