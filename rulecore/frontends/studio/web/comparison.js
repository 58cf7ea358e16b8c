// Plays one comparison on all cores. The first worker also merges what they all have played.

import { Engine } from "./engine.js";

const BATCH_MILLISECONDS = 1200;
// A game that takes longer than this is left out.
const GAME_SECONDS = 30;

export class Comparison {
  isRunning = true;
  #engines;
  /** The numbers of the games that nobody has taken, as [first, count]. @type {[number, number][]} */
  #left;
  /** @type {string[]} */
  #unmerged = [];
  #plan;
  #wanted;
  #report;

  /**
   * The rules are taken as they are now, so that editing can go on.
   * @param {import("./project.js").Project} project @param {{bot: string, players: number}} plan
   * @param {number} wanted @param {(result: ComparisonResult) => void} report
   */
  constructor(project, plan, wanted, report) {
    const snapshot = project.snapshot();
    this.#engines = Array.from({ length: project.host.cores }, () => new Engine(project.host.worker(true), () => snapshot));
    this.#left = [[0, wanted]];
    this.#plan = plan;
    this.#wanted = wanted;
    this.#report = report;
  }

  /** Ends when all the games are in, or it is stopped. */
  async run() {
    try {
      await Promise.all(this.#engines.map((engine) => this.#work(engine)));
      await this.#merge();
    } catch (error) {
      if (this.isRunning) throw error;
    } finally {
      this.stop();
    }
  }

  stop() {
    this.isRunning = false;
    for (const engine of this.#engines) engine.close();
  }

  /** @param {Engine} engine */
  async #work(engine) {
    for (let size = 1, range; this.isRunning && (range = this.#left.pop());) {
      const [first, count] = range;
      const games = Math.min(size, Math.ceil(count / this.#engines.length));
      if (games < count) this.#left.push([first + games, count - games]);
      const began = performance.now();
      const played = await engine.ask("playtests.play", { ...this.#plan, first, games, seconds: GAME_SECONDS });
      this.#unmerged.push(played.batch);
      if (played.games + 1 < games) this.#left.push([first + played.games + 1, games - played.games - 1]);
      size = Math.max(1, Math.min(4 * games, Math.round((games * BATCH_MILLISECONDS) / (performance.now() - began))));
      if (engine === this.#engines[0]) await this.#merge();
    }
  }

  async #merge() {
    if (this.isRunning) this.#report(await this.#engines[0].ask("playtests.merge", { ...this.#plan, wanted: this.#wanted, batches: this.#unmerged.splice(0) }));
  }
}
