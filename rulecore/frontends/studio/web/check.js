// The Check tab, and the counts in the editor: trial games, scenarios, and why a rule does not apply.

import { byId, html, put, redraw } from "../../browser/static/dom.js";
import { Engine } from "./engine.js";
import { BUNDLED, baseName } from "./files.js";
import { button, counted, guarded, prose } from "./widgets.js";

const TYPING_MILLISECONDS = 700;
// Work on older rules is waited for this long, and then stopped.
const PATIENCE_MILLISECONDS = 3000;
const TRIAL_BATCHES = [2, 4, 6, 8];
const WHY_GAMES = 20;

/** @param {Studio} studio @param {import("./editor.js").Editor} editor @param {import("./play.js").Play} play */
export function mountCheck({ project, reveal, show }, editor, play) {
  const engine = new Engine(project.host.worker(true), () => project.snapshot());
  /** @type {Count[]} */
  let counts = [];
  let games = 0;
  /** The revision that the counts are for. */
  let tried = -1;
  let asked = "";

  /** @param {Spot} spot */
  const lineLink = (spot) => button(spot.file === project.entry ? `line ${spot.line}` : `${baseName(spot.file)}, line ${spot.line}`, () => reveal(spot), { class: "link" });

  /** @param {Section} section */
  const story = (section) => html("div", { class: "story" },
    html("h3", {}, prose(section.title), " ", lineLink(section)),
    html("ol", {}, section.steps.map(({ text, example }) => html("li", {}, prose(text), example && html("small", {}, prose(example))))));

  function stop() {
    engine.close();
    runSoon();
  }

  /** @param {string} words */
  const working = (words) => html("span", { class: "waiting" }, prose(words), " ", button("Stop", stop, { class: "small" }));

  /** @param {string} method @param {object} params */
  async function askOfSoundRules(method, params) {
    await project.settled();
    const { revision, isSound } = project;
    if (!isSound) throw new Error("Mend the mistakes first.");
    const answer = await engine.ask(`playtests.${method}`, params);
    if (revision !== project.revision) throw new Error("The rules changed meanwhile. Ask again.");
    return answer;
  }

  /** @param {string} name */
  async function sitBefore(name) {
    show("play");
    play.say(working(`Looking for a game in which \`${name}\` applies…`), "notice");
    /** @type {Moment | null} */
    const moment = await askOfSoundRules("moment", { name }).finally(() => play.say());
    if (moment) await play.sitAt(name, moment);
    else throw new Error(`In the trial games, \`${name}\` never came near to applying.`);
  }

  /** @param {string} name */
  async function askWhy(name) {
    const answer = byId("why");
    asked = name;
    show("check");
    put(answer, working(`Watching \`${name}\` in ${WHY_GAMES} games…`));
    answer.scrollIntoView({ block: "nearest" });
    try {
      /** @type {Explanation} */
      const { played, sections, notes } = await askOfSoundRules("why", { name, games: WHY_GAMES });
      if (asked !== name) return;
      const hasApplied = sections.some(({ successes }) => successes);
      put(answer, sections.map(story), html("p", { class: "muted" }, prose([`From ${played}, other than those counted above.`, ...notes].join(" "))),
        sections.some(({ steps }) => steps[0]?.count) &&
          button(hasApplied ? "▶ Play from just before it" : "▶ Play from where it came nearest", () => sitBefore(name), { class: "primary" }));
      answer.scrollIntoView({ block: "nearest" });
    } catch (error) {
      if (asked === name) put(answer, html("p", { class: "refusal" }, prose(/** @type {Error} */ (error).message)));
    }
  }

  /** @param {Count} each @param {number} [tabindex] */
  const tally = ({ name, times: count }, tabindex) => html("span", { class: count ? "tally" : "tally idle" },
    html("span", {}, `${count ? counted(count, "time") : "Never"} in ${counted(games, "trial game")}`),
    button(count ? "When?" : "Why not?", () => askWhy(name), { class: "link", tabindex }),
    count > 0 && button("▶ Play from just before", () => sitBefore(name), { class: "link", tabindex }));

  function drawCounts() {
    if (tried !== project.revision && counts.length) return;
    const own = counts.filter(({ file }) => !file.startsWith(BUNDLED)).sort((one, other) => one.file.localeCompare(other.file) || one.line - other.line);
    editor.label(counts.map((each) => ({ ...each, key: `${each.name} ${each.times} ${games}`, draw: () => html("div", { class: "badge" }, tally(each, -1)) })));
    redraw(byId("firings"), [own, games], () => (own.length
      ? own.map((each) => html("li", {}, button(each.label || each.name, () => reveal(each), { class: "link name" }), tally(each)))
      : html("li", { class: games ? "muted" : "waiting" }, games ? "Your files have no rule or card of their own yet." : "Playing trial games…")));
    redraw(byId("names"), counts.length, () => counts.map(({ name }) => html("option", { value: name })));
  }

  /** @param {ScenarioRun[]} results */
  function drawScenarios(results) {
    const failed = results.filter(({ failure }) => failure);
    byId("tab-check").dataset.count = String(failed.length || "");
    /** @param {ScenarioRun} result */
    const item = ({ failure, rules, ...result }) => html("li", { class: failure ? "error" : "sound" },
      button(result.title, () => reveal(result), { class: "link name" }),
      failure && html("div", { class: "failure" },
        html("p", {}, lineLink(failure), ": ", prose(failure.message)),
        failure.expected !== null && html("dl", {}, html("dt", {}, "Expected"), html("dd", {}, failure.expected), html("dt", {}, "Found"), html("dd", {}, failure.actual)),
        rules.filter(({ steps }) => steps[0].count).map(story),
        failure.log.length > 0 && html("details", {}, html("summary", {}, "What happened"), failure.log.map((line) => html("p", {}, line)))));
    const add = () => editor.rewrite({ file: project.entry, text: `${project.files.get(project.entry)?.trimEnd()}\n${starter()}` });
    put(byId("scenarios"), results.length ? [...failed, ...results.filter(({ failure }) => !failure)].map(item)
      : html("li", {}, button("Start a scenario in the text", add)));
    project.note("scenarios", failed.flatMap(({ failure, ...result }) => {
      if (!failure) return [];
      const { file, line } = failure.file.startsWith(BUNDLED) ? result : failure;
      const hint = failure.expected === null ? failure.message : `expected ${failure.expected}, and found ${failure.actual}`;
      const place = { file, line, offset: file === failure.file ? failure.column - 1 : 0, end_line: line, end_offset: Infinity };
      return [{ ...place, severity: "warning", message: `the scenario “${result.title}” fails here`, hint }];
    }));
  }

  /** A scenario that passes, for as few players as the game allows. */
  function starter() {
    const players = project.heading?.players[0] ?? 2;
    const names = Array.from({ length: players }, (_, seat) => ["anna", "ben", "cleo", "dora"][seat] ?? `player_${seat + 1}`);
    return `
scenario "Say here what should happen" with ${names.join(", ")}
  # 1. Set the scene: type \`${names[0]}.\` to see what a player has.
  # 2. Make an event happen, by its name.
  # 3. Say what you expect, in the place of this:
  expect count(players) == ${players}
`;
  }

  /** @param {number} revision */
  async function runAll(revision) {
    /** @param {string} method @param {object} [params] */
    const ask = async (method, params) => {
      const result = revision === project.revision && await engine.ask(`playtests.${method}`, params);
      if (revision !== project.revision) throw new Error("The rules have changed.");
      return result;
    };
    if (revision === project.revision) engine.interrupt(PATIENCE_MILLISECONDS);
    drawScenarios(await ask("scenarios"));
    /** @type {Map<string, Count>} */
    const sums = new Map();
    let played = 0;
    for (const size of TRIAL_BATCHES) {
      /** @type {{games: number, counts: Count[], problems: Finding[]}} */
      const batch = await ask("trial", { first: played, games: size });
      for (const each of batch.counts) sums.set(`${each.file} ${each.line}`, { ...each, times: each.times + (sums.get(`${each.file} ${each.line}`)?.times ?? 0) });
      [counts, games, tried] = [[...sums.values()], (played += batch.games), revision];
      byId("studio").classList.remove("untried");
      drawCounts();
      if (batch.problems.length) return project.note("trials", batch.problems.map((each) => ({ ...each, message: `in a trial game, ${each.message}` })));
    }
  }

  function runSoon() {
    const { revision } = project;
    /** @param {Error} error */
    const failed = (error) => revision === project.revision && put(byId("scenarios"), html("li", { class: "refusal" }, prose(error.message)));
    if (project.isSound) setTimeout(() => runAll(revision).catch(failed), TYPING_MILLISECONDS);
  }

  project.on("open", () => {
    [counts, games, asked] = [[], 0, ""];
    for (const id of ["why", "scenarios"]) put(byId(id));
    drawCounts();
  });
  project.on("edit", () => byId("studio").classList.add("untried"));
  project.on("checked", runSoon);
  editor.addEventListener("show", drawCounts);
  byId("why-form").addEventListener("submit", guarded((/** @type {Event} */ event) => {
    event.preventDefault();
    return askWhy(/** @type {HTMLInputElement} */ (byId("why-name")).value.trim());
  }));
}
