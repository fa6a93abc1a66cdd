export { openKafkaLog } from './kafka-log.js';
export { openTopicInput } from './topic-input.js';
export { DEFAULT_PARTITIONS, SASL_MECHANISMS, type KafkaSettings } from './settings.js';
