import type { Revision } from '../../schemas/revision.js';
import type { LogRecord, Message } from '../core/ports/log.js';
import { parseRevision } from '../parse/revision.js';

/**
 * Where a record stands among its page's. The time comes first, since offsets say nothing across partitions or logs.
 * Both are stored with the record, so every delivery of it gives the same.
 */
export function arrivalOf({ appendedAt, offset }: LogRecord): string {
  return `${String(appendedAt).padStart(14, '0')}-${String(offset).padStart(16, '0')}`;
}

/** The time of an arrival, in milliseconds. */
export const timeOfArrival = (arrival = '0'): number => parseInt(arrival);

/** Later than `arrival`, and earlier than any record that follows it. */
export function justAfter(arrival = ''): string {
  return arrival.endsWith('+') ? arrival : `${arrival}+`;
}

/** The revision in a record of the `revisions` topic, with its first arrival. Throws `BadMessageError`. */
export function arrivedRevision(record: LogRecord): Revision {
  const revision = parseRevision(new TextDecoder().decode(record.value));
  return { ...revision, factstream: { arrival: arrivalOf(record), ...revision.factstream } };
}

/** The record as it must be appended again, to keep its place in its page's order. A malformed one has none. */
export function keepingArrival(record: LogRecord): Message {
  const { topic, key, value } = record;
  if (topic !== 'revisions') return { key, value };
  try {
    const { factstream } = arrivedRevision(record);
    const written = JSON.parse(new TextDecoder().decode(value)) as object;
    return { key, value: Buffer.from(JSON.stringify({ ...written, factstream })) };
  } catch {
    return { key, value };
  }
}
