import { firstIndex } from './sorted-set.js';

/** One data centre's Kafka topic for a stream, with a single partition. It keeps at least the latest `capacity`. */
export class Topic {
  start = 0;
  #messages = [];
  #capacity;

  constructor(name, capacity) {
    this.name = name;
    this.#capacity = capacity;
  }

  get end() {
    return this.start + this.#messages.length;
  }

  append(message) {
    this.#messages.push(message);
    if (this.#messages.length > this.#capacity * 1.1) this.trim(this.#capacity);
  }

  trim(keep) {
    this.start += this.#messages.splice(0, this.#messages.length - keep).length;
  }

  at(offset) {
    return this.#messages[offset - this.start];
  }

  /** Where a consumer that asks for a timestamp or an offset starts: -1, the live end, if nothing matches. */
  seek({ timestamp, offset = -1 }) {
    if (timestamp !== undefined && offset < 0) {
      offset = this.start + firstIndex(this.#messages, ({ time }) => time >= timestamp);
      return offset < this.end ? offset : -1;
    }
    return offset >= this.start && offset <= this.end ? offset : -1;
  }
}
