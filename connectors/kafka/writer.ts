import kafkajs, { type Producer } from 'kafkajs';
import PQueue from 'p-queue';
import type { Topic } from '../../schemas/topics.js';
import { runsOf } from '../../src/core/lists.js';
import type { Message } from '../../src/core/ports/log.js';
import { messageBytes } from '../message-size.js';
import type { KafkaContext } from './client.js';
import { Connection } from './connection.js';
import { topicName } from './settings.js';

/** A reader must unpack a batch whole, so batches are kept small. A larger message travels alone. */
const BATCH_BYTES = 512 * 1024;
const BATCH_MESSAGES = 2_000;
/** Gzip would gain little on these. The others get it, since every client reads it. */
const PACKED = new Set<Topic>(['groups', 'filter-samples', 'model-chunks', 'model-weights']);

const roomTaken = (message: Message): number => Math.max(messageBytes(message), BATCH_BYTES / BATCH_MESSAGES);

export class Writer {
  readonly #producer: Connection<Producer>;
  /** By topic: concurrent sends would be reordered by compression and retries. */
  readonly #queues = new Map<Topic, PQueue>();
  /** Records' times order a page's tied revisions, so they must not follow a clock that is set back. */
  #time = 0;

  constructor(private readonly context: KafkaContext) {
    this.#producer = new Connection(context, async (kafka) => {
      const producer = kafka.producer({
        allowAutoTopicCreation: false,
        createPartitioner: kafkajs.Partitioners.DefaultPartitioner,
      });
      await producer.connect();
      return producer;
    });
  }

  /** Resolves with the offset of the first message, or `undefined` if there was none. */
  append(topic: Topic, messages: Message[]): Promise<number | undefined> {
    const target = {
      topic: topicName(this.context.settings, topic),
      compression: PACKED.has(topic) ? kafkajs.CompressionTypes.None : kafkajs.CompressionTypes.GZIP,
    };
    const queue = this.#queues.get(topic) ?? new PQueue({ concurrency: 1 });
    this.#queues.set(topic, queue);
    return queue.add(async () => {
      let first: number | undefined;
      for (const batch of runsOf(messages, roomTaken, BATCH_BYTES)) {
        this.#time = Math.max(this.#time, Date.now());
        // Without its other fields: a record passed on from another topic would bring its partition along.
        const timed = batch.map(({ key, value }) => ({ key, value, timestamp: String(this.#time) }));
        const [written] = await this.#producer.use((producer) =>
          producer.send({ ...target, messages: timed }),
        );
        first ??= Number(written?.baseOffset);
      }
      return first;
    });
  }

  close(): void {
    this.#producer.close();
  }
}
