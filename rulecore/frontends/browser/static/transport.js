// Everything that the pages say to the server, and hear from it. No other module uses the network.

import { canHover } from "./dom.js";
import { browserId, randomId } from "./memory.js";

const SEAT = `/api${location.pathname}`;
const RETRY_MILLISECONDS = 1000;
const POLL_MILLISECONDS = 300;
// The server pings every three seconds.
const SILENCE_MILLISECONDS = 8000;

export class Refusal extends Error {
  /** @param {string} message @param {Problem[]} [problems] */
  constructor(message, problems) {
    super(message);
    this.problems = problems ?? [{ message }];
  }
}

/**
 * Gives the reply. Throws a Refusal if the server says no, and another error if it is not there.
 * @param {string} path @param {object} [body] @param {RequestInit} [options]
 */
export async function request(path, body, options) {
  const posting = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, { ...posting, ...options });
  const isJson = response.headers.get("content-type") === "application/json";
  if (response.status === 403 && !isJson) throw new Refusal(await response.text());
  const reply = await response.json();
  if (!response.ok) throw new Refusal(reply.error, reply.problems);
  return reply;
}

/** @param {unknown} error */
export const asRefusal = (error) => (error instanceof Refusal ? error : new Refusal("The server cannot be reached."));

/** Asks something of the table, for this page's seat. @param {string} verb @param {object} body */
export const perform = (verb, body) => request(`${SEAT}/${verb}`, body);

/** @param {string} path A seat's path. */
export const qrCodeOf = (path) => `/api${path}/qr.svg`;

/** Names one connection, and tells the server when it ends. @param {Listener} listener @param {AbortSignal} signal */
function introduce(listener, signal) {
  const page = randomId();
  signal.addEventListener("abort", () => request(`${SEAT}/leave`, { page }, { keepalive: true }).catch(() => {}));
  return { page, browser: browserId(), ...listener.progress() };
}

/**
 * Follows server-sent events until they stop. Gives whether there were any.
 * @param {Listener} listener @param {AbortSignal} signal @returns {Promise<boolean>}
 */
function stream(listener, signal) {
  const caller = introduce(listener, signal);
  const source = new EventSource(`${SEAT}/events?caller=${encodeURIComponent(JSON.stringify(caller))}`);
  return new Promise((resolve) => {
    let isHeard = false;
    const end = () => {
      clearTimeout(watchdog);
      source.close();
      resolve(isHeard);
    };
    let watchdog = setTimeout(end, SILENCE_MILLISECONDS);
    for (const event of ["rules", "scene", "trouble", "ping"]) {
      source.addEventListener(event, ({ data }) => {
        isHeard = true;
        clearTimeout(watchdog);
        watchdog = setTimeout(end, SILENCE_MILLISECONDS);
        if (event === "ping") request(`${SEAT}/alive`, caller).catch(() => {});
        else listener.hear(event, JSON.parse(data));
      });
    }
    source.addEventListener("error", end);
    signal.addEventListener("abort", end);
  });
}

/** @param {Listener} listener @param {AbortSignal} signal */
async function poll(listener, signal) {
  const caller = introduce(listener, signal);
  while (!signal.aborted) {
    const { messages } = await request(`${SEAT}/poll`, { ...caller, ...listener.progress() }, { signal: AbortSignal.timeout(SILENCE_MILLISECONDS) });
    for (const [event, data] of signal.aborted ? [] : messages) listener.hear(event, data);
    await pause(POLL_MILLISECONDS);
  }
}

/** @param {number} milliseconds */
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** @param {Listener} listener @param {AbortSignal} signal */
async function keepAttending(listener, signal) {
  while (!signal.aborted) {
    // A stream that never spoke was refused, or held back by a proxy. A poll works, or says why not.
    const failure = !(await stream(listener, signal)) && await poll(listener, signal).catch((error) => error);
    if (signal.aborted) return;
    if (failure instanceof Refusal) return listener.hear("trouble", { trouble: failure.message });
    listener.hear("trouble", { trouble: "The connection is lost. Trying again; the game is safe." });
    await pause(RETRY_MILLISECONDS);
  }
}

/** Passes the table's messages on for as long as the page is open. @param {Listener} listener */
export function listen(listener) {
  /** @type {AbortController | null} */
  let visit = null;
  const arrive = () => visit ?? keepAttending(listener, (visit = new AbortController()).signal);
  const depart = () => {
    visit?.abort();
    visit = null;
  };
  // A phone that is locked will stop running the page, so it says goodbye while it can.
  document.addEventListener("visibilitychange", () => (document.hidden ? canHover() || depart() : arrive()));
  addEventListener("pagehide", depart);
  addEventListener("pageshow", arrive);
  arrive();
}
