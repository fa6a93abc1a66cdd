import { OutageError } from '../../src/core/ports/errors.js';

export function noRoom(path: string, reason: string): OutageError {
  return new OutageError(`Cannot write to ${path} (${reason}): free some space on its disk. Nothing is lost`);
}
