import { REVISION_KINDS, type PageRef, type PageVersion } from '../../schemas/version.js';

export function pageKey({ source, pageId }: PageRef): string {
  return `${source}:${pageId}`;
}

export function isRemoval({ kind }: Pick<PageVersion, 'kind'>): boolean {
  return kind === 'delete' || kind === 'suppress';
}

/** By code unit, so that no locale can change an order that ids or exports depend on. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** A time with no zone, or a date alone, may be 14 hours ahead of UTC, and clocks differ too. */
export const MAX_AHEAD_MS = 24 * 60 * 60 * 1000;

/** Whether no revision can have been made at that time yet. */
export function isAhead(timestamp: string, now = Date.now()): boolean {
  return Date.parse(timestamp) > now + MAX_AHEAD_MS;
}

export function isNumericId(id: string): boolean {
  return /^\d+$/.test(id);
}

/** All-digit ids compare as numbers, and come before the others, which keeps the order total. */
export function compareIds(a: string, b: string): number {
  const [numericA, numericB] = [isNumericId(a), isNumericId(b)];
  if (numericA && numericB) return Math.sign(Number(BigInt(a) - BigInt(b))) || compareText(a, b);
  return Number(numericB) - Number(numericA) || compareText(a, b);
}

/** A version, also as the graph holds it, with null for what it lacks. */
type Version = Omit<PageVersion, 'arrival' | 'snapshot'> & {
  arrival?: string | null;
  snapshot?: boolean | null;
};

/** However often it came, and whichever model read it. */
export function isSameRevision(a: Version, b: Version): boolean {
  return a.timestamp === b.timestamp && a.revisionId === b.revisionId && a.kind === b.kind;
}

/** A file that is read again is what it says now. Only a removal that was sent for its page goes by time. */
function isReadAgain(earlier: Version, later: Version): boolean {
  return Boolean(later.snapshot && (earlier.snapshot || !isRemoval(earlier)));
}

/** A numeric id is one revision, which a removal names. Any other may come back, as a hash does with a revert. */
function idsDecide(a: Version, b: Version): boolean {
  if (isNumericId(a.revisionId) && isNumericId(b.revisionId)) return true;
  return a.revisionId === b.revisionId && (a.kind === 'suppress' || b.kind === 'suppress');
}

/**
 * Negative if `a` is older: by event time, numeric revision id and kind, arrival, then model epoch. A time that is
 * ahead of the clock, which only format 1 let in, is older than any other, so that its page is not frozen.
 *
 * Where ids with and without numbers share one time, three versions can outrank each other in a circle. So take a
 * page's versions in turn, as they arrived, and do not sort them.
 */
export function compareVersions(a: Version, b: Version): number {
  const byArrival = compareText(a.arrival ?? '', b.arrival ?? '');
  if (byArrival && (byArrival < 0 ? isReadAgain(a, b) : isReadAgain(b, a))) return byArrival;
  const byTime =
    Number(isAhead(b.timestamp)) - Number(isAhead(a.timestamp)) || compareText(a.timestamp, b.timestamp);
  const byId =
    compareIds(a.revisionId, b.revisionId) || REVISION_KINDS.indexOf(a.kind) - REVISION_KINDS.indexOf(b.kind);
  return byTime || (idsDecide(a, b) ? byId || byArrival : byArrival || byId) || a.epoch - b.epoch;
}

/** Whether `next` takes the place of `held`, for a caller that meets them in the order of the input. */
export function displaces(next: Omit<Version, 'epoch'>, held: Omit<Version, 'epoch'>): boolean {
  return compareVersions({ ...next, epoch: 0, arrival: '1' }, { ...held, epoch: 0, arrival: '0' }) > 0;
}
