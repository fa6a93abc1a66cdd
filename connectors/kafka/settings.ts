import { X509Certificate } from 'node:crypto';
import { createSecureContext } from 'node:tls';
import type { Topic } from '../../schemas/topics.js';
import { UsageError } from '../../src/core/ports/errors.js';

export const SASL_MECHANISMS = ['plain', 'scram-sha-256', 'scram-sha-512'] as const;
export const DEFAULT_PARTITIONS = 6;

export interface KafkaSettings {
  /** Each as `host:port`. */
  brokers: string[];
  /** Starts the name of every topic and consumer group, so that deployments can share a cluster. */
  topicPrefix?: string;
  /** For each keyed topic that is created. It bounds how many workers can share the topic. */
  partitions?: number;
  /** PEM texts. Present, even if empty, means that TLS is on. */
  tls?: { ca?: string; cert?: string; key?: string };
  sasl?: { mechanism: (typeof SASL_MECHANISMS)[number]; username: string; password: string };
}

export function topicName({ topicPrefix = '' }: KafkaSettings, topic: Topic): string {
  return `${topicPrefix}${topic}`;
}

/** A Kafka group for each topic, because kafkajs assigns only the topics that the group's leader reads. */
export function groupId({ topicPrefix = '' }: KafkaSettings, topic: Topic, group: string): string {
  return `${topicPrefix}${group}.${topic}`;
}

/** Removes the credentials from text that a broker or a library wrote. */
export function redact({ sasl, tls }: KafkaSettings, text: string): string {
  return [tls?.key, sasl?.password, sasl?.username].reduce<string>(
    (rest, secret) => (secret ? rest.replaceAll(secret, '[redacted]') : rest),
    text,
  );
}

export function checkSettings(settings: KafkaSettings): void {
  const { brokers, topicPrefix = '', partitions = DEFAULT_PARTITIONS, tls, sasl } = settings;
  if (brokers.length === 0) throw new UsageError('Name at least one Kafka broker, as host:port');
  brokers.forEach(checkBroker);
  if (!/^[\w.-]{0,200}$/.test(topicPrefix)) {
    throw new UsageError(
      `The Kafka topic prefix takes up to 200 letters, digits, ".", "_" and "-", but is "${topicPrefix}"`,
    );
  }
  if (!Number.isInteger(partitions) || partitions < 1) {
    throw new UsageError(
      `The number of Kafka partitions must be a whole number above 0, but is ${partitions}`,
    );
  }
  if (sasl && !SASL_MECHANISMS.includes(sasl.mechanism)) {
    throw new UsageError(`The Kafka SASL mechanism must be one of ${SASL_MECHANISMS.join(', ')}`);
  }
  if (sasl && !(sasl.username && sasl.password)) {
    throw new UsageError('Kafka SASL needs both a username and a password');
  }
  if (tls) checkTls(tls);
}

function checkBroker(broker: string): void {
  if (broker.includes('@')) {
    throw new UsageError('A Kafka broker is host:port alone: credentials have settings of their own');
  }
  const port = Number(/^[\w.-]+:(\d+)$/.exec(broker)?.[1]);
  if (!(port >= 1 && port <= 65535))
    throw new UsageError(`A Kafka broker must be host:port, but is "${broker}"`);
}

function checkTls({ ca, cert, key }: NonNullable<KafkaSettings['tls']>): void {
  if (!cert !== !key) throw new UsageError('A Kafka client certificate and its key must be given together');
  try {
    // Node takes any text as a CA, and then trusts nothing.
    if (ca !== undefined) new X509Certificate(ca);
  } catch {
    throw new UsageError('The Kafka CA is not a PEM certificate');
  }
  try {
    createSecureContext({ cert, key });
  } catch {
    throw new UsageError('The Kafka client certificate and key are not a matching, unencrypted PEM pair');
  }
}
