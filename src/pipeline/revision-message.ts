import type { Revision } from '../../schemas/revision.js';
import { pageKey } from '../facts/version.js';
import type { Message } from '../ports/log.js';

export function revisionMessage(revision: Revision): Message {
  return { key: pageKey(revision), value: Buffer.from(JSON.stringify(revision)) };
}
