import type { Device } from '../../connectors/tensors/devices.js';
import type { SASL_MECHANISMS } from '../../connectors/kafka/settings.js';

import type { Decoder } from '../../schemas/decoder.js';
import type { FilterName } from '../../schemas/model.js';

export const DEFAULT_DATA = 'factstream-data';
export const DEFAULT_CACHE_DAYS = 7;
export const DEFAULT_COALESCE_SECONDS = 15;
/** Wikimedia allows 200, and counts by its own clock. */
export const DEFAULT_REQUESTS_PER_MINUTE = 190;

/** Where things are kept. Each is named like its flag: `kafkaTls` is `--kafka-tls`. */
export interface Settings {
  /** The data folder. */
  data?: string;
  /** A Wikidata JSON dump, or the URL of a Wikibase. A dump that the data folder has indexed need not be named again. */
  wikidata?: string;
  /** A folder of your own CSV tables, or `none`. A run's choice holds for later commands on its data folder. */
  kb?: string;
  /** A dump that answers for a live Wikibase wherever it can. */
  wikidataSeed?: string;
  /** A folder for the dump's index, which workers may share. */
  wikidataIndex?: string;
  /** Whether to index the papers, categories and templates that have no page on the wiki. By default, as the last index. */
  wikidataKeepAll?: boolean;
  /** The wiki's name in sitelinks. */
  wikidataSite?: string;
  /** How long a live Wikibase's answers are kept. */
  cacheDays?: number;
  /** A Wikimedia name such as `enwiki`, or the URL of a MediaWiki. */
  wiki?: string;
  /** The URL of an EventStreams server. */
  events?: string;
  /** An email address or a URL, for the User-Agent. Any live site needs it. */
  contact?: string;
  requestsPerMinute?: number;
  /** Keep only the facts of these properties. A run's choice holds for later runs, until an empty list lifts it. */
  property?: string[];
  /** A model folder to start from, `starter` or `none`. By default the one that serves, or else the starter. */
  model?: string;
  /** How a page's facts are chosen from its candidates. By default, as the model has it. */
  decoder?: Decoder['method'];
  /** A file of constraints, which take the place of those that the model was given before. */
  constraints?: string;
  device?: Device;
  /** Take over a graph that another log built, or fill a lost one from a log that lacks its oldest revisions. */
  rebuild?: boolean;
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

/** The other profile is for benchmarks. */
export const STREAM_PROFILES = ['stream', 'paper'] as const;

export interface TrainingSettings {
  seed?: number;
  roundPages?: number;
  roundMinutes?: number;
  roundBudget?: number;
  steps?: number;
  maxDropShare?: number;
  filter?: FilterName;
  profile?: (typeof STREAM_PROFILES)[number];
}

export const TRAINING_DEFAULTS: Required<TrainingSettings> = {
  seed: 0,
  roundPages: 500,
  roundMinutes: 30,
  roundBudget: 15,
  steps: 1000,
  maxDropShare: 0.5,
  filter: 'sde',
  profile: 'stream',
};
