import { delay } from 'es-toolkit';
import type { Faults } from './faults.js';
import type { Limits } from './limits.js';
import type { Call, RequestLog, Service } from './log.js';
import { html, plainText, tooManyRequests } from './replies.js';

const GENERIC_AGENT = /^(|node|undici|(node-fetch|axios|got|curl|python-requests|wikibase-sdk)\b\S*)$/i;
/** As Wikimedia's edge reads a User-Agent: an email address first, or a URL up to its first colon or the like. */
const CONTACTS = [/[\w.+-]+@[\w-]*[a-z][\w-]*\.[a-z]{2,}/i, /https?:\/\/[\w\-/.%]+/];
const APIS: Service[] = ['wiki', 'wikidata'];
const MINUTE_MS = 60_000;

const contactOf = (agent = ''): string | undefined =>
  CONTACTS.map((pattern) => pattern.exec(agent)?.[0]).find(Boolean);

/** Stands before the services: enforces what Wikimedia enforces, and logs each breach of its robot policy. */
export class EdgeGateway {
  /** The times of the last minute's requests, by contact. */
  readonly #admitted = new Map<string | undefined, number[]>();
  /** For each service, until when each rule bars requests. */
  readonly #barred: Record<Service, Record<string, number>> = { wiki: {}, wikidata: {}, events: {} };
  #lastSecond: number[] = [];
  #inFlight = 0;

  constructor(
    private readonly limits: Limits,
    private readonly log: RequestLog,
    private readonly faults: Faults,
  ) {}

  async pass(call: Call, signal: AbortSignal, healthy: () => Response): Promise<Response> {
    const isApi = APIS.includes(call.service);
    this.log.request(call);
    for (const [rule, until] of Object.entries(this.#barred[call.service]))
      if (call.time < until) this.log.violation(rule, call.service, `${until - call.time} ms early`);
    if (isApi) this.#checkManners(call);
    const refusal = this.#refuse(call) ?? (isApi && this.#spend(call));
    if (refusal) return this.#noteWaits(call, refusal);

    const fault = this.faults.take(call, healthy);
    const delayMs = this.limits.latencyMs + fault.ms;
    if (isApi) this.#inFlight++;
    try {
      // `fetch` rejects with the signal's own reason.
      await (delayMs > 0 && delay(delayMs, { signal }).catch(() => undefined));
      signal.throwIfAborted();
      return this.#noteWaits(call, await fault.reply());
    } finally {
      if (isApi) this.#inFlight--;
      // A busy test machine must not turn a prompt reply into a slow one.
      if (isApi && Math.min(delayMs, Date.now() - call.time) > this.limits.slowReplyMs)
        this.#bar(APIS, 'slow-reply-wait', this.limits.slowReplyWaitMs);
    }
  }

  /** Another client, at another address, spends all that its contact may in this minute. */
  crowd(agent: string): void {
    this.#admitted.set(contactOf(agent), Array<number>(this.limits.perMinute).fill(Date.now()));
  }

  #checkManners({ service, params, headers, time }: Call): void {
    const breach = (rule: string, detail: string): void => this.log.violation(rule, service, detail);
    this.#lastSecond = [...this.#lastSecond.filter((then) => then > time - 1_000), time];
    const { length } = this.#lastSecond;
    if (length > this.limits.perSecond) breach('per-second', `${length} requests in a second`);
    if (this.#inFlight >= this.limits.inFlight) breach('in-flight', `${this.#inFlight + 1} at once`);
    if (!params.maxlag) breach('no-maxlag', 'no maxlag parameter');
    if (!/\bgzip\b/.test(headers['accept-encoding'] ?? '')) breach('no-gzip', 'no gzip in Accept-Encoding');
  }

  #refuse({ service, url, headers: { 'user-agent': agent = '' } }: Call): Response | undefined {
    if (GENERIC_AGENT.test(agent)) {
      this.log.violation('user-agent', service, `"${agent}" is generic`);
      return plainText('Please set a user-agent and respect our robot policy.\n', 403);
    }
    if (url.length <= this.limits.urlBytes) return undefined;
    this.log.violation('url-length', service, `${url.length} bytes`);
    return html('414 URI Too Long', 414);
  }

  /** The minute slides, so a client that passes here passes however the real minutes are aligned. */
  #spend({ service, headers, time }: Call): Response | undefined {
    const contact = contactOf(headers['user-agent']);
    const limit = contact ? this.limits.perMinute : this.limits.perMinuteWithoutContact;
    const admitted = this.#admitted.get(contact)?.filter((then) => then > time - MINUTE_MS) ?? [];
    if (admitted.length < limit) return void this.#admitted.set(contact, [...admitted, time]);
    this.log.violation('per-minute', service, `over ${limit} requests in a minute`);
    return tooManyRequests(Math.ceil(((admitted.at(-limit) ?? time) + MINUTE_MS - time) / 1_000));
  }

  /** The APIs share their budget, so a 429 from one bars both. Lag and outages are each service's own. */
  #noteWaits({ service }: Call, response: Response): Response {
    const { headers, status } = response;
    const scope = status === 429 && APIS.includes(service) ? APIS : [service];
    if (headers.has('retry-after'))
      this.#bar(scope, 'retry-after', 1_000 * Number(headers.get('retry-after')));
    if (headers.has('x-database-lag')) this.#bar(scope, 'maxlag-wait', this.limits.maxlagWaitMs);
    return response;
  }

  #bar(services: Service[], rule: string, ms: number): void {
    for (const service of services)
      this.#barred[service][rule] = Math.max(this.#barred[service][rule] ?? 0, Date.now() + ms);
  }
}
