import { randomUUID } from 'node:crypto';
import { onTestFinished } from 'vitest';
import { openKafkaLog, type KafkaSettings } from '../../../connectors/kafka/index.js';
import type { Log } from '../../../src/core/ports/log.js';
import type { Logger } from '../../../src/core/ports/logger.js';

export const newPrefix = (): string => `test-${randomUUID().slice(0, 8)}.`;

export function recordingLogger(lines: string[] = []): Logger {
  const record = (level: string) => (message: string) => void lines.push(`${level}: ${message}`);
  return { debug: record('debug'), info: record('info'), warn: record('warn'), error: record('error') };
}

/** Opens a log that closes when the running test ends. */
export async function openForTest(settings: KafkaSettings, lines?: string[]): Promise<Log> {
  const log = await openKafkaLog(settings, recordingLogger(lines));
  onTestFinished(() => log.close());
  return log;
}

export async function failureOf(call: Promise<unknown>): Promise<Error> {
  const outcome = await call.catch((error: unknown) => error);
  if (outcome instanceof Error) return outcome;
  throw new Error('The call should have failed');
}
