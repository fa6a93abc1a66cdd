import { DeadLetter, type Position } from '../../schemas/dead-letter.js';
import { MAX_TEXT_BYTES } from '../../schemas/revision.js';
import { digest } from '../facts/identity.js';
import type { Log } from '../ports/log.js';

export function describePosition(position: Position): string {
  if ('file' in position) return `${position.file} line ${position.line}`;
  if ('revision' in position) return `page ${position.page} revision ${position.revision}`;
  if ('page' in position) return `page ${position.page} under model ${position.epoch}`;
  return `${position.topic} partition ${position.partition} offset ${position.offset}`;
}

export async function sendDeadLetter(
  log: Log,
  position: Position,
  reason: string,
  value: string,
): Promise<DeadLetter> {
  const kept = value.slice(0, MAX_TEXT_BYTES);
  const truncated = kept.length < value.length;
  const letter: DeadLetter = { v: 1, at: new Date().toISOString(), position, reason, value: kept, truncated };
  // Delivery is at least once, and this key lets a reader count each letter once.
  const key = digest(JSON.stringify(position) + kept);
  await log.append('dead-letters', [{ key, value: Buffer.from(JSON.stringify(letter)) }]);
  return letter;
}

/** The dead letters that the log still holds, each once. */
export async function* readDeadLetters(log: Log): AsyncGenerator<DeadLetter> {
  const seen = new Set<string>();
  for await (const { key, value } of log.read('dead-letters')) {
    if (!seen.has(key)) yield DeadLetter.parse(JSON.parse(value.toString()));
    seen.add(key);
  }
}
