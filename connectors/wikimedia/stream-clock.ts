/** The server takes its topics in turn, so one that has sent nothing while others sent for this long has no more. */
const DRAINED_MS = 15_000;
/** A longer gap between two events may be a stall, of ours or of the network, in which no topic had its turn. */
const LONGEST_GAP_MS = 1000;

/**
 * The time up to which one connection has told of everything. A stream is several Kafka topics, which are not merged by
 * time: a small one is at the present while a large one has days to go. So it is the time of the topic furthest behind.
 */
export class StreamClock {
  /** Of each topic that is still sending: its last event's time, and how long we had listened by then. */
  readonly #topics: Map<string | undefined, { time: number; listenedMs: number }>;
  #listenedMs = 0;
  #lastArrival?: number;

  constructor(private time: number) {
    // This stands for the topics that have not had their first turn.
    this.#topics = new Map([[undefined, { time, listenedMs: 0 }]]);
  }

  get now(): number {
    return this.time;
  }

  hear(topic: string, time: number): void {
    const arrival = Date.now();
    this.#listenedMs += Math.max(0, Math.min(arrival - (this.#lastArrival ?? arrival), LONGEST_GAP_MS));
    this.#lastArrival = arrival;
    this.#topics.set(topic, { time, listenedMs: this.#listenedMs });
    for (const [name, { listenedMs }] of this.#topics)
      if (this.#listenedMs - listenedMs > DRAINED_MS) this.#topics.delete(name);
    this.time = Math.max(this.time, Math.min(...[...this.#topics.values()].map((heard) => heard.time)));
  }

  /** No topic has anything left to send. */
  catchUp(): void {
    this.#topics.clear();
    this.time = Math.max(this.time, Date.now());
  }
}
