export { openKafkaLog } from './kafka-log.js';
export { DEFAULT_PARTITIONS, SASL_MECHANISMS, type KafkaSettings } from './settings.js';
