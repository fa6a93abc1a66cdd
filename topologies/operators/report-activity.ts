import { randomInt } from 'node:crypto';
import {
  catchError,
  defer,
  EMPTY,
  exhaustMap,
  finalize,
  tap,
  timer,
  type MonoTypeOperatorFunction,
} from 'rxjs';
import type { Activity, Counts } from '../../schemas/activity.js';
import { countsOf } from '../../src/monitor/activity.js';
import { BEAT_MS } from '../../src/monitor/health.js';
import type { Checkpoints } from '../../src/core/ports/local-state.js';
import { BUILDERS, type Log } from '../../src/core/ports/log.js';
import type { StreamEvent } from '../events.js';

/** Counts what a stream does, and tells the `activity` topic. Its totals go on from those of the last run. */
export class ActivityReporter {
  readonly #worker: string;
  readonly #totals: Counts;
  #standing: Pick<Activity, 'outage' | 'wikiLagSeconds'> = {};
  /** An outage that goes on is told again before this time. */
  #outageEnds = 0;
  #last = { totals: '', lag: 0, time: -Infinity };

  constructor(
    private readonly ports: { log: Log; checkpoints: Checkpoints },
    /** Its role, and which of its data folder's workers in that role it is. */
    private readonly seat: string,
  ) {
    const { checkpoints } = ports;
    if (!checkpoints.get('worker')) checkpoints.set({ worker: randomInt(100_000, 1_000_000) });
    this.#worker = `${seat}-${checkpoints.get('worker')}`;
    this.#totals = countsOf((name) => checkpoints.get(`${seat} ${name}`));
  }

  /** A report that fails is let go, since the next one has the same totals. */
  readonly operator: MonoTypeOperatorFunction<StreamEvent> = (events) =>
    defer(() => {
      const beats = timer(BEAT_MS.busy, BEAT_MS.busy)
        .pipe(exhaustMap(() => defer(() => this.report()).pipe(catchError(() => EMPTY))))
        .subscribe();
      return events.pipe(
        tap((event) => this.#note(event)),
        finalize(() => beats.unsubscribe()),
      );
    });

  async report(ended?: true): Promise<void> {
    const { log, checkpoints } = this.ports;
    const { lag } = await log.progress('revisions', BUILDERS);
    const [totals, standing, time] = [{ ...this.#totals }, this.#standing, Date.now()];
    const isIdle =
      JSON.stringify(totals) === this.#last.totals && !lag && !this.#last.lag && !standing.outage;
    if (isIdle && !ended && time - this.#last.time < BEAT_MS.idle) return;
    checkpoints.set(
      Object.fromEntries(Object.entries(totals).map(([name, total]) => [`${this.seat} ${name}`, total])),
    );
    const activity: Activity = {
      v: 1,
      at: new Date(time).toISOString(),
      worker: this.#worker,
      totals,
      lag,
      ...standing,
      ended,
    };
    await log.append('activity', [{ key: this.#worker, value: Buffer.from(JSON.stringify(activity)) }]);
    this.#last = { totals: JSON.stringify(totals), lag, time };
    if (time > this.#outageEnds) this.#standing = { ...this.#standing, outage: undefined };
  }

  #note(event: StreamEvent): void {
    const totals = this.#totals;
    if (event.type === 'ingested') totals.read++;
    else if (event.type === 'dead-letter') totals.deadLetters++;
    else if (event.type === 'following')
      this.#standing = { ...this.#standing, wikiLagSeconds: event.lagSeconds };
    else if (event.type === 'outage') {
      this.#standing = { ...this.#standing, outage: event.message };
      this.#outageEnds = Date.now() + event.waitMs + BEAT_MS.idle;
    } else if (event.type === 'built' || event.type === 'refreshed') {
      totals[event.type]++;
      totals.added += event.added;
      totals.retracted += event.retracted;
    }
  }
}
