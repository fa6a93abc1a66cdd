import { setTimeout as sleep } from 'node:timers/promises';
import { ModelHistory } from '../train/models/history.js';
import { findDrift } from '../graph/drift.js';
import { DeadLetters } from '../log/dead-letters.js';
import { readStatus, type Status } from './status.js';
import type { GraphBrowser } from '../core/ports/graph.js';
import { BUILDERS, type Log } from '../core/ports/log.js';
import { ActivityHistory } from './activity.js';
import { healthOf, type Health } from './health.js';

/** Of one worker, about two days. */
const BEATS_KEPT = 20_000;
/** A long query may keep the graph from answering, and health then goes by its last answer. */
const GRAPH_WAIT_MS = 500;

/** Keeps up with the log, so that each look costs only what is new. */
export class Monitor {
  readonly models: ModelHistory;
  readonly activity: ActivityHistory;
  readonly deadLetters: DeadLetters;
  #drift?: string;
  #comparing?: Promise<void>;

  constructor(
    private readonly log: Log,
    private readonly graph: GraphBrowser,
    private readonly stallSeconds?: number,
  ) {
    this.models = new ModelHistory(log);
    this.activity = new ActivityHistory(log, BEATS_KEPT);
    this.deadLetters = new DeadLetters(log);
  }

  async status(): Promise<Status> {
    await this.#compare();
    return readStatus(this.log, this.graph, this);
  }

  async health(): Promise<Health> {
    await Promise.race([
      this.#compare().catch(() => undefined),
      sleep(GRAPH_WAIT_MS, undefined, { ref: false }),
    ]);
    const { beats } = await this.activity.catchUp();
    const { lag } = await this.log.progress('revisions', BUILDERS);
    const health = healthOf(beats, lag, Date.now(), this.stallSeconds);
    return this.#drift ? { ...health, healthy: false, problems: [this.#drift, ...health.problems] } : health;
  }

  #compare(): Promise<void> {
    const models = { epoch: async () => (await this.models.catchUp()).epoch };
    return (this.#comparing ??= findDrift({ log: this.log, graph: this.graph, models })
      .then((drift) => void (this.#drift = drift))
      .finally(() => (this.#comparing = undefined)));
  }
}
