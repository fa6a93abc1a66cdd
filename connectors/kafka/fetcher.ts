import type { Cluster, PartitionOffset } from 'kafkajs';
import type { Topic } from '../../schemas/topics.js';
import type { LogRecord } from '../../src/core/ports/log.js';
import type { KafkaContext } from './client.js';
import { Connection } from './connection.js';
import { hasType, REBALANCING } from './errors.js';
import { createCluster, FetchedBatch } from './kafkajs-internals.js';
import { groupId, topicName } from './settings.js';

/** Compressed sizes. Whatever they are, a broker returns at least one whole batch. */
const PARTITION_FETCH_BYTES = 512 * 1024;
const FETCH_BYTES = 4 * 1024 * 1024;

export interface FetchPosition {
  partition: number;
  offset: number;
}

export interface Fetched {
  partition: number;
  records: LogRecord[];
  /** Where to fetch from next. It may lie past the last record, since transaction markers take up offsets. */
  next: number;
}

const NO_COMMIT = -1;

/** Reads records and offsets without joining a consumer group. */
export class Fetcher {
  readonly #cluster: Connection<Cluster>;

  constructor(private readonly context: KafkaContext) {
    this.#cluster = new Connection(context, async (kafka) => {
      const cluster = createCluster(kafka);
      await cluster.connect();
      return cluster;
    });
  }

  /** By partition: the oldest offset that is kept, or the one that the next record will get. */
  offsets(topic: Topic, edge: 'start' | 'end'): Promise<Map<number, number>> {
    return this.#withTopic(topic, async (cluster, name, partitions) => {
      const query = { topic: name, partitions, fromBeginning: edge === 'start' };
      return byPartition(await cluster.fetchTopicsOffset([query]));
    });
  }

  /** For each partition, where the group would resume, what it has committed if anything, and where the records end. */
  async groupPositions(
    topic: Topic,
    group: string,
  ): Promise<(FetchPosition & { committed?: number; end: number })[]> {
    const id = groupId(this.context.settings, topic, group);
    const commits = await this.#withTopic(topic, async (cluster, name, partitions) => {
      const coordinator = await cluster.findGroupCoordinator({ groupId: id });
      const { responses } = await coordinator.offsetFetch({
        groupId: id,
        topics: [{ topic: name, partitions }],
      });
      return byPartition(responses);
    });
    const starts = await this.offsets(topic, 'start');
    const ends = await this.offsets(topic, 'end');
    return [...ends].map(([partition, end]) => {
      const start = starts.get(partition) ?? 0;
      const offset = commits.get(partition) ?? NO_COMMIT;
      const committed = offset === NO_COMMIT ? undefined : offset;
      return { partition, offset: offset < start || offset > end ? start : offset, committed, end };
    });
  }

  /** Waits up to `waitMs` for records. Resolves with `undefined` if a position lies outside what is kept. */
  fetch(topic: Topic, positions: FetchPosition[], waitMs: number): Promise<Fetched[] | undefined> {
    const offsets = new Map(positions.map(({ partition, offset }) => [partition, String(offset)]));
    return this.#withTopic(topic, async (cluster, name) => {
      const leaders = Object.entries(cluster.findLeaderForPartitions(name, [...offsets.keys()]));
      const fetches = leaders.map(async ([nodeId, led]) => {
        const broker = await cluster.findBroker({ nodeId });
        const partitions = led.map((partition) => ({
          partition,
          fetchOffset: offsets.get(partition)!,
          maxBytes: PARTITION_FETCH_BYTES,
        }));
        const { responses } = (await broker.fetch({
          maxWaitTime: waitMs,
          minBytes: 1,
          maxBytes: FETCH_BYTES,
          topics: [{ topic: name, partitions }],
        })) as { responses: { partitions: { partition: number }[] }[] };
        return responses.flatMap((response) => response.partitions);
      });
      try {
        const answers = (await Promise.all(fetches)).flat();
        return answers.map((answer) => decode(topic, offsets.get(answer.partition)!, answer));
      } catch (error) {
        if (hasType(error, /^OFFSET_OUT_OF_RANGE$/)) return undefined;
        throw error;
      }
    });
  }

  /** Puts a group back at the oldest records, from outside it. The broker allows that only while it has no member. */
  async rewind(topic: Topic, group: string): Promise<boolean> {
    const id = groupId(this.context.settings, topic, group);
    const starts = [...(await this.offsets(topic, 'start'))];
    const partitions = starts.map(([partition, offset]) => ({ partition, offset: String(offset) }));
    return this.#withTopic(topic, async (cluster, name) => {
      const coordinator = await cluster.findGroupCoordinator({ groupId: id });
      const topics = [{ topic: name, partitions }];
      return coordinator.offsetCommit({ groupId: id, groupGenerationId: -1, memberId: '', topics }).then(
        () => true,
        (error: Error) => (hasType(error, REBALANCING) ? false : Promise.reject(error)),
      );
    });
  }

  close(): void {
    this.#cluster.close();
  }

  #withTopic<R>(
    topic: Topic,
    call: (cluster: Cluster, name: string, partitions: PartitionOffset[]) => Promise<R>,
  ): Promise<R> {
    const name = topicName(this.context.settings, topic);
    return this.#cluster.use(async (cluster) => {
      await cluster.addTargetTopic(name);
      await cluster.refreshMetadataIfNecessary();
      // kafkajs's types want an offset even in a request for offsets, where it is never read.
      const partitions = cluster
        .findTopicPartitionMetadata(name)
        .map((each) => ({ partition: each.partitionId, offset: '' }));
      // A refresh that was already under way for another topic leaves this one out.
      if (partitions.length === 0) throw new Error(`No metadata for the topic ${name}`);
      return call(cluster, name, partitions);
    });
  }
}

function byPartition(topics: { partitions: PartitionOffset[] }[]): Map<number, number> {
  const offsets = topics.flatMap(({ partitions }) => partitions);
  return new Map(offsets.map(({ partition, offset }) => [partition, Number(offset)]));
}

function decode(topic: Topic, fetchOffset: string, answer: { partition: number }): Fetched {
  const { partition } = answer;
  const batch = new FetchedBatch(topic, fetchOffset, answer);
  const records = batch.messages.map(({ key, value, offset, timestamp }) => ({
    topic,
    partition,
    offset: Number(offset),
    appendedAt: Math.max(0, Number(timestamp)),
    key: key?.toString() ?? '',
    value: value ?? Buffer.alloc(0),
  }));
  const next = batch.rawMessages.length > 0 ? Number(batch.lastOffset()) + 1 : Number(fetchOffset);
  return { partition, records, next };
}
