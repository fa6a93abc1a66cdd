import type { Device } from '../../connectors/tensors/protocol.js';
import type { SASL_MECHANISMS } from '../../connectors/kafka/settings.js';

export const DEFAULT_DATA = 'factstream-data';

/** Where things are kept. Each is named like its flag: `kafkaTls` is `--kafka-tls`. */
export interface Settings {
  /** The data folder. */
  data?: string;
  /** A Wikidata JSON dump. Once it is indexed in the data folder, it need not be named again. */
  wikidata?: string;
  /** A model folder to start from, or `none`. */
  model?: string;
  device?: Device;
  /** Brokers as `host:port`, joined by commas. They replace the embedded log. */
  kafka?: string;
  kafkaTopicPrefix?: string;
  kafkaPartitions?: number;
  kafkaTls?: boolean;
  /** Paths of PEM files. */
  kafkaCa?: string;
  kafkaCert?: string;
  kafkaKey?: string;
  kafkaSaslMechanism?: (typeof SASL_MECHANISMS)[number];
  kafkaUsername?: string;
  kafkaPassword?: string;
  /** A Bolt URI. It replaces the embedded graph. */
  neo4j?: string;
  neo4jUser?: string;
  neo4jPassword?: string;
  neo4jDatabase?: string;
}

export interface TrainingSettings {
  seed?: number;
  roundPages?: number;
  roundMinutes?: number;
  steps?: number;
  maxDropShare?: number;
}

export const TRAINING_DEFAULTS: Required<TrainingSettings> = {
  seed: 0,
  roundPages: 500,
  roundMinutes: 30,
  steps: 1500,
  maxDropShare: 0.3,
};
