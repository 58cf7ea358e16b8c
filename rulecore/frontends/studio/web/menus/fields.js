// Labelled controls that edit the text, each with its old value and any refusal beside it.

import { html, put, redraw } from "../../../browser/static/dom.js";
import { inputFor } from "./inputs.js";

/** @typedef {{change(name: string, value: unknown): Promise<void>, putBack?(name: string): Promise<void>}} FieldEdits */

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

class FieldRow {
  /** @param {MenuField} field @param {FieldEdits} edits */
  constructor(field, edits) {
    this.field = field;
    this.edits = edits;
    // Whether the control holds something that the text does not have yet.
    this.isAhead = false;
    this.sent = "";
    this.input = inputFor(field.control, { name: field.name, label: field.label, done: () => this.send() });
    this.label = html("span", { class: "setting-name" }, field.label);
    this.notes = html("div", { class: "notes" });
    this.refusal = html("p", { class: "refusal", role: "alert" });
    this.element = html("div", { class: `setting ${field.control.kind}`, "data-field": field.name, input: () => (this.isAhead = true) },
      this.label, this.input.element, this.notes, this.refusal);
  }

  /** @param {MenuField} field */
  update(field) {
    const isNew = JSON.stringify(field.value) !== JSON.stringify(this.field.value);
    this.field = field;
    if (!this.isAhead || (isNew && !this.element.contains(document.activeElement))) this.reset();
    this.element.classList.toggle("changed", field.was !== null || field.can_put_back);
    redraw(this.notes, [field.was, field.note, field.can_put_back], () => [
      (field.was !== null || field.can_put_back) && html("p", { class: "was" },
        field.was !== null && html("span", {}, !field.was ? "Was empty" : field.control.kind === "text" ? `Was “${field.was}”` : `Was ${field.was}`),
        field.can_put_back && html("button", { type: "button", class: "link", "aria-label": `Put back: ${field.label}`, click: () => this.putBack() }, "↩ Put back")),
      field.note && html("p", { class: "muted" }, field.note),
    ]);
  }

  reset() {
    this.input.set(this.field.value);
    this.sent = JSON.stringify(this.input.get());
    this.isAhead = false;
    put(this.refusal);
  }

  async send() {
    const value = this.input.get();
    const isSame = JSON.stringify(value) === this.sent;
    this.sent = JSON.stringify(value);
    this.isAhead = true;
    if (isSame ? !this.refusal.textContent : await this.attempt(() => this.edits.change(this.field.name, value))) {
      this.isAhead = JSON.stringify(this.input.get()) !== this.sent;
    }
  }

  async putBack() {
    /** @type {HTMLElement | null} */ (this.element.querySelector("input, select, textarea"))?.focus({ preventScroll: true });
    if (await this.attempt(() => this.edits.putBack?.(this.field.name))) this.isAhead = false;
  }

  /** @param {() => unknown} edit */
  async attempt(edit) {
    this.label.ariaBusy = "true";
    try {
      await edit();
      put(this.refusal);
      return true;
    } catch (error) {
      put(this.refusal, messageOf(error));
      return false;
    } finally {
      this.label.ariaBusy = null;
    }
  }
}

// Keeps each field's row from one update to the next, so that nobody loses their cursor.
export class Fields {
  /** @param {string} className @param {FieldEdits} edits */
  constructor(className, edits) {
    this.edits = edits;
    /** @type {Map<string, FieldRow>} */
    this.rows = new Map();
    this.element = html("div", { class: className });
  }

  /** @param {MenuField[]} fields */
  update(fields) {
    /** @param {MenuField} field */
    const keyOf = ({ name, label, control }) => JSON.stringify([name, label, control]);
    const rows = fields.map((field) => this.rows.get(keyOf(field)) ?? new FieldRow(field, this.edits));
    rows.forEach((row, place) => row.update(fields[place]));
    for (const old of this.rows.values()) if (!rows.includes(old)) old.element.remove();
    rows.forEach(({ element }, place) => {
      if (this.element.children[place] !== element) this.element.insertBefore(element, this.element.children[place] ?? null);
    });
    this.rows = new Map(rows.map((row) => [keyOf(row.field), row]));
  }
}
