import { at } from '../../core/lists.js';
import type { EvidenceRecord, FactRecord } from '../../core/ports/graph.js';
import { historyOf, type Change } from './changes.js';
import { diffUrl } from './revision-url.js';

export interface HistoryEntry extends Omit<Change, 'fact'> {
  /** The revision that was being written. */
  edit: { title: string; revisionId: string; timestamp?: string; link?: string };
}

function editOf(evidence: EvidenceRecord, change: Change['change']): HistoryEntry['edit'] {
  const { title, page, addedBy, addedTimestamp, removedBy, removedTimestamp, removedReason } = evidence;
  const isAdded = change === 'added';
  const revisionId = isAdded ? addedBy : (removedBy ?? '');
  return {
    title: title ?? page,
    revisionId,
    timestamp: (isAdded ? addedTimestamp : removedTimestamp) ?? undefined,
    link: isAdded || removedReason === 'edit' ? diffUrl(evidence, revisionId) : undefined,
  };
}

/** Each time that a fact became active or ceased to be, with the edit that did it. */
export function factHistory(fact: FactRecord): HistoryEntry[] {
  return historyOf(fact).map(({ fact: { evidence }, ...entry }) => ({
    ...entry,
    edit: editOf(at(evidence, 0), entry.change),
  }));
}
