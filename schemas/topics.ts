const DAY_MS = 24 * 60 * 60 * 1000;

/** JSON may write one byte of a 2 MiB page as six. */
export const MAX_MESSAGE_BYTES = 13 * 1024 * 1024;

interface TopicSettings {
  /** One partition, so that offsets order all its records. Other topics are partitioned by key. */
  ordered: boolean;
  /** Records of a topic with no retention stay until they are trimmed. */
  retentionMs?: number;
}

export type Topic =
  | 'revisions'
  | 'groups'
  | 'page-facts'
  | 'models'
  | 'model-chunks'
  | 'model-weights'
  | 'dead-letters'
  | 'erasures'
  | 'verdicts'
  | 'identity'
  | 'activity'
  | 'filter-samples';

export const TOPICS: Record<Topic, TopicSettings> = {
  revisions: { ordered: false, retentionMs: 7 * DAY_MS },
  groups: { ordered: false, retentionMs: 7 * DAY_MS },
  'page-facts': { ordered: false, retentionMs: 7 * DAY_MS },
  models: { ordered: true },
  'model-chunks': { ordered: true },
  'model-weights': { ordered: true },
  'dead-letters': { ordered: true, retentionMs: 90 * DAY_MS },
  erasures: { ordered: true },
  verdicts: { ordered: true },
  identity: { ordered: true },
  activity: { ordered: true, retentionMs: 7 * DAY_MS },
  'filter-samples': { ordered: true, retentionMs: 90 * DAY_MS },
};
