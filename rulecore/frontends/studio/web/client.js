// Matches JSON-RPC replies to their requests, over any line of communication.

/** An error has the reply's `code` and `data`. One with no code means that the other end has gone. */
export class Client {
  /** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
  #waiting = new Map();
  #lastId = 0;
  #line;
  /** @type {Error | null} */
  failure = null;

  /** @param {Connect} connect @param {(event: string, data: any) => void} [notified] */
  constructor(connect, notified) {
    this.#line = connect((text) => {
      const { id, method, params, result, error } = JSON.parse(text);
      const caller = this.#waiting.get(id);
      this.#waiting.delete(id);
      if (method) notified?.(method, params);
      else if (error) caller?.reject(Object.assign(new Error(error.message), error));
      else caller?.resolve(result);
    }, (reason) => this.close(`rulecore has stopped: ${reason}`));
  }

  /** @param {string} method @param {object} [params] @param {object} [extra] More members for the request. @returns {Promise<any>} */
  call(method, params, extra) {
    return new Promise((resolve, reject) => {
      if (this.failure) return reject(this.failure);
      this.#waiting.set(++this.#lastId, { resolve, reject });
      this.#line.send(JSON.stringify({ jsonrpc: "2.0", id: this.#lastId, method, params, ...extra }));
    });
  }

  /** Stops whatever is running, and rejects the calls that are waiting. */
  close(reason = "rulecore was closed") {
    if (this.failure) return;
    this.failure = new Error(reason);
    this.#line.close();
    for (const { reject } of this.#waiting.values()) reject(this.failure);
    this.#waiting.clear();
  }
}
