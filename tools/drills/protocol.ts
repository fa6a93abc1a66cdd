import type { Topic } from '../../schemas/topics.js';
import type { PageVersion } from '../../schemas/version.js';

export type Effect = 'read' | 'write' | `${'append' | 'commit'} ${Topic}`;

/** A boundary between a worker's effects, at which a drill can hold it. */
export type Point = `${'before' | 'after'} ${Effect}` | 'inside write';

/** The pages that an effect is about. Only a write tells their versions. */
export type PagesAtHand = ({ key: string } & Partial<PageVersion>)[];

/** What the probe does before it lets the worker go on. */
export interface Order {
  skip?: true;
  blockMs?: number;
  leakBytes?: number;
}

/** In bytes. */
export type MemorySample = Record<'live' | 'rss', number>;

/** What the probe in a worker asks of its drill. */
export interface ProbeCalls {
  pass(point: Point, pages: PagesAtHand): Promise<Order>;
  sample(memory: MemorySample): void;
}
