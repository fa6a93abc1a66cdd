import { z } from 'zod';
import type { FeedPosition } from '../../schemas/following.js';

/** An id holds its event's time plus 1 ms, so resuming from it as it is would skip the rest of that millisecond. */
const REWIND_MS = 1000;
const LIVE_END = -1;

const Assignment = z.object({
  topic: z.string(),
  partition: z.int(),
  timestamp: z.number().optional(),
  offset: z.number().optional(),
});
type Assignment = z.infer<typeof Assignment>;

const Assignments = z.array(Assignment);
const Stored = z.object({ since: z.number(), assignments: Assignments });

/** How far each data centre's topic was read. */
export class StreamCursor {
  readonly since: number;
  #assignments: Assignment[];

  constructor({ time, cursor }: FeedPosition) {
    const stored = cursor ? Stored.parse(JSON.parse(cursor)) : { since: time, assignments: [] };
    this.since = stored.since;
    this.#assignments = stored.assignments;
  }

  /**
   * Moves on to an event's id. A quiet topic stands there at its "live end", which on resuming would mean a later
   * moment, past all that came while we were away. Such a topic keeps the place that it had.
   */
  advance(id: string): void {
    this.#assignments = Assignments.parse(JSON.parse(id)).map((assignment) => {
      const { topic, partition, timestamp, offset = LIVE_END } = assignment;
      if (timestamp !== undefined || offset !== LIVE_END) return assignment;
      const earlier = this.#assignments.find((held) => held.topic === topic && held.partition === partition);
      return earlier ?? { topic, partition, timestamp: this.since };
    });
  }

  lastEventId(): string | undefined {
    const rewound = this.#assignments.map(({ timestamp, ...assignment }) =>
      timestamp === undefined ? assignment : { ...assignment, timestamp: timestamp - REWIND_MS },
    );
    return rewound.length ? JSON.stringify(rewound) : undefined;
  }

  toString(): string {
    return JSON.stringify({ since: this.since, assignments: this.#assignments });
  }
}
