// The start page's settings. A field is made once and then left to its typist.

import { html } from "./dom.js";
import { number } from "./words.js";

/** @typedef {{setting: PreviewSetting, row: HTMLElement, input: HTMLInputElement | HTMLSelectElement}} Field */

/** Reads 80,000, 80.000, 80 000 and 80'000 alike. Anything else goes to the rules as it is. @param {string} text */
function withoutSeparators(text) {
  const isGrouped = /^-?[1-9]\d{0,2}([,.'’_\s])\d{3}(\1\d{3})*$/.test(text);
  return isGrouped ? text.replace(/[^\d-]/g, "") : text;
}

/** @param {PreviewSetting} setting */
function inputFor({ name, type, choices }) {
  if (type === "bool") return html("input", { type: "checkbox", name });
  if (choices.length) return html("select", { name }, choices.map(([id, words]) => html("option", { value: id }, words)));
  return html("input", { type: "text", name, inputmode: type === "number" && "decimal", autocomplete: "off" });
}

/** @param {Field} field @param {unknown} value */
function show({ input }, value) {
  if (input instanceof HTMLInputElement && input.type === "checkbox") input.checked = String(value) === "true";
  else if (typeof value === "number") input.value = number(value);
  else input.value = typeof value === "string" ? value : value === null ? "none" : JSON.stringify(value);
}

export class SettingsForm {
  /** @param {HTMLElement} element @param {() => void} onChange */
  constructor(element, onChange) {
    this.element = element;
    this.onChange = onChange;
    /** @type {Map<string, Field>} */
    this.fields = new Map();
    /** By name, what the visitor has entered, as the rules will read it. @type {Record<string, string>} */
    this.entered = {};
  }

  /** @param {Record<string, string>} entered */
  reset(entered) {
    this.entered = { ...entered };
    this.fields.clear();
    this.element.replaceChildren();
  }

  /** @param {PreviewSetting[]} settings */
  update(settings) {
    for (const [name, { setting, row }] of this.fields) {
      if (settings.some((each) => each.name === name && each.type === setting.type && String(each.choices) === String(setting.choices))) continue;
      row.remove();
      this.fields.delete(name);
    }
    /** @type {HTMLElement | null} */
    let previous = null;
    for (const setting of settings) {
      const isEntered = Object.hasOwn(this.entered, setting.name);
      let field = this.fields.get(setting.name);
      if (!field) {
        field = this.add(setting);
        if (previous) previous.after(field.row);
        else this.element.prepend(field.row);
        show(field, isEntered ? this.entered[setting.name] : setting.value);
      } else if (!isEntered && field.input !== document.activeElement) show(field, setting.value);
      field.setting = setting;
      field.row.firstElementChild?.replaceChildren(setting.label);
      previous = field.row;
    }
  }

  /** @param {PreviewSetting} setting @returns {Field} */
  add(setting) {
    const input = inputFor(setting);
    const field = { setting, input, row: html("label", { class: "field" }, html("span"), input) };
    input.addEventListener("input", () => {
      const text = input instanceof HTMLInputElement && input.type === "checkbox" ? String(input.checked) : input.value;
      if (text.trim() === "") delete this.entered[setting.name];
      else this.entered[setting.name] = setting.type === "number" ? withoutSeparators(text.trim()) : text;
    });
    input.addEventListener("change", this.onChange);
    this.fields.set(setting.name, field);
    return field;
  }

  /** @param {Problem[]} problems */
  mark(problems) {
    for (const [name, { input }] of this.fields) input.ariaInvalid = problems.some(({ setting }) => setting === name) ? "true" : null;
  }
}
