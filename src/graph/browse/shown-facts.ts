import { omit } from 'es-toolkit/object/omit';
import type { Value } from '../../../schemas/value.js';
import { daySpan } from '../../core/time.js';
import { termOf } from '../terms.js';
import type { EvidenceRecord, FactRecord, GraphBrowser } from '../../core/ports/graph.js';
import { citationsOf, pagesByKey, type EvidenceCitation } from './citations.js';
import { factHistory, type HistoryEntry } from './fact-history.js';
import { pageOf, type Paging } from './paging.js';
import { revisionUrl } from './revision-url.js';

const DAYS_A_YEAR = 365.2425;

export interface ShownValue {
  label: string;
  /** An entity's canonical id. */
  entity?: string;
  /** The years, with fractions, between which a time lies. */
  years?: [number, number];
}

/** A fact as people read it. */
export interface ShownFact extends Omit<FactRecord, 'value' | 'qualifiers' | 'evidence'> {
  value: ShownValue;
  qualifiers: { property: string; propertyLabel: string; value: ShownValue }[];
}

export interface ExplainedFact extends ShownFact {
  /** What lives comes first. */
  evidence: (EvidenceRecord & { link?: string; citations: EvidenceCitation[] })[];
  /** Of its evidence. */
  paging: Paging;
  history: HistoryEntry[];
}

export function shownValue(value: Value): ShownValue {
  if (value.type === 'entity') return { label: value.label ?? value.id, entity: value.canonical ?? value.id };
  const label = termOf(value).node.label ?? '';
  if (value.type !== 'time')
    return { label: value.type === 'quantity' && value.unit !== '1' ? `${label} ${value.unit}` : label };
  const [first, last] = daySpan(value);
  return { label, years: [1970 + first / DAYS_A_YEAR, 1970 + (last + 1) / DAYS_A_YEAR] };
}

export function shownFact({ value, qualifiers, ...fact }: FactRecord): ShownFact {
  return {
    ...omit(fact, ['evidence']),
    value: shownValue(value),
    qualifiers: qualifiers.map((qualifier) => ({ ...qualifier, value: shownValue(qualifier.value) })),
  };
}

const EVIDENCE_A_PAGE = 12;

export async function explainFact(
  graph: GraphBrowser,
  fact: FactRecord,
  page = 1,
  size = EVIDENCE_A_PAGE,
): Promise<ExplainedFact> {
  const { paging, skip } = pageOf(page, size, fact.evidence.length);
  const shown = fact.evidence
    .toSorted((a, b) => Number(b.live) - Number(a.live) || b.confidence - a.confidence)
    .slice(skip, skip + paging.size);
  const pages = await pagesByKey(
    graph,
    shown.filter(({ live }) => live).map(({ page }) => page),
  );
  const evidence = shown.map((one) => {
    const prose = one.live ? pages.get(one.page)?.prose : undefined;
    return { ...one, link: revisionUrl(one), citations: prose ? citationsOf(prose, one.sentences) : [] };
  });
  return { ...shownFact(fact), evidence, paging, history: factHistory(fact) };
}

/** On one line: "Runa Holm, educated at: Dale College (end time: 1903)". */
export function describeFact({
  subject,
  propertyLabel,
  value,
  qualifiers,
}: Pick<FactRecord, 'subject' | 'propertyLabel' | 'value' | 'qualifiers'>): string {
  const details = describeQualifiers(qualifiers);
  return `${subject.label}, ${propertyLabel}: ${shownValue(value).label}${details && ` (${details})`}`;
}

export function describeQualifiers(qualifiers: FactRecord['qualifiers']): string {
  return qualifiers
    .map(({ propertyLabel, value }) => `${propertyLabel}: ${shownValue(value).label}`)
    .join('; ');
}
