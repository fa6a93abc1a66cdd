import { readFileSync } from 'node:fs';
import type { KafkaSettings } from '../../connectors/kafka/settings.js';
import { UsageError } from '../core/ports/errors.js';
import type { Settings } from './settings.js';

function readPem(flag: string, path: string | undefined): string | undefined {
  try {
    return path && readFileSync(path, 'utf8');
  } catch (error) {
    // The value is not repeated: it may be the key itself, pasted where its path belongs.
    throw new UsageError(
      `${flag} must be the path of a readable PEM file (${(error as NodeJS.ErrnoException).code})`,
    );
  }
}

export function kafkaSettings(settings: Settings): KafkaSettings {
  const {
    kafkaSaslMechanism: mechanism,
    kafkaUsername: username = '',
    kafkaPassword: password = '',
  } = settings;
  const tls = {
    ca: readPem('--kafka-ca', settings.kafkaCa),
    cert: readPem('--kafka-cert', settings.kafkaCert),
    key: readPem('--kafka-key', settings.kafkaKey),
  };
  return {
    brokers: (settings.kafka ?? '').split(/[\s,]+/).filter(Boolean),
    topicPrefix: settings.kafkaTopicPrefix,
    partitions: settings.kafkaPartitions,
    tls: settings.kafkaTls || Object.values(tls).some(Boolean) ? tls : undefined,
    sasl:
      mechanism || username || password ? { mechanism: mechanism ?? 'plain', username, password } : undefined,
  };
}
