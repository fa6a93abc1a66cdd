/** What the client did. */
export class Log {
  /** @type {{ rule: string, service: string, detail: string, time: number }[]} */
  violations = [];
  /** Counts by service and action, such as `requests.wikidata.wbgetentities`. Refused requests count too. */
  requests = { wiki: {}, wikidata: {}, events: {} };
  /** @type {{ service: string, action: string, params: object, headers: object, time: number }[]} */
  recent = [];
  total = 0;
  #limits;

  constructor(limits) {
    this.#limits = limits;
  }

  request(call) {
    this.total++;
    this.requests[call.service][call.action] = (this.requests[call.service][call.action] ?? 0) + 1;
    if (this.recent.push(call) > this.#limits.loggedRequests) this.recent.shift();
  }

  violation(rule, service, detail) {
    this.violations.push({ rule, service, detail, time: Date.now() });
  }
}
