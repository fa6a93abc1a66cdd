import { isDeepStrictEqual } from 'node:util';
import type { EvidenceNode, FactNode } from '../../schemas/graph.js';
import { groupBy, sortedUnion } from '../lists.js';
import type { StoredEvidence } from './evidence-diff.js';
import type { StatedFact } from './stated-facts.js';

export type StoredFact = Pick<
  FactNode,
  'id' | 'label' | 'confidence' | 'status' | 'wikidata' | 'violations'
> & {
  subject: string;
};
export type Support = Pick<EvidenceNode, 'id' | 'factId' | 'live' | 'confidence' | 'violations'>;
export type SettledFact = StatedFact & { node: FactNode };

export interface FactDiff {
  created: SettledFact[];
  /** Stored facts that have a new label, confidence, status, violation or standing in Wikidata. */
  updated: StoredFact[];
  /** Created, or active again. */
  activated: SettledFact[];
  retracted: StoredFact[];
  /** Left with no evidence at all. */
  dropped: StoredFact[];
}

/** The evidence that facts have once a page is written: other pages' as stored, and that page's as it will be. */
export function supportAfter(
  stored: Support[],
  before: StoredEvidence[],
  after: StoredEvidence[],
): Support[] {
  const replaced = new Set(before.map(({ id }) => id));
  return [...stored.filter(({ id }) => !replaced.has(id)), ...after];
}

/** What a fact's evidence makes of it. */
function standing(support: Support[] = []): Pick<FactNode, 'status' | 'confidence' | 'violations'> {
  const live = support.filter(({ live }) => live);
  return {
    status: live.length ? 'active' : 'retracted',
    confidence: live.reduce<number | null>(
      (best, { confidence }) => Math.max(confidence, best ?? -Infinity),
      null,
    ),
    violations: sortedUnion(live.map(({ violations }) => violations)),
  };
}

/** `stored` and `support` must cover every fact that the page states, or whose evidence it changes. */
export function diffFacts(
  stored: StoredFact[],
  stated: Map<string, StatedFact>,
  support: Support[],
): FactDiff {
  const diff: FactDiff = { created: [], updated: [], activated: [], retracted: [], dropped: [] };
  const supportOf = groupBy(support, ({ factId }) => factId);
  const storedById = new Map(stored.map((fact) => [fact.id, fact]));

  for (const [id, fact] of stated) {
    const old = storedById.get(id);
    const node: FactNode = { ...fact.node, ...standing(supportOf.get(id)) };
    if (!old) diff.created.push({ ...fact, node });
    if (old?.status !== 'active') diff.activated.push({ ...fact, node });
  }

  for (const old of stored) {
    const { label, wikidata } = stated.get(old.id)?.node ?? old;
    const next: StoredFact = { ...old, label, wikidata, ...standing(supportOf.get(old.id)) };
    if (old.status === 'active' && next.status === 'retracted') diff.retracted.push(next);
    if (!supportOf.has(old.id)) diff.dropped.push(next);
    else if (!isDeepStrictEqual(next, { ...old })) diff.updated.push(next);
  }
  return diff;
}
