// The first screen: the user's own house rules, the games to start one for, and a gallery to copy from.

import { byId, html, put } from "../../browser/static/dom.js";
import { readUpload, uploadButton } from "./file-tabs.js";
import { asSource, button, field, given, notify, openDialog } from "./widgets.js";

const OPENING = /^(?:extends|game)\s+\S/m;
const TITLE = /^(?:variant|game) +"((?:[^"\\\n]|\\.)*)"/m;

/** @param {number[]} counts */
const playersInWords = (counts) => `${counts.length > 2 ? `${counts[0]} to ${counts.at(-1)}` : counts.join(" or ")} players`;

/** @param {Studio} studio */
export function mountHome({ project, open }) {
  const { files, host } = project;
  /** @type {GalleryGame[]} */
  const games = given("gallery");
  const bundled = games.flatMap((game) => [game, ...game.variants]);

  /** A file of the user's must not hide a bundled ruleset of its name. @param {string} title */
  function fileFor(title) {
    const stem = title.toLowerCase().normalize().replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60).replace(/^-|-$/g, "") || "house-rule";
    return files.freeName(`${stem === "game" || bundled.some(({ name }) => name === stem) ? "my-" : ""}${stem}.rules`);
  }

  /** @param {GalleryEntry} from A game to build on, or a variant to copy. */
  function begin({ name, title, source, beside = {} }) {
    const wanted = html("input", { type: "text", value: source ? title : "My house rule", required: true, maxlength: 80 });
    openDialog(source ? `Copy “${title}”` : `A house rule for ${title}`, [field("What is it called?", wanted), source && html("pre", {}, source)], {
      label: source ? "Make my copy" : "Start",
      run() {
        const [file, heading] = [fileFor(wanted.value), `variant ${asSource(wanted.value.trim())}`];
        let rules = source?.replace(TITLE, () => heading) ?? `extends ${name}\n\n${heading}\n`;
        for (const [part, text] of Object.entries(beside)) {
          const own = files.freeName(part);
          files.set(own, text);
          rules = rules.replaceAll(`"${part}"`, `"${own}"`);
        }
        files.set(file, rules);
        open(file, "change");
      },
    });
  }

  /** @param {File} upload */
  async function bringIn(upload) {
    const { name, text } = await readUpload(project, upload);
    if (!name.endsWith(".rules")) throw new Error("Open a house rule first, and then bring the table into it.");
    const file = files.get(name) === text ? name : files.freeName(name);
    files.set(file, text);
    open(file, "play");
  }

  /** @param {string} name */
  const offerToDelete = (name) => openDialog(`Delete ${name}?`, html("p", {}, `It is removed from ${host.place} for good.`), {
    label: "Delete",
    run: () => files.remove(name).then(() => files.trouble && notify(files.trouble)),
  });

  function drawOwn() {
    const own = [...files.texts].filter(([name, text]) => name.endsWith(".rules") && (OPENING.test(text) || name === project.entry)).sort();
    byId("own").hidden = !own.length;
    put(byId("own-list"), own.map(([name, text]) => html("li", {},
      html("button", { class: "tile", click: () => open(name) }, html("b", {}, TITLE.exec(text)?.[1].replace(/\\(.)/g, "$1") ?? name), html("small", {}, name)),
      button("×", () => offerToDelete(name), { class: "corner", "aria-label": `Delete ${name}` }))));
  }

  put(byId("place"), `Kept in ${host.place}.`);
  put(byId("bring-in"), uploadButton("Open a .rules file…", bringIn));
  put(byId("games"), games.map((game) => html("li", {}, html("button", { class: "tile game", click: () => begin(game) },
    html("span", { class: "icons", "aria-hidden": "true" }, game.icons.map((icon) => html("i", {}, icon))),
    html("b", {}, game.title), html("span", {}, game.text), html("small", {}, playersInWords(game.players))))));
  put(byId("examples"), games.filter(({ variants }) => variants.length).map((game) => [
    html("h3", {}, `For ${game.title}`),
    html("ul", { class: "tiles" }, game.variants.map((variant) => html("li", {},
      html("button", { class: "tile", click: () => begin(variant) }, html("b", {}, variant.title), html("span", {}, variant.text))))),
  ]));
  files.addEventListener("change", () => byId("home").hidden || drawOwn());
  return { drawOwn, bringIn, begin: (/** @type {string} */ wanted) => bundled.filter(({ name }) => name === wanted).forEach(begin) };
}
