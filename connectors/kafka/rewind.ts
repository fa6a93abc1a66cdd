import type { Topic } from '../../schemas/topics.js';
import type { KafkaContext } from './client.js';
import { Connection } from './connection.js';
import { hasType } from './errors.js';
import { createCluster } from './kafkajs-internals.js';
import { groupId, topicName } from './settings.js';

const HAS_MEMBERS = /^(UNKNOWN_MEMBER_ID|ILLEGAL_GENERATION|REBALANCE_IN_PROGRESS)$/;

/** Commits offsets, by partition, from outside the group. The broker allows that only while it has no member. */
export async function setGroupOffsets(
  context: KafkaContext,
  topic: Topic,
  group: string,
  offsets: Map<number, number>,
): Promise<boolean> {
  const id = groupId(context.settings, topic, group);
  const partitions = [...offsets].map(([partition, offset]) => ({ partition, offset: String(offset) }));
  const connection = new Connection(context, async (kafka) => {
    const cluster = createCluster(kafka);
    await cluster.connect();
    return cluster;
  });
  try {
    return await connection.use(async (cluster) => {
      await cluster.refreshMetadata();
      const coordinator = await cluster.findGroupCoordinator({ groupId: id });
      const topics = [{ topic: topicName(context.settings, topic), partitions }];
      return coordinator.offsetCommit({ groupId: id, groupGenerationId: -1, memberId: '', topics }).then(
        () => true,
        (error: unknown) => {
          if (hasType(error, HAS_MEMBERS)) return false;
          throw error;
        },
      );
    });
  } finally {
    connection.close();
  }
}
