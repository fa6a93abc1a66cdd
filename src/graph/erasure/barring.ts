import type { Erasure } from '../../../schemas/erasure.js';
import type { PageVersion } from '../../../schemas/version.js';
import { compareIds, compareText, isAhead, isNumericId, MAX_AHEAD_MS } from '../../core/version.js';
import type { Log } from '../../core/ports/log.js';
import { justAfter } from '../../log/arrival.js';
import { recordTraces, type Trace } from '../../log/traces.js';

/** For a version whose time nothing shows: it displaces no other. */
const EARLIEST = '0001-01-01T00:00:00.000Z';
export const UNKNOWN = 'unknown';

/** What the `revisions` topic still shows of a page. */
export interface RevisionHistory {
  traces: Trace[];
  /** No revision that the topic has dropped is dated later than this, in milliseconds. */
  horizon: number;
}

export async function readHistory(
  log: Log,
  isWanted: (trace: Trace) => boolean,
  until = Infinity,
): Promise<RevisionHistory> {
  const [traces, partitions] = [[] as Trace[], new Set<number>()];
  let horizon = -Infinity;
  for await (const record of log.scan('revisions')) {
    if (!partitions.has(record.partition) && record.offset > 0)
      horizon = Math.max(horizon, record.appendedAt + MAX_AHEAD_MS);
    partitions.add(record.partition);
    if (record.appendedAt <= until) traces.push(...recordTraces(record).filter(isWanted));
  }
  return { traces, horizon };
}

export function suppression(trace: Trace): PageVersion {
  const { timestamp = EARLIEST, revisionId = UNKNOWN, arrival, snapshot } = trace;
  return { timestamp, revisionId, kind: 'suppress', epoch: 0, arrival, snapshot };
}

function soundTime({ timestamp }: Trace, now = Date.now()): string | undefined {
  return timestamp === undefined || isAhead(timestamp, now) ? undefined : timestamp;
}

const latest = (texts: (string | undefined)[]): string | undefined =>
  texts
    .flatMap((text) => text ?? [])
    .sort(compareText)
    .at(-1);

/** What bars all of a page that is known at `now`, and no revision that follows. `heads` are its stored versions. */
export function barPage(
  history: RevisionHistory,
  heads: Trace[],
  others: Trace[],
  now: number,
): Pick<Erasure, 'version' | 'ids'> {
  const traces = [...history.traces, ...heads, ...others];
  const logged = new Set(history.traces.map(({ revisionId }) => revisionId));
  const horizon = heads.every(({ revisionId }) => logged.has(revisionId)) ? history.horizon : Infinity;
  // A frozen page's stored version says nothing of when the revisions that it displaced were made.
  const isUnbounded = horizon > -Infinity && heads.some((head) => !soundTime(head, now));
  const unseen = isUnbounded ? new Date(Math.min(now, horizon)).toISOString() : undefined;
  const timestamp = latest([unseen, ...traces.map((trace) => soundTime(trace, now))]) ?? EARLIEST;

  const idsAt = (time: string | undefined): string[] =>
    traces.flatMap((trace) => (soundTime(trace, now) === time && trace.revisionId) || []).sort(compareIds);
  const tied = idsAt(timestamp);
  const revisionId = tied.findLast(isNumericId) ?? tied.at(-1);
  const arrival = justAfter(latest(traces.map((trace) => trace.arrival)));
  return {
    version: suppression({ timestamp, revisionId, arrival }),
    ids: horizon < Date.parse(timestamp) ? [...new Set([...tied, ...idsAt(undefined)])] : undefined,
  };
}

/** Whether the erasure bars a trace of its page. One that shows too little to tell is barred. */
export function bars({ version, scope, ids }: Erasure, trace: Trace): boolean {
  const { revisionId } = trace;
  if (scope === 'revision')
    return revisionId === undefined
      ? (trace.timestamp ?? version.timestamp) === version.timestamp
      : revisionId === version.revisionId;

  const timestamp = soundTime(trace);
  const isListed = revisionId === undefined || (ids?.includes(revisionId) ?? true);
  if (timestamp === undefined) return isListed;
  if (timestamp !== version.timestamp) return timestamp < version.timestamp;
  if (revisionId === undefined || !isNumericId(revisionId) || !isNumericId(version.revisionId))
    return isListed;
  return compareIds(revisionId, version.revisionId) <= 0;
}
