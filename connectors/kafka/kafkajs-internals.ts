/** All that this connector needs from beneath the documented surface of kafkajs 2.2.4. */
import { createRequire } from 'node:module';
import kafkajs, { type Batch, type Cluster, type Kafka } from 'kafkajs';

const require = createRequire(import.meta.url);

interface RequestQueue {
  pending: unknown[];
  scheduleCheckPendingRequests: (this: RequestQueue) => void;
}

// An empty request queue re-arms its timer with a negative delay. That wakes every connection each millisecond, and
// newer versions of Node print a TimeoutNegativeWarning: https://github.com/tulios/kafkajs/issues/1751
const requestQueue = (require('kafkajs/src/network/requestQueue') as { prototype: RequestQueue }).prototype;
const { scheduleCheckPendingRequests } = requestQueue;
requestQueue.scheduleCheckPendingRequests = function () {
  if (this.pending.length > 0) scheduleCheckPendingRequests.call(this);
};

/** One partition of a fetch response, less earlier offsets, transaction markers and aborted records. */
export const FetchedBatch = require('kafkajs/src/consumer/batch') as new (
  topic: string,
  fetchedOffset: string,
  partitionData: unknown,
) => Batch & { rawMessages: unknown[] };

/**
 * A connection pool that can fetch from any offset without joining a group. kafkajs shows one only to a consumer's
 * partition assigner, so this makes a consumer and never runs it.
 */
export function createCluster(kafka: Kafka): Cluster {
  let cluster!: Cluster;
  kafka.consumer({
    groupId: 'never-joined',
    allowAutoTopicCreation: false,
    metadataMaxAge: 30_000,
    partitionAssigners: [
      (context) => {
        cluster = context.cluster;
        return kafkajs.PartitionAssigners.roundRobin(context);
      },
    ],
  });
  return cluster;
}
