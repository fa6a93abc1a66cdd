import { isDeepStrictEqual } from 'node:util';
import type { EvidenceNode, PageNode, RemovedReason } from '../../schemas/graph.js';
import type { PageVersion } from '../../schemas/version.js';
import { digest } from '../facts/identity.js';
import { compareText, compareVersions } from '../facts/version.js';
import type { StatedFact } from './stated-facts.js';

export const MAX_RETIRED_EVIDENCE = 200;

/** What a write reads of the evidence that its page already has: all but the text. */
export type StoredEvidence = Omit<EvidenceNode, 'text' | 'sentences' | 'marks' | 'addedAt' | 'addedBy'>;

export interface EvidenceDiff {
  added: EvidenceNode[];
  /** Still live, with a new revision, URL, model, confidence or violation. */
  renewed: StoredEvidence[];
  retired: StoredEvidence[];
  /** Retired, now or earlier, and losing their text. */
  erased: StoredEvidence[];
  /** Leaving the graph. */
  dropped: StoredEvidence[];
  /** All that the page has afterwards. */
  kept: StoredEvidence[];
}

export function untouched(stored: StoredEvidence[]): EvidenceDiff {
  return { added: [], renewed: [], retired: [], erased: [], dropped: [], kept: stored };
}

/** An id is `<key>-<generation>`: the key stands for page, fact and sentences, and each return is a generation. */
function parseId(id: string): { key: string; generation: number } {
  const [key = '', generation] = id.split('-');
  return { key, generation: Number(generation) };
}

type StatedEvidence = Pick<EvidenceNode, 'factId' | 'sentences' | 'marks' | 'confidence' | 'violations'>;

function statedEvidence(pageId: string, facts: Iterable<StatedFact>): Map<string, StatedEvidence> {
  const byKey = new Map<string, StatedEvidence>();
  for (const { node, evidence } of facts) {
    for (const { sentences, marks, confidence, violations } of evidence) {
      const key = digest(JSON.stringify([pageId, node.id, sentences]));
      const highest = Math.max(confidence, byKey.get(key)?.confidence ?? -Infinity);
      byKey.set(key, { factId: node.id, sentences, marks, confidence: highest, violations });
    }
  }
  return byKey;
}

export function removedReason(before: PageVersion | undefined, after: PageVersion): RemovedReason {
  if (after.kind === 'delete' || after.kind === 'suppress') return after.kind;
  return before && compareVersions({ ...before, epoch: after.epoch }, after) === 0 ? 'model' : 'edit';
}

/** Compares the evidence that a page has with what its new version states. */
export function diffEvidence(
  stored: StoredEvidence[],
  page: PageNode,
  facts: Iterable<StatedFact>,
  removal: { removedAt: string; removedReason: RemovedReason },
): EvidenceDiff {
  const diff = untouched([]);
  const unmatched = statedEvidence(page.id, facts);
  const source = { revisionId: page.revisionId, url: page.url, model: page.epoch };
  const generations = new Map<string, number>();

  for (const old of stored) {
    const { key, generation } = parseId(old.id);
    generations.set(key, Math.max(generation, generations.get(key) ?? 0));
    const stated = unmatched.get(key);
    let next = old;
    if (old.live && stated) {
      unmatched.delete(key);
      next = { ...old, ...source, confidence: stated.confidence, violations: stated.violations };
      if (!isDeepStrictEqual(next, { ...old })) diff.renewed.push(next);
    } else if (old.live) {
      next = { ...old, live: false, ...removal, removedBy: page.revisionId };
      diff.retired.push(next);
    }
    diff.kept.push(next);
  }

  for (const [key, stated] of unmatched) {
    const id = `${key}-${(generations.get(key) ?? 0) + 1}`;
    const life = {
      live: true,
      addedAt: removal.removedAt,
      addedBy: page.revisionId,
      removedAt: null,
      removedBy: null,
      removedReason: null,
    };
    const node = { id, ...stated, text: stated.sentences[0] ?? '', ...source, ...life };
    diff.added.push(node);
    diff.kept.push(node);
  }
  return diff;
}

function drop(diff: EvidenceDiff, dropped: StoredEvidence[]): EvidenceDiff {
  const ids = new Set(dropped.map(({ id }) => id));
  const stays = ({ id }: StoredEvidence): boolean => !ids.has(id);
  return {
    ...diff,
    retired: diff.retired.filter(stays),
    kept: diff.kept.filter(stays),
    dropped: [...diff.dropped, ...dropped],
  };
}

/** Drops the evidence that was retired first, down to the bound. */
export function boundRetired(diff: EvidenceDiff): EvidenceDiff {
  const newestFirst = diff.kept
    .filter(({ live }) => !live)
    .sort((a, b) => compareText(b.removedAt ?? '', a.removedAt ?? '') || compareText(a.id, b.id));
  return drop(diff, newestFirst.slice(MAX_RETIRED_EVIDENCE));
}

export function dropRetired(diff: EvidenceDiff): EvidenceDiff {
  const retired = diff.kept.filter(({ live }) => !live);
  return drop(diff, retired);
}

/**
 * Erases all retired evidence. A fact in `quoting` holds words of the page in a local name or a string, so its
 * retired evidence is dropped instead, and the fact and those words go with it.
 */
export function eraseRetired(diff: EvidenceDiff, quoting: Set<string>): EvidenceDiff {
  const quoted = diff.kept.filter(({ live, factId }) => !live && quoting.has(factId));
  const rest = drop(diff, quoted);
  return { ...rest, erased: rest.kept.filter(({ live }) => !live) };
}
