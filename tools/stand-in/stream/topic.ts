import type { Event } from './events.js';

interface Message {
  time: number;
  stream: string;
  id: string;
  /** Makes the event each time that it is sent, so that history is small. */
  build: (time: number) => Event;
}

/** Where a consumer stands in a topic. */
export interface TopicPosition {
  offset?: number;
  timestamp?: number;
}

/** One data centre's Kafka topic for a stream, with a single partition. It keeps at least the latest `capacity`. */
export class EventTopic {
  start = 0;
  readonly #messages: Message[] = [];

  constructor(
    readonly name: string,
    private readonly capacity: number,
  ) {}

  get end(): number {
    return this.start + this.#messages.length;
  }

  append(message: Message): void {
    if (this.#messages.push(message) > this.capacity * 1.1) this.trim(this.capacity);
  }

  trim(keep: number): void {
    this.start += this.#messages.splice(0, this.#messages.length - keep).length;
  }

  at(offset: number): Message | undefined {
    return this.#messages[offset - this.start];
  }

  /** The offset at which a consumer starts: -1, the live end, if nothing matches. */
  seek({ timestamp, offset = -1 }: TopicPosition = {}): number {
    if (timestamp === undefined || offset >= 0)
      return offset >= this.start && offset <= this.end ? offset : -1;
    const index = this.#messages.findIndex(({ time }) => time >= timestamp);
    return index < 0 ? -1 : this.start + index;
  }
}
