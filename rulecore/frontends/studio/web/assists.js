// Completion, hover and the jump to a declaration. The answers are the language server's.

import { autocompletion } from "@codemirror/autocomplete";
import { EditorView, hoverTooltip, keymap } from "@codemirror/view";
import { html } from "../../browser/static/dom.js";
import { baseName } from "./files.js";
import { button, guarded, notify } from "./widgets.js";

/** @typedef {import("@codemirror/state").Text} Text */

/** Python counts characters, and the editor counts halves of some. @param {Text} doc @param {number} line @param {number} offset */
export function positionOf(doc, line, offset = 0) {
  const { from, text } = doc.line(Math.max(1, Math.min(line, doc.lines)));
  return from + [...text].slice(0, offset).join("").length;
}

/** @param {Text} doc @param {number} position */
function placeOf(doc, position) {
  const { number, from, text } = doc.lineAt(position);
  return { line: number, offset: [...text.slice(0, position - from)].length };
}

/** @param {Studio} studio @param {string} file */
export function assists({ project, reveal }, file) {
  /** @param {string} method @param {Text} doc @param {number} position */
  const ask = (method, doc, position) => project.analyst.ask(`editor.${method}`, { file, ...placeOf(doc, position) }).catch(() => null);

  /** @type {import("@codemirror/autocomplete").CompletionSource} */
  async function suggest(context) {
    const { state: { doc }, pos } = context;
    if (!context.explicit && !context.matchBefore(/(?:[\p{L}_][\p{L}\p{N}_]*\.?|\b(?:after|before|forbids|answers|change|set|remove|extends) )$/u)) return null;
    // Mistakes are shown first, since both questions go to one worker.
    await project.settled();
    /** @type {{start: number, suggestions: {name: string, sort: string, detail: string}[]} | null} */
    const found = context.aborted ? null : await ask("complete", doc, pos);
    return found && {
      from: positionOf(doc, doc.lineAt(pos).number, found.start),
      options: found.suggestions.map(({ name, sort, detail }) => ({ label: name, detail: detail.replace(name, "").replace(/^: /, "").replace(" :", ":") || sort })),
      validFor: /^[\p{L}\p{N}_]*$/u,
    };
  }

  const jump = guarded(async (/** @type {EditorView} */ view, /** @type {number} */ position) => {
    const meaning = await ask("meaning", view.state.doc, position);
    if (meaning?.declared) await reveal(meaning.declared);
    else notify(meaning ? "That is built into the language." : "There is no name there to look up.");
  });

  return [
    autocompletion({ override: [suggest], icons: false }),
    hoverTooltip(async ({ state: { doc } }, position) => {
      /** @type {{about: string, used: Stretch, declared: Stretch | null} | null} */
      const meaning = await ask("meaning", doc, position);
      if (!meaning || !(meaning.about || meaning.declared)) return null;
      const { about, used, declared } = meaning;
      return {
        pos: positionOf(doc, used.line, used.offset),
        end: positionOf(doc, used.end_line, used.end_offset),
        create: () => ({
          dom: html("div", { class: "meaning" }, about && html("pre", {}, about),
            declared && button(`Open ${baseName(declared.file)}, line ${declared.line}`, () => reveal(declared), { class: "link" })),
        }),
      };
    }, { hideOnChange: true }),
    keymap.of([{ key: "F12", run: (view) => Boolean(jump(view, view.state.selection.main.head)) }]),
    EditorView.domEventHandlers({
      mousedown(event, view) {
        const position = (event.ctrlKey || event.metaKey) && view.posAtCoords(event);
        return typeof position === "number" && Boolean(jump(view, position));
      },
    }),
  ];
}
