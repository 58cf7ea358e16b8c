// The table inside the studio: the page that `serve` gives, connected to the page around it.

import { byId, html, targetOf } from "../../browser/static/dom.js";
import { takeSeat } from "../../browser/static/seat.js";

/** @type {FrameOwner} */
const owner = /** @type {any} */ (frameElement).owner;

/** @param {Event} event */
function pointAtLine(event) {
  const line = targetOf(event).closest("#lines > p");
  if (line && document.body.classList.contains("in-studio")) owner.showOrigin([...byId("lines").children].indexOf(line));
}

byId("lines").addEventListener("click", pointAtLine);
byId("lines").addEventListener("keydown", (event) => event.key === "Enter" && pointAtLine(event));
document.addEventListener("click", (event) => {
  if (!targetOf(event).closest('a[href="/"], a[href^="#"]')) return;
  // A link would load another page into the frame.
  event.preventDefault();
  const target = targetOf(event).closest("a")?.getAttribute("href")?.slice(1);
  if (target) return byId(target).scrollIntoView({ behavior: "smooth" });
  targetOf(event).closest("dialog")?.close();
  owner.newGame();
});

/** @param {string} id */
const editButton = (id) => html("button", { id, class: "quiet edit", click: (event) => (targetOf(event).closest("dialog")?.close(), owner.edit()) }, "✎ Edit the rules");
byId("open-help").before(editButton("edit"));
byId("help").querySelector('a[href="/"]')?.after(editButton("edit-from-menu"));
addEventListener("keydown", (event) => event.altKey && owner.press(event));

takeSeat(owner);
