// The start page's links to seats, and its lists of the tables that this browser has links to.

import { byId, dialogById, html, put, targetOf } from "./dom.js";
import { forgetTable, rememberedTables } from "./memory.js";
import { token } from "./pieces.js";
import { qrCodeOf, request } from "./transport.js";
import { arrange, say } from "./words.js";

// As many as fit comfortably in one request.
const TOKENS_AT_ONCE = 500;

/** @param {Link} link */
const owner = ({ seat, name }) => [typeof seat === "number" && token(seat), html("bdi", {}, seat === null ? say("Watch") : name)];

/** One code at a time, under its owner's name, so that a camera cannot catch a neighbour's. @param {Link} link */
function showCode(link) {
  const dialog = dialogById("code");
  put(dialog, html("h2", { id: "code-title" }, owner(link)),
    html("img", { src: qrCodeOf(link.path), alt: say("QR code of the link for {name}", { name: link.name }) }),
    html("p", { class: "muted" }, link.seat === null ? say("Anyone may scan this to watch.") : arrange("Only {name} should scan this. It shows that seat's cards.", { name: html("bdi", {}, link.name) })),
    html("button", { class: "primary", click: () => dialog.close() }, say("Close")));
  dialog.showModal();
}

/** @param {Link[]} links @param {string} origin */
export function drawLinks(links, origin) {
  put(byId("links"), links.map((link) => {
    const { seat, name, path } = link;
    const address = html("input", { type: "text", readonly: true, value: origin + path, "aria-label": say("Link for {name}", { name }) });
    address.addEventListener("focus", () => address.select());
    /** @param {Event} event */
    const copy = async (event) => {
      address.select();
      // Browsers keep the clipboard interface from pages that are neither local nor encrypted.
      await (navigator.clipboard?.writeText(address.value) ?? document.execCommand("copy"));
      put(targetOf(event), say("Copied"));
    };
    return html("div", { class: "link" }, html("b", {}, owner(link)), address,
      html("button", { click: copy }, say("Copy")),
      html("button", { "aria-label": say("QR code for {name}", { name }), click: () => showCode(link) }, say("QR code")),
      html("a", { class: "button", href: path, target: "_blank" }, seat === null ? say("Watch") : arrange("Sit as {name}", { name: html("bdi", {}, name) })));
  }));
  byId("only-here").hidden = !["localhost", "127.0.0.1", "[::1]"].includes(new URL(origin).hostname);
  byId("invitation").hidden = false;
  byId("invitation").querySelector("h2")?.focus();
}

/** @param {RememberedTable} table */
const tokenOf = ({ links }) => links[0].path.replace("/seat/", "");

/** @param {RememberedTable} table @param {TableSummary | null} summary @param {string} origin */
function tableRow(table, summary, origin) {
  const seats = table.links.filter(({ seat }) => seat !== null);
  const when = new Date(summary?.played ? summary.played * 1000 : table.when).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const trouble = !summary ? say("This server no longer has it.") : summary.is_damaged && say("Its file is damaged.");
  const verb = summary?.is_over ? say("Open") : say("Continue");
  const forget = () => {
    forgetTable(table);
    row.remove();
  };
  const row = html("div", { class: "earlier" },
    html("div", {},
      html("b", {}, [summary?.title ?? table.title, ...summary?.variants ?? []].join(" · ")),
      html("p", {}, trouble || summary?.progress || say("Not begun.")),
      html("small", {}, [summary?.names?.join(", "), when].filter(Boolean).join(" · "))),
    !trouble && (seats.length ? seats : table.links).map(({ name, path }) =>
      html("a", { class: summary?.is_over ? "button" : "button primary", href: path }, verb, seats.length > 1 && html("bdi", {}, say("as {name}", { name })))),
    !trouble && html("button", { click: () => drawLinks(table.links, origin) }, say("Links")),
    (trouble || summary?.is_over) && html("button", { click: forget }, say("Forget")));
  return row;
}

/** @param {string} origin */
export async function drawEarlier(origin) {
  const tables = rememberedTables();
  /** @type {Record<string, TableSummary | null>} */
  const summaries = {};
  for (let start = 0; start < tables.length; start += TOKENS_AT_ONCE) {
    Object.assign(summaries, await request("/api/summaries", { tokens: tables.slice(start, start + TOKENS_AT_ONCE).map(tokenOf) }));
  }
  const listed = tables.map((table) => ({ table, summary: summaries[tokenOf(table)] }))
    .sort((one, other) => (other.summary?.played ?? 0) - (one.summary?.played ?? 0));
  for (const id of ["unfinished", "finished"]) {
    const here = listed.filter(({ summary }) => (summary?.is_over === false) === (id === "unfinished"));
    byId(id).hidden = !here.length;
    put(byId(`${id}-tables`), here.map(({ table, summary }) => tableRow(table, summary, origin)));
  }
}
