import { delay } from 'es-toolkit';
import { at } from '../../../src/core/lists.js';
import type { Limits } from '../gateway/limits.js';
import type { TopicPosition, EventTopic } from './topic.js';

const FRAMES_PER_CHUNK = 100;

interface Cursor {
  topic: EventTopic;
  next: number;
  /** What the events' ids say of the topic. */
  position: TopicPosition;
}

/** One client's server-sent events. It reads its topics only as fast as the client reads. */
export class StreamConnection {
  readonly body: ReadableStream<Uint8Array>;
  /** Like a dead route: nothing more arrives, not even the cut. */
  isStalled = false;
  isOpen = true;
  wake = (): void => {};
  readonly #cursors: Cursor[];
  readonly #interjections = [':ok\n\n'];
  readonly #cutTimer?: NodeJS.Timeout;
  #controller!: ReadableStreamDefaultController<Uint8Array>;
  #framesLeft = Infinity;
  #turn = 0;
  #justSent = 0;

  constructor(
    assignments: { topic: EventTopic; offset: number }[],
    private readonly limits: Limits,
  ) {
    this.#cursors = assignments.map(({ topic, offset }) => ({
      topic,
      next: offset < 0 ? topic.end : offset,
      position: { offset },
    }));
    if (Number.isFinite(limits.streamCutMs))
      this.#cutTimer = setTimeout(() => this.cut(0), limits.streamCutMs);
    this.body = new ReadableStream(
      {
        start: (controller) => void (this.#controller = controller),
        pull: () => this.#pull(),
        cancel: () => this.#end(),
      },
      { highWaterMark: 0 },
    );
  }

  interject(text: string): void {
    this.#interjections.push(text);
    this.wake();
  }

  cut(afterFrames: number): void {
    this.#framesLeft = afterFrames;
    if (afterFrames > 0 || this.isStalled || !this.isOpen) return;
    this.#end();
    if (this.#interjections.length > 0) this.#controller.enqueue(Buffer.from(this.#interjections.join('')));
    this.#controller.close();
  }

  fail(reason: unknown): void {
    if (this.isOpen) this.#controller.error(reason);
    this.#end();
  }

  #end(): void {
    this.isOpen = false;
    clearTimeout(this.#cutTimer);
    this.wake();
  }

  async #pull(): Promise<void> {
    // History takes time to send, and small topics reach the present meanwhile.
    const sendingMs = (1000 * this.#justSent) / this.limits.streamEventsPerSecond;
    this.#justSent = 0;
    if (sendingMs > 0) await delay(sendingMs);
    while (this.isOpen) {
      const text = this.isStalled ? '' : [...this.#interjections.splice(0), ...this.#frames()].join('');
      if (text) {
        this.#controller.enqueue(Buffer.from(text));
        return this.cut(this.#framesLeft);
      }
      await new Promise<void>((resolve) => (this.wake = resolve));
    }
  }

  /** A run of one topic, then of the next, as a Kafka consumer fetches: there is no order across topics. */
  *#frames(): Generator<string> {
    for (let tried = 0; tried < this.#cursors.length && this.#justSent === 0; tried++) {
      const cursor = at(this.#cursors, this.#turn++ % this.#cursors.length);
      cursor.next = Math.max(cursor.next, cursor.topic.start);
      for (
        ;
        this.#justSent < FRAMES_PER_CHUNK && this.#framesLeft > 0;
        this.#justSent++, this.#framesLeft--
      ) {
        const message = cursor.topic.at(cursor.next);
        if (!message) break;
        const { time, stream, id, build } = message;
        const event = build(time);
        const place = { topic: cursor.topic.name, partition: 0, offset: cursor.next++ };
        const meta = {
          stream,
          id,
          request_id: id,
          dt: new Date(time).toISOString(),
          ...place,
          ...event.meta,
        };
        cursor.position = { timestamp: time + 1 };
        const positions = this.#cursors.map(({ topic, position }) => ({
          topic: topic.name,
          partition: 0,
          ...position,
        }));
        yield `event: message\nid: ${JSON.stringify(positions)}\ndata: ${JSON.stringify({ ...event, meta })}\n\n`;
      }
    }
  }
}
