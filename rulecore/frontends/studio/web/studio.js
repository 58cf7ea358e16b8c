// Starts the page, and joins its parts.

import { byId, html, put } from "../../browser/static/dom.js";
import { mountChange } from "./change.js";
import { mountCheck } from "./check.js";
import { mountCompare } from "./compare.js";
import { Editor } from "./editor.js";
import { mountFileTabs } from "./file-tabs.js";
import { Files } from "./files.js";
import { mountHome } from "./home.js";
import { localHost, publishedHost } from "./hosts.js";
import { Layout } from "./layout.js";
import { receiveLink } from "./links.js";
import { Play } from "./play.js";
import { mountProblems } from "./problems.js";
import { Project } from "./project.js";
import { mountSaving } from "./saving.js";
import { mountShare } from "./share.js";
import { button, given, guarded, notify, openDialog } from "./widgets.js";

// The page's own elements stay as they were published, so that it can save a copy of itself.
document.body.append(/** @type {HTMLTemplateElement} */ (byId("shell")).content.cloneNode(true));

/** @type {LocalOpening | null} */
const opening = given("host");
/** @type {Published} */
const published = given("project");
const host = opening ? localHost(opening) : publishedHost(published);
const files = new Files(host);
const project = new Project(host, files);
const layout = new Layout(host.storage);

/** @type {Studio} */
const studio = {
  project,
  show: (what) => layout.show(what),
  open(entry, where = "studio") {
    const isAsPublished = entry === published?.entry && Object.entries(published.files).every(([name, text]) => files.get(name) === text);
    project.open(entry, isAsPublished ? published.heading : null, entry === published?.entry ? published.heading?.language : opening?.language);
    editor.close(...editor.opened);
    layout.show(where);
  },
  async reveal(spot, options) {
    layout.show("text");
    await editor.goTo(spot, options);
  },
  press(event) {
    const tab = layout.tabFor(event);
    if (!tab) return;
    event.preventDefault();
    layout.show(tab);
    if (tab === "text") editor.focus();
    else byId(`tab-${tab}`).focus();
  },
};

const editor = new Editor(byId("editor"), studio);
const play = new Play(studio);
const home = mountHome(studio);
const bringIn = mountFileTabs(studio, editor);
mountProblems(studio, editor);
mountSaving(studio);
mountChange(studio, editor, layout);
mountCheck(studio, editor, play);
mountCompare(studio);
mountShare(studio);

function drawTitle() {
  const { heading, entry } = project;
  const isHome = layout.screen === "home";
  put(byId("name"), !isHome && [heading?.title ?? entry, heading && heading.name !== heading.game.name && html("small", {}, heading.game.title)]);
  document.title = isHome ? "rulecore studio" : heading?.title ?? entry;
}

layout.addEventListener("change", () => {
  const { screen } = layout;
  if (screen === "home") {
    home.drawOwn();
    project.analyst.start();
  }
  if (screen === "studio") project.beginEditing();
  host.storage.set("last", { entry: project.entry, screen });
  play.setShown(layout.isShown("play"), screen === "studio");
  drawTitle();
});
project.on("checked", drawTitle);
files.addEventListener("change", () => project.entry && files.get(project.entry) === undefined && layout.show("home"));
byId("go-home").addEventListener("click", () => layout.show("home"));
byId("open-help").addEventListener("click", () => openDialog("How the studio works", [
  /** @type {HTMLTemplateElement} */ (byId("help")).content.cloneNode(true),
  published && button("Credits", () => openDialog("Credits", html("pre", {}, given("credits"))), { class: "link" }),
]));
addEventListener("keydown", studio.press);
addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
// This comes before the editor, which would paste a dropped file into the text.
addEventListener("drop", (event) => {
  const [file] = event.dataTransfer?.files ?? [];
  if (!file) return;
  event.preventDefault();
  event.stopPropagation();
  guarded(layout.screen === "studio" ? bringIn : home.bringIn)(file);
}, { capture: true });

/** Gives whether the address had rules in it. */
async function followLink() {
  const entry = !host.isLocal && await receiveLink(location.hash, files).catch((error) => notify(error.message));
  if (!entry) return false;
  history.replaceState(null, "", location.pathname + location.search);
  studio.open(entry, "table");
  return true;
}

async function start() {
  await files.load();
  addEventListener("hashchange", followLink);
  if (await followLink()) return;
  // What the command named is opened once. After that, a reload goes back to where the user was.
  const isReload = /** @type {PerformanceNavigationTiming} */ (performance.getEntriesByType("navigation")[0])?.type === "reload";
  const named = !isReload && opening && (opening.entry || opening.bundled) && { entry: opening.entry, screen: "studio" };
  const { entry, screen } = named || host.storage.get("last") || { entry: published?.entry ?? opening?.entry, screen: published ? "table" : "studio" };
  if (entry && files.get(entry) !== undefined) studio.open(entry, screen);
  else layout.show("home");
  if (named && opening.bundled) home.begin(opening.bundled);
}

start();
