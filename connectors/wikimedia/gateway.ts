import PQueue from 'p-queue';
import pRetry from 'p-retry';
import { z } from 'zod';
import { OutageError, RequestFault, UsageError } from '../../src/core/ports/errors.js';
import type { Logger } from '../../src/core/ports/logger.js';
import { Budget } from './budget.js';
import { isWikimedia } from './endpoints.js';
import { retryAfterMs, unreachable } from './http.js';
import { Maxlag } from './maxlag.js';

/** Page text comes first: a lookup can wait, and is often cached by then. */
export const PRIORITY = { listing: 0, lookup: 1, text: 2 } as const;

/** Wikimedia's 200 a minute, whatever the settings say. */
const SHORTEST_GAP_MS = 303;
/** The robot policy: a rest after a reply that took over a second. */
const [SLOW_MS, REST_MS] = [1000, 5000];
const TIMEOUT_MS = 60_000;
const RETRIES = 3;
/** Servers refuse a request line of about 8 kB. */
const LONGEST_GET = 7000;
/** Error codes that no repeat can mend, and those that say nothing of what was asked. */
const WRONG_REQUEST = /^(?:no-such-entity|badvalue|unknown_|not-recognized|readapidenied|moduledisabled)/;
const BUSY = /^(?:ratelimited|readonly)/;

const Envelope = z.object({
  error: z
    .object({
      code: z.string(),
      info: z.string().optional(),
      id: z.string().optional(),
      type: z.string().optional(),
      lag: z.number().optional(),
    })
    .optional(),
});

/** The API refused this request as it stands, so there is no use in repeating it. */
export class ApiError extends UsageError {
  constructor(
    host: string,
    readonly details: NonNullable<z.infer<typeof Envelope>['error']>,
  ) {
    super(`${host} refused a request (${details.code}): ${details.info ?? 'it gave no reason'}`);
  }
}

/** An outage after which the server must be left alone for a while. */
type Backoff = OutageError & { waitMs?: number };

function backoff(message: string, waitMs: number, Kind = OutageError): Backoff {
  return Object.assign(new Kind(message), { waitMs });
}

interface GatewaySettings {
  userAgent: string;
  requestsPerMinute: number;
  budgetFolder: string;
}

/** Every request to an Action API passes here, one at a time, evenly spaced, and only when the server is willing. */
export class Gateway {
  readonly #queue = new PQueue({ concurrency: 1 });
  readonly #budgets = new Map<string, Budget>();
  readonly #closing = new AbortController();
  /** The APIs that have answered as one. After that, no strange answer is blamed on the user's settings. */
  readonly #proven = new Set<string>();
  readonly #maxlag = new Maxlag();
  #announcedUntil = 0;

  constructor(
    readonly settings: GatewaySettings,
    private readonly logger: Logger,
  ) {}

  /** The most that a request takes of the budget, unless it earns a rest. */
  get quickTurnMs(): number {
    return Math.max(SLOW_MS, 60_000 / this.settings.requestsPerMinute);
  }

  /**
   * Throws `ApiError`, or `OutageError` once a few tries have failed. `onTurn` hears how long each try kept the next
   * request waiting, less any pause that the server asked for.
   */
  request<T>(url: URL, schema: z.ZodType<T>, priority: number, onTurn?: (ms: number) => void): Promise<T> {
    return pRetry(() => this.#queue.add(() => this.#inTurn(url, schema, onTurn), { priority }), {
      retries: RETRIES,
      minTimeout: 250,
      shouldRetry: ({ error }) => error instanceof OutageError && !this.#closing.signal.aborted,
    });
  }

  close(): void {
    this.#closing.abort();
    for (const budget of this.#budgets.values()) budget.close();
  }

  async #inTurn<T>(url: URL, schema: z.ZodType<T>, onTurn?: (ms: number) => void): Promise<T> {
    this.#closing.signal.throwIfAborted();
    const turn = await this.#budgetOf(url).take(this.#closing.signal, (waitMs) => {
      if (waitMs > REST_MS) this.#announce(`${url.host} asked for a pause`, waitMs);
    });
    const started = Date.now();
    let pause = 0;
    try {
      return await this.#send(url, schema);
    } catch (error) {
      pause = (error as Backoff).waitMs ?? 0;
      if (pause) this.#announce((error as Backoff).message, pause);
      throw error;
    } finally {
      const gap = Math.max(60_000 / this.settings.requestsPerMinute, isWikimedia(url) ? SHORTEST_GAP_MS : 0);
      const now = Date.now();
      const free = Math.max(started + gap, now + (now - started > SLOW_MS ? REST_MS : 0));
      turn.end(Math.max(free, now + pause));
      onTurn?.(free - started);
    }
  }

  async #send<T>(url: URL, schema: z.ZodType<T>): Promise<T> {
    const { host } = url;
    const endpoint = url.origin + url.pathname;
    const { response, body } = await this.#fetch(url);
    const { status, headers } = response;
    if (status === 429 || status === 503)
      throw backoff(`${host} answered ${status} and asks for fewer requests`, retryAfterMs(response));
    if (status >= 500)
      throw backoff(`${host} answered ${status}`, retryAfterMs(response, REST_MS), RequestFault);
    if (status !== 200 || headers.get('content-type')?.includes('html')) {
      const answer = status === 200 ? 'a web page' : `${status} ${headers.get('location') ?? ''}`.trim();
      if (this.#proven.has(endpoint)) throw backoff(`${host} answered ${answer}`, retryAfterMs(response));
      const advice =
        status === 403
          ? 'check --contact, and that this address is not blocked'
          : "give the URL of the site's api.php";
      throw new UsageError(`${endpoint} answered ${answer}: ${advice}`);
    }

    const json = parseJson(body);
    const { error } = Envelope.safeParse(json).data ?? {};
    if (error?.code === 'maxlag') {
      const isQueryService = error.type === 'wikibase-queryservice';
      if (isQueryService) this.#maxlag.raiseOver(endpoint, error.lag);
      throw backoff(
        isQueryService
          ? `The query service of ${host} lags, which reads can ignore`
          : `The databases of ${host} lag`,
        Math.max(REST_MS, retryAfterMs(response, 0)),
      );
    }
    if (error && WRONG_REQUEST.test(error.code)) throw new ApiError(host, error);
    if (error)
      throw backoff(
        `${host} answered ${error.code}`,
        retryAfterMs(response, REST_MS),
        BUSY.test(error.code) ? OutageError : RequestFault,
      );
    const answer = schema.safeParse(json);
    if (!answer.success)
      throw new RequestFault(`${endpoint} gave an answer that is cut short or not the API's`);
    this.#proven.add(endpoint);
    return answer.data;
  }

  async #fetch(url: URL): Promise<{ response: Response; body: string }> {
    const endpoint = url.origin + url.pathname;
    const query = new URLSearchParams(url.searchParams);
    query.set('maxlag', String(this.#maxlag.of(endpoint)));
    const get = `${endpoint}?${query.toString()}`;
    const headers = { 'User-Agent': this.settings.userAgent, 'Accept-Encoding': 'gzip' };
    const post = {
      method: 'POST',
      body: query,
      headers: { ...headers, 'Promise-Non-Write-API-Action': 'true' },
    };
    // A redirect that is followed would be a request outside the budget.
    const common = { redirect: 'manual', signal: AbortSignal.timeout(TIMEOUT_MS) } as const;
    try {
      const response = await (get.length <= LONGEST_GET
        ? fetch(get, { ...common, headers })
        : fetch(endpoint, { ...common, ...post }));
      return { response, body: await response.text() };
    } catch (error) {
      throw unreachable(url, error);
    }
  }

  #budgetOf(url: URL): Budget {
    const service = isWikimedia(url) ? 'wikimedia' : url.hostname;
    const budget = this.#budgets.get(service) ?? new Budget(this.settings.budgetFolder, service);
    this.#budgets.set(service, budget);
    return budget;
  }

  #announce(reason: string, waitMs: number): void {
    if (Date.now() < this.#announcedUntil) return;
    this.#announcedUntil = Date.now() + waitMs;
    this.logger.warn(`${reason}: waiting ${Math.ceil(waitMs / 1000)} s`);
  }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
