// The Play tab. A game is kept as its seed and moves, which are made again whenever the rules change.

import { byId, html, put } from "../../browser/static/dom.js";
import { Engine } from "./engine.js";
import { BUNDLED, baseName } from "./files.js";
import { againstBots, seatingForm, usualCount } from "./seating.js";
import { TableFrame } from "./table-frame.js";
import { button, counted, guarded, openDialog, prose } from "./widgets.js";

const TYPING_MILLISECONDS = 400;
const HANDOVER_MILLISECONDS = 700;
// A line of the author's this far up the chain of calls is still the reason for a log line.
const NEAR_CALLS = 4;

const newSeed = () => String(crypto.getRandomValues(new Uint32Array(1))[0]);

export class Play {
  /** @type {KeptGame | null} */
  #keptGame = null;
  /** The game as it was before an edit cut it short. Undoing the edit brings it back, until someone moves. @type {KeptGame | null} */
  #uncut = null;
  /** The revision of the rules that the table has. */
  #seated = -1;
  #isShown = false;
  #isInStudio = false;
  /** @type {number | undefined} */
  #timer;
  #studio;
  #engine;
  #frame;

  /** @param {Studio} studio */
  constructor(studio) {
    const { project } = (this.#studio = studio);
    this.#engine = new Engine(project.host.worker(false), () => project.snapshot(), (event, data) => this.#hear(event, data));
    this.#frame = new TableFrame(byId("table-frame"), {
      perform: (verb, body) => this.#perform(verb, body),
      showOrigin: guarded((/** @type {number} */ index) => this.#showOrigin(index)),
      newGame: () => this.#offerSeats(),
      edit: () => studio.show("studio"),
      press: studio.press,
    });
    project.on("open", () => {
      if (this.#seated >= 0) this.#engine.ask("table.leave").catch(() => {});
      [this.#keptGame, this.#uncut, this.#seated] = [project.host.storage.get(`game/${project.entry}`), null, -1];
      this.say();
      this.#cover(html("p", { class: "waiting" }, "Setting the table…"));
    });
    project.on("checked", () => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#refresh(), this.#seated < 0 ? 0 : TYPING_MILLISECONDS);
    });
    byId("new-game").addEventListener("click", () => this.#offerSeats());
    byId("take-back").addEventListener("click", () => this.#takeBack());
    byId("fill-screen").addEventListener("click", () => studio.show("table"));
  }

  /** @param {boolean} isShown @param {boolean} isInStudio */
  setShown(isShown, isInStudio) {
    [this.#isShown, this.#isInStudio, this.#frame.isInStudio] = [isShown, isInStudio, isInStudio];
    if (isShown) this.#engine.start();
    if (this.#seated >= 0) this.#engine.ask("table.watch", { is_watched: isShown }).catch(() => {});
    this.#refresh();
  }

  /** Sits the user down just before something happens. @param {string} name @param {Moment} moment */
  async sitAt(name, { players, seed, moves, seat, option, label, applies }) {
    this.#seated = this.#studio.project.revision;
    this.#studio.show("play");
    const keptGame = { seats: againstBots(players, seat ?? 0), seed, moves, beat: this.#keptGame?.beat ?? 0.8 };
    if (!await this.#sit(keptGame, option === null ? null : [seat, option])) return;
    const thing = applies ? `\`${name}\` applies` : `\`${name}\` comes nearest to applying`;
    this.say(prose(label === null ? `This is a game in which ${thing} before anyone has moved.` : `Choose “${label}”, and ${thing}.`), "notice");
    this.#frame.focus();
  }

  /** Whether the table may take the keyboard, which it must not from the editor. */
  get #hasKeys() {
    return !this.#isInStudio || byId("play").contains(document.activeElement);
  }

  async #refresh() {
    const { project } = this.#studio;
    if (!this.#isShown || !project.entry || this.#seated === project.revision) return;
    if (this.#isInStudio && !project.isSound) {
      if (!project.isCurrent) return;
      if (this.#seated < 0) this.#cover(html("p", {}, "The rules have a mistake. The game starts once it is mended."));
      return this.say(this.#seated >= 0 && "The table keeps the last rules that had no mistake.");
    }
    if (!project.heading) {
      // Rules from a link, or ones that have been edited, must be read before their title is known.
      const heading = await this.#engine.ask("table.heading").catch(() => null);
      if (heading) project.heading = heading;
      return this.#studio.show(heading ? "table" : "studio");
    }
    const earlier = this.#uncut ?? this.#keptGame;
    if (!earlier) return this.#isInStudio ? this.#start(againstBots(usualCount(project.heading.players))) : this.#welcome();
    const isEdit = this.#seated >= 0;
    const replayed = await this.#sit(earlier);
    if (!replayed) return;
    const { made, left } = replayed;
    this.#uncut = left ? earlier : null;
    if (left) this.say(`By these rules, the game could be played again for ${made} of its ${counted(made + left, "choice")}. It goes on from there.`, "notice");
    else if (isEdit && made) this.say("The game so far has been played again by the new rules.");
  }

  /** @param {KeptGame} keptGame @param {unknown[] | null} [stop] @returns {Promise<{made: number, left: number} | null>} */
  async #sit(keptGame, stop = null) {
    const { project } = this.#studio;
    [this.#seated, this.#uncut, this.#keptGame] = [project.revision, null, { ...keptGame }];
    try {
      const replayed = await this.#engine.ask("table.sit", { kept_game: keptGame, stop_at: stop });
      this.#cover();
      this.say(this.#isInStudio && "Click a line of the log to see the rule that wrote it.");
      return replayed;
    } catch (error) {
      this.#cover([html("h2", {}, "The game cannot start"), html("p", {}, prose(/** @type {Error} */ (error).message)),
        !this.#isInStudio && button("✎ Edit the rules", () => this.#studio.show("studio"))]);
      return null;
    }
  }

  /** @param {Guest[]} seats */
  async #start(seats) {
    this.#cover(html("p", { class: "waiting" }, "Setting the table…"));
    if (await this.#sit({ seats, seed: newSeed(), moves: [], beat: this.#keptGame?.beat ?? 0.8 }) && this.#hasKeys) this.#frame.focus();
  }

  /** What a published file shows first. It needs no Python, so it is there at once. */
  #welcome() {
    const { project, show } = this.#studio;
    const heading = /** @type {Cover} */ (project.heading);
    const { title, text, game } = heading;
    const form = seatingForm(project, null);
    const isVariant = heading.name !== game.name;
    this.#cover(html("form", { class: "welcome", submit: (event) => (event.preventDefault(), this.#start(form.read())) },
      isVariant && html("p", { class: "label" }, `A house rule for ${game.title}`),
      html("h1", {}, title), text && html("p", { class: "lead" }, text), isVariant && html("p", { class: "muted" }, game.text),
      form.controls,
      html("p", { class: "actions" }, button("✎ Edit the rules", () => show("studio")), html("button", { class: "primary" }, "Start the game"))));
    this.#engine.ask("table.prepare").catch(() => {});
  }

  #offerSeats() {
    const form = seatingForm(this.#studio.project, this.#keptGame?.seats ?? null);
    openDialog("A new game", form.controls, { label: "Start", run: () => void this.#start(form.read()) });
  }

  /** Goes back to the last real choice that a person made. */
  async #takeBack() {
    const keptGame = this.#keptGame;
    const last = keptGame?.moves.findLastIndex(([seat, , isIdle]) => !isIdle && !keptGame.seats[seat]?.is_bot) ?? -1;
    if (keptGame && last >= 0 && this.#studio.project.isSound) await this.#sit({ ...keptGame, moves: keptGame.moves.slice(0, last) }, keptGame.moves[last].slice(0, 2));
    else this.say("There is no move of yours to take back.");
    this.#frame.focus();
  }

  /** @param {string} verb @param {object} body */
  async #perform(verb, body) {
    this.#uncut = null;
    if (verb === "choose") this.say(this.#isInStudio && "Click a line of the log to see the rule that wrote it.");
    try {
      await this.#engine.ask("table.act", { verb, body });
    } catch (error) {
      // An error with no code means that the worker has gone, and a new one needs the game.
      if (!Object.hasOwn(Object(error), "code") && this.#keptGame) await this.#sit(this.#keptGame);
      throw error;
    }
  }

  /** @param {string} event @param {any} data */
  #hear(event, data) {
    if (event === "moved") this.#keep(data);
    else if (event === "fault") this.say(prose(`The rules went wrong. ${data}`), "error");
    else if (event === "handover") this.#handOver(data);
    else this.#frame.tell(event, data);
  }

  /** @param {{moves: KeptGame["moves"], seed: string | null, beat: number, every_window: boolean[]}} news */
  #keep({ moves, seed, beat, every_window: stops }) {
    const { host, entry } = this.#studio.project;
    if (!this.#keptGame || this.#seated < 0) return;
    const { seats, moves: earlier, seed: earlierSeed } = this.#keptGame;
    this.#keptGame = {
      seats: seats.map((guest, seat) => ({ ...guest, every_window: stops[seat] ?? false })),
      seed: seed ?? earlierSeed,
      moves: seed === null ? [...earlier, ...moves] : moves,
      beat,
    };
    host.storage.set(`game/${entry}`, this.#uncut ?? this.#keptGame);
  }

  /** @param {string | null} name */
  #handOver(name) {
    const takeOver = name !== null && button(`I am ${name}`, () => this.#engine.ask("table.take_over").then(() => this.#frame.focus()), { class: "primary" });
    put(byId("handover"), takeOver && [html("span", {}, "Pass the screen to ", html("b", {}, name), "."), takeOver]);
    if (!takeOver) return;
    // The last player's second tap must not show them the next one's cards.
    takeOver.disabled = true;
    setTimeout(() => {
      takeOver.disabled = false;
      if (this.#hasKeys) takeOver.focus();
    }, HANDOVER_MILLISECONDS);
  }

  /** @param {number} index */
  async #showOrigin(index) {
    const { reveal } = this.#studio;
    /** @type {(Spot & {name: string})[]} */
    const calls = (await this.#engine.ask("table.origin", { index })).slice(0, NEAR_CALLS);
    if (!calls.length) return this.say("That line is the engine's own.");
    const own = calls.findIndex(({ file }) => !file.startsWith(BUNDLED));
    const chain = calls.slice(0, own + 1 || 2).filter(({ name }, place) => name !== calls[place - 1]?.name);
    this.say(chain.map((call, place) => [place ? ", called by " : "Written by ", button(call.name, () => reveal(call), { class: "link", title: `${baseName(call.file)}, line ${call.line}` })]));
    await reveal(calls[Math.max(own, 0)], { isFocused: false });
  }

  /** @param {unknown} [content] */
  #cover(content) {
    put(byId("cover"), content);
  }

  /** @param {unknown} [content] */
  say(content, kind = "") {
    put(byId("table-note"), content);
    byId("table-note").className = kind;
  }
}
