import type { Fact, WikidataStatus } from '../../../schemas/fact.js';
import { VERDICTS } from '../../../schemas/verdict.js';

export const VERDICT_CHOICES = [...VERDICTS, 'unreviewed'] as const;

/** Which facts are wanted. What is left out lets all through, but for rejected facts. */
export interface Selection {
  property?: string[];
  minConfidence?: number;
  verdict?: (typeof VERDICT_CHOICES)[number][];
  wikidataStatus?: WikidataStatus[];
}

export function isSelected(
  fact: Pick<Fact, 'property' | 'confidence' | 'verdict' | 'wikidata'>,
  { property, minConfidence = 0, verdict, wikidataStatus }: Selection,
): boolean {
  return (
    fact.confidence >= minConfidence &&
    (property?.includes(fact.property) ?? true) &&
    (verdict?.includes(fact.verdict ?? 'unreviewed') ?? fact.verdict !== 'rejected') &&
    (wikidataStatus?.includes(fact.wikidata) ?? true)
  );
}
