import { MAX_MESSAGE_BYTES } from '../schemas/topics.js';
import { BadMessageError } from '../src/core/ports/errors.js';
import type { Message } from '../src/core/ports/log.js';

export function messageBytes({ key, value }: Message): number {
  return Buffer.byteLength(key) + value.length;
}

export function refuseOversized(messages: readonly Message[]): void {
  const bytes = messages.map(messageBytes).find((size) => size > MAX_MESSAGE_BYTES);
  if (bytes !== undefined) {
    throw new BadMessageError(`A message of ${bytes} bytes is over the limit of ${MAX_MESSAGE_BYTES}`);
  }
}
