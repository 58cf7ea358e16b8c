// The text editor. Each file keeps its own cursor and undo history while another is shown.

import { acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory, redo, undo } from "@codemirror/commands";
import { bracketMatching, indentUnit } from "@codemirror/language";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { EditorView, drawSelection, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { annotations, lightLines, showBadges } from "./annotations.js";
import { assists, positionOf } from "./assists.js";
import { BUNDLED } from "./files.js";
import { highlighting } from "./highlighting.js";
import { typing } from "./typing.js";
import { given } from "./widgets.js";

/** The smallest single change that makes one text into another. @param {string} before @param {string} after */
function difference(before, after) {
  const most = Math.min(before.length, after.length);
  let [from, tail] = [0, 0];
  while (from < most && before[from] === after[from]) from++;
  while (tail < most - from && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { from, to: before.length - tail, insert: after.slice(from, after.length - tail) };
}

/** Fires `show` when another file is on screen, or the set of open ones has changed. */
export class Editor extends EventTarget {
  file = "";
  /** @type {Map<string, EditorState>} */
  #states = new Map();
  #studio;
  #view;

  /** @param {HTMLElement} parent @param {Studio} studio */
  constructor(parent, studio) {
    super();
    this.#studio = studio;
    this.#view = new EditorView({
      parent,
      dispatchTransactions: (transactions, view) => {
        view.update(transactions);
        this.#states.set(this.file, view.state);
        const text = transactions.some((each) => each.docChanged) ? view.state.doc.toString() : null;
        if (text !== null && text !== studio.project.files.get(this.file)) studio.project.files.set(this.file, text);
      },
    });
    studio.project.files.addEventListener("change", (event) => this.#follow(/** @type {CustomEvent} */ (event).detail.name));
  }

  /** The files that have been on screen. */
  get opened() {
    return [...this.#states.keys()];
  }

  /** @param {string} file */
  async show(file) {
    const { project } = this.#studio;
    const state = this.#states.get(file) ?? this.#newState(file, project.files.get(file) ?? await project.analyst.ask("editor.source", { file }));
    this.#states.set(file, state);
    if (file !== this.file || state !== this.#view.state) this.#view.setState(state);
    this.file = file;
    this.dispatchEvent(new Event("show"));
  }

  /** @param {string[]} files */
  close(...files) {
    for (const file of files) this.#states.delete(file);
    const { entry, files: texts } = this.#studio.project;
    if (texts.get(entry) !== undefined) this.show(this.#states.has(this.file) ? this.file : entry);
  }

  /** @param {Spot} spot */
  async goTo({ file, line, offset }, { isFocused = true } = {}) {
    await this.show(file);
    const { doc } = this.#view.state;
    const { text } = doc.lineAt(positionOf(doc, line));
    const anchor = positionOf(doc, line, offset ?? text.length - text.trimStart().length);
    this.#view.dispatch({ selection: { anchor }, effects: [EditorView.scrollIntoView(anchor, { y: "center" }), lightLines(doc, anchor, anchor)] });
    if (isFocused) this.focus();
  }

  /** Makes a change on the user's behalf, in sight, as one step to undo. @param {Rewrite} rewrite */
  async rewrite({ file, text }) {
    await this.show(file);
    this.#studio.project.files.set(file, text);
  }

  undo() {
    undo(this.#view);
  }

  redo() {
    redo(this.#view);
  }

  /** For when the room below the editor has grown. */
  keepCursorInSight() {
    if (this.#view.hasFocus) this.#view.dispatch({ effects: EditorView.scrollIntoView(this.#view.state.selection.main.head, { yMargin: 24 }) });
  }

  focus() {
    this.#view.focus();
  }

  /** @param {(Stretch & Omit<import("@codemirror/lint").Diagnostic, "from" | "to">)[]} problems */
  underline(problems) {
    const { state } = this.#view;
    this.#view.dispatch(setDiagnostics(state, problems.filter(({ file }) => file === this.file).map((each) => {
      const from = positionOf(state.doc, each.line, each.offset);
      return { ...each, from, to: Math.max(from, positionOf(state.doc, each.end_line, each.end_offset)) };
    })));
  }

  /** @param {LineBadge[]} badges */
  label(badges) {
    this.#view.dispatch({ effects: showBadges(this.#view.state.doc, badges.filter(({ file }) => file === this.file)) });
  }

  /** Takes in a change that was not typed here. @param {string} file */
  #follow(file) {
    const [state, text] = [this.#states.get(file), this.#studio.project.files.get(file)];
    if (!state || state.doc.toString() === text) return;
    if (text === undefined) return this.close(file);
    const change = difference(state.doc.toString(), text);
    const end = change.from + change.insert.trimEnd().length;
    const start = Math.min(end, change.from + change.insert.length - change.insert.trimStart().length);
    const effects = [lightLines(state.toText(text), start, end), EditorView.scrollIntoView(end, { yMargin: 60 })];
    const transaction = state.update({ changes: change, effects, annotations: isolateHistory.of("full") });
    if (file === this.file) this.#view.dispatch(transaction);
    else this.#states.set(file, transaction.state);
  }

  /** @param {string} file @param {string} doc */
  #newState(file, doc) {
    const isRules = file.endsWith(".rules");
    return EditorState.create({
      doc,
      extensions: [
        lineNumbers(), history(), drawSelection(), highlightActiveLine(), highlightSpecialChars(), bracketMatching(), closeBrackets(),
        annotations,
        indentUnit.of("  "),
        isRules ? [highlighting(given("grammar")), EditorView.lineWrapping] : [],
        assists(this.#studio, file),
        EditorState.readOnly.of(file.startsWith(BUNDLED)),
        EditorState.languageData.of(() => [{ commentTokens: { line: "#" }, closeBrackets: { brackets: ["(", "[", '"'] } }]),
        EditorView.darkTheme.of(true),
        EditorView.contentAttributes.of({ "aria-label": `The text of ${file}. Escape and then Tab leaves it.` }),
        keymap.of([{ key: "Tab", run: acceptCompletion }, ...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
        typing(isRules),
      ],
    });
  }
}
