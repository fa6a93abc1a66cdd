import type { Kafka } from 'kafkajs';
import pRetry from 'p-retry';
import { OutageError } from '../../src/core/ports/errors.js';
import { createClient, type Client, type KafkaContext } from './client.js';
import { toPortError } from './errors.js';

/** Long enough for a leader election. Anything longer is the caller's outage to wait out. */
const RETRY_FOR_MS = 5_000;

/**
 * A producer, admin or other kafkajs object that is connected on first use, and replaced after a failure:
 * kafkajs does not always recover from a lost broker by itself.
 */
export class Connection<T> {
  #current: { client: Client; connected: Promise<T> } | undefined;
  readonly #closing = new AbortController();

  constructor(
    private readonly context: KafkaContext,
    private readonly connect: (kafka: Kafka) => Promise<T>,
  ) {}

  /** Runs `call`, which must be safe to repeat. Throws only the port's errors, until the connection is closed. */
  use<R>(call: (connected: T) => Promise<R>): Promise<R> {
    return pRetry(() => this.#attempt(call), {
      retries: Infinity,
      maxRetryTime: RETRY_FOR_MS,
      minTimeout: 50,
      maxTimeout: 1_000,
      shouldRetry: ({ error }) => error instanceof OutageError,
      signal: this.#closing.signal,
    });
  }

  close(): void {
    this.#closing.abort(new Error('The Kafka log is closed'));
    this.#current?.client.destroy();
  }

  async #attempt<R>(call: (connected: T) => Promise<R>): Promise<R> {
    const current = (this.#current ??= this.#open());
    try {
      return await call(await current.connected);
    } catch (error) {
      current.client.destroy();
      if (this.#current === current) this.#current = undefined;
      throw toPortError(error, this.context.settings);
    }
  }

  #open(): { client: Client; connected: Promise<T> } {
    const client = createClient(this.context);
    return { client, connected: this.connect(client.kafka) };
  }
}
