import { ignoreElements, mergeAll, pipe, tap, type OperatorFunction } from 'rxjs';
import type { GroupsMessage } from '../../schemas/groups.js';
import { BadMessageError } from '../../src/core/ports/errors.js';
import type { TrainingBuffer } from '../../src/core/ports/local-state.js';
import type { LogRecord } from '../../src/core/ports/log.js';
import { readGroups } from '../../src/train/models/format-1.js';

/** Puts records of [groups] in the buffer that rounds draw on. */
export function bufferGroups(buffer: TrainingBuffer): OperatorFunction<LogRecord[], never> {
  const put = ({ value }: LogRecord): void => buffer.put(parseGroups(value));
  return pipe(mergeAll(), tap(put), ignoreElements());
}

function parseGroups(value: Buffer): GroupsMessage {
  try {
    return readGroups(value);
  } catch {
    throw new BadMessageError('it is not a groups message that this factstream reads');
  }
}
