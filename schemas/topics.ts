const DAY_MS = 24 * 60 * 60 * 1000;

/** JSON may write one byte of a 2 MiB page as six. */
export const MAX_MESSAGE_BYTES = 13 * 1024 * 1024;

interface TopicSettings {
  /** One partition, so that offsets order all its records. Other topics are partitioned by key. */
  ordered: boolean;
  /** Records of a topic with no retention stay until they are trimmed. */
  retentionMs?: number;
}

const topics = <Name extends string>(all: Record<Name, TopicSettings>): typeof all => all;

export const TOPICS = topics({
  /** The input, one revision a record. */
  revisions: { ordered: false, retentionMs: 7 * DAY_MS },
  /** Each page's sentences and training labels, as gzipped JSON. */
  groups: { ordered: false, retentionMs: 7 * DAY_MS },
  /** Each page's whole set of facts. */
  'page-facts': { ordered: false, retentionMs: 7 * DAY_MS },
  /** The manifests of models, in epoch order. */
  models: { ordered: true },
  /** Each encoder once, and the weights of models of format 1. */
  'model-chunks': { ordered: true },
  /** The weights of the last five models. Older ones are trimmed. */
  'model-weights': { ordered: true },
  /** The input that could not be processed. */
  'dead-letters': { ordered: true, retentionMs: 90 * DAY_MS },
  /** What purges have barred. */
  erasures: { ordered: true },
  /** What reviewers accepted, rejected, merged or kept apart. */
  verdicts: { ordered: true },
  /** Which graph this log builds, and how far it has got. */
  identity: { ordered: true },
  /** Each worker's totals. */
  activity: { ordered: true, retentionMs: 7 * DAY_MS },
  /** Hashes of sentences that the noise filter judged, as gzipped JSON. */
  'filter-samples': { ordered: true, retentionMs: 90 * DAY_MS },
});
export type Topic = keyof typeof TOPICS;
