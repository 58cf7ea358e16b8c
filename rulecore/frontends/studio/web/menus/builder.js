// Builds a rule, a card or an entry from menus, and shows its text as it grows.

import { capitalised, html, put, redraw } from "../../../browser/static/dom.js";
import { button } from "../widgets.js";
import { messageOf } from "./fields.js";
import { keepingFocus } from "./focus.js";
import { inputFor } from "./inputs.js";
import { pick } from "./picker.js";
import { Sentences } from "./sentences.js";
import { LOOKS, pageHeading, playFirst } from "./sheet.js";
import { face } from "./things.js";

const PREVIEW_PAUSE_MILLISECONDS = 150;
/** @type {Record<MenuTiming, string>} */
const TIMINGS = { after: "After it happens", before: "Just before it happens", forbids: "Do not let it happen" };

/** @implements {MenuPage} */
export class Builder {
  /**
   * With no section it builds a rule. `earlier` is one that is being changed, or was half built.
   * @param {MenuTab} tab @param {MenuForm} form @param {MenuSection | undefined} section @param {{after?: MenuThing, earlier?: MenuDraft}} start
   */
  constructor(tab, form, section, { after, earlier }) {
    const noun = section?.noun ?? "rule";
    this.tab = tab;
    this.form = form;
    this.section = section;
    /** @type {MenuDraft} */
    this.draft = { owner: section?.id ?? "", after: after?.id ?? "", fields: {}, way: form.ways[0]?.id ?? "", trigger: "", timing: "after", needs_all: true, tests: [], deeds: [], ...earlier };
    /** @type {Sentences | null} */
    this.sentences = null;
    // Each answer is used only if nothing has been asked since.
    this.asked = { menus: 0, preview: 0 };
    this.timer = 0;
    this.words = "";
    this.inputs = new Map(form.fields.map(({ name, label, control, value }) => {
      const input = inputFor(control, { name, label, done: () => this.changed() });
      input.set(earlier?.fields[name] ?? value);
      return [name, input];
    }));
    this.steps = html("div", { class: "steps" });
    this.picture = html("div", { class: "picture" });
    this.source = html("pre", { "aria-label": "The text that will be written", tabindex: 0 });
    this.refusal = html("p", { class: "refusal", role: "alert" });
    this.adder = button(earlier?.origin ? "Keep these changes" : `Add this ${noun}`, () => this.add(), { class: "primary" });
    const sheet = this.sheet();
    const where = after ? `, after ${after.name}` : section?.sort === "deck" ? ` for ${section.title}` : "";
    this.element = html("div", { class: "page builder" }, pageHeading(tab, earlier?.origin ? `Change the ${noun}` : `A new ${noun}${where}`),
      section ? [html("div", { class: "beside" }, html("aside", {}, this.picture), sheet), this.steps] : [this.steps, step("Call it", sheet)],
      html("div", { class: "written" }, html("span", { class: "label" }, "The text that will be written"), this.source),
      html("footer", {}, this.refusal, button("Cancel", () => tab.close()), this.adder));
    this.drawSteps();
  }

  /** Values that have a default are tucked away where an effect is what matters. */
  sheet() {
    const { section, form } = this;
    const hasEffect = !section || form.ways.length > 0;
    const fields = hasEffect ? form.fields : playFirst(form.fields);
    const tucked = fields.filter(({ name, control }) => hasEffect && control.is_optional && ![...LOOKS, "copies"].includes(name));
    /** @param {MenuField} field */
    const row = ({ name, label, control, note }) => html("div", { class: `setting ${control.kind}`, "data-field": name },
      html("span", { class: "setting-name" }, label), this.inputs.get(name)?.element, note && html("p", { class: "notes muted" }, note));
    this.inputs.get("name")?.element.setAttribute("placeholder", section?.is_board || !section ? "If you want to give it one" : "What is it called?");
    return html("div", { class: "form", input: () => this.changed() }, fields.filter((each) => !tucked.includes(each)).map(row),
      tucked.length > 0 && html("details", {}, html("summary", {}, `More: ${tucked.map((each) => each.label.toLowerCase()).join(", ")}`), html("div", { class: "form" }, tucked.map(row))));
  }

  get keepsWork() {
    return this.draft.tests.length + this.draft.deeds.length > 0 || Boolean(this.inputs.get("name")?.get());
  }

  get trigger() {
    return this.form.triggers.find((each) => each.id === this.draft.trigger);
  }

  get needsTrigger() {
    return !this.section || this.draft.way === "answers";
  }

  /** The text may have gained or lost things to choose from. */
  update() {
    return this.situate();
  }

  /** Fetches the menus for what it now follows, and keeps all that still fits. @param {string} [focus] */
  async situate(focus) {
    const { draft } = this;
    const turn = ++this.asked.menus;
    const isReady = this.needsTrigger ? Boolean(this.trigger) : this.form.ways.length > 0;
    if (focus) this.drawSteps(focus);
    /** @type {MenuPhrases | null} */
    const menus = isReady ? await this.tab.studio.ask("menus", { draft }).catch((error) => put(this.refusal, messageOf(error))) : null;
    if (turn !== this.asked.menus || menus === undefined) return;
    if (JSON.stringify(menus) !== JSON.stringify(this.sentences?.menus ?? null)) {
      const sentences = (this.sentences = menus && new Sentences(menus, (key) => this.changed(key)));
      if (sentences && menus) {
        const fits = (/** @type {MenuNode} */ test) => menus.tests[menus.phrases[test.parts[0].id]?.type]?.includes(test.id);
        draft.tests = draft.tests.filter(fits).map((each) => sentences.filled(each));
        // What it would do is kept while it only forbids, in case its author changes their mind.
        if (menus.deeds.length) draft.deeds = draft.deeds.filter((each) => menus.deeds.includes(each.id)).map((each) => sentences.filled(each));
      }
      this.drawSteps();
    }
    this.changed();
  }

  /** @param {string} [focus] The key of a part that was chosen. */
  changed(focus) {
    if (focus) this.drawSteps(focus);
    this.drawPicture();
    if (this.element.isConnected) this.tab.keep(this.keepsWork || this.trigger ? this.whole() : undefined);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.preview(), PREVIEW_PAUSE_MILLISECONDS);
  }

  /** @returns {MenuDraft} */
  whole() {
    const fields = Object.fromEntries([...this.inputs].map(([name, input]) => [name, input.get()]));
    const isForbidding = !this.section && this.draft.timing === "forbids";
    return { ...this.draft, fields, deeds: isForbidding ? [] : this.draft.deeds };
  }

  async preview() {
    const turn = ++this.asked.preview;
    if (this.needsTrigger && !this.trigger) return;
    const found = await this.tab.studio.ask("preview", { draft: this.whole() }).catch((error) => ({ refusal: messageOf(error) }));
    if (turn !== this.asked.preview) return;
    put(this.refusal, found.refusal);
    if (found.refusal) return;
    put(this.source, found.source);
    this.words = found.words;
    this.inputs.get("text")?.element.setAttribute("placeholder", found.words);
    this.drawPicture();
  }

  async add() {
    if (this.adder.ariaBusy) return;
    this.adder.ariaBusy = "true";
    try {
      await this.tab.studio.rewrite("add", { draft: this.whole() });
      this.tab.close(this.section?.id ?? "");
    } catch (error) {
      put(this.refusal, messageOf(error));
    }
    this.adder.ariaBusy = null;
  }

  drawPicture() {
    const { section } = this;
    if (!section) return;
    const { fields } = this.whole();
    const tints = new Set(section.things.map((each) => each.tint));
    // One with no looks of its own is shown as the first thing that was picked for it, as a square is by its kind.
    const model = section.is_board && this.form.fields.flatMap(({ name, control }) => control.choices?.filter(({ id, icon }) => icon && id === fields[name]) ?? []).at(-1);
    const looks = model || { name: `New ${section.noun}`, icon: "", tint: tints.size === 1 ? [...tints][0] : "" };
    const whole = (/** @type {string | undefined} */ typed) => (/^\d+$/.test(typed ?? "") ? Number(typed) : undefined);
    /** @type {MenuThing} */
    const thing = {
      id: "new", name: fields.name || looks.name, text: fields.text || this.words, icon: fields.icon || looks.icon, tint: fields.tint || looks.tint,
      mark: "", copies: whole(fields.copies), value: whole(fields.value),
    };
    redraw(this.picture, thing, () => face(thing));
  }

  /** @param {string} [focus] */
  drawSteps(focus) {
    const { sentences, draft, section } = this;
    const isForbidding = !section && draft.timing === "forbids";
    keepingFocus(this.steps, () => put(this.steps,
      (this.needsTrigger || this.form.ways.length > 1) && step("When", this.when()),
      sentences ? step("Only if", this.tests(sentences)) : this.needsTrigger && step("Only if", waiting("…these things are so,")),
      !isForbidding && (sentences ? step("Then", this.deeds(sentences)) : this.needsTrigger && step("Then", waiting("…this happens.")))));
    this.element.classList.toggle("unready", this.needsTrigger && !this.trigger);
    if (!focus) return;
    // After a choice, the cursor goes to whatever is still to be typed.
    const line = this.steps.querySelector(`[data-key="${focus}"]`);
    const box = focus.split(" ").length < 3 ? line?.closest("li")?.querySelector("input") : line instanceof HTMLInputElement && line;
    (box || /** @type {HTMLElement | null} */ (line))?.focus();
    if (box) box.select();
  }

  when() {
    const { draft, trigger, section } = this;
    /** @param {Event} event */
    const choose = async (event) => {
      const id = await pick(/** @type {HTMLElement} */ (event.currentTarget), "When…", this.form.triggers, { current: draft.trigger });
      if (!id) return;
      draft.trigger = id;
      const timings = this.trigger?.timings ?? [];
      if (!timings.includes(draft.timing)) [draft.timing] = timings;
      await this.situate("trigger");
    };
    const ways = this.form.ways.map(({ id, words }) => [id, words]);
    const timings = trigger?.timings.map((each) => [each, TIMINGS[each]]);
    return [
      ways.length > 1 && this.radios("way", "When it is played", ways),
      this.needsTrigger && html("div", { class: "sentence" }, html("button", { type: "button", class: trigger ? "pill" : "pill empty", "data-key": "trigger", "aria-haspopup": "dialog", click: choose },
        trigger ? capitalised(trigger.words) : "Choose what happens")),
      this.needsTrigger && trigger?.hint && html("p", { class: "muted" }, trigger.hint),
      !section && timings && this.radios("timing", "At which moment", timings),
    ];
  }

  /** @param {"way" | "timing"} name @param {string} label @param {string[][]} choices */
  radios(name, label, choices) {
    return html("div", { class: "segments", role: "radiogroup", "aria-label": label }, choices.map(([id, words]) => html("label", {},
      html("input", { type: "radio", name, checked: this.draft[name] === id, "data-key": `${name} ${id}`, change: () => {
        Object.assign(this.draft, { [name]: id });
        this.situate(`${name} ${id}`);
      } }), words)));
  }

  /** @param {Sentences} sentences */
  tests(sentences) {
    const { draft } = this;
    const joint = (/** @type {number} */ place) => button(draft.needs_all ? "and" : "or", () => {
      draft.needs_all = !draft.needs_all;
      this.changed(`joint ${place} `);
    }, { class: "pill joint", "data-key": `joint ${place} `, title: "Switch between “and” and “or”" });
    return this.lines("test", draft.tests, (test, key, place) => [place > 0 && joint(place), sentences.test(test, key)],
      draft.tests.length ? "+ Another condition" : "+ Add a condition", (anchor) => sentences.chooseTest(anchor), "Always, unless you add one.");
  }

  /** @param {Sentences} sentences */
  deeds(sentences) {
    const { deeds } = this.draft;
    return this.lines("deed", deeds, (deed, key) => sentences.deed(deed, key),
      deeds.length ? "+ And then" : "+ Choose what it does", (anchor) => sentences.chooseDeed(anchor), "");
  }

  /**
   * @param {string} sort @param {MenuNode[]} nodes @param {(node: MenuNode, key: string, place: number) => unknown} draw
   * @param {string} invitation @param {(anchor: HTMLElement) => Promise<MenuNode | undefined>} choose @param {string} otherwise
   */
  lines(sort, nodes, draw, invitation, choose, otherwise) {
    /** @param {MouseEvent} event */
    const add = async (event) => {
      const node = await choose(/** @type {HTMLElement} */ (event.currentTarget));
      if (node) this.changed(`${sort} ${nodes.push(node) - 1}`);
    };
    const drop = (/** @type {number} */ place) => {
      nodes.splice(place, 1);
      this.changed(`add ${sort}`);
    };
    return [
      html("ul", {}, nodes.map((node, place) => html("li", {}, html("div", { class: "sentence" }, draw(node, `${sort} ${place}`, place)),
        button("✕", () => drop(place), { class: "drop", "aria-label": "Take this line out" })))),
      html("p", { class: "together" }, button(invitation, add, { class: nodes.length || otherwise ? "small" : "pill empty", "data-key": `add ${sort}`, "aria-haspopup": "dialog" }),
        !nodes.length && html("span", { class: "muted" }, otherwise)),
    ];
  }
}

/** @param {string} words */
const waiting = (words) => html("p", { class: "muted later" }, words);

/** @param {string} title @param {unknown} content */
const step = (title, content) => html("section", { class: "step", "aria-label": title }, html("h3", {}, title), html("div", {}, content));
