import { remove } from 'es-toolkit';
import type { Call, Service } from './log.js';
import { apiError, ConnectionDropped, html, retryAfter, tooManyRequests } from './replies.js';

interface FaultOptions {
  /** How many requests meet the fault. */
  times?: number;
  /** Which requests do. */
  when?: (params: Call['params']) => boolean;
  /** In seconds, for 429, 503 and `maxlag`. `null` leaves the header out. */
  retryAfter?: number | null;
  /** The delay before the reply; 1,500 for `slow`. */
  ms?: number;
  /** In seconds, for `maxlag` and `query-service`. */
  lag?: number;
  /** For `html`. */
  status?: number;
}

/** Gives the reply that takes the place of the healthy one, if any does. */
type Reply = (
  options: FaultOptions,
  call: Call,
  healthy: () => Response,
) => Response | Promise<Response> | undefined;

function lagged(
  { params }: Call,
  error: { lag: number; host: string },
  seconds: number | null,
): Response | undefined {
  if (!(Number(params.maxlag) < error.lag)) return undefined;
  const info = `Waiting for ${error.host}: ${error.lag} seconds lagged.`;
  const headers = { ...retryAfter(seconds), 'x-database-lag': String(Math.trunc(error.lag)) };
  return apiError({ code: 'maxlag', info, type: 'db', ...error }, {}, headers);
}

const FAULTS = {
  429: ({ retryAfter: seconds = 1 }) => tooManyRequests(seconds),
  503: ({ retryAfter: seconds = null }) => html('Service Unavailable', 503, retryAfter(seconds)),
  html: ({ status = 502 }) => html('Wikimedia Error', status),
  slow: () => undefined,
  drop: () => Promise.reject(new ConnectionDropped()),
  maxlag: ({ lag = 7, retryAfter: seconds = 5 }, call) => lagged(call, { host: 'db1', lag }, seconds),
  /** Wikidata counts a minute of its SPARQL service's lag as a second, for reads too. */
  'query-service': ({ lag = 626 }, call) => {
    const error = { host: 'all', lag: lag / 60, type: 'wikibase-queryservice', queryserviceLag: lag };
    return lagged(call, error, 5);
  },
  'cut-json': async (_, __, healthy) => {
    const whole = healthy();
    const text = await whole.text();
    return new Response(text.slice(0, text.length / 2), whole);
  },
} satisfies Record<string, Reply>;

type Kind = keyof typeof FAULTS;

export class Faults {
  readonly #pending: (FaultOptions & { service: Service; reply: Reply; times: number; ms: number })[] = [];
  readonly #lagMs = new Map<Service, number>();

  constructor(private readonly stream: { drop(): void }) {}

  /** Fails the next request, or the next `times`. */
  next(service: Service, kind: Kind, options?: FaultOptions): void {
    const reply = FAULTS[kind] as Reply | undefined;
    if (!reply) throw new Error(`There is no fault ${kind}`);
    this.#pending.push({ service, reply, times: 1, ms: kind === 'slow' ? 1_500 : 0, ...options });
  }

  /** Fails every request until `restore`. */
  always(service: Service, kind: Kind, options?: FaultOptions): void {
    this.next(service, kind, { ...options, times: Infinity });
    if (service === 'events' && kind === 'drop') this.stream.drop();
  }

  /** From now on, a change reaches the service's API `ms` after its event. */
  replicaLag(service: Service, ms: number): void {
    this.#lagMs.set(service, ms);
  }

  /** Ends every fault. A lagging replica catches up at once. */
  restore(): void {
    this.#pending.length = 0;
    this.#lagMs.clear();
  }

  lagOf(service: Service): number {
    return this.#lagMs.get(service) ?? 0;
  }

  /** The delay and the reply that a call meets. */
  take(call: Call, healthy: () => Response): { ms: number; reply(): Response | Promise<Response> } {
    const fault = this.#pending.find(
      ({ service, when }) => service === call.service && (when?.(call.params) ?? true),
    );
    if (fault && --fault.times <= 0) remove(this.#pending, (other) => other === fault);
    return { ms: fault?.ms ?? 0, reply: () => fault?.reply(fault, call, healthy) ?? healthy() };
  }
}
