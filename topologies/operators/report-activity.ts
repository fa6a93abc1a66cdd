import { randomInt } from 'node:crypto';
import { pipe, tap, type MonoTypeOperatorFunction } from 'rxjs';
import type { Activity, Counts } from '../../schemas/activity.js';
import { countsOf } from '../../src/monitor/activity.js';
import { BEAT_MS } from '../../src/monitor/health.js';
import type { Checkpoints } from '../../src/core/ports/local-state.js';
import { BUILDERS, type Log } from '../../src/core/ports/log.js';
import type { StreamEvent } from '../events.js';
import { periodically } from './alongside.js';

/** How long the next try at a service may take to fail. */
const OUTAGE_GRACE_MS = 60_000;

/** Counts what a stream does, and tells the `activity` topic. Its totals go on from those of the last run. */
export class ActivityReporter {
  readonly #worker: string;
  readonly #totals: Counts;
  #status: Pick<Activity, 'outage' | 'wikiLagSeconds'> = {};
  /** An outage that goes on is told again before this time. */
  #outageEnds = 0;

  constructor(
    private readonly ports: { log: Log; checkpoints: Checkpoints },
    /** Its role, and which of its data folder's workers in that role it is. */
    private readonly name: string,
  ) {
    const { checkpoints } = ports;
    if (!checkpoints.get('worker')) checkpoints.set({ worker: randomInt(100_000, 1_000_000) });
    this.#worker = `${name}-${checkpoints.get('worker')}`;
    this.#totals = countsOf((count) => checkpoints.get(`${name} ${count}`));
  }

  /** A report that fails is let go, since the next one has the same totals. */
  readonly operator: MonoTypeOperatorFunction<StreamEvent> = pipe(
    tap((event) => this.#note(event)),
    periodically(BEAT_MS, () => this.report().catch(() => undefined)),
  );

  async report(ended?: true): Promise<void> {
    const { log, checkpoints } = this.ports;
    const { lag } = await log.progress('revisions', BUILDERS);
    const [totals, status, time] = [{ ...this.#totals }, this.#status, Date.now()];
    checkpoints.set(
      Object.fromEntries(Object.entries(totals).map(([count, total]) => [`${this.name} ${count}`, total])),
    );
    const activity: Activity = {
      v: 1,
      at: new Date(time).toISOString(),
      worker: this.#worker,
      totals,
      lag,
      ...status,
      ended,
    };
    await log.append('activity', [{ key: this.#worker, value: Buffer.from(JSON.stringify(activity)) }]);
    if (time > this.#outageEnds) this.#status = { ...this.#status, outage: undefined };
  }

  #note(event: StreamEvent): void {
    const totals = this.#totals;
    if (event.type === 'ingested') totals.read++;
    else if (event.type === 'dead-letter') totals.deadLetters++;
    else if (event.type === 'following') this.#status = { ...this.#status, wikiLagSeconds: event.lagSeconds };
    else if (event.type === 'outage') {
      this.#status = { ...this.#status, outage: event.message };
      this.#outageEnds = Date.now() + event.waitMs + OUTAGE_GRACE_MS;
    } else if (event.type === 'built' || event.type === 'refreshed') {
      totals[event.type]++;
      totals.added += event.added.length;
      totals.retracted += event.retracted.length;
    }
  }
}
