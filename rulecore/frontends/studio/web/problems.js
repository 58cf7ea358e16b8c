// Shows the mistakes: underlined in the editor, listed beneath it, and counted in the top bar.

import { byId, capitalised, html, put, redraw } from "../../browser/static/dom.js";
import { baseName } from "./files.js";
import { button, counted, notify, openDialog, prose } from "./widgets.js";

// Each fix is tried before it is offered, which costs a check.
const MOST_FIXED = 4;
const MOST_LISTED = 30;

/** A diagnostic's page is paragraphs and fenced examples. @param {string} page */
const explanation = (page) => page.split(/^```.*\n/m).map((part, index) =>
  (index % 2 ? html("pre", {}, part) : part.trim().split("\n\n").map((paragraph) => html("p", {}, prose(paragraph)))));

/** @param {Studio} studio @param {import("./editor.js").Editor} editor */
export function mountProblems({ project, reveal }, editor) {
  /** @type {WeakMap<Finding, Fix[]>} */
  const fixes = new WeakMap();

  /** @param {Fix} fix */
  const apply = (fix) => project.isCurrent && editor.rewrite(fix).then(() => editor.focus());

  /** @param {Finding} problem */
  const wording = ({ message, hint }) => [html("b", {}, prose(capitalised(message))), hint && html("span", { class: "hint" }, prose(capitalised(hint)))];

  /** @param {string} code */
  const explain = async (code) => openDialog("What this means", html("div", { class: "explanation" }, explanation(await project.analyst.ask("editor.explain", { code }))));

  /** @param {Finding} problem */
  function item(problem) {
    const { file, line, cause, code } = problem;
    return html("li", { class: problem.severity },
      button(file === project.entry ? `Line ${line}` : `${baseName(file)}, line ${line}`, () => reveal(problem), { class: "link" }),
      html("div", {}, wording(problem),
        html("span", { class: "actions" },
          fixes.get(problem)?.map((fix) => html("button", { class: fix.is_preferred ? "small primary fix" : "small fix", click: () => apply(fix) }, html("span", {}, prose(fix.title)))),
          cause && button(`It shows in ${baseName(cause.file)}, line ${cause.line}`, () => reveal(cause), { class: "link" }),
          code && button("Explain", () => explain(code), { class: "link" }))));
  }

  /** @returns {[string, string][] | null} */
  const lastSound = () => project.host.storage.get(`sound/${project.entry}`);

  function keepIfSound() {
    const texts = project.report?.files.map((name) => [name, project.files.get(name)]).filter(([, text]) => text !== undefined);
    if (project.isSound) project.host.storage.set(`sound/${project.entry}`, texts);
  }

  async function goBack() {
    for (const [file, text] of lastSound() ?? []) if (project.files.get(file) !== text) await editor.rewrite({ file, text });
    notify("Undo brings back what you had typed.");
  }

  function draw() {
    const { problems, report } = project;
    const errors = problems.filter(({ severity }) => severity === "error").length;
    const summary = [errors && counted(errors, "mistake"), problems.length - errors && counted(problems.length - errors, "warning")].filter(Boolean).join(", ");
    byId("status").className = !report ? "" : errors ? "error" : problems.length ? "warning" : "sound";
    redraw(byId("status"), [Boolean(report), summary], () => (report ? summary || "No mistakes" : "Checking…"));
    const height = byId("editor").clientHeight;
    put(byId("problems"), problems.slice(0, MOST_LISTED).map(item));
    byId("way-back").hidden = !report || report.is_sound || !lastSound();
    if (byId("editor").clientHeight < height) editor.keepCursorInSight();
    if (!project.isCurrent) return;
    editor.underline(problems.map((problem) => ({
      ...problem,
      renderMessage: () => html("div", {}, wording(problem)),
      actions: fixes.get(problem)?.map((fix) => ({ name: fix.title.replaceAll("`", ""), apply: () => apply(fix) })),
    })));
  }

  async function findFixes() {
    const { revision, report } = project;
    for (const [index, problem] of (report?.problems ?? []).slice(0, MOST_FIXED).entries()) {
      const found = await project.analyst.ask("editor.fixes", { index }).catch(() => []);
      if (revision !== project.revision) return;
      fixes.set(problem, found);
      if (found.length) draw();
    }
  }

  for (const event of ["open", "found"]) project.on(event, draw);
  project.on("checked", keepIfSound);
  byId("way-back").firstChild?.addEventListener("click", goBack);
  // A pause first, so that someone who is still typing does not wait behind this.
  project.on("checked", () => setTimeout((/** @type {number} */ revision) => revision === project.revision && findFixes(), 350, project.revision));
  editor.addEventListener("show", draw);
  byId("status").addEventListener("click", () => project.problems[0] && reveal(project.problems[0]));
  addEventListener("keydown", (event) => {
    if (event.key === "." && (event.ctrlKey || event.metaKey)) /** @type {HTMLElement | null} */ (byId("problems").querySelector(".fix"))?.click();
  });
}
