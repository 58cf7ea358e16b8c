// The row of files above the editor, and the ways to add one: by name, from disk, or as a table.

import { byId, html, put, redraw } from "../../browser/static/dom.js";
import { BUNDLED, baseName, folderOf, isFileName } from "./files.js";
import { asSource, button, download, field, guarded, notify, openDialog, select, toBase64 } from "./widgets.js";

// As in limits.py. One more byte is read, so that Python can say that the file is too large.
const FILE_BYTES = 1_000_000;

/** Gives a chosen or dropped file's name and text, however it was saved. @param {import("./project.js").Project} project @param {File} file */
export async function readUpload(project, file) {
  const name = file.name.normalize().replace(/\.rules\.txt$/i, ".rules");
  const bytes = new Uint8Array(await file.slice(0, FILE_BYTES + 1).arrayBuffer());
  /** @type {string} */
  const text = await project.analyst.ask("editor.decode", { file: name, data: toBase64(bytes) });
  if (!isFileName(name)) throw new Error(`${name} is not a file of rules. Those end in .rules, and tables in .csv or .toml.`);
  return { name, text };
}

/** @param {string} label @param {(file: File) => unknown} use */
export function uploadButton(label, use) {
  /** @type {HTMLInputElement} */
  const input = html("input", { type: "file", hidden: true, change: guarded(() => input.files?.[0] && use(input.files[0])), click: () => (input.value = "") });
  return [button(label, () => input.click()), input];
}

/** @param {Studio} studio @param {import("./editor.js").Editor} editor */
export function mountFileTabs({ project }, editor) {
  const { files } = project;

  /** Puts a file beside the entry file, with the line that brings it in. @param {string} name @param {string} text @param {string} line */
  async function attach(name, text, line) {
    const rules = files.get(project.entry) ?? "";
    files.set(folderOf(project.entry) + name, text);
    if (line && !rules.split("\n").includes(line)) await editor.rewrite({ file: project.entry, text: `${rules.trimEnd()}\n\n${line}\n` });
  }

  /** @returns {Promise<[string, {type: string, text: string}][]>} */
  const tables = async () => Object.entries(await project.analyst.ask("editor.tables"));

  /** @param {File} upload */
  async function bringIn(upload) {
    const { name, text } = await readUpload(project, upload);
    const whole = folderOf(project.entry) + name;
    /** @type {HTMLDialogElement} */ (byId("dialog")).close();
    if (project.report?.files.includes(whole)) {
      await editor.rewrite({ file: whole, text });
      return notify(`${name} has its new text. Ctrl+Z in the editor brings back the old.`);
    }
    const free = baseName(files.get(whole) === text ? whole : files.freeName(whole));
    if (name.endsWith(".rules")) return attach(free, text, `${/^extends\b/m.test(text) ? "requires" : "include"} ${asSource(free)}`);
    const known = name.endsWith(".po") ? [] : await tables();
    if (!known.length) return attach(free, text, "");
    const [, likeliest] = known.find(([file]) => name.toLowerCase().startsWith(file.replace(/\.csv$/, ""))) ?? known[0];
    const type = select([...new Set(known.map(([, sheet]) => sheet.type))].map((each) => [each, each]), likeliest.type);
    const use = select([["replace table", "They take the place of the game's"], ["table", "They are added to the game's"]], "replace table");
    openDialog(`Bring in ${name}`, [field("Each row is one", type), field("The rows", use)],
      { label: "Bring it in", run: () => attach(free, text, `${use.value} ${type.value} from ${asSource(free)}`) });
  }

  async function offerToAdd() {
    const name = html("input", { type: "text", value: "more.rules", required: true });
    const sheets = html("p", { class: "actions start" });
    openDialog("Add a file", [
      html("h3", {}, "A table from a spreadsheet"),
      html("p", { class: "muted" }, "Download one of the game's tables, change it, save it as CSV, and bring it in. You can also drop a file on this page."),
      sheets, html("p", {}, uploadButton("Bring in a file…", bringIn)),
      html("h3", {}, "More rules"), field("The name of a new, empty file", name),
    ], {
      label: "Make the file",
      async run() {
        const wanted = name.value.trim().normalize().replace(/(\.rules)?$/, ".rules");
        const whole = folderOf(project.entry) + wanted;
        if (!isFileName(whole)) throw new Error("Use a name like `cards.rules`.");
        if (files.freeName(whole) !== whole) throw new Error(`There is already a \`${wanted}\`.`);
        await attach(wanted, "", `include ${asSource(wanted)}`);
        await editor.show(whole);
      },
    });
    put(sheets, (await tables()).map(([file, { text }]) => button(`↓ ${file}`, () => download(file, text), { class: "small" })));
  }

  function drawTabs() {
    const read = project.report?.files.filter((name) => files.get(name) !== undefined) ?? [];
    const names = [...new Set([project.entry, ...read, ...editor.opened])];
    const wrong = project.problems.filter(({ severity }) => severity === "error").map(({ file }) => file);
    byId("read-only").hidden = !editor.file.startsWith(BUNDLED);
    const hadFocus = byId("file-tabs").contains(document.activeElement);
    const isNew = redraw(byId("file-tabs"), [names, read, wrong, editor.file], () => names.map((name) =>
      html("span", { class: ["file", name === editor.file && "current", wrong.includes(name) && "error"].filter(Boolean).join(" ") },
        button(baseName(name), () => editor.show(name), { title: name, "aria-current": name === editor.file && "true" }),
        name !== project.entry && !read.includes(name) && button("×", () => editor.close(name), { "aria-label": `Close ${baseName(name)}` }))));
    const current = /** @type {HTMLElement | null} */ (byId("file-tabs").querySelector(".current button"));
    if (isNew) current?.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (isNew && hadFocus) current?.focus();
  }

  for (const event of ["open", "found"]) project.on(event, drawTabs);
  editor.addEventListener("show", drawTabs);
  byId("undo").addEventListener("click", () => editor.undo());
  byId("redo").addEventListener("click", () => editor.redo());
  byId("add-file").addEventListener("click", guarded(offerToAdd));
  return bringIn;
}
