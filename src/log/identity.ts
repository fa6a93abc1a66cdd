import { randomUUID } from 'node:crypto';
import { LogIdentity } from '../../schemas/identity.js';
import { BUILDERS, type Log } from '../core/ports/log.js';
import { parseMessage } from './topic-follower.js';

/** The intake of a log that had revisions before it had an identity, under which those were sent. */
export const FIRST_INTAKE = '0';
const MOST_RECORDS = 32;

export async function readLogIdentity(log: Log): Promise<LogIdentity | undefined> {
  let current: LogIdentity | undefined;
  for await (const record of log.read('identity')) {
    const identity = parseMessage(LogIdentity, record);
    if (!current || identity.logId === current.logId) current = identity;
  }
  return current;
}

export async function recordLogIdentity(log: Log, identity: LogIdentity): Promise<void> {
  const value = Buffer.from(JSON.stringify(identity));
  const offset = await log.append('identity', [{ key: identity.logId, value }]);
  if (offset > 0 && offset % MOST_RECORDS === 0) await log.trim('identity', offset);
}

/** Gives a log that has none its identity. Of two workers that do so at once, both get the first one's. */
export async function identifyLog(log: Log): Promise<LogIdentity> {
  const known = await readLogIdentity(log);
  if (known) return known;
  const { consumed, lag } = await log.progress('revisions', BUILDERS);
  const intake = consumed + lag ? FIRST_INTAKE : randomUUID();
  await recordLogIdentity(log, { v: 1, logId: randomUUID(), intake, built: 0 });
  return identifyLog(log);
}
