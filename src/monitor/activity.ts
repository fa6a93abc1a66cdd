import { Activity, COUNT_NAMES, type Counts } from '../../schemas/activity.js';
import { range } from '../core/lists.js';
import { BUILDERS, type Log } from '../core/ports/log.js';
import { parseMessage, TopicFollower } from '../log/topic-follower.js';

export const countsOf = (count: (name: keyof Counts) => number): Counts =>
  Object.fromEntries(COUNT_NAMES.map((name) => [name, count(name)])) as Counts;

/** A worker's record, with what it did since its last. */
export interface Heartbeat extends Omit<Activity, 'at'> {
  time: number;
  done: Counts;
}

/** What all workers did in one stretch of time. */
export interface TimeBucket extends Counts {
  from: number;
  /** The last that was reported in it, or null if no worker ran. */
  lag: number | null;
}

/** The newest records of the `activity` topic, as of the last `catchUp`. */
export class ActivityHistory {
  /** In the log's order. */
  beats: Heartbeat[] = [];
  readonly workers = new Map<string, Heartbeat>();
  #follower?: TopicFollower;

  constructor(
    private readonly log: Log,
    private readonly most: number,
  ) {}

  async catchUp(): Promise<this> {
    if (!this.#follower) {
      const { consumed, lag } = await this.log.progress('activity', BUILDERS);
      const from = Math.max(0, consumed + lag - this.most);
      this.#follower ??= new TopicFollower(
        this.log,
        'activity',
        (record) => this.#add(parseMessage(Activity, record)),
        from,
      );
    }
    await this.#follower.catchUp();
    if (this.beats.length > this.most) this.beats = this.beats.slice(-this.most);
    return this;
  }

  /** `count` buckets of `stepMs`, of which the last holds `until`. */
  buckets(until: number, stepMs: number, count: number): TimeBucket[] {
    const first = (Math.floor(until / stepMs) + 1 - count) * stepMs;
    const buckets = range(count).map((i): TimeBucket => ({
      from: first + i * stepMs,
      lag: null,
      ...countsOf(() => 0),
    }));
    for (const { time, done, lag } of this.beats) {
      const bucket = buckets[Math.floor((time - first) / stepMs)];
      if (bucket)
        Object.assign(
          bucket,
          countsOf((name) => bucket[name] + done[name]),
          { lag },
        );
    }
    return buckets;
  }

  #add({ at, ...activity }: Activity): void {
    const { totals } = this.workers.get(activity.worker) ?? activity;
    const done = countsOf((name) => Math.max(0, activity.totals[name] - totals[name]));
    const beat = { ...activity, time: Date.parse(at), done };
    this.beats.push(beat);
    this.workers.set(beat.worker, beat);
  }
}
