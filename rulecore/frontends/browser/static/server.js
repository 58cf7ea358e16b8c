// Talks to the server, and holds what both pages know of its parameters.

import { html, redraw } from "./dom.js";

export class Refusal extends Error {}

// Gives the reply. Throws a Refusal if the server says no, and another error if it is not there.
export async function request(path, body) {
  const options = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(path, options);
  const reply = await response.json();
  if (!response.ok) throw new Refusal(reply.error);
  return reply;
}

export const explain = (error) =>
  error instanceof Refusal ? error.message : "The server cannot be reached.";

const BEATS = [[1.4, "slowly"], [0.8, "steadily"], [0.35, "briskly"], [0, "at once"]];

export function offerBeats(select, chosen = 0.8) {
  const beats = BEATS.some(([value]) => value === chosen) ? BEATS : [...BEATS, [chosen, `every ${chosen} seconds`]];
  redraw(select, chosen, () => beats.map(([value, name]) => html("option", { value, selected: value === chosen }, name)));
}
