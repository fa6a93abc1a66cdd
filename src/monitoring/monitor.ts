import { ModelHistory } from '../model/history.js';
import { DeadLetters } from '../pipeline/dead-letters.js';
import { readStatus, type Status } from './status.js';
import type { GraphReader } from '../ports/graph.js';
import { BUILDERS, type Log } from '../ports/log.js';
import { ActivityHistory } from './activity.js';
import { healthOf, type Health } from './health.js';

/** Of one worker that never rests, about two days. */
const BEATS_KEPT = 20_000;

/** Keeps up with the log, so that each look costs only what is new. */
export class Monitor {
  readonly models: ModelHistory;
  readonly activity: ActivityHistory;
  readonly deadLetters: DeadLetters;

  constructor(
    private readonly log: Log,
    private readonly graph: GraphReader,
    private readonly stallSeconds?: number,
  ) {
    this.models = new ModelHistory(log);
    this.activity = new ActivityHistory(log, BEATS_KEPT);
    this.deadLetters = new DeadLetters(log);
  }

  status(): Promise<Status> {
    return readStatus(this.log, this.graph, this);
  }

  /** It asks the log alone, since a long query may keep the graph from answering. */
  async health(): Promise<Health> {
    const { beats } = await this.activity.catchUp();
    const { lag } = await this.log.progress('revisions', BUILDERS);
    return healthOf(beats, lag, Date.now(), this.stallSeconds);
  }
}
