// The Compare tab: bots play the same games with the house rule and without it.

import { byId, html, put, redraw } from "../../browser/static/dom.js";
import { Comparison } from "./comparison.js";
import { funnel } from "./funnel.js";
import { counted, field, prose, select } from "./widgets.js";

/** @type {Record<string, string>} */
const VERDICTS = { changed: "Changed", unsure: "Perhaps", noise: "No clear change", too_few: "Too few games", unmatched: "One side only" };
const USUAL_PLAYERS = 4;

/** @param {ComparisonResult["headlines"]} headlines */
function inShort(headlines) {
  const changed = headlines.filter(({ verdict }) => verdict === "changed").slice(0, 2);
  return changed.map(({ label, base, variant }) => `${label} goes from ${base} to ${variant}.`).join(" ") || "So far, the games look much the same.";
}

/** @param {Studio} studio */
export function mountCompare({ project }) {
  const bot = select([["greedy", "Sensible bots"], ["random", "Random bots (quick)"]], "greedy");
  const games = select([200, 1000, 5000].map((each) => [each, each.toLocaleString("en")]), 1000);
  const players = html("select");
  const [go, progress] = [byId("compare-go"), /** @type {HTMLProgressElement} */ (byId("compare-progress"))];
  /** @type {Comparison | null} */
  let running = null;
  let compared = -1;

  /** @param {ComparisonResult} result @param {Map<string, Estimate[]>} histories @param {number} wanted */
  function draw({ applied, headlines, changes, base, variant, differences }, histories, wanted) {
    for (const { group, figure, difference: value, interval } of differences) {
      const history = histories.get(`${group} ${figure}`) ?? [];
      if (interval && value !== null && history.at(-1)?.games !== base.games) histories.set(`${group} ${figure}`, [...history, { games: base.games, value, low: interval[0], high: interval[1] }]);
    }
    progress.value = base.games / wanted;
    put(byId("compare-count"), `${base.games.toLocaleString("en")} of ${counted(wanted, "game")}, each played both ways`);
    put(byId("verdict"), html("p", { class: "lead" }, inShort(headlines)), 
      Object.entries(applied).map(([name, count]) => html("p", { class: "muted" }, prose(`\`${name}\` applied in ${count.toLocaleString("en")} of ${counted(variant.games - variant.unfinished, "game")}.`))),
      variant.problems.map((problem) => html("p", { class: "refusal" }, prose(`${counted(problem.games, "game")} did not finish: ${problem.message}`))));
    put(byId("charts"), headlines.map((each) => html("figure", { class: each.verdict },
      html("figcaption", {}, html("span", {}, each.label), html("b", { class: "verdict" }, VERDICTS[each.verdict])),
      html("p", {}, html("span", { class: "muted" }, each.base, " → "), html("b", {}, each.variant)),
      funnel(histories.get(`${each.group} ${each.figure}`) ?? [], wanted, `The difference is ${each.difference}, ${each.interval}`),
      html("small", {}, `${each.difference} `, html("span", { class: "muted" }, each.interval)))));
    byId("changes").hidden = !changes.length;
    byId("chart-key").hidden = false;
    put(byId("changes-count"), `All ${counted(changes.length, "figure")} that changed`);
    put(byId("changes-rows"), changes.map((each) => html("tr", {}, html("th", { scope: "row" }, each.label), [each.base, each.variant, each.difference, each.interval].map((text) => html("td", {}, text)))));
  }

  function clear() {
    for (const id of ["verdict", "charts", "compare-count"]) put(byId(id));
    for (const id of ["changes", "chart-key", "compare-progress", "compare-stale"]) byId(id).hidden = true;
  }

  async function compare() {
    /** @type {Map<string, Estimate[]>} */
    const histories = new Map();
    const wanted = Number(games.value);
    clear();
    await project.settled();
    if (!project.isSound) return put(byId("verdict"), html("p", { class: "refusal" }, "Mend the mistakes first."));
    const comparison = new Comparison(project, { bot: bot.value, players: Number(players.value) }, wanted, (result) => draw(result, histories, wanted));
    [running, compared, progress.hidden] = [comparison, project.revision, false];
    progress.removeAttribute("value");
    put(go, "Stop");
    put(byId("compare-count"), `Starting on ${counted(project.host.cores, "core")}…`);
    await comparison.run().catch((error) => put(byId("verdict"), html("p", { class: "refusal" }, prose(error.message))));
    running = null;
    put(go, "Compare");
    if (progress.position < 0) put(byId("compare-count"));
    else if (progress.position < 1) byId("compare-count").prepend("Stopped after ");
    progress.hidden = true;
  }

  go.before(field("Who plays", bot), field("Players", players), field("Games", games));
  go.addEventListener("click", () => (running ? running.stop() : compare()));
  project.on("open", () => {
    running?.stop();
    clear();
  });
  project.on("checked", () => {
    const counts = project.heading?.players ?? [];
    const usual = counts.findLast((count) => count <= USUAL_PLAYERS) ?? counts[0];
    redraw(players, counts, () => counts.map((count) => html("option", { selected: count === usual }, String(count))));
    byId("compare-stale").hidden = !byId("charts").childElementCount || compared === project.revision;
  });
}
