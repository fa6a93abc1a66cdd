import { apiError, ConnectionDropped, html, retryAfter, tooManyRequests } from './replies.js';

const SERVICES = ['wiki', 'wikidata', 'events'];

/** Each fault stands in for `answer`, the healthy reply. `retryAfter: null` leaves the header out. */
const FAULTS = {
  429: ({ retryAfter: seconds = 1 }) => tooManyRequests(seconds),
  503: ({ retryAfter: seconds = null }) => html('Service Unavailable', 503, retryAfter(seconds)),
  html: ({ status = 502 }) => html('Wikimedia Error', status),
  slow: (_, answer) => answer(),
  drop() {
    throw new ConnectionDropped();
  },
  maxlag({ lag = 7, retryAfter: seconds = 5 }, answer, { params }) {
    if (!(Number(params.maxlag) < lag)) return answer();
    const error = { code: 'maxlag', info: `Waiting for db1: ${lag} seconds lagged.`, host: 'db1', lag };
    return apiError({ ...error, type: 'db' }, {}, { ...retryAfter(seconds), 'x-database-lag': String(lag) });
  },
  /** Wikidata counts a minute of its SPARQL service's lag as a second, for reads too. */
  'query-service'({ lag: queryserviceLag = 626 }, answer, { params }) {
    const lag = queryserviceLag / 60;
    if (!(Number(params.maxlag) < lag)) return answer();
    const error = { code: 'maxlag', info: `Waiting for all: ${lag} seconds lagged.`, host: 'all', lag };
    const headers = { ...retryAfter(5), 'x-database-lag': String(Math.trunc(lag)) };
    return apiError({ ...error, type: 'wikibase-queryservice', queryserviceLag }, {}, headers);
  },
  async 'cut-json'(_, answer, { service }) {
    if (service === 'events') throw new Error('Use stream.garbage() to damage the stream');
    const whole = answer();
    const text = await whole.text();
    return new Response(text.slice(0, text.length / 2), whole);
  },
};

/**
 * @typedef {'wiki' | 'wikidata' | 'events'} Service
 * @typedef {429 | 503 | 'maxlag' | 'query-service' | 'slow' | 'drop' | 'html' | 'cut-json'} Kind
 * @typedef {object} Options
 * @property {number} [times] How many requests meet the fault.
 * @property {(params: Record<string, string>) => boolean} [when] Which requests do.
 * @property {number | null} [retryAfter] In seconds, for 429, 503 and `maxlag`.
 * @property {number} [ms] The delay before the reply; 1,500 for `slow`.
 * @property {number} [lag] In seconds, for `maxlag` and `query-service`.
 * @property {number} [status] For `html`.
 */
export class Faults {
  #pending = [];
  #lagMs = {};
  #stream;

  constructor(stream) {
    this.#stream = stream;
  }

  /** Fails the next request, or the next `times`. @type {(service: Service, kind: Kind, options?: Options) => void} */
  next(service, kind, options = {}) {
    if (!SERVICES.includes(service) || !(kind in FAULTS)) throw new Error(`No fault ${kind} of ${service}`);
    this.#pending.push({ service, kind, times: 1, ms: kind === 'slow' ? 1_500 : 0, ...options });
  }

  /** Fails every request until `restore`. @type {(service: Service, kind: Kind, options?: Options) => void} */
  always(service, kind, options = {}) {
    this.next(service, kind, { ...options, times: Infinity });
    if (service === 'events' && kind === 'drop') this.#stream.drop();
  }

  /** From now on, a change reaches the service's API `ms` after its event. */
  replicaLag(service, ms) {
    this.#lagMs[service] = ms;
  }

  /** Ends the faults of one service, or of all. A lagging replica catches up at once. */
  restore(service) {
    this.#pending = this.#pending.filter((fault) => service && fault.service !== service);
    for (const name of service ? [service] : SERVICES) delete this.#lagMs[name];
  }

  lagOf(service) {
    return this.#lagMs[service] ?? 0;
  }

  /** The fault that this call meets, if any. */
  take(call) {
    const fault = this.#pending.find(
      ({ service, when }) => service === call.service && (when?.(call.params) ?? true),
    );
    if (!fault) return undefined;
    if (--fault.times <= 0) this.#pending.splice(this.#pending.indexOf(fault), 1);
    return { delayMs: fault.ms, reply: (answer) => FAULTS[fault.kind](fault, answer, call) };
  }
}
