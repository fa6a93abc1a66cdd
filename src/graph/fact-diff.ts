import type { EvidenceNode, FactNode } from '../../schemas/graph.js';
import type { StoredEvidence } from './evidence-diff.js';
import type { StatedFact } from './stated-facts.js';

export type StoredFact = Pick<FactNode, 'id' | 'label' | 'confidence' | 'status' | 'wikidata'> & {
  subject: string;
};
export type Support = Pick<EvidenceNode, 'id' | 'factId' | 'live' | 'confidence'>;
export type SettledFact = StatedFact & { node: FactNode };

export interface FactDiff {
  created: SettledFact[];
  /** Stored facts that have a new label, confidence, status or standing in Wikidata. */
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

/** For each fact with any evidence, the highest confidence among the live, or null if none lives. */
function confidences(support: Support[]): Map<string, number | null> {
  const highest = new Map<string, number | null>();
  for (const { factId, live, confidence } of support) {
    const best = highest.get(factId) ?? null;
    highest.set(factId, live ? Math.max(confidence, best ?? -Infinity) : best);
  }
  return highest;
}

/** `stored` and `support` must cover every fact that the page states, or whose evidence it changes. */
export function diffFacts(
  stored: StoredFact[],
  stated: Map<string, StatedFact>,
  support: Support[],
): FactDiff {
  const diff: FactDiff = { created: [], updated: [], activated: [], retracted: [], dropped: [] };
  const highest = confidences(support);
  const storedById = new Map(stored.map((fact) => [fact.id, fact]));

  for (const [id, fact] of stated) {
    const old = storedById.get(id);
    const node: FactNode = { ...fact.node, status: 'active', confidence: highest.get(id) ?? null };
    if (!old) diff.created.push({ ...fact, node });
    if (old?.status !== 'active') diff.activated.push({ ...fact, node });
  }

  for (const old of stored) {
    const confidence = highest.get(old.id) ?? null;
    const { label, wikidata } = stated.get(old.id)?.node ?? old;
    const status = confidence === null ? 'retracted' : 'active';
    const next: StoredFact = { ...old, label, wikidata, confidence, status };
    const fields = ['label', 'wikidata', 'confidence'] as const;
    if (old.status === 'active' && status === 'retracted') diff.retracted.push(next);
    if (!highest.has(old.id)) diff.dropped.push(next);
    else if (fields.some((field) => next[field] !== old[field])) diff.updated.push(next);
  }
  return diff;
}
