import { concatMap, type MonoTypeOperatorFunction } from 'rxjs';
import type { Revision } from '../../schemas/revision.js';
import type { Log } from '../../src/core/ports/log.js';
import { remember, type Admission } from '../../src/follow/admit.js';
import type { ErasingLog } from '../../src/graph/erasure/erasing-log.js';

export interface SentPorts extends Admission {
  log: Log & Partial<ErasingLog>;
}

/** Notes a file's revisions as sent, so that a live wiki can take over their pages. */
export function markSent<T extends { revision: Revision }>(ports: SentPorts): MonoTypeOperatorFunction<T> {
  return concatMap(async (sent) => {
    // Noting a purged revision would bring its title back to the disk.
    if (!ports.log.bars?.(sent.revision)) await remember(ports, sent.revision);
    return sent;
  });
}
