const FRAMES_PER_CHUNK = 100;
const encoder = new TextEncoder();

/** One client's server-sent events. It reads its topics only as fast as the client reads. */
export class Connection {
  #cursors;
  #controller;
  #interjections = [':ok\n\n'];
  #framesLeft = Infinity;
  #turn = 0;
  #wake;
  #stalled = false;
  #ended = false;
  #timer;
  #onEnd;
  #perSecond;
  #sent = 0;

  /** @param {{ topic: import('./topic.js').Topic, offset: number }[]} assignments */
  constructor(assignments, { cutMs, perSecond, signal, onEnd }) {
    this.#cursors = assignments.map(({ topic, offset }) => ({
      topic,
      next: offset < 0 ? topic.end : offset,
      position: { topic: topic.name, partition: 0, offset },
    }));
    this.#onEnd = onEnd;
    this.#perSecond = perSecond;
    this.#timer = Number.isFinite(cutMs) ? setTimeout(() => this.cut(0), cutMs) : undefined;
    this.body = new ReadableStream(
      {
        start: (controller) => void (this.#controller = controller),
        pull: () => this.#pull(),
        cancel: () => void this.#end(),
      },
      { highWaterMark: 0 },
    );
    signal.addEventListener('abort', () => this.fail(signal.reason));
  }

  wake() {
    this.#wake?.();
  }

  interject(text) {
    this.#interjections.push(text);
    this.wake();
  }

  cut(afterFrames) {
    this.#framesLeft = afterFrames;
    if (afterFrames > 0 || this.#stalled || !this.#end()) return;
    if (this.#interjections.length > 0)
      this.#controller.enqueue(encoder.encode(this.#interjections.join('')));
    this.#controller.close();
  }

  stall() {
    this.#stalled = true;
  }

  fail(reason) {
    if (this.#end()) this.#controller.error(reason);
  }

  #end() {
    if (this.#ended) return false;
    this.#ended = true;
    clearTimeout(this.#timer);
    this.#onEnd();
    this.wake();
    return true;
  }

  async #pull() {
    // History takes time to send, and small topics reach the present meanwhile.
    const sendingMs = (1000 * this.#sent) / this.#perSecond;
    this.#sent = 0;
    if (sendingMs > 0) await new Promise((resolve) => setTimeout(resolve, sendingMs));
    while (!this.#ended) {
      const text = this.#stalled ? '' : this.#interjections.splice(0).join('') + this.#frames();
      if (text) {
        this.#controller.enqueue(encoder.encode(text));
        if (this.#framesLeft === 0) this.cut(0);
        return;
      }
      await new Promise((resolve) => (this.#wake = resolve));
    }
  }

  /** A run of one topic, then of the next, as a Kafka consumer fetches: there is no order across topics. */
  #frames() {
    const frames = [];
    for (let tried = 0; tried < this.#cursors.length && frames.length === 0; tried++) {
      const cursor = this.#cursors[this.#turn++ % this.#cursors.length];
      cursor.next = Math.max(cursor.next, cursor.topic.start);
      while (cursor.next < cursor.topic.end && frames.length < Math.min(FRAMES_PER_CHUNK, this.#framesLeft)) {
        frames.push(this.#frame(cursor));
      }
    }
    this.#framesLeft -= frames.length;
    this.#sent += frames.length;
    return frames.join('');
  }

  #frame(cursor) {
    const offset = cursor.next++;
    const { time, stream, id, build } = cursor.topic.at(offset);
    const place = { topic: cursor.topic.name, partition: 0 };
    const event = build(time);
    const meta = { stream, id, request_id: id, dt: new Date(time).toISOString(), ...place, offset };
    cursor.position = { ...place, timestamp: time + 1 };
    const eventId = JSON.stringify(this.#cursors.map(({ position }) => position));
    const data = JSON.stringify({ ...event, meta: { ...meta, ...event.meta } });
    return `event: message\nid: ${eventId}\ndata: ${data}\n\n`;
  }
}
