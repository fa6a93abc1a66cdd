import { html, plainText, tooManyRequests } from './replies.js';

const GENERIC_AGENT = /^(|node|undici|(node-fetch|axios|got|curl|python-requests|wikibase-sdk)\b\S*)$/i;
/** As Wikimedia's edge reads a User-Agent: an email address first, or a URL up to its first colon or the like. */
const CONTACTS = [/[\w.+-]+@[\w-]*[a-z][\w-]*\.[a-z]{2,}/i, /https?:\/\/[\w\-/.%]+/];
const APIS = ['wiki', 'wikidata'];
const MINUTE_MS = 60_000;

const contactOf = (agent) => CONTACTS.map((pattern) => pattern.exec(agent)?.[0]).find(Boolean);

/** Stands before the services: enforces what Wikimedia enforces, and logs each breach of its robot policy. */
export class Gateway {
  /** The times of the last minute's requests, by contact. */
  #admitted = new Map();
  #lastSecond = [];
  #inFlight = 0;
  /** For each service, until when each rule bars requests. */
  #barred = { wiki: {}, wikidata: {}, events: {} };
  #limits;
  #log;
  #faults;

  constructor({ limits, log, faults }) {
    this.#limits = limits;
    this.#log = log;
    this.#faults = faults;
  }

  async pass(call, { url, signal }, answer) {
    const isApi = APIS.includes(call.service);
    this.#log.request(call);
    this.#checkWaits(call);
    if (isApi) this.#checkManners(call);
    const refusal = this.#refuseAgent(call) ?? this.#refuseUrl(call, url) ?? (isApi && this.#spend(call));
    if (refusal) return this.#noteWaits(call, refusal);

    const fault = this.#faults.take(call);
    const delayMs = this.#limits.latencyMs + (fault?.delayMs ?? 0);
    if (isApi) this.#inFlight++;
    try {
      await delay(delayMs, signal);
      return this.#noteWaits(call, await (fault ? fault.reply(answer) : answer()));
    } finally {
      if (isApi) this.#inFlight--;
      // A busy test machine must not turn a prompt reply into a slow one.
      if (isApi && Math.min(delayMs, Date.now() - call.time) > this.#limits.slowReplyMs) {
        this.#bar(APIS, 'slow-reply-wait', this.#limits.slowReplyWaitMs);
      }
    }
  }

  /** Another client, at another address, spends all that its contact may in this minute. */
  crowd(agent) {
    this.#admitted.set(contactOf(agent), Array(this.#limits.perMinute).fill(Date.now()));
  }

  #checkWaits({ service, time }) {
    for (const [rule, until] of Object.entries(this.#barred[service])) {
      if (time < until) this.#log.violation(rule, service, `${until - time} ms early`);
    }
  }

  #checkManners({ service, params, headers, time }) {
    const breach = (rule, detail) => this.#log.violation(rule, service, detail);
    this.#lastSecond.push(time);
    while (this.#lastSecond[0] <= time - 1_000) this.#lastSecond.shift();
    const { length } = this.#lastSecond;
    if (length > this.#limits.perSecond) breach('per-second', `${length} requests in a second`);
    if (this.#inFlight >= this.#limits.inFlight) breach('in-flight', `${this.#inFlight + 1} at once`);
    if (!params.maxlag) breach('no-maxlag', 'no maxlag parameter');
    if (!/\bgzip\b/.test(headers['accept-encoding'] ?? '')) breach('no-gzip', 'no gzip in Accept-Encoding');
  }

  #refuseAgent({ service, headers }) {
    const agent = headers['user-agent'] ?? '';
    if (!GENERIC_AGENT.test(agent)) return undefined;
    this.#log.violation('user-agent', service, `"${agent}" is generic`);
    return plainText('Please set a user-agent and respect our robot policy.\n', 403);
  }

  #refuseUrl({ service }, url) {
    if (url.length <= this.#limits.urlBytes) return undefined;
    this.#log.violation('url-length', service, `${url.length} bytes`);
    return html('414 URI Too Long', 414);
  }

  /** The minute slides, so a client that passes here passes however the real minutes are aligned. */
  #spend({ service, headers, time }) {
    const { perMinute, perMinuteWithoutContact } = this.#limits;
    const contact = contactOf(headers['user-agent']);
    const limit = contact ? perMinute : perMinuteWithoutContact;
    const admitted = this.#admitted.get(contact) ?? [];
    this.#admitted.set(contact, admitted);
    while (admitted[0] <= time - MINUTE_MS) admitted.shift();
    if (admitted.length < limit) return void admitted.push(time);
    this.#log.violation('per-minute', service, `over ${limit} requests in a minute`);
    return tooManyRequests(Math.ceil(((admitted.at(-limit) ?? time) + MINUTE_MS - time) / 1_000));
  }

  /** The APIs share their budget, so a 429 from one bars both. Lag and outages are each service's own. */
  #noteWaits({ service }, response) {
    const { headers, status } = response;
    const scope = status === 429 && APIS.includes(service) ? APIS : [service];
    if (headers.has('retry-after')) this.#bar(scope, 'retry-after', 1_000 * headers.get('retry-after'));
    if (headers.has('x-database-lag')) this.#bar(scope, 'maxlag-wait', this.#limits.maxlagWaitMs);
    return response;
  }

  #bar(services, rule, ms) {
    for (const service of services) {
      this.#barred[service][rule] = Math.max(this.#barred[service][rule] ?? 0, Date.now() + ms);
    }
  }
}

/** Uses the global timer, which fake timers replace. */
async function delay(ms, signal) {
  if (ms > 0 && !signal.aborted) {
    await new Promise((resolve) => {
      const timer = setTimeout(end, ms);
      signal.addEventListener('abort', end);
      function end() {
        clearTimeout(timer);
        signal.removeEventListener('abort', end);
        resolve();
      }
    });
  }
  signal.throwIfAborted();
}
