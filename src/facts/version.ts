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

/** All-digit ids compare as numbers, and come before the others, which keeps the order total. */
function compareIds(a: string, b: string): number {
  const [numericA, numericB] = [/^\d+$/.test(a), /^\d+$/.test(b)];
  if (numericA && numericB) return Math.sign(Number(BigInt(a) - BigInt(b))) || compareText(a, b);
  return Number(numericB) - Number(numericA) || compareText(a, b);
}

/** Negative if `a` is older: by event time, revision id, kind, then model epoch. */
export function compareVersions(a: PageVersion, b: PageVersion): number {
  return (
    compareText(a.timestamp, b.timestamp) ||
    compareIds(a.revisionId, b.revisionId) ||
    REVISION_KINDS.indexOf(a.kind) - REVISION_KINDS.indexOf(b.kind) ||
    a.epoch - b.epoch
  );
}
