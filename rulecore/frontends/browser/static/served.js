// A seat's page as the server gives it. The studio connects the same page to a worker instead.

import { rememberTable } from "./memory.js";
import { takeSeat } from "./seat.js";
import { asRefusal, listen, perform } from "./transport.js";

takeSeat({
  listen,
  perform: (verb, body) => perform(verb, body).catch((error) => Promise.reject(asRefusal(error))),
  arrived: (model) =>
    rememberTable(model.rules.title, [{ seat: model.seat, name: model.seat === null ? "Watch" : model.name(model.seat), path: location.pathname }]),
});
